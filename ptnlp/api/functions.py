"""The functions of the Python API. Nothing here prints or forks."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module

from ptnlp.api.arguments import PathName, as_path, as_sentences, as_text, check_choice
from ptnlp.api.conllu_library import from_conllu as from_conllu
from ptnlp.api.conllu_library import to_conllu as to_conllu
from ptnlp.api.pipeline import LoadOptions
from ptnlp.api.pipeline import Pipeline as Pipeline
from ptnlp.corpus.fields import field_named
from ptnlp.corpus.label_map import load_label_map
from ptnlp.corpus.layout import FORMATS
from ptnlp.corpus.sentence import Sentence as Sentence
from ptnlp.corpus.words import Word as Word
from ptnlp.files.atomic import atomic_file
from ptnlp.files.errors import UserError
from ptnlp.files.streams import COMPRESSORS, check_encoding
from ptnlp.formats.reader import ReadOptions, column_names, read_sentences
from ptnlp.formats.writer import SentenceWriter
from ptnlp.query.mentions import CONTEXT_CHARACTERS, find_mentions
from ptnlp.query.mentions import Mention as Mention
from ptnlp.query.patterns.search import Search
from ptnlp.query.selection import Selection
from ptnlp.scoring.evaluation import evaluate
from ptnlp.scoring.report import Report as Report
from ptnlp.scoring.scorers import TASKS
from ptnlp.scoring.settings import Settings
from ptnlp.tokenizer import stream

Error = UserError
Corpus = PathName | Iterable[Sentence]


def tokenize(
    text: str,
    *,
    name: str | None = None,
    sentence_per_line: bool = False,
    paragraph_per_line: bool = False,
    pretokenized: bool = False,
) -> list[Sentence]:
    """The sentences of a text, with offsets into it. `name` is the id of its document."""
    if paragraph_per_line and (sentence_per_line or pretokenized):
        raise Error("paragraph_per_line excludes sentence_per_line and pretokenized")
    sentences = stream.tokenize(
        as_text(text),
        name=name,
        sentence_per_line=sentence_per_line,
        paragraph_per_line=paragraph_per_line,
        pretokenized=pretokenized,
    )
    return list(sentences)


def load(
    model: PathName | None = None,
    *more: PathName,
    rules: PathName | Iterable[PathName] = (),
    confidence: bool = False,
    output_fields: Sequence[str] = (),
    device: str = "cpu",
    threads: int | None = None,
) -> Pipeline:
    """Load models, by bundled name or path, to run in this order. The options are ptnlp-tag's."""
    fields = (output_fields,) if isinstance(output_fields, str) else tuple(output_fields)
    names = tuple(as_path(name) for name in (model, *more) if name is not None)
    paths = rules if isinstance(rules, Iterable) and not isinstance(rules, str) else [rules]
    files = tuple(map(as_path, paths))
    return Pipeline(LoadOptions(names, fields, device, confidence, threads, files))


def spans(
    sentences: Iterable[Sentence],
    *,
    classes: Iterable[str] = (),
    min_confidence: float | None = None,
    field: str | None = None,
    context: int = CONTEXT_CHARACTERS,
) -> list[Mention]:
    """The entities and expressions of tagged sentences. The options are those of ptnlp-spans."""
    selection = Selection([classes] if isinstance(classes, str) else classes, min_confidence)
    given = as_sentences(sentences)
    return list(find_mentions(given, field=field, selection=selection, context=max(context, 0)))


def grep(
    pattern: str, sentences: Iterable[Sentence], *, context: int = CONTEXT_CHARACTERS
) -> list[Mention]:
    """The matches of a pattern of ptnlp-grep in tokenised or tagged sentences."""
    return list(Search(as_text(pattern)).mentions(as_sentences(sentences), max(context, 0)))


def score(
    gold: Corpus,
    system: Corpus,
    *,
    task: str | None = None,
    field: str | None = None,
    system_field: str | None = None,
    strict: bool = False,
    label_map: PathName | None = None,
    train: Corpus | None = None,
    compare: Corpus | None = None,
) -> Report:
    """Score `system` against `gold`, each a path or sentences. The options are ptnlp-score's."""
    check_choice("task", task, TASKS)
    settings = Settings(
        task,
        field and field_named(field),
        system_field and field_named(system_field),
        strict,
        label_map=None if label_map is None else load_label_map(as_path(label_map)),
    )
    training, other = (None if x is None else _sentences(x) for x in (train, compare))
    note = logging.getLogger("ptnlp").info
    report = evaluate(_sentences(gold), _sentences(system), settings, note, training, other=other)
    if report is None:
        raise Error("there are no words to score")
    return report


def read(
    path: PathName,
    *,
    encoding: str = "utf-8",
    format: str | None = None,
    columns: Iterable[str] | None = None,
) -> Iterable[Sentence]:
    """The sentences of an annotated file. Each iteration streams the file again."""
    check_encoding(encoding)
    check_choice("format", format, FORMATS)
    names = columns if columns is None or isinstance(columns, str) else ",".join(columns)
    options = ReadOptions(encoding, format, None if names is None else column_names(names))
    return _SentenceFile(as_path(path), options)


def write(sentences: Iterable[Sentence], path: PathName) -> None:
    """Save sentences atomically, in their own format. A suffix such as .gz compresses them."""
    path = as_path(path)
    try:
        with ExitStack() as files:
            file = files.enter_context(
                atomic_file(os.path.realpath(path) if os.path.isfile(path) else path)
            )
            if compressor := COMPRESSORS.get(os.path.splitext(path)[1]):
                file = files.enter_context(import_module(compressor).open(file, "wb"))
            writer = SentenceWriter(file)
            for sentence in as_sentences(sentences):
                writer.write(sentence)
    except OSError as error:
        raise Error(error.strerror or str(error), path) from error


@dataclass(frozen=True)
class _SentenceFile:
    path: str
    options: ReadOptions

    def __iter__(self) -> Iterator[Sentence]:
        return read_sentences(self.path, self.options)


def _sentences(corpus: Corpus) -> Iterable[Sentence]:
    return read(corpus) if isinstance(corpus, str | os.PathLike) else as_sentences(corpus)
