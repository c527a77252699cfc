"""The names of fields that labels may be written to."""

import re

from ptnlp.corpus.layout import CONLLU_COLUMNS, MWE, NER, TAG, VMWE_TAGS
from ptnlp.files.errors import UserError

FIELD_NAME = re.compile(r"[A-Za-z][\w:.-]*")
KNOWN_FIELDS = (*CONLLU_COLUMNS, MWE, VMWE_TAGS, NER, TAG)
# These hold the text and its structure, so labels must not overwrite them.
PROTECTED_FIELDS = (
    *("ID", "FORM", "HEAD", "DEPS", "MISC", "NSP"),
    *("SpaceAfter", "SpacesAfter", "SpacesBefore", "SpacesInToken", "TokenRange"),
)
# The bundled model that fills each field.
FILLED_BY = {
    **dict.fromkeys(["LEMMA", "UPOS", "FEATS"], "pos"),
    **dict.fromkeys(["HEAD", "DEPREL"], "parse"),
    **{"XPOS": "macmorpho", NER: "ner", MWE: "vmwe"},
}


def field_named(name: str) -> str:
    """A column such as `xpos` may be typed in any case; a key of MISC keeps its own."""
    return name.upper() if name.upper() in KNOWN_FIELDS else name


def check_writable(field: str) -> None:
    if field in (*PROTECTED_FIELDS, MWE, VMWE_TAGS) or not FIELD_NAME.fullmatch(field):
        remedy = "name a column such as XPOS, or a MISC key"
        raise UserError(f"these labels cannot go in {field!r}; {remedy}")
