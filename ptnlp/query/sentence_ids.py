"""The document id and sentence id with which a user can find a sentence again."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ptnlp.corpus.documents import opened_document
from ptnlp.corpus.sentence import Sentence

# A sentence without an id is named after its line number, with this prefix.
BY_LINE = "line-"


class LocatedSentence(NamedTuple):
    sentence: Sentence
    document: str

    @property
    def sentence_id(self) -> str:
        sentence = self.sentence
        sent_id = sentence.comment("sent_id") or sentence.comment("sentid")
        in_source = (sentence.comment("source_sent_id") or "").rpartition(" ")[2]
        return sent_id or in_source or f"{BY_LINE}{sentence.line}"


def located(sentences: Iterable[Sentence]) -> Iterator[LocatedSentence]:
    """Yield the sentences that have words. A document without an id is named after its file."""
    for source, run in groupby(sentences, attrgetter("source")):
        document, n_documents = source, 0
        for sentence in run:
            if (name := opened_document(sentence)) is not None:
                n_documents += 1
                document = name or f"{source}#{n_documents}"
            if sentence.words:
                yield LocatedSentence(sentence, document)
