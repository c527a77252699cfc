"""Whether a word is in any span: the first phase of Geetha, Chandu and Black (2018)."""

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import is_outside
from ptnlp.tasks.base import Task

MEMBERSHIP_FIELD = "InSpan"


class MembershipTask(Task[list[str]]):
    name = "membership"

    def read(self, sentence: Sentence, field: str) -> list[str]:
        return ["No" if is_outside(tag) else "Yes" for tag in sentence.values(field)]
