"""Unix filters that tokenise Portuguese and label it, and the same from Python.

ner = ptnlp.load("ner")
ptnlp.spans(ner("A Joana mora no Porto."))
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.4.0"
__all__ = [
    "Error",
    "Mention",
    "Pipeline",
    "Report",
    "Sentence",
    "Word",
    "from_conllu",
    "grep",
    "load",
    "read",
    "score",
    "spans",
    "to_conllu",
    "tokenize",
    "write",
]

if TYPE_CHECKING:
    from ptnlp.api.functions import (
        Error,
        Mention,
        Pipeline,
        Report,
        Sentence,
        Word,
        from_conllu,
        grep,
        load,
        read,
        score,
        spans,
        to_conllu,
        tokenize,
        write,
    )
else:
    # Every command imports this file, so the API waits for its first use.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(name, getattr(import_module("ptnlp.api.functions"), name))

    def __dir__():
        return [*__all__, "__version__"]
