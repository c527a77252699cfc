"""Compile MorphoBr and PortiLexicon-UD into the bundled lexicon, by Bosque's conventions.

python recipes/models/lexicon.py LEXICON_FOLDER OUTPUT
"""

import gc
import lzma
import re
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from os.path import commonprefix
from pathlib import Path

from ptnlp.features.form_lexicon import Analysis, FormLexicon
from ptnlp.features.vectors import Vectors
from ptnlp.files.model_file import load_of_kind, save_part

# The forms of one lemma, each with MorphoBr's tags, such as `V+PRS+1+SG`.
Paradigm = tuple[tuple[str, str], ...]
# A form, its lemma, its part of speech and its features.
Row = tuple[str, str, str, list[str]]

FEATURES = {
    "PRS": "Mood=Ind Tense=Pres VerbForm=Fin",
    "IMPF": "Mood=Ind Tense=Imp VerbForm=Fin",
    "PRF": "Mood=Ind Tense=Past VerbForm=Fin",
    "PQP": "Mood=Ind Tense=Pqp VerbForm=Fin",
    "FUT": "Mood=Ind Tense=Fut VerbForm=Fin",
    "SBJR": "Mood=Sub Tense=Pres VerbForm=Fin",
    "SBJP": "Mood=Sub Tense=Imp VerbForm=Fin",
    "SBJF": "Mood=Sub Tense=Fut VerbForm=Fin",
    "COND": "Mood=Cnd VerbForm=Fin",
    "IMP": "Mood=Imp VerbForm=Fin",
    "INF": "VerbForm=Inf",
    "GRD": "VerbForm=Ger",
    "PTPST": "VerbForm=Part",
    "1": "Person=1",
    "2": "Person=2",
    "3": "Person=3",
    "SG": "Number=Sing",
    "PL": "Number=Plur",
    "M": "Gender=Masc",
    "F": "Gender=Fem",
}
GENDERS, NUMBERS, DEGREES = ("M", "F"), ("SG", "PL"), ("AUG", "DIM", "SUPER")
# How a form ends before a clitic such as `lo` or `nos`. The first that matches applies.
BEFORE_CLITIC = {"a[rz]": "á", "e[rz]": "ê", "[oô]r": "ô", "(?<=[aeou])(?<![gq]u)ir": "í",
                 "i[rz]": "i", "uz": "u", "mos": "mo"}  # fmt: skip
# Short participles that MorphoBr lacks, in the masculine singular.
PARTICIPLES = {"aceito": "aceitar", "aceite": "aceitar", "encarregue": "encarregar"}
# By the commonness of their infinitives among the bundled vectors: about the 30,000th word and the
# 260,000th.
COMMON_VERB, RARE_VERB = 0.21, 0.05


def features(*tags: str) -> list[str]:
    return [feature for tag in tags for feature in FEATURES[tag].split()]


def verb_rows(lemma: str, paradigm: Paradigm) -> Iterator[Row]:
    listed = {(form, *tags.split("+")[1:]) for form, tags in paradigm}
    # MorphoBr lacks the personal infinitives of many verbs. A regular future subjunctive is one.
    if (lemma, "SBJF", "3", "SG") in listed:
        listed |= {(form, "INF", *tags) for form, tense, *tags in listed if tense == "SBJF"}
    for form, tense, *tags in listed:
        # Bosque calls the commands that borrow the subjunctive's form subjunctives.
        if tense == "IMP" and (tags[0] != "2" or (form, "SBJR", *tags) in listed):
            continue
        if len(tags) == 1 and tags[0].isdigit():
            tags.append("SG")
        for spelling in {form, before_clitic(form) if tense != "SBJF" else form}:
            yield spelling, lemma, "VERB", features(tense, *tags)
        # After `ter` and `haver`, a participle agrees with nothing.
        if tags == ["M", "SG"]:
            yield form, lemma, "VERB", features(tense)


def before_clitic(form: str) -> str:
    for ending, changed in BEFORE_CLITIC.items():
        if match := re.search(f"{ending}$", form):
            return form[: match.start()] + changed
    return form


def nominal_rows(upos: str, lemma: str, paradigm: Paradigm) -> Iterator[Row]:
    """A lemma keeps the form's degree, and a noun's its gender: `pãozinho`, `cantora`."""
    cells = defaultdict(list)
    for form, text in paradigm:
        tags = text.split("+")
        degree = tuple(tag for tag in tags if tag in DEGREES)
        # A word that does not inflect for gender or number takes either.
        genders, numbers = ([x for x in both if x in tags] or both for both in (GENDERS, NUMBERS))
        for gender, number in product(genders, numbers):
            cells[degree, gender, number].append(form)
    for (degree, gender, number), forms in cells.items():
        singulars = cells.get((degree, gender, "SG"), [lemma])
        if upos == "ADJ":
            singulars = cells.get((degree, "M", "SG"), singulars)
        for form in forms:
            yield form, nearest(form, singulars), upos, features(gender, number)


def nearest(form: str, lemmas: list[str]) -> str:
    """Among variants, such as `florinha` and `florzinha`, or `ideia` and `idéia`."""
    return min(lemmas, key=lambda x: (len(set(x) ^ set(form)), -len(commonprefix([x, form]))))  # noqa: RUF071


@cache
def analysed(upos: str, lemma: str, paradigm: Paradigm) -> dict[str, frozenset[Analysis]]:
    rows = verb_rows(lemma, paradigm) if upos == "VERB" else nominal_rows(upos, lemma, paradigm)
    analyses = defaultdict(set)
    for form, its_lemma, _, feats in rows:
        analyses[form].add(Analysis.of(form, its_lemma, upos, "|".join(sorted(feats))))
    return {form: frozenset(of_form) for form, of_form in analyses.items()}


def short_participles() -> Iterator[tuple[str, frozenset[Analysis]]]:
    for masculine, lemma in PARTICIPLES.items():
        singulars = {"M": masculine, "F": re.sub("o$", "a", masculine)}
        paradigm = tuple(
            (singulars[gender] + ending, f"V+PTPST+{gender}+{number}")
            for gender in GENDERS
            for number, ending in zip(NUMBERS, ("", "s"), strict=True)
        )
        yield from analysed("VERB", lemma, paradigm).items()


def read_rows(path: Path) -> Iterator[list[str]]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from (line.strip().split("\t") for line in lines if line.strip())


def inflected_forms(path: Path, upos: str) -> Iterator[tuple[str, frozenset[Analysis]]]:
    paradigms = defaultdict(list)
    for form, analysis in read_rows(path):
        lemma, _, tags = analysis.partition("+")
        if form.islower():
            paradigms[lemma].append((form, sys.intern(tags)))
    for lemma, forms in paradigms.items():
        # Without their stems, most paradigms are the same, and are worked out once.
        stem = commonprefix([lemma, *(form for form, _ in forms)])[:-1]  # noqa: RUF071
        endings = tuple(sorted({(form[len(stem) :], tags) for form, tags in forms}))
        for ending, analyses in analysed(upos, lemma[len(stem) :], endings).items():
            yield stem + ending, analyses


def all_forms(folder: Path) -> Iterator[tuple[str, frozenset[Analysis]]]:
    for name, upos in (("verbs", "VERB"), ("nouns", "NOUN"), ("adjectives", "ADJ")):
        yield from inflected_forms(folder / f"morphobr-{name}.tsv.xz", upos)
    yield from short_participles()
    for form, _ in read_rows(folder / "morphobr-adverbs.tsv.xz"):
        yield form.lower(), frozenset([Analysis("ADV", "_", 0, "")])
    # PortiLexicon's lemmas and features follow other conventions, so it gives only parts of speech,
    # and the spoken forms of auxiliaries, such as `tá`.
    for form, lemma, upos, feats in read_rows(folder / "portilexicon.tsv.xz"):
        is_short, feats = "Abbr=Yes" in feats, feats.replace("Abbr=Yes|", "")
        if upos == "AUX" and is_short:
            yield form, frozenset([Analysis.of(form, lemma, "VERB", feats)])
        elif upos not in ("AUX", "NOUN") and not is_short:
            yield form.lower(), frozenset([Analysis(upos, "_", 0, "")])


def drop_rare_homographs(analyses: dict[str, frozenset[Analysis]]) -> None:
    """`recomendo` is not from `recomer`: a network goes by the ending, and would often say so."""
    vectors = Vectors(load_of_kind("vectors", "vectors"))
    commonness = cache(lambda lemma: vectors.commonness([lemma])[0])
    n_verbs = cache(lambda entry: len({(x.n_stripped, x.added) for x in entry if x.upos == "VERB"}))
    for form, entry in analyses.items():
        if n_verbs(entry) > 1:
            verbs = {x: commonness(x.lemma(form)) for x in entry if x.upos == "VERB"}
            if max(verbs.values()) > COMMON_VERB:
                analyses[form] = entry - {x for x in verbs if verbs[x] < RARE_VERB}


def compile_lexicon(folder: Path) -> FormLexicon:
    analyses: dict[str, frozenset[Analysis]] = {}
    for form, more in all_forms(folder):
        analyses[form] = analyses[form] | more if form in analyses else more
    drop_rare_homographs(analyses)
    card = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["card"]
    return FormLexicon.build(analyses, card | {"forms": f"{len(analyses):,}"})


if __name__ == "__main__":
    # Millions of small objects, none of them garbage.
    gc.disable()
    save_part(compile_lexicon(Path(sys.argv[1])).part, Path(sys.argv[2]))
