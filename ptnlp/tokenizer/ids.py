"""The ids of documents and sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ptnlp.corpus.normalisation import composed
from ptnlp.files.streams import STDIN, source_name

# Characters that a CoNLL-U comment cannot hold, and spaces that it would lose at its ends.
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]|^\s|\s$")
# UD allows no space in the id of a sentence, and reserves the slash.
_NOT_IN_SENTENCE_IDS = re.compile(r"[/\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")


def document_id(name: str) -> str:
    """Escape only what must be, so that the id still names the file or record."""
    return _UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04X}", name)


def field_comments(fields: Mapping[str, str]) -> str:
    """The comments that carry a record's fields. White space in a value becomes one space."""
    lines = (" ".join(f"# meta::{key} = {value}".split()) for key, value in fields.items())
    return "".join([document_id(composed(line)) + "\n" for line in lines])


def id_stem(name: str) -> str:
    """A name as it appears in the ids of sentences."""
    return _NOT_IN_SENTENCE_IDS.sub("_", composed(name))


def name_files(paths: Sequence[str]) -> Iterator[tuple[str | None, str | None]]:
    """Yield each file's document name and the stem of its sentence ids, both made unique."""
    names: Counter[str] = Counter()
    stems: Counter[str] = Counter()
    for path in paths:
        name = source_name(path)
        if list(paths[:2]) == [STDIN]:
            yield None, None
        else:
            yield _numbered(name, names), _numbered(id_stem(name), stems)


def _numbered(name: str, uses: Counter[str]) -> str:
    uses[name] += 1
    return f"{name}~{uses[name]}" if uses[name] > 1 else name
