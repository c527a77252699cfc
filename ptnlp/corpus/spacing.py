"""The white space around tokens, as MISC records it, and the text that it rebuilds."""

import re
from collections.abc import Iterable, Iterator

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
    columns = sentence.layout.columns
    form = columns.index("FORM")
    misc = columns.index("MISC") if "MISC" in columns else None
    nsp = columns.index("NSP") if "NSP" in columns else None
    pieces: list[str] = []
    after = None
    for row in _surface_rows(sentence):
        before, after = ("", None) if misc is None else _stated_spaces(row[misc])
        glued = nsp is not None and row[nsp] == "nsp"
        token = written_form(row[form], row[misc]) if as_written and misc is not None else row[form]
        pieces += before, token, "" if glued else " " if after is None else after
    return "".join(pieces[:-1]), after


def written_tokens(sentence: Sentence) -> Iterator[tuple[str, int]]:
    """Each token as the source spelled it, and its number of words."""
    columns = sentence.layout.columns
    form = columns.index("FORM")
    misc = columns.index("MISC") if "MISC" in columns else None
    has_ranges = len(sentence.rows) != len(sentence.words)
    for row in _surface_rows(sentence):
        first, _, last = row[0].partition("-") if has_ranges else ("", "", "")
        token = row[form] if misc is None else written_form(row[form], row[misc])
        yield token, int(last) - int(first) + 1 if last else 1


def _surface_rows(sentence: Sentence) -> Iterator[Row]:
    """The rows of surface tokens: multiword tokens, and the words outside them."""
    if len(sentence.rows) == len(sentence.words):
        yield from sentence.rows
        return
    covered = 0
    for row in sentence.rows:
        if "-" in row[0]:
            covered = int(row[0].partition("-")[2])
            yield row
        elif row[0].isdigit() and int(row[0]) > covered:
            yield row


def _stated_spaces(misc: str) -> tuple[str, str | None]:
    before, after = "", None
    if "pace" in misc:
        for item in misc.split("|"):
            if item.startswith(SPACES_BEFORE):
                before = unescape_spaces(item.removeprefix(SPACES_BEFORE))
            elif item.startswith(SPACES_AFTER):
                after = unescape_spaces(item.removeprefix(SPACES_AFTER))
            elif after is None and (item == NO_SPACE or item.lower() == NO_SPACE.lower()):
                after = ""
    return before, after


def add_text(sentence: Sentence) -> None:
    """Add the `# text` comment, if the sentence lacks it."""
    if sentence.words and sentence.comment("text") is None:
        sentence.comments.append(f"# text = {plain_text(sentence)}")


def plain_text(sentence: Sentence) -> str:
    return " ".join(spaced_text(sentence)[0].split())
