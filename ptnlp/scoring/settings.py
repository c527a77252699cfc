"""The options of scoring, as the command and the API take them."""

from collections.abc import Callable
from typing import NamedTuple

from ptnlp.corpus.label_map import LabelMap

# Shows a remark to the user.
Note = Callable[[str], None]


class Settings(NamedTuple):
    """A task, field or scheme that is None is inferred from the files."""

    task: str | None = None
    field: str | None = None
    system_field: str | None = None
    strict: bool = False
    scheme: str | None = None
    n_confusions: int = 0
    label_map: LabelMap | None = None
    surface: bool = False
    oov: bool = False
    # Seeds the bootstrap that compares two systems.
    seed: int = 1
