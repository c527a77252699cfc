"""Precision, recall and F1 of entities and chunks, which must match in text and class."""

from collections import Counter
from collections.abc import Iterable

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_reading import IOB1_EVIDENCE, SpanReader, recognise_scheme
from ptnlp.scoring.choice import Settings, training_field
from ptnlp.scoring.counts import Counts
from ptnlp.scoring.inputs import Field, Input, Note
from ptnlp.scoring.places import Placed, place_spans
from ptnlp.scoring.spellings import letters_of
from ptnlp.scoring.stretch import Stretch, all_spans, all_values
from ptnlp.scoring.surface_forms import Mentions, add_mentions, surface_table
from ptnlp.scoring.tally import OVERALL, SEEN, UNSEEN, Table, Tally, figures_of


class SpanScorer:
    def __init__(self, gold: Field, system: Field, settings: Settings, note: Note) -> None:
        ours = theirs = settings.scheme
        if settings.strict and not settings.scheme:
            ours = recognise_scheme(gold, iob1_evidence=1)
            theirs = recognise_scheme(system, 1 if ours == "iob1" else IOB1_EVIDENCE)
        self._settings = settings
        self._classes = ClassNames()
        self._gold = SpanReader(gold, ours, settings.label_map, self._classes)
        self._system = SpanReader(system, theirs, settings.label_map, self._classes)
        # Kept only on request, as they grow with the input.
        self.gold_mentions = Mentions()
        self._mentions = self.gold_mentions, Mentions(), Mentions()
        self._seen: set[str] | None = None
        self._note = note

    def learn(self, train: Input) -> None:
        self._seen = set()
        field = Field(training_field(train, self._gold.field.name), train)
        reader = SpanReader(field, None, self._settings.label_map, self._classes)
        for sentence in train:
            forms = sentence.forms()
            for span in reader.read(sentence):
                self._seen.add(letters_of("".join(forms[span.start : span.end])))
        field.require_filled()

    def is_seen(self, words: Iterable[str]) -> bool:
        """Whether the words spell an entity of the training data."""
        return letters_of("".join(words)) in (self._seen or ())

    def count(self, stretch: Stretch, tally: Tally) -> None:
        gold, system = place_spans(
            stretch,
            all_spans(stretch.gold, self._gold.read),
            all_spans(stretch.system, self._system.read),
        )
        if not (gold or system):
            return
        # Two spans of one side have one place when they share a token that the other keeps whole.
        unmatched = Counter(span[:2] for span in system)
        correct = []
        for span in gold:
            unmatched[span[:2]] -= 1
            if unmatched[span[:2]] >= 0:
                correct.append(span)
        classes = tally.counts["classes"]
        classes.gold.update(span.label for span in gold)
        classes.system.update(span.label for span in system)
        classes.correct.update(span.label for span in correct)
        tally.add_span_labels("class", gold, system)
        if self._settings.surface or self._settings.oov:
            forms = all_values(stretch.gold, Sentence.forms)
            for mentions, spans in zip(self._mentions, (gold, system, correct), strict=True):
                add_mentions(mentions, spans, forms)
        if self._seen is not None:
            forms, counts = all_values(stretch.gold, Sentence.forms), tally.counts["training"]
            counts.gold.update(self._familiarity(forms, gold))
            counts.system.update(self._familiarity(forms, system))
            counts.correct.update(self._familiarity(forms, correct))

    def headline(self, tally: Tally) -> dict[str, Counts]:
        return {"F1": tally.counts["classes"].overall()}

    def tables(self, tally: Tally) -> list[Table]:
        for role, reader in (("gold", self._gold), ("system", self._system)):
            reader.field.require_filled()
            if reader.n_dropped:
                self._note(f"{role}: ill-formed {reader.scheme} spans dropped: {reader.n_dropped}")
        totals = {OVERALL: tally.counts["classes"].overall()}
        if self._seen is not None:
            totals |= {name: tally.counts["training"].of(name) for name in (SEEN, UNSEEN)}
        classes = tally.counts["classes"].by_class()
        table = Table("spans", "class", figures_of(totals), figures_of(classes))
        return [table, surface_table(*self._mentions)] if self._settings.surface else [table]

    def _familiarity(self, forms: list[str], spans: list[Placed]) -> list[str]:
        return [SEEN if self.is_seen(forms[p] for p in s.gold_words) else UNSEEN for s in spans]
