"""Whether a word is in any span: the first phase of Geetha, Chandu and Black (2018)."""

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import is_outside
from ptnlp.tasks.per_word import PerWordHead

MEMBERSHIP_FIELD = "InSpan"


class MembershipHead(PerWordHead):
    kind = "membership"

    def read(self, sentence: Sentence, field: str) -> list[str]:
        return ["No" if is_outside(tag) else "Yes" for tag in sentence.values(field)]
