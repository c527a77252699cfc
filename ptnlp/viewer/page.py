"""Marked lines as one HTML page without scripts, written a line at a time."""

import html
from collections import Counter
from pathlib import Path

from ptnlp.files.escaping import on_one_line
from ptnlp.query.sentence_ids import BY_LINE
from ptnlp.viewer.marks import NAMELESS, VERDICTS, Headings, Line, Mark
from ptnlp.viewer.nesting import Edge, nested
from ptnlp.viewer.palette import OF_VERDICT, Palette

HEAD = """<!DOCTYPE html>
<html lang="pt">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<main>
"""
ERRORS_SWITCH = (
    '<label class="switch"><input type="checkbox" id="errors"> only sentences with errors</label>\n'
)
# The margin shows only the end of an id, since its start usually repeats the document's name.
MARGIN_CHARACTERS = 11


class Page:
    """The legend comes last, when its counts are known, and the style sheet lifts it to the top."""

    def __init__(self, against_gold: bool, only_errors: bool) -> None:
        self._legend = _Legend(against_gold)
        self._only_errors = only_errors
        self._is_begun = False
        self._headings = Headings()

    def render(self, line: Line) -> str:
        text = "" if self._is_begun else page_head(line.document)
        self._is_begun = True
        self._legend.count(line.marks)
        if self._only_errors and not line.has_errors:
            return text
        if heading := self._headings.before(line):
            text += f"<h2>{escaped(heading)}</h2>\n"
        return text + _paragraph(line, self._legend)

    def finish(self) -> str:
        return f"</main>\n{self._legend.render()}</body>\n</html>\n" if self._is_begun else ""


class _Legend:
    """One checkbox for each class or, when comparing with gold, for each verdict."""

    def __init__(self, against_gold: bool) -> None:
        self._against_gold = against_gold
        self._palette = Palette()
        self._counts: Counter[str] = Counter()
        # The number of each entry's CSS class, and its hue.
        self._entries: dict[str, tuple[int, int]] = {}
        if against_gold:
            self._entries = {name: (n, OF_VERDICT[name].hue) for n, name in enumerate(VERDICTS)}

    def count(self, marks: list[Mark]) -> None:
        for mark in marks:
            name = mark.verdict or mark.label
            self._counts[name] += 1
            if name not in self._entries:
                self._entries[name] = len(self._entries), self._palette.colour(mark).hue

    def css_class(self, mark: Mark) -> str:
        number = self._entries[mark.verdict or mark.label][0]
        return f"k{number} {mark.verdict}" if mark.verdict else f"k{number}"

    def render(self) -> str:
        names = VERDICTS if self._against_gold else [n for n, _ in self._counts.most_common()]
        rules, labels = "", ""
        for name in names:
            number, hue = self._entries[name]
            key = f"k{number}"
            rules += f".{key}{{--hue:{hue}}}body:has(#{key}:not(:checked)) main .{key}{{--on:0}}\n"
            verdict = f" {name}" if self._against_gold else ""
            labels += (
                f'<label class="{key}{verdict}"><input type="checkbox" id="{key}" checked>'
                f"{escaped(name)} <b>{self._counts[name]:,}</b></label>\n"
            )
        switch = ERRORS_SWITCH if self._against_gold else ""
        return f'<nav lang="en">\n<style>\n{rules}</style>\n{labels}{switch}</nav>\n'


def page_head(document: str) -> str:
    title = "ptnlp-view" if document == NAMELESS else document
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return HEAD.format(title=escaped(title), style=style)


def _paragraph(line: Line, legend: _Legend) -> str:
    items = nested(line, with_gaps=True) if line.marks else [line.text]
    body = "".join(escaped(i) if isinstance(i, str) else _tag(i, line, legend) for i in items)
    name = line.sentence
    short = name if name.startswith(BY_LINE) else name.rpartition("-")[2]
    kind = ' class="faulty"' if line.has_errors else ""
    return f'<p{kind} data-id="{escaped(short[-MARGIN_CHARACTERS:])}">{body}</p>\n'


def _tag(edge: Edge, line: Line, legend: _Legend) -> str:
    """Classes are attributes that the style sheet shows, so copying the text leaves them out."""
    region, mark = edge.region, line.marks[edge.region.mark]
    if region.is_gap:
        return f'<span class="gap {legend.css_class(mark)}">' if edge.opens else "</span>"
    if edge.opens:
        return f'<mark class="{legend.css_class(mark)}" title="{escaped(_tooltip(mark))}">'
    if region.end != mark.parts[-1][1] or not edge.is_real:
        return "</mark>"
    caption = f"{mark.label} → {mark.expected}" if mark.expected else mark.label
    if mark.is_error and not mark.expected:
        caption = f"{mark.verdict} {caption}"
    return f'<small data-label="{escaped(caption)}"></small></mark>'


def _tooltip(mark: Mark) -> str:
    expected = mark.expected and f"gold has {mark.expected}"
    confidence = None if mark.confidence is None else f"confidence {mark.confidence:.2f}"
    return ", ".join([mark.label, *filter(None, (mark.verdict, expected, confidence))])


def escaped(text: str) -> str:
    return html.escape(on_one_line(text))
