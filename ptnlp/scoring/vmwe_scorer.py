"""The figures of the PARSEME shared tasks for verbal multiword expressions."""

from collections import defaultdict

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.layout import MWE
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.corpus.vmwe_codes import read_expressions
from ptnlp.files.errors import UserError
from ptnlp.scoring.assignment import most_shared_words
from ptnlp.scoring.choice import Settings
from ptnlp.scoring.counts import ClassCounts, Counts, Figures
from ptnlp.scoring.inputs import Field, Input, Note
from ptnlp.scoring.places import Placed, place_spans
from ptnlp.scoring.seen_expressions import IDENTICAL, VARIANT, SeenExpressions
from ptnlp.scoring.stretch import Stretch, all_spans
from ptnlp.scoring.tally import OVERALL, SEEN, UNSEEN, Table, Tally, figures_of

SHAPES = ("continuous", "discontinuous", "multiword", "single-word")
CONTINUOUS, DISCONTINUOUS, MULTIWORD, SINGLE_WORD = SHAPES

# The gold words of each expression by its place, so that those over the same words count once.
Expressions = dict[tuple[int, ...], tuple[int, ...]]
# The expressions of gold and of the system that count in each row of a table.
Rows = defaultdict[str, tuple[Expressions, Expressions]]


class VMWEScorer:
    def __init__(self, gold: Input, system: Input, settings: Settings, note: Note) -> None:
        self._map = settings.label_map
        self._gold, self._system, self._note = gold, Field(MWE, system), note
        self._classes = ClassNames()
        self._lexicon: SeenExpressions | None = None

    def learn(self, train: Input) -> None:
        self._lexicon = SeenExpressions(train, self._gold.has("LEMMA"), self._map)
        if not self._lexicon.uses_lemmas:
            self._note("gold or --train lacks lemmas, so seen goes by forms in lower case")

    def count(self, stretch: Stretch, tally: Tally) -> None:
        gold = self._classes.spans(all_spans(stretch.gold, read_expressions))
        system = self._classes.spans(all_spans(stretch.system, self._read_system))
        if self._map:
            gold, system = self._map.spans(gold), self._map.spans(system)
        if not (gold or system):
            return
        placed = place_spans(stretch, gold, system)
        tally.add_span_labels("category", *placed)
        categories: Rows = defaultdict(lambda: ({}, {}))
        totals: Rows = defaultdict(lambda: ({}, {}))
        for side, spans in enumerate(placed):
            for span, kinds in zip(spans, self._kinds(stretch, side, spans), strict=True):
                categories[span.label][side][span.place] = span.gold_words
                for kind in kinds:
                    totals[kind][side][span.place] = span.gold_words
        for name, rows in (("categories", categories), ("totals", totals)):
            exact, by_token = tally.counts[f"mwe {name}"], tally.counts[f"token {name}"]
            for row, (ours, theirs) in rows.items():
                exact.add(row, len(ours.keys() & theirs.keys()), len(ours), len(theirs))
                if rows is categories or row == OVERALL:
                    _count_tokens(by_token, row, ours, theirs)

    def headline(self, tally: Tally) -> dict[str, Counts]:
        return {
            "MWE-based": tally.counts["mwe totals"].of(OVERALL),
            "token-based": tally.counts["token totals"].of(OVERALL),
        }

    def tables(self, tally: Tally) -> list[Table]:
        totals = tally.counts["mwe totals"]
        overall = totals.of(OVERALL)
        if not overall.gold and self._gold.first.layout.format == "parsemetsv":
            message = "no expression at all, so the file is blind; give the annotated file as gold"
            raise UserError(message, self._gold.first.source)
        if self._system.file.first.layout.format != "parsemetsv":
            self._system.require_filled()
        elif not overall.system:
            self._note("the system marks no expression at all; is it the blind file?")
        wholes = dict.fromkeys((OVERALL, *SHAPES), overall)
        if self._lexicon:
            seen = totals.of(SEEN)
            wholes |= {SEEN: overall, UNSEEN: overall, IDENTICAL: seen, VARIANT: seen}
        categories = tally.counts["mwe categories"].by_class()
        return [
            Table(
                "mwe_based",
                "MWE-based",
                {row: _with_shares(totals.of(row), whole) for row, whole in wholes.items()},
                {label: _with_shares(counts, overall) for label, counts in categories.items()},
            ),
            Table(
                "token_based",
                "token-based",
                {OVERALL: tally.counts["token totals"].of(OVERALL).figures()},
                figures_of(tally.counts["token categories"].by_class()),
            ),
        ]

    def _read_system(self, sentence: Sentence) -> list[Span]:
        spans = read_expressions(sentence, allow_blind=True)
        if not self._system.is_filled:
            self._system.read(sentence)
        return spans

    def _kinds(self, stretch: Stretch, side: int, spans: list[Placed]) -> list[tuple[str, ...]]:
        """Shapes go by gold's words, so that a match counts in the same rows on both sides."""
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
        # PARSEME's script believes the system's own lemmas.
        own = side and stretch.groups is None and stretch.system[0].has("LEMMA")
        sentences = stretch.system if own else stretch.gold
        familiarity = self._lexicon.classify(sentences, (span.gold_words for span in spans))
        return [shape + rows for shape, rows in zip(kinds, familiarity, strict=True)]


def _count_tokens(counts: ClassCounts, row: str, gold: Expressions, system: Expressions) -> None:
    ours, theirs = list(gold.values()), list(system.values())
    counts.add(row, most_shared_words(ours, theirs), sum(map(len, ours)), sum(map(len, theirs)))


def _with_shares(counts: Counts, whole: Counts) -> Figures:
    return {
        **counts.figures(),
        "gold_share": Counts(counts.gold, whole.gold).recall,
        "system_share": Counts(counts.system, whole.system).recall,
    }
