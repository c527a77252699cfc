"""A model's inputs besides the forms: fields, the marks of word lists, and an LM's vectors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from ptnlp.tagging.tagger import Tagger


class FeatureReader:
    """Fetches a model's input features from wherever they came from in its training."""

    def __init__(
        self, features: WordFeatures, view: View, device: str, source: "Tagger | None"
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
            predictions = self._source.predict_forms([seen.forms for seen in units])
            by_field = dict(
                zip((h.field for h in self._source.model.heads), predictions, strict=True)
            )
            values = [{f: by_field[f][i] for f in fields} for i in range(len(units))]
        elif fields:
            values = [_given(*pair, fields) for pair in zip(sentences, units, strict=True)]
        else:
            values = [{} for _ in units]
        vectors = (
            unit_vectors(self.lm, self._view, sentences, units) if self.lm else [None] * len(units)
        )
        for name, gazetteer in self._features.gazetteers.items():
            for own, seen in zip(values, units, strict=True):
                own[gazetteer_feature(name)] = gazetteer.mark(seen.forms)
        continues = [False] * len(units)
        if self.reads_context and sentences:
            continues = [i > 0 for run in in_contexts(sentences) for i in range(len(run))]
        readings = [
            ModelInput(x, values[i], [], vectors[i], continues[i]) for i, x in enumerate(units)
        ]
        if lexicon := self._features.lexicon:
            return [with_lexicon(reading, lexicon) for reading in readings]
        return readings


def gazetteer_feature(name: str) -> str:
    return f"gazetteer {name}"


def lexicon_keys(reading: ModelInput) -> list[str]:
    return list(map(str.lower, reading.features.get("LEMMA") or reading.units.forms))


def with_lexicon(reading: ModelInput, lexicon: Lexicon) -> ModelInput:
    candidates = lexicon.find(lexicon_keys(reading))
    marks = mark_words(candidates, len(reading.units.forms))
    return reading._replace(features=reading.features | marks, candidates=candidates)


def _given(sentence: Sentence, units: Units, fields: list[str]) -> Columns:
    for field in fields:
        if sentence.words and not sentence.has(field):
            remedy = "--model pos" if field in ("LEMMA", "UPOS") else "another tool"
            raise sentence.error(f"the model reads {field}, which is empty; fill it with {remedy}")
    return {f: units.from_words(sentence.values(f)) if sentence.words else [] for f in fields}
