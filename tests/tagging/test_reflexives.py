"""Whether a clitic agrees with its verb."""

import pytest

from ptnlp.corpus.reflexives import agreement


def feats(person):
    return f"Number={'Sing' if person[1] == 's' else 'Plur'}|Person={person[0]}|VerbForm=Fin"


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("eu me queixo/1s", "_ Yes _"),
        ("queixamo/1p nos", "_ Yes"),
        ("tudo me parecia/3s", "_ No _"),
        ("ele nos viu/3s", "_ No _"),
        ("queres/2s te queixar/", "_ Yes _"),
        ("eu não me queixava/3s", "_ _ Yes _"),
        ("não adianta/3s me queixar/", "_ _ Open _"),
        ("sei/1s que me viu/3s", "_ _ No _"),
        ("para me queixar/", "_ Open _"),
        ("ele se queixa/3s", "_ _ _"),
    ],
)
def test_only_its_own_finite_verb_can_rule_a_reflexive_out(text, marks):
    words = [word.partition("/") for word in text.split()]
    upos = ["VERB" if is_verb else "PRON" for _, is_verb, _ in words]
    bundles = [feats(person) if person else "_" for *_, person in words]
    assert agreement([word[0] for word in words], upos, bundles) == marks.split()
