"""Raw documents with entities at character offsets, as tokenized sentences with NER tags."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ptnlp.corpus.layout import CONLLU, NER
from ptnlp.corpus.normalisation import composed
from ptnlp.corpus.sentence import Row, Sentence
from ptnlp.corpus.spacing import (
    SPACES_BEFORE,
    SPACES_IN_TOKEN,
    add_text,
    space_after_item,
    written_item,
)
from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import IOB2
from ptnlp.files.errors import excerpt
from ptnlp.formats.document import LABEL, Document, Entity
from ptnlp.formats.remarks import Remarks

TOKEN_RANGE = "TokenRange="


class OffsetToken(NamedTuple):
    start: int
    end: int
    form: str
    # The items of MISC, less the offsets.
    spacing: list[str]
    # The words of a multiword token.
    words: list[str]


def annotated_sentences(document: Document, report: Remarks) -> Iterator[Sentence]:
    """Every entity keeps its exact characters: tokens are cut and sentences joined to fit it."""
    # Imported here to keep start-up short.
    from ptnlp.tokenizer.stream import tokenize

    _check_entities(document)
    for key in document.extras:
        if key != "id":
            report.leave_out(f"the key {excerpt(key)}")
    starts = [entity.start for entity in document.entities]
    done, run = 0, []
    for run in _runs(tokenize([document.text], name=document.name), document.entities):
        reached = bisect_left(starts, _first_offsets(reversed(run[-1].rows))[1])
        sentence = _tagged(run, document.entities[done:reached], document, report)
        sentence.source, sentence.line = document.source, document.line or 1
        done = reached
        yield sentence
    if done < len(starts):
        raise document.error(document.entities[done], "is only white space")
    if not run:
        report.leave_out("documents without words")


def _check_entities(document: Document) -> None:
    end = 0
    for entity in document.entities:
        if entity.start < end:
            fault = "overlaps another, which one tag per word cannot hold; see --drop-overlaps"
            raise document.error(entity, fault)
        if not LABEL.fullmatch(entity.label):
            fault = "which is empty, or holds a space or `|`; rename it with --map"
            raise document.error(entity, f"has the label {excerpt(entity.label)}, {fault}")
        end = entity.end


def _runs(sentences: Iterable[Sentence], entities: list[Entity]) -> Iterator[list[Sentence]]:
    """Sentences one by one, or together where an entity runs from one into the next."""
    run: list[Sentence] = []
    for sentence in sentences:
        if run:
            begun = bisect_left(entities, (_first_offsets(reversed(run[-1].rows))[1],))
            if not begun or entities[begun - 1].end <= _first_offsets(sentence.rows)[0]:
                yield run
                run = []
        run.append(sentence)
    if run:
        yield run


def _first_offsets(rows: Iterable[Row]) -> tuple[int, int]:
    """The offsets of the first token among these rows."""
    misc = next(row[-1] for row in rows if row[-1] != "_")
    start, _, end = misc.rpartition(TOKEN_RANGE)[2].partition(":")
    return int(start), int(end)


def _tagged(
    run: list[Sentence], entities: list[Entity], document: Document, report: Remarks
) -> Sentence:
    sentence = run[0]
    if len(run) > 1 or _cuts_a_token(sentence, entities):
        edges = sorted({edge for entity in entities for edge in entity[:2]})
        whole = [token for part in run for token in _tokens(part)]
        tokens = [piece for token in whole for piece in _cut(token, edges, document.text)]
        if len(tokens) > len(whole):
            report.remark("tokens were cut where an entity begins or ends inside one")
        sentence = Sentence(CONLLU, sentence.comments, _rows(tokens))
        sentence.take_comment("text")
        add_text(sentence)
    spans = [_span(entity, sentence, document) for entity in entities]
    sentence.fill(NER, IOB2.encode(spans, len(sentence.words)))
    return sentence


def _cuts_a_token(sentence: Sentence, entities: list[Entity]) -> bool:
    """Searching the text of MISC is much faster than parsing each token's offsets."""
    if not entities:
        return False
    ranges = " ".join([row[-1] for row in sentence.rows]) + " "
    return not all(f"={start}:" in ranges and f":{end} " in ranges for start, end, _ in entities)


def _span(entity: Entity, sentence: Sentence, document: Document) -> Span:
    rows = sentence.rows

    def start_of_token(index: int) -> int:
        return _first_offsets(rows[before] for before in range(index, -1, -1))[0]

    first, end = (bisect_left(range(len(rows)), edge, key=start_of_token) for edge in entity[:2])
    if first == end:
        raise document.error(entity, "is only white space")
    return Span.over(entity.label, int(rows[first][0].partition("-")[0]) - 1, int(rows[end - 1][0]))


def _tokens(sentence: Sentence) -> list[OffsetToken]:
    tokens: list[OffsetToken] = []
    for _, form, *_, misc in sentence.rows:
        rest, has_offsets, offsets = misc.partition(TOKEN_RANGE)
        if has_offsets:
            start, end = map(int, offsets.split(":"))
            tokens.append(OffsetToken(start, end, form, list(filter(None, rest.split("|"))), []))
        else:
            tokens[-1].words.append(form)
    return tokens


def _cut(token: OffsetToken, edges: list[int], text: str) -> list[OffsetToken]:
    inside = edges[bisect_right(edges, token.start) : bisect_left(edges, token.end)]
    if not inside:
        return [token]
    from ptnlp.tokenizer.broken_words import mended_form
    from ptnlp.tokenizer.tokens import normal_gap

    before = [item for item in token.spacing if item.startswith(SPACES_BEFORE)]
    after = [x for x in token.spacing if not x.startswith((SPACES_BEFORE, SPACES_IN_TOKEN))]
    # A word hyphenated at a line end holds white space, and no piece may start with that.
    starts = {token.end - len(text[edge : token.end].lstrip()) for edge in [token.start, *inside]}
    pieces = []
    for start, end in itertools.pairwise([*sorted(starts), token.end]):
        given = text[start:end].rstrip()
        form, gap = composed(mended_form(given)), normal_gap(text[start + len(given) : end])
        spacing = after.copy() if end == token.end else [space_after_item(gap)]
        spacing += before if start == token.start else []
        spacing += [written_item(normal_gap(given))] if form != composed(given) else []
        pieces.append(OffsetToken(start, start + len(given), form, spacing, []))
    return pieces


def _rows(tokens: list[OffsetToken]) -> list[Row]:
    rows, count = [], 0
    blanks = ["_"] * 7
    for start, end, form, spacing, words in tokens:
        name = f"{count + 1}-{count + len(words)}" if words else str(count + 1)
        rows.append([name, form, *blanks, "|".join([*spacing, f"{TOKEN_RANGE}{start}:{end}"])])
        rows += ([str(n), word, *blanks, "_"] for n, word in enumerate(words, count + 1))
        count += len(words) or 1
    return rows
