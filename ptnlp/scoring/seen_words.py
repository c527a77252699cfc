"""Which words a system met in training."""

from collections.abc import Iterable

from ptnlp.corpus.normalisation import composed
from ptnlp.corpus.sentence import Sentence


class SeenWords:
    """Case counts, as it does for a tagger; Unicode composition does not."""

    def __init__(self, train: Iterable[Sentence]) -> None:
        forms = {form for sentence in train for form in sentence.forms()}
        self._forms = {composed(form) for form in forms}

    def unseen(self, forms: Iterable[str]) -> list[int]:
        """The positions of the forms that training lacked."""
        return [
            position for position, form in enumerate(forms) if composed(form) not in self._forms
        ]
