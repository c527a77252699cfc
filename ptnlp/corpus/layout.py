"""The formats, and which column of a file holds which field."""

from functools import cache
from typing import NamedTuple

FORMATS = ("conllu", "cupt", "parsemetsv", "columns", "wordtag", "propositions")
CONLLU_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
MWE = "PARSEME:MWE"
# Expressions as one tag per word, in place of PARSEME codes.
VMWE_TAGS = "PTNLP:VMWE"
NER = "NER"
# The labelled column of plain columns and of word_TAG lines.
TAG = "TAG"
# A first column of plain columns that names the sentence of each word.
SENT_ID = "SENT_ID"
# In Universal Propositions, the column that marks predicates, and its mark.
FILLPRED, IS_PREDICATE = "FILLPRED", "Y"
# The line of CoNLL-2003 that opens a document.
DOCSTART = "-DOCSTART-"
HEADER = "# global.columns ="


class Layout(NamedTuple):
    """A file's columns. `format` is one of FORMATS, but `plus` for cupt and CoNLL-U Plus."""

    format: str
    columns: tuple[str, ...]
    separator: str = "\t"

    @property
    def is_conllu(self) -> bool:
        return self.format in ("conllu", "plus")

    @property
    def is_plain(self) -> bool:
        return self.format in ("columns", "wordtag")

    @property
    def has_conllu_columns(self) -> bool:
        return self.is_conllu and self.columns[: len(CONLLU_COLUMNS)] == CONLLU_COLUMNS

    def holds(self, field: str) -> bool:
        """As a column or a key of MISC. By CoNLL-U Plus, a name with a colon is never a key."""
        return field in self.columns or ("MISC" in self.columns and ":" not in field)

    def with_column(self, name: str) -> "Layout":
        return self.with_columns((*self.columns, name))

    def renamed(self, old: str, new: str) -> "Layout":
        columns = tuple(new if name == old else name for name in self.columns)
        return self.with_columns(columns) if old in self.columns else self

    def with_columns(self, columns: tuple[str, ...]) -> "Layout":
        """A format of fixed columns becomes CoNLL-U Plus, whose header can name any others."""
        if self.format in ("columns", "wordtag"):
            return Layout(self.format, columns, self.separator)
        return PARSEMETSV if columns == PARSEMETSV.columns else Layout("plus", columns)


CONLLU = Layout("conllu", CONLLU_COLUMNS)
CUPT = Layout("plus", (*CONLLU_COLUMNS, MWE))
PARSEMETSV = Layout("parsemetsv", ("ID", "FORM", "NSP", MWE))
WORDTAG = Layout("wordtag", ("FORM", TAG), "_")
# The layout of a sentence without predicates; `with_roles` adds a column for each.
PROPOSITIONS = Layout("propositions", (*CONLLU_COLUMNS[:8], FILLPRED, "SENSE"))
FIXED_LAYOUTS = {x.format: x for x in (CONLLU, PARSEMETSV, WORDTAG, PROPOSITIONS)} | {"cupt": CUPT}


@cache
def with_roles(n_predicates: int) -> Layout:
    roles = (f"ROLE{number}" for number in range(1, n_predicates + 1))
    return PROPOSITIONS._replace(columns=(*PROPOSITIONS.columns, *roles))
