"""The name under which a dictionary would list a verbal expression."""

from collections.abc import Sequence

from ptnlp.corpus.reflexives import REFLEXIVE_CLASSES, REFLEXIVES
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span

INFINITIVE_ENDINGS = ("ar", "er", "ir", "pôr", "por")


def citation_form(sentence: Sentence, span: Span, lemmas: Sequence[str]) -> str:
    """The verb, then `se` for a reflexive pronoun of any person, then the other lemmas in order."""

    def cell(column: str, position: int) -> str:
        columns = sentence.layout.columns
        return sentence.words[position][columns.index(column)] if column in columns else "_"

    def is_reflexive(position: int) -> bool:
        agreeing = REFLEXIVES.get(cell("FORM", position).lower())
        if agreeing is None or span.label.lower() in REFLEXIVE_CLASSES:
            return agreeing is not None
        # In an idiom the pronoun may be an object: `Deus me livre`.
        features = cell("FEATS", verb).split("|")
        is_infinite = any(f in features for f in ("VerbForm=Inf", "VerbForm=Ger"))
        return cell("UPOS", position) == "PRON" and (is_infinite or agreeing.issubset(features))

    def unlike_a_verb(position: int) -> tuple[bool, bool, bool]:
        tag, lemma = cell("UPOS", position), lemmas[position].lower()
        return tag != "VERB", tag != "AUX", not lemma.endswith(INFINITIVE_ENDINGS)

    verb = min(span.positions, key=unlike_a_verb)
    others = [position for position in span.positions if position != verb]
    rest = [lemmas[position] for position in others if not is_reflexive(position)]
    return " ".join([lemmas[verb], *["se"] * (len(rest) < len(others)), *rest])
