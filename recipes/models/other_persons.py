"""Print a treebank's clauses as short sentences in the first and second persons, and as commands.

Newspapers hardly say `eu` or `tu`. The trees are the treebank's, and the new forms the lexicon's.

python recipes/models/other_persons.py TREEBANK MORPHOBR_VERBS N_SENTENCES
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lexicon import features, read_rows

from ptnlp.corpus.sentence import Sentence
from ptnlp.features.vectors import Vectors
from ptnlp.files.model_file import load_of_kind
from ptnlp.formats.reader import read_sentences

# A person and a number, in MorphoBr's tags.
Person = tuple[str, str]

PERSONS = {("1", "SG"): 36, ("2", "SG"): 26, ("1", "PL"): 16, ("2", "PL"): 3,
           ("3", "SG"): 14, ("3", "PL"): 5}  # fmt: skip
TENSES = {"PRS": 52, "PRF": 26, "IMPF": 9, "FUT": 5, "COND": 7, "PQP": 1}
SUBJUNCTIVES = {"Tense=Pres": "SBJR", "Tense=Imp": "SBJP", "Tense=Fut": "SBJF"}
# The tense and person of a command, and whether it is negative.
COMMANDS = {("IMP", "2", "SG", False): 45, ("SBJR", "3", "SG", False): 32,
            ("SBJR", "3", "PL", False): 6, ("SBJR", "2", "SG", True): 9,
            ("SBJR", "3", "SG", True): 6, ("IMP", "2", "PL", False): 2}  # fmt: skip
# The subject and the reflexive.
PRONOUNS = {("1", "SG"): "eu me", ("2", "SG"): "tu te", ("3", "SG"): "você se",
            ("1", "PL"): "nós nos", ("2", "PL"): "vós vos", ("3", "PL"): "vocês se"}  # fmt: skip
VOCATIVES = "Ana Maria Rita Joana Sofia Teresa João Pedro Paulo Miguel Tiago Carlos".split()  # noqa: SIM905
# The chance that a dependent with each relation stays. Any other always does.
KEPT = {"conj": 0, "parataxis": 0, "appos": 0, "punct": 0, "cc": 0, "acl": 0.1, "acl:relcl": 0.1,
        "advcl": 0.4, "nmod": 0.4, "obl": 0.75, "amod": 0.6, "advmod": 0.8}  # fmt: skip
IMPERSONAL = ("haver", "acontecer", "ocorrer", "existir", "bastar", "tratar")
LONGEST = 16
# By the commonness of its infinitive among the bundled vectors: about the 70,000th word.
KNOWN_VERB = 0.15


@dataclass
class Node:
    form: str
    lemma: str
    upos: str
    feats: str
    relation: str
    # Orders the words.
    place: float
    children: list["Node"] = field(default_factory=list)

    def below(self, *relations: str) -> list["Node"]:
        return [x for x in self.children if x.relation.partition(":")[0] in relations]

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def inflected(self) -> "Node":
        """The word of a clause that agrees with its subject."""
        return min(self.below("aux", "cop") or [self], key=lambda x: x.place)

    @property
    def is_reflexive(self) -> bool:
        return self.upos == "PRON" and self.form.lower() == "se"


def read_tree(sentence: Sentence) -> list[Node]:
    nodes = [Node(*row[1:4], row[5], row[7], n) for n, row in enumerate(sentence.words)]
    if nodes[0].upos != "PROPN":
        nodes[0].form = nodes[0].form.lower()
    for node, row in zip(nodes, sentence.words, strict=True):
        if row[6] != "0":
            nodes[int(row[6]) - 1].children.append(node)
    return nodes


def is_clause(node: Node) -> bool:
    """One that could have a person as its subject."""
    verb = node.inflected
    return (
        verb.upos in ("VERB", "AUX")
        and verb.lemma not in IMPERSONAL
        and any(x in verb.feats for x in ("Person=3", "VerbForm=Inf"))
        and not node.below("csubj", "fixed")
        and not (verb is node and node.below("case", "det"))
        and not any(x.children for x in node.below("mark"))
        and not any(x.is_reflexive for x in node.below("nsubj"))
        and not any("PronType=Rel" in x.feats for x in node.below("obj", "obl", "advmod"))
    )


def bundle(*tags: str, more: str = "") -> str:
    return "|".join(sorted([*features(*tags), *more.split()]))


class Conjugator:
    def __init__(self, verbs: Path, lemmas: set[str]) -> None:
        self._random = random.Random(1)
        rows = [(form, *analysis.split("+V+")) for form, analysis in read_rows(verbs)]
        listed = sorted({row[1] for row in rows})
        commonness = Vectors(load_of_kind("vectors", "vectors")).commonness(listed)
        self._known = [x for x, n in zip(listed, commonness, strict=True) if n > KNOWN_VERB]
        wanted, self._forms = lemmas | set(self._known), defaultdict(list)
        for form, lemma, *tags in rows:
            if lemma in wanted:
                self._forms[lemma, *"".join(tags).split("+")].append(form)

    def sentence(self, clause: Node) -> list[Node] | None:
        """Its words, or None if the lexicon lacks a form or the sentence is too long."""
        root = self._pruned(clause)
        root.relation, root.children = "root", [x for x in root.children if x.relation != "mark"]
        verb = root.inflected
        if verb is root and root.below("obj") and root.lemma != "ter" and self._chance(0.5):
            root.lemma = self._random.choice(self._known)
        try:
            if verb is root and self._chance(0.3):
                endings = self._command(root)
            else:
                endings = self._statement(root, self._pick(TENSES))
            for inner in filter(is_clause, root.below("ccomp", "advcl")):
                feats = inner.inflected.feats
                if "Mood=Sub" in feats:
                    self._statement(inner, next(v for k, v in SUBJUNCTIVES.items() if k in feats))
        except (IndexError, StopIteration):
            return None
        if ending := self._random.choice(endings).strip():
            root.children.append(Node(ending, ending, "PUNCT", "_", "punct", 2000))
        words = sorted(root.walk(), key=lambda x: x.place)
        if self._chance(0.9):
            words[0].form = words[0].form[0].upper() + words[0].form[1:]
        return words if len(words) <= LONGEST else None

    def _statement(self, clause: Node, tense: str) -> str:
        """Returns the marks that may end it."""
        verb, (person, number) = clause.inflected, self._pick(PERSONS)
        # A predicate or a participle already has a number.
        if verb is not clause and "Number=" in clause.feats:
            number = "PL" if "Number=Plur" in clause.feats else "SG"
        subjects = clause.below("nsubj")
        self._inflect(clause, tense, (person, number))
        if person == "3" or self._chance(0.35):
            form = PRONOUNS[person, number].split()[0]
            lemma = form.replace("vocês", "você")
            more = "Case=Nom PronType=Prs"
            if person == "3" and verb is clause and self._chance(0.7):
                lemma, gender = self._random.choice([("ele", "Masc"), ("ela", "Fem")])
                form = lemma = lemma + "s" * (number == "PL")
                more += f" Gender={gender}"
            relation = subjects[0].relation if subjects else "nsubj"
            close = [x for x in clause.below("advmod", "expl", "obj", "iobj") if x.upos != "NOUN"]
            place = min(x.place for x in [verb, *close] if x.place >= verb.place - 2) - 0.5
            feats = bundle(person, number, more=more)
            clause.children.append(Node(form, lemma, "PRON", feats, relation, place))
        return "....???! " if person == "2" else "........?! "

    def _command(self, clause: Node) -> str:
        tense, person, number, is_negative = self._pick(COMMANDS)
        self._inflect(clause, tense, (person, number))
        clitics = [x for x in clause.children if "Case=" in x.feats and not x.children]
        after = [x for x in clause.children if x.place > clause.place or x in clitics]
        clause.children = after
        for clitic in clitics:
            clitic.place = clause.place + (-0.1 if is_negative else 0.1)
        if is_negative:
            after.append(Node("não", "não", "ADV", "Polarity=Neg", "advmod", -1))
        if self._chance(0.12):
            name = self._random.choice(VOCATIVES)
            feats = bundle("F" if name.endswith("a") else "M", "SG")
            places = self._random.choice([(-3, -2), (1001, 1000)])
            comma = Node(",", ",", "PUNCT", "_", "punct", places[1])
            after.append(Node(name, name, "PROPN", feats, "vocative", places[0], [comma]))
        return "....!!!! "

    def _inflect(self, clause: Node, tense: str, person: Person) -> None:
        """Drops the subject, and makes the verb and its reflexive agree with the new one."""
        verb, subjects = clause.inflected, clause.below("nsubj")
        clause.children = [x for x in clause.children if x not in subjects]
        forms = self._forms[verb.lemma, tense, *person]
        # MorphoBr lists the negative command too, which Bosque calls a subjunctive.
        if tense == "IMP":
            forms = [x for x in forms if x not in self._forms[verb.lemma, "SBJR", *person]]
        verb.form = self._random.choice(forms)
        verb.feats = bundle(tense, *person, more="ExtPos=AUX" * ("ExtPos=AUX" in verb.feats))
        for word in (x for y in [clause, *clause.below("xcomp")] for x in y.children):
            if word.is_reflexive:
                subject, word.form = PRONOUNS[person].split()
                word.lemma = "se" if word.form == "se" else subject
                word.feats = bundle(*person, more="Case=Acc PronType=Prs")

    def _pruned(self, node: Node) -> Node:
        kept = [x for x in node.children if self._chance(KEPT.get(x.relation, 1))]
        return Node(**vars(node) | {"children": list(map(self._pruned, kept))})

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _pick(self, weights):
        return self._random.choices(list(weights), list(weights.values()))[0]


def render(words: list[Node]) -> str:
    ids = {id(word): number for number, word in enumerate(words, 1)}
    heads = {id(child): ids[id(word)] for word in words for child in word.children}
    rows = (
        (ids[id(x)], x.form, x.lemma, x.upos, "_", x.feats, heads.get(id(x), 0), x.relation, *"__")
        for x in words
    )
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def main(treebank: str, verbs: str, n_sentences: str) -> None:
    nodes = (node for sentence in read_sentences(treebank) for node in read_tree(sentence))
    clauses = [x for x in nodes if is_clause(x) and x.relation not in ("aux", "aux:pass", "cop")]
    counts = Counter(x.inflected.lemma for x in clauses)
    conjugator, generator = Conjugator(Path(verbs), set(counts)), random.Random(2)
    # Rare verbs get more than their share.
    weights = [counts[x.inflected.lemma] ** -0.25 for x in clauses]
    made: dict[str, None] = {}
    while len(made) < int(n_sentences):
        for clause in generator.choices(clauses, weights, k=int(n_sentences) - len(made)):
            if words := conjugator.sentence(clause):
                made[render(words)] = None
    print(*made, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
