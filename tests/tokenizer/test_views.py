"""Whatever convention the input follows, a model sees its own."""

import random

import pytest

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.tasks.registry import task_named
from ptnlp.tokenizer.stream import tokenize
from ptnlp.tokenizer.views import View
from ptnlp.training.data.view_inference import infer_view

HAREM = View("whole", "whole", "whole")
BOSQUE = View("split", "split")
APART = View("split", "apart", "apart", "lower")
TEXT = "Ela refere-se ao clube norte-americano"
SEEN = {
    HAREM: TEXT,
    BOSQUE: "Ela refere se a o clube norte-americano",
    APART: "ela refere - se a o clube norte - americano",
}


def fitted(view, task):
    return task_named(task)("field", [], {"scheme": "gappy"}).fit_view(view)


def from_words(text):
    return Sentence(Layout("columns", ("FORM",)), [], [[word] for word in text.split()])


def from_text(text):
    return next(iter(tokenize([text])))


@pytest.mark.parametrize("view", SEEN)
@pytest.mark.parametrize(
    "sentence",
    [from_text(TEXT), from_words(TEXT), from_words("Ela refere- se a o clube norte-americano")],
)
def test_each_convention_becomes_the_view(view, sentence):
    assert view.apply(sentence).forms == SEEN[view].split()


def test_a_clitic_in_three_tokens_is_joined_but_a_dash_is_not():
    assert (
        HAREM.apply(from_words("refere - se ao sol - o astro")).forms
        == "refere-se ao sol - o astro".split()
    )


def test_another_language_is_left_alone():
    assert View().apply(from_words("I do no harm de o")).forms == "I do no harm de o".split()


def test_spans_are_projected_over_contractions():
    units = HAREM.apply(from_text("Mora no Rio Grande do Sul"))
    assert units.spans_to_words([Span.over("LOCAL", 2, 6)]) == [Span.over("LOCAL", 3, 8)]
    assert units.spans_from_words([Span.over("LOCAL", 3, 8)]) == [Span.over("LOCAL", 2, 6)]


@pytest.mark.parametrize("view", SEEN)
def test_every_word_has_a_unit_and_order_is_kept(view):
    generator = random.Random(0)
    pieces = (
        "de o a em do na - -- se lo vê- vê-lo dá-se-lhe dir-lhe-ia a-b x- -x casa . \u00ad".split()
    )
    for _ in range(500):
        text = " ".join(generator.choices(pieces, k=generator.randint(1, 8)))
        for sentence in (from_words(text), *tokenize([text])):
            units = view.apply(sentence)
            firsts = units.to_words(list(range(len(units.forms))))
            assert len(firsts) == len(sentence.words)
            assert firsts == sorted(firsts)
            assert all(units.forms)
            assert len(units.from_words(sentence.forms())) == len(units.forms)


@pytest.mark.parametrize(
    ("text", "kind", "view"),
    [
        (f"{SEEN[HAREM]} e não é um erro", "spans", HAREM),
        (f"{SEEN[BOSQUE]} e não é um erro", "tags", BOSQUE),
        (f"{SEEN[APART]} e não é um erro", "tags", APART),
        ("Subiu em Maio em o mercado , em a bolsa e em um dia", "tags", BOSQUE),
        ("Rua do Ouro , 12 , São Paulo", "spans", HAREM),
        ("Kniha je na stole", "tags", View()),
        ("Non è un problema da poco , no", "tags", View()),
        ("El club se refiere a la casa de los niños", "spans", View()),
    ],
)
def test_the_view_is_inferred_from_the_corpus(text, kind, view):
    assert fitted(infer_view([from_words(text)] * 200), kind) == view


@pytest.mark.parametrize(("rare", "case"), [("É", "lower"), ("Ana", "given")])
def test_a_corpus_is_lower_cased_even_if_its_accented_capitals_were_missed(rare, case):
    corpus = [from_words("ela não tem uma casa")] * 200 + [from_words(rare)]
    assert infer_view(corpus).case == case
