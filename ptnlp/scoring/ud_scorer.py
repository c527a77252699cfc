"""The figures of the official UD scorer."""

from collections.abc import Iterable
from functools import lru_cache
from operator import and_, eq

from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.scoring.base_scorer import Scorer, ScoreTable, figures_of
from ptnlp.scoring.counts import ClassCounts, Counts
from ptnlp.scoring.scored_file import Field, ScoredFile
from ptnlp.scoring.settings import Note, Settings
from ptnlp.scoring.stretch import Stretch
from ptnlp.scoring.tree_scores import TREE_METRICS, Forest, count_trees
from ptnlp.scoring.ud_word_alignment import pair_words

SEGMENTATION = ("Tokens", "Sentences", "Words")
FIELDS = {"UPOS": "UPOS", "XPOS": "XPOS", "UFeats": "FEATS", "Lemmas": "LEMMA"}
TAGS = ("UPOS", "XPOS", "UFeats")
METRICS = (*TAGS, "AllTags", "Lemmas")
UNIVERSAL_FEATURES = frozenset(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number "  # noqa: SIM905
    "Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice".split()
)


class UDScorer(Scorer):
    def __init__(self, gold: ScoredFile, system: ScoredFile, settings: Settings, note: Note):
        super().__init__(gold, system, settings, note)
        if settings.label_map:
            raise UserError("--map needs one field of labels; name it, as in --field UPOS")
        self._has_trees = all(file.has(x) for file in (gold, system) for x in ("HEAD", "DEPREL"))
        self._rows = [*SEGMENTATION, *METRICS, *TREE_METRICS]
        self._gold = {metric: Field(name, gold) for metric, name in FIELDS.items()}
        self._system = {metric: Field(name, system) for metric, name in FIELDS.items()}

    def count(self, stretch: Stretch) -> None:
        gold, system = _labels(stretch.gold, self._gold), _labels(stretch.system, self._system)
        n_gold, n_system = len(gold["UPOS"]), len(system["UPOS"])
        paired: Iterable[int] = range(n_gold)
        pairs = None if stretch.groups is None else list(pair_words(stretch))
        if self._has_trees:
            forests = Forest(stretch.gold, gold), Forest(stretch.system, system)
            same = list(enumerate(paired))
            count_trees(self.counts["ud"], *forests, same if pairs is None else pairs)
        if pairs is not None:
            paired = [g for g, _ in pairs]
            gold = {metric: [labels[g] for g, _ in pairs] for metric, labels in gold.items()}
            system = {metric: [labels[s] for _, s in pairs] for metric, labels in system.items()}
        if "_" in gold["Lemmas"]:
            # Any lemma is right where gold gives none.
            lemmas = zip(gold["Lemmas"], system["Lemmas"], strict=True)
            system["Lemmas"] = [
                expected if expected == "_" else predicted for expected, predicted in lemmas
            ]
        right = {metric: list(map(eq, gold[metric], system[metric])) for metric in FIELDS}
        right["AllTags"] = list(map(and_, map(and_, right["UPOS"], right["XPOS"]), right["UFeats"]))

        counts = self.counts["ud"]
        _count_tokens_and_sentences(stretch, counts)
        counts.add("Words", len(right["UPOS"]), n_gold, n_system)
        for metric in METRICS:
            counts.add(metric, right[metric].count(True), n_gold, n_system)
        for metric in FIELDS:
            self.add_confusions(metric, gold[metric], system[metric])
        if self.training_forms:
            unseen = set(self.unseen_words(stretch))
            chosen = [index for index, position in enumerate(paired) if position in unseen]
            for metric in METRICS:
                correct = sum(right[metric][index] for index in chosen)
                self.counts["unseen"].add(metric, correct, len(unseen), len(unseen))

    def headline(self) -> dict[str, Counts]:
        return {row: self.counts["ud"].of(row) for row in self._rows}

    def tables(self) -> list[ScoreTable]:
        in_gold = {metric for metric, field in self._gold.items() if field.is_filled}
        in_system = {metric for metric, field in self._system.items() if field.is_filled}
        scored = in_gold & in_system
        if scored.intersection(TAGS) and not (in_gold ^ in_system).intersection(TAGS):
            scored.add("AllTags")
        for role, empty in (("gold", FIELDS.keys() - in_gold), ("the system", in_gold - in_system)):
            if empty:
                names = ", ".join(metric for metric in FIELDS if metric in empty)
                self.note(f"left out, since {role} never fills them: {names}")
        for metric in FIELDS.keys() - scored:
            self.confusions.pop(metric, None)
        metrics = [metric for metric in METRICS if metric in scored]
        trees = [x for x, needs in TREE_METRICS.items() if self._has_trees and scored >= {*needs}]
        self._rows = [*SEGMENTATION, *metrics, *trees]
        tables = [ScoreTable("ud", "metric", figures_of(self.headline()))]
        if self.training_forms and metrics:
            rows = {metric: self.counts["unseen"].of(metric).as_accuracy() for metric in metrics}
            tables.append(ScoreTable("unseen", "unseen words", rows))
        return tables


def _labels(sentences: list[Sentence], fields: dict[str, Field]) -> dict[str, list[str]]:
    labels: dict[str, list[str]] = {metric: [] for metric in fields}
    for sentence in sentences:
        for metric, field in fields.items():
            has_column = field.name in sentence.layout.columns
            labels[metric] += field.read(sentence) if has_column else "_" * len(sentence.words)
    labels["UFeats"] = list(map(_universal_features, labels["UFeats"]))
    return labels


@lru_cache(maxsize=1 << 14)
def _universal_features(features: str) -> str:
    kept = [item for item in features.split("|") if item.partition("=")[0] in UNIVERSAL_FEATURES]
    return "|".join(sorted(kept)) or "_"


def _count_tokens_and_sentences(stretch: Stretch, counts: ClassCounts) -> None:
    n_gold, n_system = len(stretch.gold), len(stretch.system)
    # A stretch ends at the first sentence break that both sides make.
    counts.add("Sentences", int(n_gold == n_system == 1), n_gold, n_system)
    if stretch.groups is None:
        n_words = len(stretch.gold[0].words)
        gold, system = ({r[:2] for r in side[0].ranges()} for side in stretch[:2])
        sizes = [n_words - sum([end - start - 1 for start, end in side]) for side in (gold, system)]
        correct = sizes[0]
        if gold != system:
            in_ranges = len({word for start, end in gold | system for word in range(start, end)})
            correct = n_words - in_ranges + len(gold & system)
    else:
        groups = [[sum(p.n_tokens for p in side) for side in group] for group in stretch.groups]
        correct, sizes = groups.count([1, 1]), list(map(sum, zip(*groups, strict=True)))
    counts.add("Tokens", correct, *sizes)
