"""Several models over the same sentences, each writing where the format has a place for it."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from ptnlp.corpus.confidence import confidence_key, write_confidences
from ptnlp.corpus.fields import field_named
from ptnlp.corpus.layout import NER, TAG
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.files.errors import UserError
from ptnlp.tagging.confidence import predict_confidently
from ptnlp.tagging.model import load_tagger_part
from ptnlp.tagging.tagger import Tagger

# As an output field, it leaves a model its own.
OWN_FIELDS = "default"
# The size of a window for rules alone.
RULE_WINDOW_WORDS = 8_000


class Step(NamedTuple):
    name: str
    tagger: Tagger
    # The field that each wanted task fills, by the task's number.
    fields: dict[int, str]

    @property
    def gives_confidence(self) -> bool:
        return any(self.tagger.model.tasks[number].gives_confidence for number in self.fields)


class Annotator:
    """Safe to call from several threads at once."""

    def __init__(
        self,
        names: Sequence[str],
        output_fields: Sequence[str] = (),
        device: str = "cpu",
        confidence: bool = False,
        rules: Sequence[str] = (),
    ) -> None:
        """`output_fields` is empty, or has one for each model."""
        self._confidence = confidence
        self._rules = None
        if rules:
            from ptnlp.tagging.rules.rule_set import RuleSet

            self._rules = RuleSet(rules, confidence)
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
        if confidence and not rules and not any(step.gives_confidence for step in self._steps):
            raise UserError("--confidence needs a model of entities or expressions, such as ner")
        taggers = [step.tagger for step in self._steps]
        self.window_words = min((x.window_words for x in taggers), default=RULE_WINDOW_WORDS)
        self.runs_in_torch = any(not tagger.backend.can_fork for tagger in taggers)
        self.reads_context = any(tagger.model.features.reads_context for tagger in taggers)

    def annotate(self, table: Table) -> None:
        """Changes the table in place, all at once and on the caller's thread."""
        for step in self._steps:
            task = step.tagger.model.tasks[0]
            with_confidence = self._confidence and step.gives_confidence
            if not task.own_inputs:
                _annotate(step, table, with_confidence)
                continue
            instances = list(map(task.instances, table.sentences))
            _annotate(step, Table(list(chain.from_iterable(instances))), with_confidence)
            for sentence, labelled in zip(table.sentences, instances, strict=True):
                task.gather(sentence, labelled, step.name)
        if self._rules:
            self._rules.annotate(table, self._entity_column())

    def _entity_column(self) -> int | None:
        """Where a model's entities stand among the plain columns added, counting from the right."""
        n_columns = 0
        for step in reversed(self._steps):
            n_columns += 1 + (self._confidence and step.gives_confidence)
            if NER in step.fields.values():
                return n_columns
        return None

    def name_tag_column(self, sentence: Sentence) -> Sentence:
        """Of annotated plain columns, make TAG the new labels, as reading them again would."""
        layout = sentence.layout
        if layout.format == "columns" and sentence.words:
            # The last model of spans, or else the last model. Its confidences follow it.
            kinds = [step.gives_confidence for step in reversed(self._steps)]
            back = 1 + self._confidence + (kinds.index(True) if any(kinds) else 0)
            if self._rules:
                back = self._entity_column() or 1 + self._confidence
            names = [f"C{n}" if name == TAG else name for n, name in enumerate(layout.columns, 1)]
            names[-back] = TAG
            sentence.layout = layout.with_columns(tuple(names))
        return sentence


def _annotate(step: Step, table: Table, with_confidence: bool) -> None:
    tasks, given = step.tagger.model.tasks, step.tagger.read(table)
    predict = predict_confidently if with_confidence else Tagger.predict_window
    predictions, probabilities = predict(step.tagger, given)
    if doubted := [field for n, field in step.fields.items() if tasks[n].gives_confidence]:
        table.remove_from_misc(tuple(f"{confidence_key(field)}=" for field in doubted))
    if (layout := table.layout) and layout.is_conllu and not with_confidence:
        for number, field in step.fields.items():
            tasks[number].write(table, field, predictions[number])
        return
    # The labels' place may differ from sentence to sentence.
    annotations = {n: tasks[n].split(table, predictions[n]) for n in step.fields}
    chances = {n: iter(probabilities[n].ravel().tolist()) for n in step.fields}
    for index, sentence in enumerate(table.sentences):
        fields = step.fields if sentence.layout.is_conllu else _other_places(step, sentence)
        for number, field in fields.items():
            tasks[number].write(Table([sentence]), field, labels := annotations[number][index])
            if with_confidence and tasks[number].gives_confidence:
                write_confidences(
                    sentence, field, labels, list(islice(chances[number], len(labels)))
                )


def _choose_fields(name: str, tagger: Tagger, wanted: str) -> dict[int, str]:
    fields = [task.field for task in tagger.model.tasks]
    if wanted == OWN_FIELDS:
        return dict(enumerate(fields))
    if wanted in fields:
        return {fields.index(wanted): wanted}
    if len(fields) > 1:
        raise UserError(
            f"{name} fills {', '.join(fields)}; --output-field can only pick from those"
        )
    tagger.model.tasks[0].check_field(wanted)
    return {0: wanted}


def _other_places(step: Step, sentence: Sentence) -> dict[int, str]:
    """The formats other than CoNLL-U take the labels of one task, or fill columns they have."""
    (number, field), layout = next(iter(step.fields.items())), sentence.layout
    if place := step.tagger.model.tasks[number].field_in(layout, field):
        return {number: place}
    if layout.format == "propositions" and {*step.fields.values()} <= {*layout.columns}:
        return step.fields
    message = f"{layout.format} has no place for the labels of {step.name}"
    raise sentence.error(f"{message}; pipe it through ptnlp-convert --to conllu first")
