"""Contextual vectors on their way down a pipe: a column of base64, and a comment on whose."""

import binascii
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ptnlp.charlm.embedder import CharLm
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.tokenizer.units import Units
from ptnlp.tokenizer.views import TOKENS, View

COLUMN = "PTNLP:VECTOR"
COMMENT_KEY = "ptnlp_vectors"
# A checksum of the words that were embedded, which shows whether they have been edited since.
WORDS_KEY = "ptnlp_vectors_of"
VIEWS = {"tokens": TOKENS, "words": View()}

Halves = NDArray[np.float16]


def embed_words(lm: CharLm, sentences: Sequence[Sentence], view: str) -> list[NDArray[np.float32]]:
    """[n_words, width] for each sentence. The words of one token share its vector."""
    units = VIEWS[view].apply(*sentences)
    vectors = lm.embed(units.split(units.forms))[units.to_words(list(range(len(units.forms))))]
    return [vectors[start:end] for start, end in pairwise(units.word_bounds)]


def add_column(lm: CharLm, sentences: Sequence[Sentence], view: str) -> Sequence[Sentence]:
    for sentence, vectors in zip(sentences, embed_words(lm, sentences, view), strict=True):
        _write_column(sentence, vectors, lm, view)
    return sentences


def _write_column(sentence: Sentence, vectors: NDArray[np.float32], lm: CharLm, view: str) -> None:
    if not sentence.layout.is_conllu:
        remedy = "pipe it through ptnlp-convert --to conllu first, or use --npy"
        raise sentence.error(f"{sentence.layout.format} has no place for vectors; {remedy}")
    encoded = [binascii.b2a_base64(row, newline=False).decode() for row in vectors.astype("<f2")]
    sentence.fill(COLUMN, encoded)
    if sentence.words:
        sentence.take_comment(COMMENT_KEY)
        sentence.take_comment(WORDS_KEY)
        sentence.comments.append(f"# {COMMENT_KEY} = {lm.digest} {view}")
        sentence.comments.append(f"# {WORDS_KEY} = {_checksum(sentence)}")


def _checksum(sentence: Sentence) -> str:
    tokens = [f"{start} {end} {form}" for start, end, form in sentence.ranges()]
    text = "\t".join(sentence.forms() + tokens)
    return f"{binascii.crc32(text.encode()):08x}"


def unit_vectors(lm: CharLm, view: View, table: Table, units: Units) -> Halves:
    """[n_units, width]: the input's own vectors where they fit, else computed.

    They are float16 either way, so that the tags are the same. The table may be empty.
    """
    texts = units.split(units.forms)
    layouts = [table.layout] if table.layout else [x.layout for x in table.sentences]
    if not any(COLUMN in layout.columns for layout in layouts):
        return lm.embed(texts).astype(np.float16)
    name = "tokens" if view.contractions == "whole" else "words"
    pairs = zip(table.sentences, units.by_sentence(), strict=True)
    given = [_read_column(*pair, lm, name) for pair in pairs]
    missing = [forms for forms, vectors in zip(texts, given, strict=True) if vectors is None]
    cuts = list(accumulate(map(len, missing)))
    computed = iter(np.split(lm.embed(missing).astype(np.float16), cuts))
    return np.concatenate([next(computed) if vectors is None else vectors for vectors in given])


def _read_column(sentence: Sentence, units: Units, lm: CharLm, view: str) -> Halves | None:
    if (
        COLUMN not in sentence.layout.columns
        or sentence.comment(COMMENT_KEY) != f"{lm.digest} {view}"
        or sentence.comment(WORDS_KEY) != _checksum(sentence)
    ):
        return None
    if VIEWS[view].apply(sentence).forms != units.forms:
        return None
    # A unit that is only part of a word has no vector of its own in the column.
    words = units.from_words(list(range(len(sentence.words))))
    if len(set(words)) < len(words):
        return None
    cells, rows = sentence.values(COLUMN), []
    for word in words:
        try:
            rows.append(binascii.a2b_base64(cells[word], strict_mode=True))
        except ValueError:
            rows.append(b"")
        if len(rows[-1]) != 2 * lm.model.width:
            raise sentence.error("the vector is damaged; run ptnlp-charlm-embed again", word)
    return np.frombuffer(b"".join(rows), "<f2").reshape(len(rows), lm.model.width)
