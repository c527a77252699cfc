"""Dependency trees as a page of SVG drawings, with an arc from each head to its dependent."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.trees import Arc, read_tree
from ptnlp.query.sentence_ids import located
from ptnlp.viewer.page import escaped, page_head

# In pixels. The font is monospaced, so a text's width follows from its length.
CHARACTER, LABEL_CHARACTER, GAP, LEVEL, TEXT_HEIGHT = 9, 6.5, 14, 22, 40
MOST_WORDS = 2000


class TreePage:
    def __init__(self) -> None:
        self._is_begun = False

    def render(self, sentences: Iterable[Sentence]) -> Iterator[str]:
        for where in located(sentences):
            drawing = _drawing(where.sentence)
            head = "" if self._is_begun else page_head(where.document)
            self._is_begun = True
            caption = f"<figcaption>{escaped(where.sentence_id)}</figcaption>"
            yield f"{head}<figure>{caption}{drawing}</figure>\n"

    def finish(self) -> str:
        return "</main>\n</body>\n</html>\n" if self._is_begun else ""


def _drawing(sentence: Sentence) -> str:
    if not sentence.has("HEAD"):
        raise sentence.error("no tree to draw; tag the text with a model of --task parse")
    if len(sentence.words) > MOST_WORDS:
        raise sentence.error(f"a tree of over {MOST_WORDS:,} words is too wide to draw")
    arcs, forms = read_tree(sentence), sentence.forms()
    tags = sentence.values("UPOS") if sentence.has("UPOS") else [""] * len(forms)
    widths = [
        GAP + max(CHARACTER * len(form), LABEL_CHARACTER * (max(len(tag), len(arc.relation)) + 2))
        for form, tag, arc in zip(forms, tags, arcs, strict=True)
    ]
    centres = [
        round(end - width / 2) for end, width in zip(accumulate(widths), widths, strict=True)
    ]
    levels = _levels(arcs)
    base = LEVEL * max(levels) + GAP
    paths, texts = [], []
    for word, (x, arc, level) in enumerate(zip(centres, arcs, levels, strict=True)):
        top, start = base - LEVEL * level, centres[word + arc.offset]
        # An arc leaves its head a little to the side, clear of the arrow that points at that word.
        start += 5 * ((arc.offset < 0) - (arc.offset > 0))
        route = f"M{start} {base}V{top}H{x}" if arc.offset else f"M{x} {top}"
        paths.append(f'<path d="{route}V{base}m-3 -6l3 6l3 -6"/>')
        texts += [
            _text("relation", (x + start) // 2, top - 3, arc.relation),
            _text("form", x, base + 17, forms[word]),
            _text("tag", x, base + 33, tags[word]),
        ]
    size = f'width="{round(sum(widths))}" height="{base + TEXT_HEIGHT}"'
    return f"<svg {size}>{''.join(paths + texts)}</svg>"


def _text(kind: str, x: int, y: int, text: str) -> str:
    return f'<text class="{kind}" x="{x}" y="{y}">{escaped(text)}</text>'


def _levels(arcs: list[Arc]) -> list[int]:
    """Each arc passes above the shorter ones that it overlaps, and the root's above all."""
    levels, over_gaps = [0] * len(arcs), [0] * len(arcs)
    for word in sorted(range(len(arcs)), key=lambda word: abs(arcs[word].offset) or len(arcs)):
        left, right = sorted((word, word + arcs[word].offset))
        levels[word] = 1 + max(over_gaps[left:right] or over_gaps)
        over_gaps[left:right] = [levels[word]] * (right - left)
    return levels
