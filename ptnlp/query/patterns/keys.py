"""The keys that a pattern tests, and reading their values. A missing value is the empty string."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

from ptnlp.corpus.fields import FILLED_BY, PROTECTED_FIELDS
from ptnlp.corpus.layout import MWE, NER, TAG
from ptnlp.corpus.misc import misc_values
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.corpus.tag_schemes import standard_tag
from ptnlp.corpus.vmwe_codes import read_expressions

FIELDS = {
    **{"word": "FORM", "lemma": "LEMMA", "upos": "UPOS", "xpos": "XPOS", "deprel": "DEPREL"},
    **{"ner": NER, "mwe": MWE},
}
# Those of Universal Dependencies. A short text may well have no word with one of them.
FEATURES = (
    *("Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "ExtPos", "Foreign", "Gender"),
    *("Mood", "Number", "NumType", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex"),
    *("Tense", "Typo", "VerbForm", "Voice"),
)
# Parts the classes of a word that is in several expressions. No field holds it.
SEVERAL = "\n"


class Key(NamedTuple):
    # A column, a feature or a key of MISC.
    field: str
    # How many times `head.` stands before it.
    n_heads: int = 0

    @property
    def needs(self) -> list[str]:
        """The fields that the input must have."""
        own = "FEATS" if self.field in FEATURES else self.field
        return [own] * (own not in PROTECTED_FIELDS) + ["HEAD"] * bool(self.n_heads)


WORD = Key("FORM")


def key_named(name: str) -> Key:
    *before, last = name.split(".")
    if any(part.lower() != "head" for part in before):
        return Key(name)
    return Key(FIELDS.get(last.lower(), last), len(before))


def read_field(table: Table, field: str) -> list[str]:
    """A value for each word. The sentences must have one layout."""
    columns = table.sentences[0].layout.columns
    if field == MWE:
        return [classes for sentence in table.sentences for classes in _expressions(sentence)]
    if field == NER:
        place = NER if NER in columns or "MISC" in columns else TAG
        if place in columns or "MISC" in columns:
            return list(map(_entity_class, table.values(place)))
    if field == "FORM":
        return table.values(field)
    if (column := field if field in columns else field.upper()) in columns:
        return ["" if value == "_" else value for value in table.values(column)]
    values = [""] * table.bounds[-1]
    if "FEATS" in columns:
        values = list(map(_feature, table.values("FEATS"), repeat(field)))
    if "MISC" in columns and f"{field}=" in "".join(miscs := table.values("MISC")):
        stated = zip(misc_values(miscs, field), values, strict=True)
        values = [feature if item == "_" else item for item, feature in stated]
    return values


def read_heads(table: Table) -> list[int]:
    """The position of each word's head, and -1 where it has none."""
    heads: list[int] = []
    written = table.split(read_field(table, "HEAD"))
    for sentence, start, cells in zip(table.sentences, table.bounds, written, strict=False):
        places = {str(n + 1): start + n for n in range(len(cells))} | {"0": -1, "": -1}
        try:
            heads += map(places.__getitem__, cells)
        except KeyError as error:
            message = "HEAD is not the number of a word of this sentence"
            raise sentence.error(message, cells.index(error.args[0])) from None
    return heads


def has_field(sentences: Sequence[Sentence], field: str) -> bool:
    """Whether some word is annotated in the field, if only as outside every span."""
    for sentence in filter(lambda x: x.words, sentences):
        layout = sentence.layout
        if field == NER and layout.is_plain and sentence.has(TAG):
            if all(map(standard_tag, sentence.values(TAG))):
                return True
        elif field in (NER, MWE):
            if sentence.has(field) or (field == MWE and layout.format == "parsemetsv"):
                return True
        elif any(read_field(Table([sentence]), field)):
            return True
    return False


def describe_missing(field: str) -> str:
    if model := FILLED_BY.get(field):
        return f"no word has {field}; add it with ptnlp-tag --model {model}"
    if likely := likely_key(field):
        return f"no word has the key {field}; did you mean {likely}?"
    keys = ", ".join(FIELDS)
    return f"no word has the key {field}; the keys are {keys}, features and those of MISC"


def likely_key(misspelt: str) -> str | None:
    from difflib import get_close_matches

    known = {key.lower(): key for key in chain(FIELDS, FEATURES)}
    known |= {"tag": "upos", "pos": "upos", "form": "word", "text": "word", "head": "head.word"}
    return next(map(known.get, get_close_matches(misspelt.lower(), known, 1, 0.8)), None)


@lru_cache(maxsize=4096)
def _feature(features: str, name: str) -> str:
    return f"|{features}".partition(f"|{name}=")[2].partition("|")[0]


@lru_cache(maxsize=4096)
def _entity_class(tag: str) -> str:
    return (standard_tag(tag) or "")[2:]


def _expressions(sentence: Sentence) -> list[str]:
    classes: list[list[str]] = [[] for _ in sentence.words]
    if MWE in sentence.layout.columns:
        for label, positions in read_expressions(sentence, allow_blind=True):
            for position in positions:
                classes[position].append(label)
    return list(map(SEVERAL.join, classes))
