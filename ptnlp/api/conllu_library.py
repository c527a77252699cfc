"""Sentences to and from the objects of the `conllu` library."""

from collections.abc import Iterable, Iterator
from typing import Any

from conllu import Metadata, SentenceList, Token, TokenList
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELD_PARSERS, parse_comment_line
from conllu.serializer import serialize_field

from ptnlp.api.arguments import as_sentences
from ptnlp.convert import to_conllu as converters
from ptnlp.corpus.layout import CONLLU, HEADER, MWE, Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError, excerpt
from ptnlp.formats.passages import Passage
from ptnlp.formats.reader import parse_passage
from ptnlp.formats.remarks import Remarks

# The library keeps the header of CoNLL-U Plus among the comments of the first sentence.
COLUMNS_KEY = HEADER.strip("# =")


def to_conllu(sentences: Iterable[Sentence]) -> SentenceList:
    """Sentences in other formats are first converted to CoNLL-U or cupt, as by ptnlp-convert."""
    remarks, lists, layout = Remarks(), [], CONLLU
    for sentence in as_sentences(sentences):
        convert = converters.to_cupt if MWE in sentence.layout.columns else converters.to_conllu
        for result in (
            [sentence] if sentence.layout.is_conllu else convert([sentence.copy()], (), remarks)
        ):
            header = [f"{HEADER} {' '.join(result.layout.columns)}"] * (result.layout != layout)
            lists.append(_token_list(result, header + result.comments))
            layout = result.layout
    return SentenceList(lists)


def from_conllu(token_lists: TokenList | Iterable[TokenList]) -> list[Sentence]:
    """Missing fields become `_`, and tokens without an id are numbered."""
    many = [token_lists] if isinstance(token_lists, TokenList) else token_lists
    return [x for number, tokens in enumerate(many, 1) for x in _sentences(tokens, number)]


def _token_list(sentence: Sentence, comments: list[str]) -> TokenList:
    names = [name.lower() for name in sentence.layout.columns]
    parsers = [DEFAULT_FIELD_PARSERS.get(name, list.__getitem__) for name in names]
    try:
        tokens = [
            Token({name: parsers[i](row, i) for i, name in enumerate(names)})
            for row in sentence.rows
        ]
    except ParseException as error:
        raise sentence.error(f"the conllu library cannot hold this sentence ({error})") from None
    return TokenList(tokens, Metadata(pair for x in comments for pair in parse_comment_line(x)))


def _sentences(tokens: TokenList, number: int) -> Iterator[Sentence]:
    if not isinstance(tokens, TokenList):
        raise UserError(f"expected a TokenList of the conllu library, not {type(tokens).__name__}")
    keys = (key.upper() for token in tokens for key in token)
    columns = tuple(dict.fromkeys([*CONLLU.columns, *keys]))
    lines = [
        _one_line(f"# {key} = {value}" if value else f"# {key}", number)
        for key, value in tokens.metadata.items()
        if key != COLUMNS_KEY
    ]
    for position, token in enumerate(tokens, 1):
        values = {"ID": position} | {key.upper(): value for key, value in token.items()}
        lines.append("\t".join(_cell(values.get(name), number) for name in columns))
    layout = CONLLU if columns == CONLLU.columns else Layout("plus", columns)
    text, source = "\n".join(lines), "<conllu>"
    return parse_passage(Passage(text, source, 1, len(lines), layout, is_guessed=False))


def _one_line(text: str, number: int, forbidden: str = "\n\r") -> str:
    if any(map(text.__contains__, forbidden)):
        raise UserError(f"sentence {number} has a tab or a line break in {excerpt(text)}")
    return text


def _cell(value: Any, number: int) -> str:
    try:
        return _one_line(serialize_field(value) or "_", number, "\t\n\r")
    except (ParseException, TypeError) as error:
        raise UserError(f"sentence {number} cannot be written as CoNLL-U ({error})") from None
