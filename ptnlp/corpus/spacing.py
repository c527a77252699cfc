"""The white space around tokens, as MISC records it, and the text that it rebuilds."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import add, itemgetter

from ptnlp.corpus.documents import opens_paragraph
from ptnlp.corpus.sentence import Row, Sentence

NO_SPACE = "SpaceAfter=No"
SPACES_AFTER = "SpacesAfter="
SPACES_BEFORE = "SpacesBefore="
# UDPipe's key for a token as it was written, where FORM cannot hold that.
SPACES_IN_TOKEN = "SpacesInToken="
# Stands in FORM for U+FFFD, which the UD validator refuses.
LOST_LETTER = "\u25a1"
FINAL_PUNCTUATION = ".!?…"
CLOSERS = "»”’\"')]}"

# How the tokenizer writes most tokens that no space follows.
_ONLY_GLUED = f"{NO_SPACE}|"
_ESCAPES = {" ": r"\s", "\t": r"\t", "\n": r"\n"}
# UD defines three more escapes, which other tools write.
_UNESCAPES = {r"\s": " ", r"\t": "\t", r"\n": "\n", r"\r": "\r", r"\p": "|", r"\\": "\\"}
_ESCAPE = re.compile(r"\\(?:[stnrp\\]|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})")
# What MISC must escape. A combining accent would attach to the last letter of an escape.
_NOT_IN_MISC = re.compile(r"[\s|\\\ufffd\u0300-\u036f]")
_WRITTEN = re.compile(rf"(?:^|\|){SPACES_IN_TOKEN}([^|]+)")


def escape_spaces(spaces: str) -> str:
    return spaces.translate({ord(c): _ESCAPES.get(c) or f"\\u{ord(c):04X}" for c in set(spaces)})


def unescape_spaces(value: str) -> str:
    return _ESCAPE.sub(lambda code: _UNESCAPES.get(code[0]) or chr(int(code[0][2:], 16)), value)


def space_after_item(spaces: str) -> str:
    """The item of MISC that states what follows a token."""
    return SPACES_AFTER + escape_spaces(spaces) if spaces else NO_SPACE


def written_item(written: str) -> str:
    """The item of MISC that states how a token was written."""
    return SPACES_IN_TOKEN + _NOT_IN_MISC.sub(lambda match: escape_spaces(match[0]), written)


def written_form(form: str, misc: str) -> str:
    """A token as the source spelled it, which may be hyphenated at a line end or hold U+FFFD."""
    match = _WRITTEN.search(misc) if SPACES_IN_TOKEN in misc else None
    return unescape_spaces(match[1]) if match else form


def has_final_punctuation(text: str) -> bool:
    return text.rstrip(CLOSERS + " ").endswith(tuple(FINAL_PUNCTUATION))


def rebuild_text(sentences: Iterable[Sentence]) -> Iterator[str]:
    """Yield pieces of the text that the sentences were cut from.

    Where nothing states what follows a sentence, that is a blank line before a new paragraph, a
    line break after a heading and at the end, and else a space. Formats that say nothing of
    paragraphs get a sentence a line.
    """
    default_gap = ""
    is_opening = False
    for sentence in sentences:
        is_opening |= opens_paragraph(sentence)
        if not sentence.words:
            continue
        text, after = spaced_text(sentence, as_written=True)
        yield ("\n\n" if default_gap and is_opening else default_gap) + text + (after or "")
        is_opening, default_gap = False, ""
        if after is None:
            runs_on = sentence.layout.is_conllu and has_final_punctuation("".join(sentence.forms()))
            default_gap = " " if runs_on else "\n"
    if default_gap:
        yield "\n"


def spaced_text(sentence: Sentence, as_written: bool = False) -> tuple[str, str | None]:
    """A sentence's text up to its last token, and the space after that where it is stated.

    Words that were broken at a line end are whole, unless `as_written`.
    """
    _, _, pieces, after = _spaced_tokens(sentence, as_written)
    return "".join(pieces), after


def placed_words(
    sentence: Sentence, as_written: bool = False, offset: int = 0
) -> tuple[str, list[int], list[int], list[Row]]:
    """The text of `spaced_text`, and for each word the start, the end and the row of its token."""
    tokens, forms, pieces, _ = _spaced_tokens(sentence, as_written)
    starts = list(accumulate(map(len, pieces), initial=offset))[1:-1]
    return "".join(pieces), starts, list(map(add, starts, map(len, forms))), tokens


def _spaced_tokens(
    sentence: Sentence, as_written: bool
) -> tuple[list[Row], list[str], list[str], str | None]:
    """Each word's token and that token's form; the text in pieces; and the last stated space.

    The first piece is the space before the sentence. Then each word has one, up to the next token;
    that of a multiword token goes to its last word.
    """
    tokens, columns = sentence.words, sentence.layout.columns
    inner: list[int] = []
    if not tokens:
        return [], [], [""], None
    if len(tokens) != len(sentence.rows):
        tokens = tokens.copy()
        for row in [row for row in sentence.rows if "-" in row[0]]:
            opening, _, closing = row[0].partition("-")
            first, last = int(opening), int(closing)
            tokens[first - 1 : last] = [row] * (last - first + 1)
            inner += range(first, last)
    forms = list(map(itemgetter(columns.index("FORM")), tokens))
    miscs = map(itemgetter(columns.index("MISC")), tokens) if "MISC" in columns else ()
    pieces, after = ["", *[form + " " for form in forms]], None
    for index, misc in [(index, misc) for index, misc in enumerate(miscs) if "pace" in misc]:
        if misc.startswith(_ONLY_GLUED) and "Spaces" not in misc:
            gap: str | None = ""
            pieces[index + 1] = forms[index]
        else:
            before, gap = _stated_spaces(misc)
            forms[index] = written_form(forms[index], misc) if as_written else forms[index]
            pieces[index] += before
            pieces[index + 1] = forms[index] + (" " if gap is None else gap)
        after = gap if index + 1 == len(tokens) else None
    if "NSP" in columns:
        for index, mark in enumerate(map(itemgetter(columns.index("NSP")), tokens)):
            pieces[index + 1] = forms[index] if mark == "nsp" else pieces[index + 1]
    pieces[-1] = forms[-1]
    for number in inner:
        pieces[number] = ""
    return tokens, forms, pieces, after


def _stated_spaces(misc: str) -> tuple[str, str | None]:
    before, after = "", None
    for item in misc.split("|"):
        if item.startswith(SPACES_BEFORE):
            before = unescape_spaces(item.removeprefix(SPACES_BEFORE))
        elif item.startswith(SPACES_AFTER):
            after = unescape_spaces(item.removeprefix(SPACES_AFTER))
        elif after is None and item.lower() == NO_SPACE.lower():
            after = ""
    return before, after


def add_text(sentence: Sentence) -> None:
    """Add the `# text` comment, if the sentence lacks it."""
    if sentence.words and sentence.comment("text") is None:
        sentence.comments.append(f"# text = {plain_text(sentence)}")


def plain_text(sentence: Sentence) -> str:
    return " ".join(spaced_text(sentence)[0].split())
