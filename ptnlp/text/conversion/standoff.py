"""Raw documents with entities at character offsets, as tokenized sentences with NER tags."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ptnlp.text.conversion.treebank import add_text
from ptnlp.text.errors import UserError, excerpt
from ptnlp.text.layout import CONLLU, NER
from ptnlp.text.normalisation import composed
from ptnlp.text.schemes import IOB2
from ptnlp.text.sentence import Row, Sentence
from ptnlp.text.spacing import NO_SPACE, SPACES_BEFORE
from ptnlp.text.spans import Span

TOKEN_RANGE = "TokenRange="


class Entity(NamedTuple):
    start: int
    end: int
    label: str


class Document(NamedTuple):
    name: str
    text: str
    # In the order of the text.
    entities: list[Entity]
    source: str

    def error(self, entity: Entity, fault: str) -> UserError:
        quoted = excerpt(self.text[entity.start : entity.end])
        return UserError(f"the entity {quoted} of document {self.name} {fault}", self.source)


class Token(NamedTuple):
    start: int
    end: int
    form: str
    # The items of MISC, less the offsets.
    spacing: list[str]
    # The words of a multiword token.
    words: list[str]


def annotated_sentences(document: Document) -> Iterator[Sentence]:
    """Every entity keeps its exact characters: tokens are cut and sentences joined to fit it."""
    # Only this path pays for loading the tokenizer.
    from ptnlp.text.tokenizer.stream import tokenize

    entities = document.entities
    for before, after in itertools.pairwise(entities):
        if after.start < before.end:
            raise document.error(after, "overlaps another, which one tag per word cannot hold")
    edges = sorted({edge for entity in entities for edge in entity[:2]})
    sentences = [
        (sentence.comments, [p for t in _tokens(sentence) for p in _cut(t, edges, document.text)])
        for sentence in tokenize([document.text], name=document.name)
    ]
    tokens = [token for _, held in sentences for token in held]
    tags = _word_tags(document, tokens)
    joined: list[tuple[list[str], list[Token], list[str]]] = []
    position = 0
    for comments, held in sentences:
        own = tags[position : position + sum(len(token.words) or 1 for token in held)]
        position += len(own)
        if not own[0].startswith("I-"):
            joined.append((comments, [], []))
        joined[-1][1].extend(held)
        joined[-1][2].extend(own)
    for comments, held, own in joined:
        sentence = Sentence(CONLLU, comments, _rows(held), document.source)
        sentence.fill(NER, own)
        sentence.take_comment("text")
        add_text(sentence)
        yield sentence


def _tokens(sentence: Sentence) -> list[Token]:
    tokens: list[Token] = []
    for _, form, *_, misc in sentence.rows:
        rest, has_offsets, offsets = misc.partition(TOKEN_RANGE)
        if has_offsets:
            start, end = map(int, offsets.split(":"))
            tokens.append(Token(start, end, form, list(filter(None, rest.split("|"))), []))
        else:
            tokens[-1].words.append(form)
    return tokens


def _cut(token: Token, edges: list[int], text: str) -> list[Token]:
    inside = edges[bisect_right(edges, token.start) : bisect_left(edges, token.end)]
    if not inside:
        return [token]
    before = [item for item in token.spacing if item.startswith(SPACES_BEFORE)]
    after = [item for item in token.spacing if item not in before]
    return [
        Token(
            start,
            end,
            composed(text[start:end]),
            (after if end == token.end else [NO_SPACE]) + (before if start == token.start else []),
            [],
        )
        for start, end in itertools.pairwise([token.start, *inside, token.end])
    ]


def _word_tags(document: Document, tokens: list[Token]) -> list[str]:
    starts = [token.start for token in tokens for _ in range(len(token.words) or 1)]
    spans = []
    for entity in document.entities:
        first, end = bisect_left(starts, entity.start), bisect_left(starts, entity.end)
        if first == end:
            raise document.error(entity, "is only white space")
        spans.append(Span.over(entity.label, first, end))
    return IOB2.encode(spans, len(starts))


def _rows(tokens: list[Token]) -> list[Row]:
    rows, count = [], 0
    blanks = ["_"] * 7
    for start, end, form, spacing, words in tokens:
        name = f"{count + 1}-{count + len(words)}" if words else str(count + 1)
        rows.append([name, form, *blanks, "|".join([*spacing, f"{TOKEN_RANGE}{start}:{end}"])])
        rows += ([str(n), word, *blanks, "_"] for n, word in enumerate(words, count + 1))
        count += len(words) or 1
    return rows
