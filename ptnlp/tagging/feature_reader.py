"""A model's inputs besides the forms: fields, the marks of word lists, and an LM's vectors."""

from collections.abc import Callable, Sequence

from ptnlp.charlm.embedder import CharLm
from ptnlp.charlm.vector_column import unit_vectors
from ptnlp.corpus.documents import in_contexts
from ptnlp.corpus.sentence import Sentence
from ptnlp.features.expression_lexicon import Lexicon, mark_words
from ptnlp.features.model_input import ModelInput
from ptnlp.tagging.model import WordFeatures
from ptnlp.tasks.base import Columns
from ptnlp.tokenizer.units import Units
from ptnlp.tokenizer.views import View

# A model that gives the fields of sentences from their forms alone.
FieldSource = Callable[[list[list[str]]], list[Columns]]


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

    def read(self, sentences: Sequence[Sentence], units: list[Units]) -> list[ModelInput]:
        fields = self._features.fields
        if self._source:
            predicted = self._source([x.forms for x in units])
            values = [{field: columns[field] for field in fields} for columns in predicted]
        elif fields:
            values = [_input_fields(*pair, fields) for pair in zip(sentences, units, strict=True)]
        else:
            values = [{} for _ in units]
        vectors = (
            unit_vectors(self.lm, self._view, sentences, units) if self.lm else [None] * len(units)
        )
        for name, gazetteer in self._features.gazetteers.items():
            for columns, x in zip(values, units, strict=True):
                columns[gazetteer_feature(name)] = gazetteer.mark(x.forms)
        continues = [False] * len(units)
        if self.reads_context and sentences:
            continues = [i > 0 for run in in_contexts(sentences) for i in range(len(run))]
        inputs = [
            ModelInput(x, values[i], [], vectors[i], continues[i]) for i, x in enumerate(units)
        ]
        if lexicon := self._features.lexicon:
            return [with_lexicon(given, lexicon) for given in inputs]
        return inputs


def gazetteer_feature(name: str) -> str:
    return f"gazetteer {name}"


def lexicon_keys(given: ModelInput) -> list[str]:
    return list(map(str.lower, given.features.get("LEMMA") or given.units.forms))


def with_lexicon(given: ModelInput, lexicon: Lexicon) -> ModelInput:
    candidates = lexicon.find(lexicon_keys(given))
    marks = mark_words(candidates, len(given.units.forms))
    return given._replace(features=given.features | marks, candidates=candidates)


def _input_fields(sentence: Sentence, units: Units, fields: list[str]) -> Columns:
    for field in fields:
        if sentence.words and not sentence.has(field):
            remedy = "--model pos" if field in ("LEMMA", "UPOS") else "another tool"
            raise sentence.error(f"the model reads {field}, which is empty; fill it with {remedy}")
    return {f: units.from_words(sentence.values(f)) if sentence.words else [] for f in fields}
