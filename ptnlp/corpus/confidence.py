"""Reading and writing a span's confidence, which is stored on its first word."""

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
    """Whether a plain column looks like one that `write_confidences` wrote."""
    return all(map(_CELL.fullmatch, cells))


def confidence_key(field: str) -> str:
    return f"{'MWE' if field in (MWE, VMWE_TAGS) else field}Confidence"


def write_confidences(
    sentence: Sentence, field: str, spans: Sequence[Span], probabilities: Sequence[float]
) -> None:
    """Spans that open on one word are listed in the order in which their codes are numbered."""
    values: dict[int, str] = {}
    pairs = zip(spans, probabilities, strict=True)
    for span, probability in sorted(pairs, key=lambda pair: pair[0].positions):
        earlier = f"{values[span.start]}," if span.start in values else ""
        values[span.start] = f"{earlier}{probability:.2f}"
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
    """Keep the confidences of the spans that survive `rename`, which gives `O` to drop one."""
    known = {
        Span(rename(span.label), span.positions): probability
        for span, probability in zip(old, read_confidences(sentence, field, old), strict=True)
        if probability is not None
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
    """Each span's confidence, or None. MISC lists those of the spans that start on its word."""
    columns = sentence.layout.columns
    if sentence.layout.format == "columns" and field in columns[:-1]:
        return _from_next_column(sentence.values(columns[columns.index(field) + 1]), spans)
    key = confidence_key(field)
    misc = columns.index("MISC") if "MISC" in columns else None
    if misc is None or key not in "\n".join([sentence.words[at[0]][misc] for _, at in spans]):
        return [None] * len(spans)
    n_started: Counter[int] = Counter()
    confidences: list[float | None] = []
    for span in spans:
        word = Sentence(sentence.layout, [], [sentence.words[span.start]])
        value = word.values(key)[0]
        try:
            confidences.append(_probability(value, n_started[span.start]))
        except (ValueError, IndexError):
            message = f"expected a number from 0 to 1 for each span in {key}, not {excerpt(value)}"
            raise sentence.error(message, span.start) from None
        n_started[span.start] += 1
    return confidences


def _from_next_column(cells: list[str], spans: Sequence[Span]) -> list[float | None]:
    """The column holds confidences only if exactly the first words of the spans have values."""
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
