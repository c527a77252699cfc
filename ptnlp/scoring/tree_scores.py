"""The attachment scores of the CoNLL 2018 shared task: UAS, LAS, CLAS, MLAS and BLEX."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import eq

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.trees import universal
from ptnlp.scoring.counts import ClassCounts

# Each metric, with the others that must be scored for it to mean anything.
TREE_METRICS = {"UAS": [], "LAS": [], "CLAS": [], "MLAS": ["UPOS"], "BLEX": ["Lemmas"]}
CONTENT_RELATIONS = frozenset(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl "  # noqa: SIM905
    "fixed flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root "
    "vocative xcomp".split()
)
FUNCTION_RELATIONS = frozenset(["aux", "case", "cc", "clf", "cop", "det", "mark"])
# In place of a head's position.
ABOVE_ROOT, NO_HEAD, UNPAIRED = -1, -2, -3

Labels = dict[str, list[str]]


class Forest:
    """One file's trees in a stretch, with positions that run on through its sentences."""

    def __init__(self, sentences: Iterable[Sentence], labels: Labels) -> None:
        self.heads: list[int] = []
        self.relations: list[str] = []
        for sentence in sentences:
            start = len(self.heads) - 1
            self.heads += [
                ABOVE_ROOT if head == "0" else start + int(head) if _is_id(head) else NO_HEAD
                for head in sentence.values("HEAD")
            ]
            self.relations += map(universal, sentence.values("DEPREL"))
        self.lemmas = labels["Lemmas"]
        self.morphology = list(zip(self.relations, labels["UPOS"], labels["UFeats"], strict=True))
        self.n_content = sum(map(CONTENT_RELATIONS.__contains__, self.relations))
        self.function_words = defaultdict(list)
        for word, relation in enumerate(self.relations):
            if relation in FUNCTION_RELATIONS:
                self.function_words[self.heads[word]].append(word)


def count_trees(
    counts: ClassCounts, gold: Forest, system: Forest, pairs: Sequence[tuple[int, int]]
) -> None:
    """`pairs` holds the positions of the words that gold and the system both have."""
    in_gold = {s: g for g, s in pairs} | {ABOVE_ROOT: ABOVE_ROOT}

    def same_function_words(g: int, s: int) -> bool:
        expected, found = gold.function_words[g], system.function_words[s]
        return expected == [in_gold.get(word) for word in found] and all(
            map(eq, (gold.morphology[x] for x in expected), (system.morphology[x] for x in found))
        )

    attached = [(g, s) for g, s in pairs if gold.heads[g] == in_gold.get(system.heads[s], UNPAIRED)]
    labelled = [(g, s) for g, s in attached if gold.relations[g] == system.relations[s]]
    content = [(g, s) for g, s in labelled if gold.relations[g] in CONTENT_RELATIONS]
    for metric, right in (("UAS", attached), ("LAS", labelled)):
        counts.add(metric, len(right), len(gold.heads), len(system.heads))
    alike = (x for x in content if gold.morphology[x[0]] == system.morphology[x[1]])
    for metric, n_right in (
        ("CLAS", len(content)),
        ("MLAS", sum(same_function_words(g, s) for g, s in alike)),
        ("BLEX", sum(gold.lemmas[g] in ("_", system.lemmas[s]) for g, s in content)),
    ):
        counts.add(metric, n_right, gold.n_content, system.n_content)


def _is_id(head: str) -> bool:
    return head.isdecimal() and len(head) < 10
