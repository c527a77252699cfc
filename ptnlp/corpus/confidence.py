"""Where the probability of a span is kept: beside its label, on its first word."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from ptnlp.corpus.layout import MWE, VMWE_TAGS
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.corpus.vmwe_codes import BLANK
from ptnlp.files.errors import excerpt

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
        sentence.append_column(f"C{len(layout.columns) + 1}", cells, on_docstart=BLANK)
    elif "MISC" in layout.columns:
        sentence.add_to_misc(confidence_key(field), values)
    else:
        remedy = "pipe it through ptnlp-convert --to conllu first"
        raise sentence.error(f"without MISC, there is no place for --confidence; {remedy}")


def carry_confidences(
    sentence: Sentence, field: str, old: Sequence[Span], rename: Callable[[str], str]
) -> None:
    """Leave those of the spans that stay, where `rename` gives `O` for a class that is dropped."""
    known = {
        Span(rename(span.label), span.positions): chance
        for span, chance in zip(old, read_confidences(sentence, field, old), strict=True)
        if chance is not None
    }
    if not known:
        return
    kept = [span for span in known if span.label != OUTSIDE]
    columns = sentence.layout.columns
    if sentence.layout.format == "columns" and field in columns:
        starts = {span.start for span in kept}
        column = columns[columns.index(field) + 1]
        cells = enumerate(sentence.values(column))
        sentence.fill(column, [cell if position in starts else BLANK for position, cell in cells])
    else:
        sentence.remove_from_misc((f"{confidence_key(field)}=",))
        write_confidences(sentence, field, kept, [known[span] for span in kept])


def read_confidences(sentence: Sentence, field: str, spans: Sequence[Span]) -> list[float | None]:
    """A word's MISC lists those of the spans that open there, in the order of their codes."""
    columns = sentence.layout.columns
    if sentence.layout.format == "columns" and field in columns[:-1]:
        return _from_next_column(sentence.values(columns[columns.index(field) + 1]), spans)
    key = confidence_key(field)
    misc = columns.index("MISC") if "MISC" in columns else None
    if misc is None or not any(key in sentence.words[span.start][misc] for span in spans):
        return [None] * len(spans)
    opened: Counter[int] = Counter()
    confidences: list[float | None] = []
    for span in spans:
        word = Sentence(sentence.layout, [], [sentence.words[span.start]])
        value = word.values(key)[0]
        try:
            confidences.append(_probability(value, opened[span.start]))
        except (ValueError, IndexError):
            message = f"expected a number from 0 to 1 for each span in {key}, not {excerpt(value)}"
            raise sentence.error(message, span.start) from None
        opened[span.start] += 1
    return confidences


def _from_next_column(cells: list[str], spans: Sequence[Span]) -> list[float | None]:
    """It holds confidences only if just the first words of the spans have a value."""
    filled = [position for position, cell in enumerate(cells) if cell != BLANK]
    if filled != [span.start for span in spans] or not are_confidences(cells):
        return [None] * len(spans)
    return [float(cells[position]) for position in filled]


def _probability(listed: str, index: int) -> float | None:
    if listed == BLANK:
        return None
    if not 0 <= (number := float(listed.split(",")[index])) <= 1:
        raise ValueError(listed)
    return number
