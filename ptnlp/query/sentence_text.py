"""The text of sentences, with each word's offsets in that text and in the original document."""

import re
from collections.abc import Sequence

from ptnlp.corpus.sentence import Row, Sentence
from ptnlp.corpus.spacing import spaced_text
from ptnlp.files.errors import excerpt

TOKEN_RANGE = re.compile(r"(?:^|\|)TokenRange=(?:([0-9]{1,18}):([0-9]{1,18})(?:\||$))?")

# The first and last word of a continuous part of a span.
WordRun = tuple[int, int]


class SentenceText:
    """Positions run through all the sentences. The words of a token share its offsets."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.text = ""
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._tokens: list[Row] = []
        for sentence in sentences:
            self._add(sentence)

    def runs(self, positions: Sequence[int]) -> list[WordRun]:
        """Split a span's words into continuous parts, wherever a whole token lies between two."""
        runs = [(positions[0], positions[0])]
        for position in positions[1:]:
            first, last = runs[-1]
            if self.text[self.ends[last] : self.starts[position]].strip():
                runs.append((position, position))
            else:
                runs[-1] = first, position
        return runs

    def offsets(self, sentence: Sentence, position: int) -> tuple[int, int] | tuple[None, None]:
        """Return the TokenRange of a word's token. The text must be that of `sentence` alone."""
        columns = sentence.layout.columns
        misc = self._tokens[position][columns.index("MISC")] if "MISC" in columns else ""
        if not (match := TOKEN_RANGE.search(misc)):
            return None, None
        if not match[1]:
            raise sentence.error(f"expected TokenRange=START:END in {excerpt(misc)}", position)
        return int(match[1]), int(match[2])

    def _add(self, sentence: Sentence) -> None:
        tokens = sentence.words
        if ranges := sentence.ranges():
            tokens = tokens.copy()
            rows = (row for row in sentence.rows if "-" in row[0])
            for (start, end, _), row in zip(ranges, rows, strict=True):
                tokens[start:end] = [row] * (end - start)
        start = end = len(self.text)
        self.text += (" " if self.text else "") + spaced_text(sentence)[0]
        text, form, previous = self.text, sentence.layout.columns.index("FORM"), None
        for token in tokens:
            if token is not previous:
                start = max(text.find(token[form], end), end)
                end, previous = start + len(token[form]), token
            self.starts.append(start)
            self.ends.append(end)
        self._tokens += tokens
