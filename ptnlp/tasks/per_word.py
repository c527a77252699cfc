"""What the heads that give each word a value of its own have in common."""

from ptnlp.corpus.sentence import Sentence
from ptnlp.features.model_input import ModelInput
from ptnlp.scoring.counts import ClassCounts
from ptnlp.tasks.base import Head
from ptnlp.tokenizer.units import Units


class PerWordHead(Head[list[str]]):
    metric = "accuracy"

    def read(self, sentence: Sentence, field: str) -> list[str]:
        return [tag or "_" for tag in sentence.values(field)]

    def to_labels(self, annotation: list[str], units: Units) -> list[str]:
        return units.from_words(annotation)

    def from_labels(self, labels: list[str], reading: ModelInput) -> list[str]:
        return reading.units.to_words(labels)

    def write(self, sentence: Sentence, field: str, annotation: list[str]) -> None:
        layout = sentence.layout
        if layout.separator == " ":
            annotation = [tag.replace(" ", "_") for tag in annotation]
        elif "MISC" in layout.columns and field not in layout.columns and ":" not in field:
            # A bar parts the items of MISC; this is UD's escape for one.
            annotation = [tag.replace("|", "\\p") for tag in annotation]
        sentence.fill(field, annotation)

    def count(self, counts: ClassCounts, gold: list[str], system: list[str]) -> None:
        counts.add_tags(gold, system)
