"""Several models over the same sentences, each writing where the format has a place for it."""

from collections.abc import Sequence
from typing import NamedTuple

from ptnlp.pipeline.model import load_tagger_part
from ptnlp.pipeline.tagger import Tagger
from ptnlp.text.errors import UserError
from ptnlp.text.fields import check_writable, field_named
from ptnlp.text.layout import TAG
from ptnlp.text.sentence import Sentence

# As an output field, it leaves a model its own.
OWN_FIELDS = "default"


class Step(NamedTuple):
    name: str
    tagger: Tagger
    # The field that each wanted head fills, by the head's number.
    fields: dict[int, str]


class Annotator:
    def __init__(
        self, names: Sequence[str], output_fields: Sequence[str] = (), device: str = "cpu"
    ) -> None:
        """`output_fields` is empty, or has one for each model."""
        self._steps = []
        writers: dict[str, str] = {}
        for index, name in enumerate(names):
            tagger = Tagger.load(load_tagger_part(name), device)
            fields = _choose_fields(
                name, tagger, field_named(output_fields[index]) if output_fields else OWN_FIELDS
            )
            for field in fields.values():
                if field in writers:
                    message = f"{writers[field]} and {name} both fill {field}; see --output-field"
                    raise UserError(message)
                writers[field] = name
            self._steps.append(Step(name, tagger, fields))
        self.window_words = min(step.tagger.window_words for step in self._steps)

    def annotate(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        """Changes the sentences in place."""
        for step in self._steps:
            heads, predictions = step.tagger.model.heads, step.tagger.predict(sentences)
            for number, sentence in enumerate(sentences):
                fields = step.fields if sentence.layout.is_conllu else _sole_place(step, sentence)
                for index, field in fields.items():
                    heads[index].write(sentence, field, predictions[index][number])
        return sentences


def _choose_fields(name: str, tagger: Tagger, wanted: str) -> dict[int, str]:
    heads = tagger.model.heads
    own = [head.field for head in heads]
    if wanted == OWN_FIELDS:
        return dict(enumerate(own))
    if wanted in own:
        return {own.index(wanted): wanted}
    if len(own) > 1:
        raise UserError(f"{name} fills {', '.join(own)}; --output-field can only pick from those")
    check_writable(wanted, heads[0].kind == "vmwe")
    return {0: wanted}


def _sole_place(step: Step, sentence: Sentence) -> dict[int, str]:
    """The formats other than CoNLL-U take the labels of one head."""
    index = next(iter(step.fields))
    kind, layout = step.tagger.model.heads[index].kind, sentence.layout
    if layout.format == "columns" and kind != "vmwe":
        return {index: f"C{len(layout.columns) + 1}"}
    if (layout.format, kind) in (("wordtag", "tags"), ("parsemetsv", "vmwe")):
        return {index: TAG if kind == "tags" else step.fields[index]}
    message = f"{layout.format} has no place for the labels of {step.name}"
    raise sentence.error(f"{message}; pipe it through ptnlp-convert --to conllu first")
