"""Telling a contraction from the pronoun, noun or verb that is spelled like it."""

from collections.abc import Callable, Sequence

from ptnlp.tokenizer.wordlists import ARTICLES, word_set

ContextTest = Callable[[Sequence[str], int], bool]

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
# Next to `Do` or `No`, these words signal an English title.
ENGLISH_BEFORE = word_set("i we you they to can what how why just say is it of with got have")
ENGLISH_AFTER = word_set("not you we they it i more one way man woman cry doubt time country")
_OPENERS = frozenset("«\"“'‘([")


def _neighbours(tokens: Sequence[str], position: int) -> tuple[str, str]:
    """Return the previous token in lower case, and the next as written, skipping a quote."""
    before = tokens[position - 1].lower() if position else ""
    following = [token for token in tokens[position + 1 : position + 3] if token not in _OPENERS]
    return before, following[0] if following else ""


def _nos(tokens: Sequence[str], position: int) -> bool:
    """`nos` is `em os` before a plural, and a pronoun before a verb."""
    before, after = _neighbours(tokens, position)
    word = after.lower()
    if not word[:1].isalpha():
        return word[:1].isdigit()
    if word in VERBS_IN_S:
        return False
    if word.endswith(("amos", "emos", "imos", "rmos", "pomos")):
        # Superlatives and ordinals (`últimos`) have an accent, and verbs in -imos do not.
        is_adjective = word.endswith("imos") and any(letter in "áéíóúâê" for letter in word)
        return is_adjective or word in NOUNS_IN_MOS or after.istitle()
    if word.endswith(("aste", "astes", "asses", "esses", "isses", "avas")):
        return before not in PROCLISIS_TRIGGERS
    is_name = after[0].isupper() and not (tokens[position].isupper() and len(word) > 3)
    return word.endswith(("s", "$")) or word in PLURAL_MODIFIERS or is_name or "-" in word


def _pelo(tokens: Sequence[str], position: int) -> bool:
    """`pelo` is the noun (hair) after a determiner or preposition, or with no complement."""
    before, after = _neighbours(tokens, position)
    if after in ("menos", "outro", "outros", "qual", "quais"):
        return True
    is_plural = tokens[position][-1] in "sS"
    if before in ("de", "com", "sem", "em") or (
        before in MASCULINE_DETERMINERS and before.endswith("s") == is_plural
    ):
        return False
    if after in ("do", "da", "dos", "das"):
        return before != "tem"
    if before in ("tem", "têm", "tinha") and after in KINDS_OF_HAIR:
        return False
    return after not in (".", ",", ";", "!", "?", "e", "no", "na")


def _consigo(tokens: Sequence[str], position: int) -> bool:
    """`consigo` is the verb (I manage) after its subject or an adverb, or before an infinitive."""
    before, after = _neighbours(tokens, position)
    word = after.lower()
    if word.startswith(("mesm", "própri")):
        return True
    if before == "sempre" and _neighbours(tokens, position - 1)[0] in ("nem", "quase"):
        return False
    governs = word.partition("-")[0].endswith(("ar", "er", "ir", "ôr")) or "-l" in word
    return not (governs or not before[:1].isalpha() or before in BEFORE_FIRST_PERSON)


def _form_of_dar(tokens: Sequence[str], position: int) -> bool:
    """`deste` and `desse` are verbs after a pronoun, or before an object with its own article."""
    before, after = _neighbours(tokens, position)
    if before in OBJECT_PRONOUNS or before in ("tu", "eu"):
        return False
    if before in SUBJECT_PRONOUNS and _neighbours(tokens, position - 1)[0] in SUBJUNCTIVE_TRIGGERS:
        return False
    if _is_only_verb_of_clause(tokens, position):
        return False
    # The contraction is masculine, so it cannot come before a feminine noun.
    if after.endswith(FEMININE_ENDINGS) and before in PROCLISIS_TRIGGERS and after.islower():
        return False
    has_object = after in ARTICLES or after in ("certo", "errado", "conta", "para", "pra")
    return not (has_object and (before in PROCLISIS_TRIGGERS or after in ("o", "os", "um", "uma")))


def _is_only_verb_of_clause(tokens: Sequence[str], position: int) -> bool:
    """`desse` is the verb in `que o banco desse crédito.`, but not in `… desse crédito faliu`."""
    if position < 3 or tokens[position] != "desse" or tokens[position - 2] not in ARTICLES:
        return False
    trigger, governor = tokens[position - 3].lower(), _neighbours(tokens, position - 3)[0]
    # After a comparative, `que` opens no clause.
    if trigger == "que" and not governor.endswith(("ia", "iam", "ava", "avam", "u", "ram", "para")):
        return False
    rest = tokens[position + 2 : position + 3]
    is_over = not rest or rest[0] in (".", "!", "?", "a", "à", "às", "ao", "aos")
    return trigger in SUBJUNCTIVE_TRIGGERS and is_over


def _not_english(tokens: Sequence[str], position: int) -> bool:
    before, after = _neighbours(tokens, position)
    if after.istitle() and after.lower() in ENGLISH_AFTER:
        return False
    return not (before in ENGLISH_BEFORE and tokens[position - 1].istitle())


def _not_a_name(tokens: Sequence[str], position: int) -> bool:
    """`Dumas` and `Duma` are names, except at the start of a sentence or a quotation."""
    return position == 0 or not tokens[position - 1][-1].isalnum()


def _not_an_acronym(tokens: Sequence[str], position: int) -> bool:
    """`DOS` and `NOS` are acronyms, except among other capitals."""
    before, after = tokens[position - 1] if position else "", _neighbours(tokens, position)[1]
    if before.islower() and not after.isupper():
        return False
    return tokens[position] != "NOS" or _nos(tokens, position)


_BY_SPELLING: dict[str, ContextTest] = {
    **dict.fromkeys(("Duma", "Dumas", "Dantes", "Dali", "Nela", "Nelas", "Numa"), _not_a_name),
    **dict.fromkeys(("DOS", "DAS", "NOS", "NAS", "AO"), _not_an_acronym),
    **dict.fromkeys(("Do", "No"), _not_english),
}
_IN_ANY_CASE: dict[str, ContextTest] = {
    "nos": _nos,
    "consigo": _consigo,
    **dict.fromkeys(("pelo", "pelos"), _pelo),
    **dict.fromkeys(("deste", "destes", "desse", "desses"), _form_of_dar),
}


def context_test(token: str) -> ContextTest | None:
    """Return the test of whether this token is a contraction, or None if it always is."""
    return _BY_SPELLING.get(token) or _IN_ANY_CASE.get(token.lower())
