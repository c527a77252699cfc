"""Where the probability of a span is written: beside its label, on its first word."""

import re
from collections.abc import Iterable, Sequence

from ptnlp.text.layout import MWE, VMWE_TAGS
from ptnlp.text.sentence import Sentence
from ptnlp.text.spans import Span

_CELL = re.compile(r"_|0\.[0-9]{2}|1\.00")


def are_confidences(cells: Iterable[str]) -> bool:
    """Whether a plain column is as `write_confidences` leaves one."""
    return all(map(_CELL.fullmatch, cells))


def confidence_key(field: str) -> str:
    return f"{'MWE' if field in (MWE, VMWE_TAGS) else field}Confidence"


def write_confidences(
    sentence: Sentence, field: str, spans: Sequence[Span], probabilities: Sequence[float]
) -> None:
    """Spans that open on one word are listed in the order in which their codes are numbered."""
    values: dict[int, str] = {}
    for span, chance in sorted(
        zip(spans, probabilities, strict=True), key=lambda x: x[0].positions
    ):
        earlier = f"{values[span.start]}," if span.start in values else ""
        values[span.start] = f"{earlier}{chance:.2f}"
    layout = sentence.layout
    if layout.format == "columns":
        cells = [values.get(position, "_") for position in range(len(sentence.words))]
        sentence.append_column(f"C{len(layout.columns) + 1}", cells)
    elif "MISC" in layout.columns:
        sentence.add_to_misc(confidence_key(field), values)
    else:
        remedy = "pipe it through ptnlp-convert --to conllu first"
        raise sentence.error(f"without MISC, there is no place for --confidence; {remedy}")
