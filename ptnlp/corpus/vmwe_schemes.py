"""Three ways to write expressions, which may have gaps, as one tag per word."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence

from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.corpus.vmwe_layers import Nest, fullest_layer

GAP = "o"
CONT = "CONT"

# An expression being decoded: its category and its words so far.
Draft = tuple[str, list[int]]


class VmweScheme(ABC):
    name: str
    # The tags that the scheme has; any other is read as outside.
    alphabet: re.Pattern[str]
    # Whether an expression may lie in another's gap, and whether files carry further layers.
    is_layered = False

    def encode_layers(self, spans: Iterable[Span], length: int) -> list[list[str]]:
        """One or more layers of tags, each with as many of the remaining expressions as fit."""
        remaining = list(spans)
        layers = [self._take_layer(remaining, length)]
        while remaining:
            layers.append(self._take_layer(remaining, length))
        return layers

    def encode_lossy(self, spans: Iterable[Span], length: int) -> tuple[list[str], int]:
        """The first layer, and how many expressions it leaves out."""
        remaining = list(spans)
        return self._take_layer(remaining, length), len(remaining)

    def decode(self, tags: Sequence[str]) -> list[Span]:
        """The expressions of one layer, from any sequence, legal or not."""
        return self.decode_marked([pair for pair in enumerate(tags) if pair[1] != OUTSIDE])

    def decode_marked(self, pairs: Iterable[tuple[int, str]]) -> list[Span]:
        """Like `decode`, from the position and tag of each word that is not `O`."""
        marked = [pair for pair in pairs if self.alphabet.fullmatch(pair[1])]
        return [Span(category, tuple(positions)) for category, positions in self._read(marked)]

    @abstractmethod
    def allows(self, before: str | None, after: str | None) -> bool:
        """Whether one tag may follow another. None is the edge of the sentence."""

    @abstractmethod
    def _write(self, tags: list[str], nest: Nest) -> None: ...

    @abstractmethod
    def _read(self, marked: list[tuple[int, str]]) -> list[Draft]:
        """`marked` holds the words that are not outside."""

    def _take_layer(self, remaining: list[Span], length: int) -> list[str]:
        tags = [OUTSIDE] * length
        if not remaining:
            return tags
        taken: Counter[Span] = Counter()
        for nest in fullest_layer(remaining, self.is_layered):
            self._write(tags, nest)
            taken.update([nest.outer, *nest.inner])
        remaining[:] = (Counter(remaining) - taken).elements()
        return tags


class Gappy(VmweScheme):
    """Deep-BGT's scheme: `B` and `I`; in a gap, `o`, or `b` and `i` for a nested expression."""

    name = "gappy"
    alphabet = re.compile(r"[Oo]|[BIbi](?:-[^\s:;]+)?")
    is_layered = True

    def allows(self, before: str | None, after: str | None) -> bool:
        before, after = before or OUTSIDE, after or OUTSIDE
        if after[0] in "OB":
            return before[0] in "OBI"
        if after[0] in "ob":
            return before != OUTSIDE
        if after[0] == "i":
            return before[0] in "bi" and before[2:] == after[2:]
        return before[0] in "obi" or (before != OUTSIDE and before[2:] == after[2:])

    def _write(self, tags: list[str], nest: Nest) -> None:
        outer = nest.outer
        tags[outer.start : outer.end] = [GAP] * (outer.end - outer.start)
        _mark(tags, outer, "B", "I")
        for span in nest.inner:
            _mark(tags, span, "b", "i")

    def _read(self, marked: list[tuple[int, str]]) -> list[Draft]:
        drafts: list[Draft] = []
        outer: list[int] = []
        inner: list[int] = []
        previous = -1
        for position, tag in marked:
            # After a lone first word, an `O` is more likely a mistaken gap than an ending.
            if position > previous + 1:
                outer, inner = outer if len(outer) == 1 else [], []
            previous = position
            if tag[0] in "BI":
                if tag[0] == "B" or not outer:
                    drafts.append((tag[2:], outer := []))
                outer.append(position)
                inner = []
            elif tag != GAP:
                if tag[0] == "b" or not inner:
                    drafts.append((tag[2:], inner := []))
                inner.append(position)
        return drafts


class Bioes(VmweScheme):
    """The thesis's scheme: `B`, `I`, `E`, or `S` alone. A gap is an `O` between `B` and `E`."""

    name = "bioes"
    alphabet = re.compile(r"O|[BIES](?:-[^\s:;]+)?")

    def allows(self, before: str | None, after: str | None) -> bool:
        if OUTSIDE in (before, after):
            return True
        continues = after is not None and after[0] in "IE"
        if before is not None and before[0] in "BI":
            return continues and before[2:] == (after or "")[2:]
        return not continues

    def _write(self, tags: list[str], nest: Nest) -> None:
        span = nest.outer
        _mark(tags, span, "B", "I")
        tags[span.end - 1] = _tag("E" if len(span.positions) > 1 else "S", span)

    def _read(self, marked: list[tuple[int, str]]) -> list[Draft]:
        drafts: list[Draft] = []
        is_open = False
        for position, tag in marked:
            if tag[0] in "BS" or not is_open:
                drafts.append((tag[2:], []))
            drafts[-1][1].append(position)
            is_open = tag[0] in "BI"
        return drafts


class BioesWithGaps(Bioes):
    """`bioes` as a tagger learns it, with `o` in a gap.

    Transitions between neighbours then rule out a `B` without its `E`, which `O` would hide.
    """

    def allows(self, before: str | None, after: str | None) -> bool:
        before, after = before or OUTSIDE, after or OUTSIDE
        is_open, continues = before[0] in "BIo", after[0] in "IEo"
        if is_open and continues:
            return GAP in (before, after) or before[2:] == after[2:]
        return is_open == continues

    def _write(self, tags: list[str], nest: Nest) -> None:
        tags[nest.outer.start : nest.outer.end] = [GAP] * (nest.outer.end - nest.outer.start)
        super()._write(tags, nest)


class Cont(VmweScheme):
    """MUMULS's scheme: the category on the first word, and `CONT` on the later ones."""

    name = "cont"
    # Any name is a category, except what is plainly a tag of another scheme.
    alphabet = re.compile(r"(?![BIESbi]-|[o_*]$)[^\s:;]+")

    def allows(self, before: str | None, after: str | None) -> bool:
        return before is not None or after != CONT

    def _write(self, tags: list[str], nest: Nest) -> None:
        for position in nest.outer.positions:
            tags[position] = CONT
        tags[nest.outer.start] = nest.outer.label

    def _read(self, marked: list[tuple[int, str]]) -> list[Draft]:
        drafts: list[Draft] = []
        for position, tag in marked:
            if tag != CONT:
                drafts.append((tag, [position]))
            elif drafts:
                drafts[-1][1].append(position)
        return drafts


def _mark(tags: list[str], span: Span, first: str, later: str) -> None:
    for position in span.positions:
        tags[position] = _tag(first if position == span.start else later, span)


def _tag(prefix: str, span: Span) -> str:
    return f"{prefix}-{span.label}" if span.label else prefix


VMWE_SCHEMES: dict[str, VmweScheme] = {scheme.name: scheme for scheme in (Gappy(), Bioes(), Cont())}
BIOES_WITH_GAPS = BioesWithGaps()
