"""The figures of the PARSEME shared tasks for verbal multiword expressions."""

from collections import defaultdict

from ptnlp.corpus.layout import MWE
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.corpus.vmwe_codes import read_expressions
from ptnlp.files.errors import UserError
from ptnlp.scoring.assignment import most_shared_words
from ptnlp.scoring.base_scorer import OVERALL, SEEN, UNSEEN, Scorer, ScoreTable, figures_of
from ptnlp.scoring.counts import Counts, Figures
from ptnlp.scoring.scored_file import Field, ScoredFile
from ptnlp.scoring.seen_expressions import IDENTICAL, VARIANT, SeenExpressions
from ptnlp.scoring.settings import Note, Settings
from ptnlp.scoring.shared_offsets import PlacedSpan, place_spans
from ptnlp.scoring.stretch import Stretch, all_spans

SHAPES = ("continuous", "discontinuous", "multiword", "single-word")
CONTINUOUS, DISCONTINUOUS, MULTIWORD, SINGLE_WORD = SHAPES

# Maps each expression's place to its gold words. Expressions over the same words count once.
Expressions = dict[tuple[int, ...], tuple[int, ...]]
# The expressions of gold and of the system that count in each row of a table.
Rows = defaultdict[str, tuple[Expressions, Expressions]]


class VMWEScorer(Scorer):
    def __init__(self, gold: ScoredFile, system: ScoredFile, settings: Settings, note: Note):
        super().__init__(gold, system, settings, note)
        self._system = Field(MWE, system)
        self._lexicon: SeenExpressions | None = None

    def learn(self, train: ScoredFile) -> None:
        self._lexicon = SeenExpressions(train, self.gold.has("LEMMA"), self.settings.label_map)
        if not self._lexicon.uses_lemmas:
            self.note("gold or --train lacks lemmas, so seen goes by forms in lower case")

    def count(self, stretch: Stretch) -> None:
        gold = self.class_names.spans(all_spans(stretch.gold, read_expressions))
        system = self.class_names.spans(all_spans(stretch.system, self._read_system))
        if label_map := self.settings.label_map:
            gold, system = label_map.spans(gold), label_map.spans(system)
        if not (gold or system):
            return
        placed = place_spans(stretch, gold, system)
        self.add_span_confusions("category", *placed)
        categories: Rows = defaultdict(lambda: ({}, {}))
        totals: Rows = defaultdict(lambda: ({}, {}))
        for side, spans in enumerate(placed):
            for span, kinds in zip(spans, self._kinds(stretch, side, spans), strict=True):
                categories[span.label][side][span.place] = span.gold_words
                for kind in kinds:
                    totals[kind][side][span.place] = span.gold_words
        for name, rows in (("categories", categories), ("totals", totals)):
            exact, by_token = self.counts[f"mwe {name}"], self.counts[f"token {name}"]
            for row, (in_gold, in_system) in rows.items():
                exact.add(row, len(in_gold.keys() & in_system.keys()), len(in_gold), len(in_system))
                if rows is categories or row == OVERALL:
                    words = list(in_gold.values()), list(in_system.values())
                    sizes = (sum(map(len, side)) for side in words)
                    by_token.add(row, most_shared_words(*words), *sizes)

    def headline(self) -> dict[str, Counts]:
        return {
            "MWE-based": self.counts["mwe totals"].of(OVERALL),
            "token-based": self.counts["token totals"].of(OVERALL),
        }

    def tables(self) -> list[ScoreTable]:
        totals = self.counts["mwe totals"]
        overall = totals.of(OVERALL)
        if not overall.gold and self.gold.first.layout.format == "parsemetsv":
            message = "no expression at all, so the file is blind; give the annotated file as gold"
            raise UserError(message, self.gold.first.source)
        if self._system.file.first.layout.format != "parsemetsv":
            self._system.require_filled()
        elif not overall.system:
            self.note("the system marks no expression at all; is it the blind file?")
        wholes = dict.fromkeys((OVERALL, *SHAPES), overall)
        if self._lexicon:
            seen = totals.of(SEEN)
            wholes |= {SEEN: overall, UNSEEN: overall, IDENTICAL: seen, VARIANT: seen}
        categories = self.counts["mwe categories"].by_class()
        return [
            ScoreTable(
                "mwe_based",
                "MWE-based",
                {row: _with_shares(totals.of(row), whole) for row, whole in wholes.items()},
                {label: _with_shares(counts, overall) for label, counts in categories.items()},
            ),
            ScoreTable(
                "token_based",
                "token-based",
                {OVERALL: self.counts["token totals"].of(OVERALL).figures()},
                figures_of(self.counts["token categories"].by_class()),
            ),
        ]

    def _read_system(self, sentence: Sentence) -> list[Span]:
        spans = read_expressions(sentence, allow_blind=True)
        if not self._system.is_filled:
            self._system.read(sentence)
        return spans

    def _kinds(self, stretch: Stretch, side: int, spans: list[PlacedSpan]) -> list[tuple[str, ...]]:
        """Return each span's rows of totals. Gold's words decide, so matches share their rows."""
        kinds: list[tuple[str, ...]] = [
            (
                OVERALL,
                DISCONTINUOUS if words and not Span(label, words).is_continuous else CONTINUOUS,
                MULTIWORD if len(words) > 1 else SINGLE_WORD,
            )
            for label, _, words in spans
        ]
        if not (self._lexicon and spans):
            return kinds
        # PARSEME's script uses the lemmas in the system's file.
        uses_system_lemmas = side and stretch.groups is None and stretch.system[0].has("LEMMA")
        sentences = stretch.system if uses_system_lemmas else stretch.gold
        seen_rows = self._lexicon.classify(sentences, (span.gold_words for span in spans))
        return [shape + rows for shape, rows in zip(kinds, seen_rows, strict=True)]


def _with_shares(counts: Counts, whole: Counts) -> Figures:
    return {
        **counts.figures(),
        "gold_share": Counts(counts.gold, whole.gold).recall,
        "system_share": Counts(counts.system, whole.system).recall,
    }
