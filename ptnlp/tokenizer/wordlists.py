"""The word lists that the sentence rules share, in lower case, and the reading of learned ones."""

from functools import cache
from os.path import dirname, join


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def learned_path(name: str) -> str:
    return join(dirname(__file__), name)


@cache
def learned_words(name: str) -> frozenset[str]:
    """Read a word list made by recipes/models/tokenizer_model.py."""
    with open(learned_path(name), encoding="utf-8") as lines:
        return word_set(" ".join(line for line in lines if line[0] != "#"))


ARTICLES = word_set("o a os as um uma uns umas")
# A single letter after one of these is a label (`vitamina C.`), not an initial.
LETTERED = word_set(
    """vitamina vitaminas hepatite gripe plano série classe classes tipo grupo ponto letra lado
    bloco anexo categoria nível raio raios geração dia hora alínea opção turma século"""
)
# These open a new sentence even after a title such as `Dr.`.
NEVER_NAMES = ARTICLES | word_set("eu ele ela eles elas nós isso mas não depois quando em no na")
# No sentence ends with one of these.
UNFINISHED = ARTICLES | word_set(
    """de do da dos das em no na nos nas ao aos à às por pelo pela pelos pelas para com sem sob
    entre num numa e ou mas nem que como seu sua ( [ « “ & /"""
)
