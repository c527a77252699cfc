"""The formats, and which column of a file holds which field."""

from typing import NamedTuple

FORMATS = ("conllu", "cupt", "parsemetsv", "columns", "wordtag")
CONLLU_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
MWE = "PARSEME:MWE"
NER = "NER"
# The labelled column of plain columns and of word_TAG lines.
TAG = "TAG"
HEADER = "# global.columns ="


class Layout(NamedTuple):
    """`format` is conllu, plus (CoNLL-U Plus, cupt included), parsemetsv, columns or wordtag."""

    format: str
    columns: tuple[str, ...]
    separator: str = "\t"

    @property
    def is_conllu(self) -> bool:
        return self.format in ("conllu", "plus")

    def with_column(self, name: str) -> "Layout":
        grown = "plus" if self.is_conllu else self.format
        return Layout(grown, (*self.columns, name), self.separator)


CONLLU = Layout("conllu", CONLLU_COLUMNS)
CUPT = CONLLU.with_column(MWE)
PARSEMETSV = Layout("parsemetsv", ("ID", "FORM", "NSP", MWE))
WORDTAG = Layout("wordtag", ("FORM", TAG), "_")
FIXED_LAYOUTS = {"conllu": CONLLU, "cupt": CUPT, "parsemetsv": PARSEMETSV, "wordtag": WORDTAG}
