"""The document id and sentence id with which a user can find a sentence again."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ptnlp.corpus.documents import Meta, opened_document, stated_meta
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.vmwe_codes import source_id
from ptnlp.tokenizer.ids import document_id

# A sentence without an id is named after its line number, with this prefix.
BY_LINE = "line-"


class LocatedSentence(NamedTuple):
    sentence: Sentence
    document: str
    meta: Meta = Meta()

    @property
    def sentence_id(self) -> str:
        sentence = self.sentence
        sent_id = sentence.comment("sent_id") or sentence.comment("sentid")
        return sent_id or source_id(sentence) or f"{BY_LINE}{sentence.line}"


def located(sentences: Iterable[Sentence]) -> Iterator[LocatedSentence]:
    """Yield the sentences that have words. A document without an id is named after its file."""
    for source, run in groupby(sentences, attrgetter("source")):
        document, n_documents, meta, is_opening = source, 0, Meta(), True
        for sentence in run:
            if (name := opened_document(sentence)) is not None:
                n_documents += 1
                # The API's own ids come back as they were given, without a comment's escapes.
                name = source if name == document_id(source) else name
                document = name or f"{source}#{n_documents}"
                meta, is_opening = Meta(), True
            if is_opening:
                meta.update(stated_meta(sentence))
            if sentence.words:
                is_opening = False
                yield LocatedSentence(sentence, document, meta)
