"""The lexicon of forms: its automaton, its recipe, and what it does for a tagger."""

import lzma
import random
import runpy
from pathlib import Path

import pytest
from toy_corpus import as_conllu, sentences
from training_runs import train_here

import ptnlp
from ptnlp.features.automaton import ABSENT, Automaton, build_automaton
from ptnlp.features.form_lexicon import Analysis, FormLexicon
from ptnlp.files import model_file

RECIPES = Path(__file__).parents[2] / "recipes" / "models"


@pytest.mark.parametrize("seed", range(5))
def test_the_automaton_is_the_dict_that_it_was_built_from(seed):
    generator = random.Random(seed)
    words = ["".join(generator.choices("aãçé😀", k=generator.randrange(6))) for _ in range(900)]
    values = {word: generator.randint(1, 3 + 100 * seed) for word in words[:300]}
    automaton = Automaton(build_automaton(sorted(values.items())))
    assert list(map(automaton.find, words)) == [values.get(word, ABSENT) for word in words]


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    lists = {
        "morphobr-verbs": "pagar pagar+V+INF, pague pagar+V+SBJR+3+SG, pague pagar+V+IMP+3+SG, "
        "vendo vender+V+PRS+1+SG, vendo ver+V+GRD, sendo ser+V+GRD, sendo sendar+V+PRS+1+SG",
        "morphobr-nouns": "gato gato+N+M+SG, gata gato+N+F+SG, gatas gato+N+F+PL, "
        "gatinho gato+N+DIM+M+SG, gatinhos gato+N+DIM+M+PL",
        "morphobr-adjectives": "alto alto+A+M+SG, altas alto+A+F+PL, azul azul+A+SG",
        "morphobr-adverbs": "alto alto+ADV",
        "portilexicon": "sob sob ADP _",
    }
    folder = tmp_path_factory.mktemp("lists")
    for name, text in lists.items():
        lines = text.replace(", ", "\r\n").replace(" ", "\t")
        (folder / f"{name}.tsv.xz").write_bytes(lzma.compress(lines.encode()))
    return runpy.run_path(RECIPES / "lexicon.py")["compile_lexicon"](folder)


@pytest.mark.parametrize(
    ("form", "analyses"),
    [
        ("pagá", "pagar VERB VerbForm=Inf"),
        ("pague", "pagar VERB Mood=Sub|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"),
        ("sendo", "ser VERB VerbForm=Ger"),
        (
            "vendo",
            "vender VERB Mood=Ind|Number=Sing|Person=1|Tense=Pres|VerbForm=Fin, "
            "ver VERB VerbForm=Ger",
        ),
        ("GATAS", "gata NOUN Gender=Fem|Number=Plur"),
        ("gatinhos", "gatinho NOUN Gender=Masc|Number=Plur"),
        ("altas", "alto ADJ Gender=Fem|Number=Plur"),
        ("alto", "alto ADJ Gender=Masc|Number=Sing, alto ADV _"),
        ("azul", "azul ADJ Gender=Fem|Number=Sing, azul ADJ Gender=Masc|Number=Sing"),
        ("sob", "sob ADP _"),
        ("gat", ""),
    ],
)
def test_the_recipe_converts_to_bosques_conventions(compiled, form, analyses):
    found = compiled.analyses(compiled.entry(form))
    assert (
        ", ".join(sorted(f"{x.lemma(form.lower())} {x.upos} {x.feats}" for x in found)) == analyses
    )


@pytest.fixture(scope="module")
def pos():
    return ptnlp.load("pos")


def analysis(tagger, text, index):
    return [tagger(text)[0].values(field)[index] for field in ("LEMMA", "UPOS", "FEATS")]


@pytest.mark.parametrize(
    ("text", "index", "lemma", "feats"),
    [
        ("Não vejo nada.", 1, "ver", "Person=1 Tense=Pres"),
        ("Gostaríamos de ajudar.", 0, "gostar", "Mood=Cnd Number=Plur Person=1"),
        ("Os bens foram vendidos.", 3, "vender", "VerbForm=Part"),
        ("Hei de voltar.", 0, "haver", "Person=1"),
        ("Ele fê-lo.", 1, "fazer", "Tense=Past"),
        ("Tens razão.", 0, "ter", "Person=2 Number=Sing"),
        ("TU ÉS O MEU AMIGO.", 1, "ser", "Person=2 Number=Sing"),
        ("Recomendo a loja.", 0, "recomendar", "Person=1"),
        # Bosque has no second person of this tense.
        ("Se tu cantasses, eu ouvia.", 2, "cantar", "Mood=Sub Person=2 Tense=Imp"),
        # The features decide between two verbs.
        ("Ele está vendo o jogo.", 2, "ver", "VerbForm=Ger"),
        ("Comprou lençóis.", 1, "lençol", "Number=Plur"),
        ("Comprou pãezinhos.", 1, "pãozinho", "Number=Plur"),
        # Bosque's slips go.
        ("Eu não sei.", 2, "saber", "Tense=Pres"),
        ("Os secretários saíram.", 1, "secretário", "Number=Plur"),
        # Its conventions stay.
        ("A cantora saiu.", 1, "cantora", "Gender=Fem"),
        ("São as maiores cidades.", 2, "grande", "Gender=Fem"),
        # An unknown word gets an edit rule.
        ("Eles blorficaram o texto.", 1, "blorficar", "Person=3"),
    ],
)
def test_lemma_and_features_follow_from_the_form(pos, text, index, lemma, feats):
    given = analysis(pos, text, index)
    assert given[0] == lemma
    assert set(feats.split()) <= set(given[2].split("|"))


@pytest.mark.parametrize("address", ["@cantando", "https://a.pt/comprou", "loja.example.org"])
@pytest.mark.parametrize("frame", ["Ele não {} nada", "Uma casa {} e bonita", "Ela canta {} bem"])
def test_an_address_is_no_verb_adjective_or_adverb(pos, frame, address):
    lemma, upos, _ = analysis(pos, frame.format(address), 2)
    assert lemma == address
    assert upos in ("NOUN", "PROPN", "SYM", "X")


def test_a_trained_model_has_a_lexicon_only_on_request(tmp_path):
    corpus, model, lexicon = (tmp_path / name for name in ("toy.conllu", "model", "lexicon"))
    corpus.write_text(as_conllu(sentences(20, 1), ("UPOS", "FEATS", "LEMMA")), encoding="utf-8")
    analyses = [Analysis.of("xyz", "abc", upos, "_") for upos in ("VERB", "NOUN", "ADJ")]
    model_file.save_part(FormLexicon.build({"xyz": analyses}, {}).part, lexicon)
    lemmas = []
    for settings in ([], [f"form_lexicon={lexicon}"]):
        train_here(model, corpus, "fast", ["training.epochs=1", *settings], ["none"])
        lemmas.append(analysis(ptnlp.load(model), "xyz", 0)[0])
    assert [lemma == "abc" for lemma in lemmas] == [False, True]
