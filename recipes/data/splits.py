"""The train, dev and test splits of annotated corpora: published, the thesis's, or the models'."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO

from downloads import File

from ptnlp.corpus.sentence import Row, Sentence
from ptnlp.corpus.vmwe_codes import read_expressions
from ptnlp.files.errors import UserError, excerpt
from ptnlp.formats.reader import ReadOptions, parse_text, read_files
from ptnlp.formats.writer import SentenceWriter
from ptnlp.training.data.overlap import without_overlap

Forms = tuple[str, ...]
FINAL_TAGS = {".", "?", "!"}
# Copies of a corpus differ in a word here and there; more than this is another corpus.
MOST_UNMATCHED = 0.01


def copy(files: list[File], held_out: list[str]) -> bytes:
    return files[0].data


def macmorpho_train(files: list[File], held_out: list[str]) -> bytes:
    """NLTK's copy marks no sentences, so dev and test are split by one rule and then removed."""
    sentences = [sentence for file in files for sentence in _cut(_nltk_rows(file))]
    wanted = [piece for sentence in read_files(held_out) for piece in _cut(sentence.words)]
    corpus, wanted = ([tuple(row[0] for row in s) for s in each] for each in (sentences, wanted))
    taken = _positions(corpus, wanted, files[0].name.rpartition("/")[0])
    kept = (sentence for i, sentence in enumerate(sentences) if i not in taken)
    return "".join("".join(f"{form} {tag}\n" for form, tag in s) + "\n" for s in kept).encode()


def parseme_dev(files: list[File], held_out: list[str]) -> bytes:
    """The thesis's own file has simplified labels, so it only says which sentences to take."""
    release, thesis = files
    rows = ([line.split("\t") for line in block] for block in thesis.blocks())
    wanted = [tuple(row[1] for row in block if row[0].isdigit() and row[1:]) for block in rows]
    sentences = _read(release, "parsemetsv")
    taken = _positions(_forms(sentences), wanted, release.name)
    return _written(sentences[i] for i in sorted(taken))


def parseme_train(files: list[File], held_out: list[str]) -> bytes:
    sentences = _read(files[0], "parsemetsv")
    taken = _positions(_forms(sentences), _forms(read_files(held_out)), files[0].name)
    return _written(sentence for i, sentence in enumerate(sentences) if i not in taken)


def with_vmwe(files: list[File], held_out: list[str]) -> bytes:
    return _written(sentence for sentence in _read(files[0]) if read_expressions(sentence))


def without_held_out(files: list[File], held_out: list[str]) -> bytes:
    return _written(without_overlap(_read(files[0]), read_files(held_out)))


def _nltk_rows(file: File) -> Iterator[Row]:
    for number, line in enumerate(file.lines("latin-1"), 1):
        form, _, tag = line.strip().rpartition("_")
        if form:
            # The thesis's tag set lacks the complements, as in `PREP|+` and `N|EST`.
            yield [form, tag.partition("|")[0]]
        elif tag:
            raise UserError(f"expected form_TAG, found {excerpt(line)}", file.name, number)


def _cut(rows: Iterable[Row]) -> Iterator[list[Row]]:
    sentence = []
    for row in rows:
        sentence.append(row)
        if row[-1] in FINAL_TAGS:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _positions(corpus: list[Forms], wanted: list[Forms], source: str) -> set[int]:
    """Find the wanted sentences. One that the corpus repeats is taken as often as it is wanted."""
    left, positions = Counter(wanted), set()
    for position, forms in enumerate(corpus):
        if left[forms]:
            left[forms] -= 1
            positions.add(position)
    lack = f"lacks {left.total():,} of the thesis's {len(wanted):,} held-out sentences"
    if left.total() > MOST_UNMATCHED * len(wanted):
        raise UserError(f"{lack}; it is not the edition of docs/corpora.md", source)
    if left.total():
        print(f"{source}: {lack}", file=sys.stderr)
    return positions


def _forms(sentences: Iterable[Sentence]) -> list[Forms]:
    return [tuple(sentence.forms()) for sentence in sentences]


def _read(file: File, format: str | None = None) -> list[Sentence]:
    text = (f"{line}\n" for line in file.lines())
    sentences = parse_text(text, file.name, ReadOptions(format=format))
    return [sentence for sentence in sentences if sentence.words]


def _written(sentences: Iterable[Sentence]) -> bytes:
    writer = SentenceWriter(stream := BytesIO())
    for sentence in sentences:
        writer.write(sentence)
    return stream.getvalue()
