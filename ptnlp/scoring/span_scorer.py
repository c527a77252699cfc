"""Precision, recall and F1 of entities and chunks, which must match in text and class."""

from collections import Counter
from collections.abc import Iterable

from ptnlp.corpus.normalisation import composed
from ptnlp.corpus.sentence import Sentence
from ptnlp.scoring.base_scorer import SEEN, UNSEEN, Scorer, ScoreTable, class_table
from ptnlp.scoring.counts import ClassCounts
from ptnlp.scoring.label_fields import choose_fields, training_field
from ptnlp.scoring.scored_file import Field, ScoredFile
from ptnlp.scoring.settings import Note, Settings
from ptnlp.scoring.shared_offsets import place_spans
from ptnlp.scoring.span_reading import IOB1_EVIDENCE, SpanReader, recognise_scheme
from ptnlp.scoring.spellings import letters_of
from ptnlp.scoring.stretch import Stretch, all_spans, all_values

# How often each class was given to each sequence of gold words.
Mentions = Counter[tuple[str, tuple[str, ...]]]


class SpanScorer(Scorer):
    has_fixed_fields = False

    def __init__(self, gold: ScoredFile, system: ScoredFile, settings: Settings, note: Note):
        super().__init__(gold, system, settings, note)
        self.gold_field, system_field = choose_fields(gold, system, settings, note, spans=True)
        fields = Field(self.gold_field, gold), Field(system_field, system)
        schemes = [settings.scheme] * 2
        if settings.strict and not settings.scheme:
            schemes[0] = recognise_scheme(fields[0], iob1_evidence=1)
            schemes[1] = recognise_scheme(fields[1], 1 if schemes[0] == "iob1" else IOB1_EVIDENCE)
        self._gold, self._system = map(self._reader, fields, schemes)
        # The gold, system and correct mentions. They grow with the input, so are filled on request.
        self.mentions = Mentions(), Mentions(), Mentions()
        self._training_entities: set[str] | None = None

    def _reader(self, field: Field, scheme: str | None) -> SpanReader:
        return SpanReader(field, scheme, self.settings.label_map, self.class_names)

    def learn(self, train: ScoredFile) -> None:
        self._training_entities = set()
        field = Field(training_field(train, self._gold.field.name), train)
        reader = self._reader(field, None)
        for sentence in train:
            forms = sentence.forms()
            for span in reader.read(sentence):
                self._training_entities.add(letters_of("".join(forms[span.start : span.end])))
        field.require_filled()

    def is_seen(self, words: Iterable[str]) -> bool:
        """Whether the words spell an entity of the training data."""
        return letters_of("".join(words)) in (self._training_entities or ())

    def count(self, stretch: Stretch) -> None:
        gold, system = place_spans(
            stretch,
            all_spans(stretch.gold, self._gold.read),
            all_spans(stretch.system, self._system.read),
        )
        if not (gold or system):
            return
        groups = gold, system, self.count_exact_spans(gold, system)
        self.add_span_confusions("class", gold, system)
        if self.settings.surface or self.settings.oov:
            forms = all_values(stretch.gold, Sentence.forms)
            for mentions, spans in zip(self.mentions, groups, strict=True):
                for label, _, positions in spans:
                    mentions[label, tuple(composed(forms[p]) for p in positions)] += 1
        if self._training_entities is not None:
            forms = all_values(stretch.gold, Sentence.forms)
            rows = (
                [SEEN if self.is_seen(forms[p] for p in s.gold_words) else UNSEEN for s in spans]
                for spans in groups
            )
            self.counts["training"].add_labels(*rows)

    def tables(self) -> list[ScoreTable]:
        for role, reader in (("gold", self._gold), ("system", self._system)):
            reader.field.require_filled()
            if reader.n_dropped:
                self.note(f"{role}: ill-formed {reader.scheme} spans dropped: {reader.n_dropped}")
        table = class_table("spans", "class", self.counts["classes"])
        if self._training_entities is not None:
            for name in (SEEN, UNSEEN):
                table.totals[name] = self.counts["training"].of(name).figures()
        return [table, self._surface_table()] if self.settings.surface else [table]

    def _surface_table(self) -> ScoreTable:
        """WNUT 2017's surface-form F1: an entity counts once, and is correct if ever found."""
        counts = ClassCounts()
        counts.add_labels(*([label for label, _ in mentions] for mentions in self.mentions))
        return class_table("surface", "surface forms", counts)
