"""The closed classes of words that the rules consult, in lower case."""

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
OBJECT_PRONOUNS = word_set("me te lhe lhes nos vos mo lho")
SUBJECT_PRONOUNS = word_set("ele ela você alguém ninguém isso isto")
SUBJUNCTIVE_TRIGGERS = word_set("se que caso embora talvez quando")
FEMININE_ENDINGS = ("ção", "dade", "ida", "ada", "ença", "ança", "ura")
KINDS_OF_HAIR = word_set("curto comprido longo macio liso grosso fino branco preto castanho")
# Words that draw a pronoun in front of its verb.
PROCLISIS_TRIGGERS = word_set(
    """eu tu ele ela você nós vós eles elas vocês não nunca jamais que quem se quando onde como
    porque já também só ainda nem para de sem ao"""
)
BEFORE_FIRST_PERSON = word_set(
    "eu me não nunca jamais nem já só ainda também quase que se quando como"
)
NOUNS_IN_MOS = word_set(
    """termos ramos extremos supremos remos primos mimos cimos amos tramos reclamos ultimos
    proximos"""
)
VERBS_IN_S = word_set(
    "quis pôs impôs propôs expôs dispôs opôs dás dês vês tens fazes dizes deixeis deixes fomos"
)
# What may stand between a plural article and its noun, or for the noun, without a final `s`.
PLURAL_MODIFIERS = word_set(
    """quatro cinco sete oito nove dez onze doze treze catorze quatorze quinze dezesseis dezasseis
    dezessete dezassete dezoito dezenove dezanove vinte trinta quarenta cinquenta cinqüenta sessenta
    setenta oitenta noventa cem cento mil que de da do quase cerca já até tão muito bem ainda então
    sem campi media"""
)
MASCULINE_DETERMINERS = word_set(
    """o os um uns do dos no nos ao aos pelo pelos seu seus meu meus teu teus nosso nossos cujo
    cujos num dum"""
)
# A single letter after one of these is a label (`vitamina C.`), not an initial.
LETTERED = word_set(
    """vitamina vitaminas hepatite gripe plano série classe classes tipo grupo ponto letra lado
    bloco anexo categoria nível raio raios geração dia hora alínea opção turma século"""
)
# Next to `Do` or `No`, these words signal an English title.
ENGLISH_BEFORE = word_set("i we you they to can what how why just say is it of with got have")
ENGLISH_AFTER = word_set("not you we they it i more one way man woman cry doubt time country")
# These open a new sentence even after a title such as `Dr.`.
NEVER_NAMES = ARTICLES | word_set("eu ele ela eles elas nós isso mas não depois quando em no na")
# No sentence ends with one of these.
UNFINISHED = ARTICLES | word_set(
    """de do da dos das em no na nos nas ao aos à às por pelo pela pelos pelas para com sem sob
    entre num numa e ou mas nem que como seu sua ( [ « “ & /"""
)
