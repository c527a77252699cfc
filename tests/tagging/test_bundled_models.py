"""The bundled models, from raw text."""

import subprocess
from functools import cache

import conllu
import pytest
from commands import BIN, output
from training_runs import entities, tag_text, words, write

import ptnlp

loaded = cache(ptnlp.load)
STILL_WRONG = pytest.mark.xfail(reason="pos, parse or both get this wrong", strict=False)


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
    ("text", "found"),
    [
        ("Nome: Helena Tavares", [("PER", "Helena Tavares")]),
        ("Chamo-me Ana Lobo.", [("PER", "Ana Lobo")]),
        ("Paciente: LOPES, Maria Clara", [("PER", "LOPES , Maria Clara")]),
        ("Ontem vi o tiago na escola.", [("PER", "tiago")]),
        ("O ex-presidente Rui Matos saiu.", [("PER", "Rui Matos")]),
        (
            "O ex-jogador do Santos Carlos Lima morreu.",
            [("ORG", "Santos"), ("PER", "Carlos Lima")],
        ),
    ],
)
def test_names_by_what_they_are(text, found):
    assert entities(tag_text(text, "ner-names")) == found


def test_legal_entities():
    text = "O Supremo Tribunal Federal aplicou o art. 37 da Constituição Federal em 12/03/2015."
    labels = [label for label, _ in entities(tag_text(text, "ner-legal"))]
    assert labels == ["ORGANIZACAO", "LEGISLACAO", "TEMPO"]


def test_a_tree_with_its_tags_passes_the_validator(tmp_path):
    tagged = tag_text("A menina comeu o bolo da avó.\n\nCala-te! vc tá bem? 😀 @ana", "parse")
    arcs = [f"{word['head']} {word['deprel']}" for word in words(tagged)[:9]]
    expected = "2 det, 3 nsubj, 0 root, 5 det, 3 obj, 8 case, 8 det, 5 nmod, 3 punct"
    assert arcs == expected.split(", ")
    path = write(tmp_path / "parsed.conllu", tagged)
    subprocess.run([BIN / "udvalidate", "--lang", "pt", "--level", "2", path], check=True)


@pytest.mark.parametrize("model", ["pos", "parse"])
@pytest.mark.parametrize(
    ("text", "index", "expected"),
    [
        pytest.param("Ontem fomos ao cinema.", 1, "ir VERB", marks=STILL_WRONG),
        pytest.param("Ela foi a Lisboa.", 1, "ir VERB", marks=STILL_WRONG),
        ("Ela foi médica.", 1, "ser AUX"),
        ("Ontem chegaste tarde.", 1, "chegar VERB Person=2 Number=Sing"),
        ("Preciso de ajuda.", 0, "precisar VERB Person=1 Tense=Pres"),
        pytest.param("Eu como arroz.", 1, "comer VERB Person=1 Tense=Pres", marks=STILL_WRONG),
        ("Cala-te!", 0, "calar VERB Mood=Imp"),
        ("Vem cá, Rui!", 0, "vir VERB Mood=Imp"),
        pytest.param("Corte a cebola.", 0, "cortar VERB", marks=STILL_WRONG),
        ("Asse por vinte minutos.", 0, "assar VERB"),
        ("Vou a Évora.", 1, "a ADP"),
    ],
)
def test_what_newspapers_do_not_say(model, text, index, expected):
    sentence, (lemma, upos, *feats) = loaded(model)(text)[0], expected.split()
    assert (sentence[index].lemma, sentence[index].upos) == (lemma, upos)
    assert set(feats) <= set(sentence.values("FEATS")[index].split("|"))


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
        ("Tudo me parecia assim.", "* * * * *"),
        ("Nós nos queixamos do frio.", "* 1:IRV 1 * * * *"),
        ("Eu arrependi-me.", "* 1:IRV 1 *"),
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
