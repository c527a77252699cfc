"""A list of names of one or several words, and where they stand in a sentence."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from ptnlp.text.errors import UserError
from ptnlp.text.schemes import BIOES
from ptnlp.text.source import read_text, whole_lines
from ptnlp.text.spans import Span
from ptnlp.text.tokenizer.stream import tokenize
from ptnlp.text.views import TOKENS, View

LONGEST_LINE = 1000
REMEDY = "give one name on each line, and no other column"


class Gazetteer:
    """Names are matched by their letters in lower case, however a corpus cuts them into words."""

    def __init__(self, names: Iterable[Sequence[str]]) -> None:
        self.names = sorted({tuple(name) for name in names})
        self._whole = set(map("".join, self.names))
        self._beginnings = {start for name in self.names for start in accumulate(name)}

    @classmethod
    def read(cls, path: str, view: View) -> "Gazetteer":
        """A name a line."""
        chunks = whole_lines(read_text(path), path, LONGEST_LINE, REMEDY)
        lines = (f"{_unquoted(line)}\n" for lines in chunks for line in lines)
        # As written too: a corpus of another language does not split its `do` or `da`.
        views = [x._replace(case="lower") for x in (view, TOKENS)]
        names = tokenize(lines, sentence_per_line=True)
        gazetteer = cls(x.see(name).forms for name in names for x in views)
        if not gazetteer.names:
            raise UserError("holds no name", path)
        return gazetteer

    def mark(self, forms: Sequence[str]) -> list[str]:
        """BIOES tags for the longest matches, from left to right."""
        keys, spans, start = list(map(str.lower, forms)), [], 0
        while start < len(keys):
            text, found = "", start
            for end in range(start, len(keys)):
                if (text := text + keys[end]) not in self._beginnings:
                    break
                if text in self._whole:
                    found = end + 1
            if found > start:
                spans.append(Span.over("", start, found))
            start = max(found, start + 1)
        return BIOES.encode(spans, len(keys))


def _unquoted(line: str) -> str:
    """A spreadsheet quotes a name that holds a comma."""
    name = line.strip()
    return name[1:-1].replace('""', '"') if name[:1] == name[-1:] == '"' else name
