"""A model's inputs besides the forms: fields, the marks of word lists, and an LM's vectors."""

from collections.abc import Callable, Sequence
from itertools import chain, product

from ptnlp.charlm.embedder import CharLm
from ptnlp.charlm.vector_column import unit_vectors
from ptnlp.corpus.documents import in_contexts
from ptnlp.corpus.fields import FILLED_BY
from ptnlp.corpus.reflexives import AGREEMENT, AGREES, OPEN, agreement
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.features.expression_lexicon import MARKS, Lexicon, mark_words
from ptnlp.features.model_input import ModelInput
from ptnlp.tagging.model import WordFeatures
from ptnlp.tasks.base import Columns
from ptnlp.tokenizer.units import Units
from ptnlp.tokenizer.views import View

# A model that gives the fields of a window from its forms and the bounds of its sentences.
FieldSource = Callable[[list[str], Sequence[int]], Columns]


class FeatureReader:
    """Fetches a model's input features from wherever they came from in its training."""

    def __init__(
        self, features: WordFeatures, view: View, device: str, source: FieldSource | None
    ) -> None:
        self._features, self._view = features, view
        self._source = source
        self.lm = (
            CharLm(features.charlm, device, features.mixes_charlm) if features.charlm else None
        )
        self.reads_context = features.reads_context
        self.reads_input = bool(features.fields) and not source
        self.has_features = bool(features.fields or features.gazetteers or features.charlm)

    def read(self, table: Table, units: Units) -> ModelInput:
        """`units` are those of the table. A model that reads no column needs only those."""
        fields, n_sentences = self._features.fields, len(units.bounds) - 1
        values: Columns = {}
        if self._source:
            predicted = self._source(units.forms, units.bounds)
            values = {field: predicted[field] for field in fields}
            if self._features.marks_reflexives:
                values |= _with_reflexives(units, predicted)
        elif fields:
            _require_fields(table.sentences, fields)
            values = {field: units.from_words(table.values(field)) for field in fields}
        for name, gazetteer in self._features.gazetteers.items():
            marks = map(gazetteer.mark, units.split(units.forms))
            values[gazetteer_feature(name)] = list(chain.from_iterable(marks))
        vectors = unit_vectors(self.lm, self._view, table, units) if self.lm else None
        continues = [False] * n_sentences
        if self.reads_context and table.lengths:
            continues = [i > 0 for run in in_contexts(table.sentences) for i in range(len(run))]
        given = ModelInput(units, values, [[]] * n_sentences, vectors, continues)
        return with_lexicon(given, lexicon) if (lexicon := self._features.lexicon) else given


def gazetteer_feature(name: str) -> str:
    return f"gazetteer {name}"


def lexicon_keys(given: ModelInput) -> list[str]:
    return list(map(str.lower, given.features.get("LEMMA") or given.units.forms))


def with_lexicon(given: ModelInput, lexicon: Lexicon) -> ModelInput:
    keys = given.units.split(lexicon_keys(given))
    candidates = list(map(lexicon.find, keys))
    marks = list(map(mark_words, candidates, map(len, keys)))
    columns = {name: [mark for sentence in marks for mark in sentence[name]] for name in MARKS}
    return given._replace(features=given.features | columns, candidates=candidates)


def _with_reflexives(units: Units, predicted: Columns) -> Columns:
    """With one lemma, `queixo-me` is known as the expression that `queixa-se` is."""
    columns = map(units.split, (units.forms, predicted["UPOS"], predicted["FEATS"]))
    marks = list(chain.from_iterable(map(agreement, *columns)))
    pairs = zip(predicted["LEMMA"], marks, strict=True)
    return {"LEMMA": ["se" if mark in (AGREES, OPEN) else x for x, mark in pairs], AGREEMENT: marks}


def _require_fields(sentences: Sequence[Sentence], fields: list[str]) -> None:
    for sentence, field in product(sentences, fields):
        if sentence.words and not sentence.has(field):
            remedy = f"--model {FILLED_BY[field]}" if field in FILLED_BY else "another tool"
            raise sentence.error(f"the model reads {field}, which is empty; fill it with {remedy}")
