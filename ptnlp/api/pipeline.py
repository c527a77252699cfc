"""The models that `ptnlp.load` returns, ready to label texts or sentences."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple
from uuid import uuid4

from ptnlp.api.arguments import as_sentences, as_text, check_choice, is_missing
from ptnlp.backends.choice import DEVICES
from ptnlp.corpus.documents import NEW_DOCUMENT, in_contexts
from ptnlp.corpus.sentence import Sentence
from ptnlp.engine.cores import count_threads
from ptnlp.engine.windows import cut_windows
from ptnlp.files.errors import UserError
from ptnlp.tokenizer.ids import document_id
from ptnlp.tokenizer.stream import tokenize

Text = str | Iterable[Sentence]


class LoadOptions(NamedTuple):
    """The arguments of `load`. A pipeline is pickled as these, and loaded again from them."""

    models: tuple[str, ...]
    output_fields: tuple[str, ...]
    device: str
    confidence: bool
    threads: int | None
    rules: tuple[str, ...] = ()


class Pipeline:
    """Loaded models. They label copies of the sentences, and any thread may call them."""

    def __init__(self, options: LoadOptions) -> None:
        from ptnlp.files.model_file import bundled_names
        from ptnlp.tagging.annotator import Annotator
        from ptnlp.tagging.rules.rule_set import IDENTIFIERS

        models, output_fields, device, confidence, threads, rules = options
        if not (models or rules):
            raise UserError("give a model, rules or both")
        check_choice("device", device, DEVICES)
        if output_fields and len(output_fields) != len(models):
            raise UserError("give one of output_fields for each model")
        if threads is not None and threads < 1:
            raise UserError("threads has to be 1 or more")
        try:
            self._annotator = Annotator(models, output_fields, device, confidence, rules)
        except OSError as error:
            raise UserError(error.strerror or str(error), error.filename) from error
        # A process that unpickles this may have another working directory.
        paths = (name if name in bundled_names() else os.path.abspath(name) for name in models)
        files = tuple(name if name == IDENTIFIERS else os.path.abspath(name) for name in rules)
        self._options = options._replace(models=tuple(paths), rules=files)
        self._identity = uuid4().int

    def __call__(self, text: Text) -> list[Sentence]:
        """Label one text, given as a string or as sentences."""
        return list(self.stream(text))

    def stream(self, text: Text) -> Iterator[Sentence]:
        """Label a text of any size, and yield its sentences one at a time."""
        return self._label(_fresh_sentences(text))

    def pipe(
        self, texts: Iterable[Text | float | None], ids: Iterable[object] | None = None
    ) -> Iterator[list[Sentence]]:
        """Yield each text's labelled sentences, in order. Texts are read lazily, and batched.

        A missing text (None, NaN, pandas.NA) has no sentences. Each of `ids`, as a string, becomes
        its text's document id, and so the `document` of its spans.
        """
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            raise UserError("pipe takes many texts; call the model itself with one")
        # A loop over one of these would give its keys, or the names of its columns.
        if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) > 1:
            remedy = "give its values or its column of texts, and the keys as ids"
            raise UserError(f"pipe takes texts, not a {type(texts).__name__}; {remedy}")
        if isinstance(ids, str) or not isinstance(ids, Iterable | None):
            raise UserError("give one of ids for each text")
        # The number of sentences in each text that has been read and not yet answered.
        sizes: deque[int] = deque()

        def sentences() -> Iterator[Sentence]:
            for number, (text, name) in enumerate(_with_names(texts, ids), 1):
                text_sentences = list(_fresh_sentences(text, f"<text {number}>", name))
                sizes.append(len(text_sentences))
                yield from text_sentences

        labelled = self._label(sentences())
        for first in labelled:
            while not (size := sizes.popleft()):
                yield []
            yield list(chain([first], islice(labelled, size - 1)))
        yield from ([] for _ in sizes)

    def __repr__(self) -> str:
        return f"<Pipeline {' '.join(self._options.models + self._options.rules)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_again, (self._options, self._identity)

    def _label(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        from ptnlp.engine.sentences import annotated, count_lines
        from ptnlp.engine.workers import map_windows

        annotator = self._annotator
        groups = in_contexts(sentences) if annotator.reads_context else ([x] for x in sentences)
        windows = cut_windows(groups, count_lines, annotator.window_words)
        work = partial(annotated, annotator.annotate)
        done = map_windows(work, windows, self._options.threads or count_threads())
        return map(annotator.name_tag_column, chain.from_iterable(x.items for x in done))


@lru_cache(maxsize=4)
def _load_again(options: LoadOptions, _identity: int) -> Pipeline:
    """Cached, because a process pool pickles the pipeline again with every task."""
    return Pipeline(options)


def _with_names(
    texts: Iterable[Any], ids: Iterable[object] | None
) -> Iterator[tuple[Text, str | None]]:
    ended: Any = object()
    pairs: Iterable[tuple[Any, Any]]
    pairs = ((x, None) for x in texts) if ids is None else zip_longest(texts, ids, fillvalue=ended)
    for text, name in pairs:
        if text is ended or name is ended:
            raise UserError("give one of ids for each text")
        yield "" if is_missing(text) else text, None if is_missing(name) else str(name)


def _fresh_sentences(
    text: Text, source: str = "<text>", name: str | None = None
) -> Iterator[Sentence]:
    if isinstance(text, str):
        return tokenize(as_text(text), name=name, source=source)
    copies = (x.copy() for x in as_sentences(text, f"{source}: expected a text or its sentences"))
    return _as_document(copies, name) if name else copies


def _as_document(sentences: Iterable[Sentence], name: str) -> Iterator[Sentence]:
    opening = [f"# newdoc id = {document_id(name)}"]
    for sentence in sentences:
        sentence.source = name
        if sentence.layout.is_conllu:
            others = [x for x in sentence.comments if not NEW_DOCUMENT.match(x)]
            sentence.comments, opening = opening + others, []
        yield sentence
