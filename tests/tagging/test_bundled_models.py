"""The bundled models, from raw text."""

import conllu
import pytest
from commands import output
from training_runs import entities, tag_text, words


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Fui a Viana do Castelo.", [("LOCAL", "Viana de o Castelo")]),
        ("A Joana mora no Porto.", [("PESSOA", "Joana"), ("LOCAL", "Porto")]),
        (
            "Choveu no Rio Grande do Sul em 1998.",
            [("LOCAL", "Rio Grande de o Sul"), ("TEMPO", "1998")],
        ),
        ("O gato dorme.", []),
    ],
)
def test_entities(text, found):
    assert entities(tag_text(text, "ner")) == found


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Chegaram tarde.", "chegar tarde ."),
        ("CHEGARAM TARDE.", "chegar tarde ."),
        ("Diga quando pintaremos a sala.", "dizer quando pintar o sala ."),
        ("Saímos com os juízes e @Conta.", "sair com o juiz e @Conta ."),
        ("Quero vê-la no sábado.", "querer ver ela em o sábado ."),
    ],
)
def test_lemmas(text, lemmas):
    assert [word["lemma"] for word in words(tag_text(text, "pos"))] == lemmas.split()


def test_an_emoji_is_a_symbol():
    assert words(tag_text("Adorei 😀 o filme", "pos"))[1]["upos"] == "SYM"


def test_parts_of_speech_in_both_tag_sets():
    tagged = words(tag_text("Pintou uma casa.", "pos", "macmorpho"))
    assert [(word["lemma"], word["upos"], word["xpos"]) for word in tagged] == [
        ("pintar", "VERB", "V"),
        ("um", "DET", "ART"),
        ("casa", "NOUN", "N"),
        (".", "PUNCT", "."),
    ]
    assert tagged[2]["feats"] == {"Gender": "Fem", "Number": "Sing"}


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Ela tomou uma decisão difícil.", "* 1:LVC.full * 1 * *"),
        ("O aluno queixou-se do barulho.", "* * 1:IRV 1 * * * *"),
        ("O atacante fez um gol e uma falta.", "* * 1:LVC.full;2:LVC.full * 1 * * 2 *"),
        ("Ela tomou um ônibus.", "* * * * *"),
    ],
)
def test_expressions_come_as_valid_cupt(text, codes):
    tagged = tag_text(text, "vmwe")
    assert [word["parseme:mwe"] for word in words(tagged)] == codes.split()
    assert tagged.startswith("# global.columns = ID FORM ")
    assert conllu.parse(tagged)[0].metadata["source_sent_id"] == ". . 1"


def test_ner_charlm_gives_the_same_entities_with_its_vectors_computed_beforehand():
    tokens = output("tokenize", stdin="A Joana mora no Porto.")
    for given in (tokens, output("charlm-embed", stdin=tokens)):
        tagged = output("tag", "-m", "ner-charlm", stdin=given)
        assert entities(tagged) == [("PESSOA", "Joana"), ("LOCAL", "Porto")]
