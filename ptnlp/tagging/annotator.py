"""Several models over the same sentences, each writing where the format has a place for it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ptnlp.corpus.confidence import confidence_key, write_confidences
from ptnlp.corpus.fields import check_writable, field_named
from ptnlp.corpus.layout import PROPOSITIONS, TAG
from ptnlp.corpus.sentence import Sentence
from ptnlp.engine.threads import count_threads, map_ahead
from ptnlp.engine.windows import in_windows
from ptnlp.files.errors import UserError
from ptnlp.formats.propositions import PREDICATE, by_predicate, fill_roles
from ptnlp.tagging.model import load_tagger_part
from ptnlp.tagging.tagger import Tagger

# As an output field, it leaves a model its own.
OWN_FIELDS = "default"


class Step(NamedTuple):
    name: str
    tagger: Tagger
    # The field that each wanted head fills, by the head's number.
    fields: dict[int, str]

    @property
    def finds_roles(self) -> bool:
        return PREDICATE in self.tagger.model.features.fields

    @property
    def finds_spans(self) -> bool:
        heads = self.tagger.model.heads
        return not self.finds_roles and any(heads[index].scheme for index in self.fields)


class Annotator:
    """Safe to call from several threads at once."""

    def __init__(
        self,
        names: Sequence[str],
        output_fields: Sequence[str] = (),
        device: str = "cpu",
        confidence: bool = False,
    ) -> None:
        """`output_fields` is empty, or has one for each model."""
        self._confidence = confidence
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
        if confidence and not any(step.finds_spans for step in self._steps):
            raise UserError("--confidence needs a model of entities or expressions, such as ner")
        taggers = [step.tagger for step in self._steps]
        self.window_words = min(tagger.window_words for tagger in taggers)
        self.runs_in_torch = any(tagger.runs_in_torch for tagger in taggers)
        self.reads_context = any(tagger.reads_context for tagger in taggers)

    def annotate(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        """Changes the sentences in place, all at once and on the caller's thread."""
        for step in self._steps:
            if step.finds_roles:
                _annotate_roles(step, sentences)
            else:
                _annotate(step, sentences, self._confidence and step.finds_spans)
        return sentences

    def annotate_stream(
        self, sentences: Iterable[Sentence], n_threads: int | None = None
    ) -> Iterator[Sentence]:
        """The same for any number of sentences: in order, in flat memory, and on several cores."""
        windows = in_windows(sentences, self.window_words, self.reads_context)
        return chain.from_iterable(map_ahead(self.annotate, windows, n_threads or count_threads()))

    def name_tag_column(self, sentence: Sentence) -> Sentence:
        """Of annotated plain columns, make TAG the new labels, as reading them again would."""
        layout = sentence.layout
        if layout.format == "columns" and sentence.words:
            # The last model of spans, or else the last model. Its confidences follow it.
            kinds = [step.finds_spans for step in reversed(self._steps)]
            back = 1 + self._confidence + (kinds.index(True) if any(kinds) else 0)
            names = [f"C{n}" if name == TAG else name for n, name in enumerate(layout.columns, 1)]
            names[-back] = TAG
            sentence.layout = layout.with_columns(tuple(names))
        return sentence


def _annotate(step: Step, sentences: Sequence[Sentence], with_confidence: bool) -> None:
    heads = step.tagger.model.heads
    if with_confidence:
        predictions, probabilities = step.tagger.predict_confidently(sentences)
    else:
        predictions, probabilities = step.tagger.predict(sentences), [None] * len(heads)
    outdated = tuple(f"{confidence_key(field)}=" for field in step.fields.values())
    for number, sentence in enumerate(sentences):
        sentence.remove_from_misc(outdated)
        fields = step.fields if sentence.layout.is_conllu else _other_places(step, sentence)
        for index, field in fields.items():
            heads[index].write(sentence, field, predictions[index][number])
            if chances := probabilities[index]:
                write_confidences(sentence, field, predictions[index][number], chances[number])


def _annotate_roles(step: Step, sentences: Sequence[Sentence]) -> None:
    for sentence in sentences:
        if sentence.words and sentence.layout.format != PROPOSITIONS.format:
            need = "which needs predicates marked as in Universal Propositions"
            raise sentence.error(f"{step.name} labels semantic roles, {need}; see --format")
    instances = list(map(by_predicate, sentences))
    _annotate(step, list(chain.from_iterable(instances)), with_confidence=False)
    for sentence, own in zip(sentences, instances, strict=True):
        fill_roles(sentence, own)


def _choose_fields(name: str, tagger: Tagger, wanted: str) -> dict[int, str]:
    heads = tagger.model.heads
    own = [head.field for head in heads]
    if wanted == OWN_FIELDS:
        return dict(enumerate(own))
    if wanted in own:
        return {own.index(wanted): wanted}
    if PREDICATE in tagger.model.features.fields:
        raise UserError(f"{name} fills a column for each predicate; leave out --output-field")
    if len(own) > 1:
        raise UserError(f"{name} fills {', '.join(own)}; --output-field can only pick from those")
    check_writable(wanted, heads[0].kind == "vmwe")
    return {0: wanted}


def _other_places(step: Step, sentence: Sentence) -> dict[int, str]:
    """The formats other than CoNLL-U take the labels of one head, or fill columns they have."""
    index = next(iter(step.fields))
    kind, layout = step.tagger.model.heads[index].kind, sentence.layout
    if layout.format == "columns" and kind != "vmwe":
        return {index: f"C{len(layout.columns) + 1}"}
    if layout.format == PROPOSITIONS.format and {*step.fields.values()} <= {*layout.columns}:
        return step.fields
    if (layout.format, kind) in (("wordtag", "tags"), ("parsemetsv", "vmwe")):
        return {index: TAG if kind == "tags" else step.fields[index]}
    message = f"{layout.format} has no place for the labels of {step.name}"
    raise sentence.error(f"{message}; pipe it through ptnlp-convert --to conllu first")
