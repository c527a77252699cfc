"""Telling a contraction from the pronoun, noun or verb that is spelled like it."""

from collections.abc import Callable, Sequence


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


OPENERS = _set("« \" “ ' ‘ ( [")
ARTICLES = _set("o a os as um uma uns umas")
PREPOSITIONS = _set("de do da dos das em no na nas com sem por para ao aos à às")
OBJECT_PRONOUNS = _set("me te lhe lhes nos vos mo lho")
SUBJECT_PRONOUNS = _set("eu tu ele ela você nós vós eles elas vocês")
# Words that draw a pronoun in front of its verb.
PROCLISIS_TRIGGERS = SUBJECT_PRONOUNS | _set(
    "não nunca jamais que quem se quando onde como porque já também só ainda nem para de sem ao"
)
NOUNS_IN_MOS = _set(
    """termos ramos extremos supremos remos primos mimos cimos amos demos gamos tramos reclamos
    últimos ultimos próximos proximos"""
)
VERBS_IN_S = _set("quis pôs impôs propôs expôs dispôs opôs dás dês vês tens fazes dizes deixeis")
NUMERALS = _set(
    """quatro cinco sete oito nove dez onze doze treze catorze quatorze quinze dezesseis dezasseis
    dezessete dezassete dezoito dezenove dezanove vinte trinta quarenta cinquenta cinqüenta sessenta
    setenta oitenta noventa cem cento mil"""
)
# What may stand between a plural article and its noun, or for the noun, without an `s`.
PLURAL_MODIFIERS = NUMERALS | _set("que de quase cerca já até tão muito bem ainda então sem campi")
MASCULINE_DETERMINERS = _set(
    """o os um uns do dos no nos ao aos pelo pelos seu seus meu meus teu teus nosso nossos cujo
    cujos de com sem em num dum"""
)


def _neighbours(tokens: Sequence[str], position: int) -> tuple[str, str]:
    """The token before, in lower case, and the one after as written, past any opening quote."""
    before = tokens[position - 1].lower() if position else ""
    following = [token for token in tokens[position + 1 : position + 3] if token not in OPENERS]
    return before, following[0] if following else ""


def _nos(tokens: Sequence[str], position: int) -> bool:
    """`em os` comes before a plural; the pronoun comes before a verb."""
    before, after = _neighbours(tokens, position)
    word = after.lower()
    if not word[:1].isalpha():
        return word[:1].isdigit()
    if word in VERBS_IN_S:
        return False
    if word.endswith(("amos", "emos", "imos", "rmos", "pomos")):
        # Superlatives and ordinals (`últimos`) bear an accent where no verb does.
        is_adjective = word.endswith("imos") and any(letter in "áéíóúâê" for letter in word)
        return is_adjective or word in NOUNS_IN_MOS or after.istitle()
    if word.endswith(("aste", "astes", "asses", "esses", "isses", "avas")):
        return before not in PROCLISIS_TRIGGERS
    is_name = after[0].isupper() and not (tokens[position].isupper() and len(word) > 3)
    return word.endswith(("s", "$")) or word in PLURAL_MODIFIERS or is_name or "-" in word


def _pelo(tokens: Sequence[str], position: int) -> bool:
    """The noun (hair) follows a determiner or a preposition, or has nothing to govern."""
    before, after = _neighbours(tokens, position)
    if before in MASCULINE_DETERMINERS and after != "menos":
        return False
    return after not in (".", ",", ";", "!", "?", "e", "do", "da", "dos", "das", "no", "na")


def _consigo(tokens: Sequence[str], position: int) -> bool:
    """The verb (I manage) follows its subject or an adverb, or governs an infinitive."""
    before, after = _neighbours(tokens, position)
    word = after.lower()
    if word.startswith(("mesm", "própri")):
        return True
    governs = word.partition("-")[0].endswith(("ar", "er", "ir", "ôr")) or "-l" in word
    return not (governs or not before[:1].isalpha() or before in PROCLISIS_TRIGGERS | {"me", "mal"})


def _form_of_dar(tokens: Sequence[str], position: int) -> bool:
    """`deste` and `desse` are verbs after a pronoun, or before an object with its own article."""
    before, after = _neighbours(tokens, position)
    if before in OBJECT_PRONOUNS or before in ("tu", "eu"):
        return False
    has_object = after in ARTICLES or after in ("certo", "errado", "conta", "para", "pra")
    return not (has_object and (before in PROCLISIS_TRIGGERS or after in ("o", "os", "um", "uma")))


HOMOGRAPHS: dict[str, Callable[[Sequence[str], int], bool]] = {
    "nos": _nos,
    "consigo": _consigo,
    **dict.fromkeys(("pelo", "pelos"), _pelo),
    **dict.fromkeys(("deste", "destes", "desse", "desses"), _form_of_dar),
}
