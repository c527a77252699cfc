"""The text of sentences, with each word's offsets in that text and in the original document."""

from collections.abc import Sequence

from ptnlp.corpus.sentence import Row, Sentence
from ptnlp.corpus.spacing import placed_words
from ptnlp.corpus.words import TOKEN_RANGE
from ptnlp.files.errors import excerpt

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
            self.text += " " if self.text else ""
            text, starts, ends, tokens = placed_words(sentence, offset=len(self.text))
            self.text += text
            self.starts += starts
            self.ends += ends
            self._tokens += tokens

    def runs(self, positions: Sequence[int]) -> list[WordRun]:
        """Split a span's words into continuous parts, wherever a whole token lies between two."""
        if positions[-1] - positions[0] < len(positions):
            return [(positions[0], positions[-1])]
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
