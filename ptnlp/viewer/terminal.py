"""Marked lines for a terminal. Brackets and labels keep them readable without colour."""

from ptnlp.files.escaping import on_one_line
from ptnlp.query.mentions import ELLIPSIS
from ptnlp.viewer.marks import MISSED, VERDICTS, Headings, Line, Mark
from ptnlp.viewer.nesting import nested
from ptnlp.viewer.palette import Palette

BOLD, FAINT = "1", "2"
VERDICT_WIDTH = max(map(len, VERDICTS))


class Terminal:
    def __init__(self, coloured: bool, only_errors: bool) -> None:
        self._coloured = coloured
        self._only_errors = only_errors
        self._palette = Palette()
        self._headings = Headings()

    def render(self, line: Line) -> str:
        if self._only_errors and not line.has_errors:
            return ""
        heading = self._headings.before(line)
        rows = [self._paint(f"== {heading} ==", BOLD)] if heading else []
        rows.append(self._sentence(line))
        rows += [self._error(line, mark) for mark in line.marks if mark.is_error]
        return "\n".join(rows) + "\n"

    def _paint(self, text: str, style: str) -> str:
        text = on_one_line(text)
        return f"\x1b[{style}m{text}\x1b[0m" if self._coloured and style and text else text

    def _sentence(self, line: Line) -> str:
        if not line.marks:
            return on_one_line(line.text).strip()
        gapped = [index for index, mark in enumerate(line.marks) if len(mark.parts) > 1]
        numbers = {index: f"#{number}" for number, index in enumerate(gapped, 1)}
        pieces, styles = [], [""]
        for item in nested(line, with_gaps=False):
            if isinstance(item, str):
                pieces.append(self._paint(item, styles[-1]))
                continue
            mark = line.marks[item.region.mark]
            opening, closing = "{}" if mark.verdict == MISSED else "[]"
            colour = self._colour(mark)
            if item.opens:
                styles.append(f"{BOLD};{colour}")
            else:
                styles.pop()
            if item.is_real and item.opens:
                pieces.append(self._paint(opening, colour))
            elif item.is_real:
                tag = closing + mark.label + numbers.get(item.region.mark, "")
                if mark.confidence is not None and item.region.end == mark.parts[-1][1]:
                    tag += f"({mark.confidence:.2f})"
                pieces.append(self._paint(tag, colour))
        return "".join(pieces).strip()

    def _error(self, line: Line, mark: Mark) -> str:
        verdict = self._paint(f"{mark.verdict:{VERDICT_WIDTH}}", self._colour(mark))
        words = f" {ELLIPSIS} ".join(line.text[start:end] for start, end in mark.parts)
        label = f"{mark.label} instead of {mark.expected}" if mark.expected else mark.label
        place = self._paint(f"({line.sentence})", FAINT)
        return f"    {verdict} {on_one_line(f'{label}: {words}')} {place}"

    def _colour(self, mark: Mark) -> str:
        return f"38;5;{self._palette.colour(mark).terminal}" if self._coloured else ""
