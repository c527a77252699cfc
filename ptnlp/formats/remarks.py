"""What a conversion guessed and what it left out, to be reported once at the end."""

from collections.abc import Collection, Iterable

from ptnlp.corpus.layout import NER
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import excerpt

# The columns that hold structure, not labels.
STRUCTURAL = ("ID", "FORM", "NSP", "MISC")


class Remarks:
    def __init__(self, wants_labels: bool = True) -> None:
        self.wants_labels = wants_labels
        # Chosen at an output's first sentence, and kept for all its input files: the fields that
        # become plain tags, and the field that a plain tag goes to.
        self.fields: list[str] | None = None
        self.tag_field: str | None = None
        self.n_sentences = 0
        # Dicts, as sets that keep their order.
        self._remarks: dict[str, None] = {}
        self._left_out: dict[str, None] = {}

    def remark(self, message: str) -> None:
        self._remarks[message] = None

    def remark_unlabelled(self, source: str, keys: Iterable[str]) -> None:
        if self.wants_labels:
            shown = ", ".join(map(excerpt, list(keys)[:10]))
            self.remark(f"{source}: no record has a key with entities (the first has {shown})")

    def leave_out(self, what: str) -> None:
        self._left_out[what] = None

    def keep_only(self, sentence: Sentence, kept: Collection[str]) -> None:
        """Note as left out every field that holds a value and is not in `kept`."""
        columns = sentence.layout.columns
        for field in (*columns, NER):
            is_new = field not in kept and field not in self._left_out and field not in STRUCTURAL
            if is_new and sentence.has(field):
                self.leave_out(field)

    def lines(self) -> list[str]:
        left_out = [f"left out: {', '.join(self._left_out)}"] if self._left_out else []
        return [*self._remarks, *left_out]
