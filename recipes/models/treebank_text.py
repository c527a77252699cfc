"""Print the raw text of a UD treebank, to score a tokenizer or a whole pipeline on.

A document is one paragraph. Its sentences are joined by a space, or by a line break after one
that lacks final punctuation. A treebank that marks no documents is a single paragraph.
"""

import argparse
import sys
from collections.abc import Iterator

from ptnlp.corpus.spacing import has_final_punctuation, spaced_text
from ptnlp.formats.reader import read_sentences


def treebank_text(path: str, spaces: bool = False) -> Iterator[str]:
    previous = None
    for sentence in read_sentences(path):
        if not sentence.words:
            continue
        if previous is None:
            separator = ""
        elif spaces:
            separator = " "
        elif any(comment.startswith("# newdoc") for comment in sentence.comments):
            separator = "\n\n"
        else:
            separator = " " if has_final_punctuation(previous) else "\n"
        previous = sentence.comment("text") or spaced_text(sentence)[0]
        yield separator + previous
    yield "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", help="a CoNLL-U file, which may be compressed")
    parser.add_argument(
        "--spaces", action="store_true", help="join all by a space, as published scores do"
    )
    arguments = parser.parse_args()
    for piece in treebank_text(arguments.treebank, arguments.spaces):
        sys.stdout.buffer.write(piece.encode())
