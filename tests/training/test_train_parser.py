"""Trees as a task: trained on a toy treebank, and checked by the official tools."""

import json
import random
import re
from xml.etree import ElementTree

import conllu
import pytest
from commands import failure, output
from toy_corpus import as_conllu, sentences
from training_runs import TINY, card, train_here, write

from ptnlp.corpus.trees import Arc, carry_tree

SETTINGS = [setting.removeprefix("--set=") for setting in TINY]


def treebank(n_sentences, seed, fields=("LEMMA", "UPOS")):
    """A determiner hangs from the next word, and the rest from the first verb."""
    text = ""
    for sentence in conllu.parse(as_conllu(sentences(n_sentences, seed=seed), fields)):
        words = sentence.filter(id=lambda number: isinstance(number, int))
        root = next((word["id"] for word in words if word["upos"] == "VERB"), 1)
        for word in words:
            side = "nsubj" if word["id"] < root else "obj:late"
            arc = (word["id"] + 1, "det") if word["upos"] == "DET" else (root, side)
            word["head"], word["deprel"] = (0, "root") if word["id"] == root else arc
        text += sentence.serialize()
    return text


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    train, test = write(folder / "train", treebank(200, 1)), write(folder / "test", treebank(40, 2))
    settings = [*SETTINGS, "encoder.n_layers=1", "corpora.0.task=parse", f"corpora.0.test={test}"]
    train_here(folder / "model", train, "fast", settings, ["none"])
    return folder / "model"


def test_it_learns_trees_and_its_card_has_the_scorers_figure(parser):
    blind = as_conllu(sentences(40, seed=2), ())
    tagged = output("tag", "-m", parser, stdin=blind)
    report = json.loads(output("score", "--json", parser.with_name("test"), stdin=tagged))
    las = report["ud"]["LAS"]["f1"]
    assert las > 90
    assert f"HEAD LAS {las:.2f}" in card(parser)["test score"]


def test_fine_tuning_keeps_the_parents_relations_beside_new_ones(parser, tmp_path):
    corpus = write(tmp_path / "train", treebank(20, 3).replace("\tdet\t", "\taaa\t"))
    settings = ["training={epochs=1, learning_rate=0}", "corpora.0.task=parse"]
    train_here(tmp_path / "child", corpus, "fast", settings, init_from=str(parser))
    blind = as_conllu(sentences(10, seed=2), ())
    assert "aaa" in card(tmp_path / "child")["HEAD labels"]
    parent, child = (output("tag", "-m", x, stdin=blind) for x in (parser, tmp_path / "child"))
    assert child == parent


def test_any_sentence_gets_one_tree(parser):
    lines = ["Sim", "Gosto do livro da Ana", "Ana pintou uma mesa e " * 190]
    tokens = output("tokenize", "--sentence-per-line", stdin="\n".join(lines))
    # Without its multiword tokens split, the model reads more units than there are words.
    whole = "".join(f"{i}\t{x}" + "\t_" * 8 + "\n" for i, x in enumerate(lines[1].split(), 1))
    for sentence in conllu.parse(output("tag", "-m", parser, stdin=tokens + whole)):
        words = sentence.filter(id=lambda number: isinstance(number, int))
        assert [word["head"] for word in words if word["deprel"] == "root"] == [0]
        assert sum(word["head"] == 0 for word in words) == 1
        children = {word["id"]: [] for word in words} | {0: []}
        for word in words:
            children[word["head"]].append(word["id"])
        reached = [0]
        for number in reached:
            reached += children[number]
        assert sorted(reached) == list(range(len(words) + 1))


def test_the_viewer_draws_each_arc_with_the_words_as_text():
    gold = treebank(3, seed=1).replace("\t.\t", "\t<b>\t")
    page = output("view", "--html", "--trees", stdin=gold)
    drawings = list(map(ElementTree.fromstring, re.findall("<svg.*</svg>", page)))
    for sentence, drawing in zip(conllu.parse(gold), drawings, strict=True):
        words = sentence.filter(id=lambda number: isinstance(number, int))
        forms = drawing.findall("text[@class='form']")
        assert [form.text for form in forms] == [word["form"] for word in words]
        for word, path in zip(words, drawing.findall("path"), strict=True):
            head = forms[(word["head"] or word["id"]) - 1]
            assert abs(int(path.get("d")[1:].split()[0]) - int(head.get("x"))) <= 5
    assert "no tree" in failure("view", "--html", "--trees", stdin=as_conllu(sentences(1, 1)))


def test_a_model_that_reads_relations_takes_them_from_a_parser(parser, tmp_path, vector_file):
    corpus = write(tmp_path / "train", as_conllu(sentences(100, seed=1), ["MWE"]))
    settings = [f"features.source={parser}", "training={epochs=6, learning_rate=0.05}"]
    train_here(tmp_path / "model", corpus, "deep-bgt", settings, [vector_file])
    tokens = output("tokenize", stdin="Ana tomou uma medida.")
    assert "\t1:LVC" in output("tag", "-m", tmp_path / "model", stdin=tokens)


def test_without_trees_in_its_corpus_it_takes_them_from_the_bundled_one(tmp_path, vector_file):
    corpus = write(tmp_path / "train", as_conllu(sentences(100, seed=1), ["MWE"]))
    settings = ["training={epochs=6, learning_rate=0.05}"]
    notes = train_here(tmp_path / "model", corpus, "deep-bgt", settings, [vector_file])
    assert "UPOS, DEPREL come from parse" in notes
    tokens = output("tokenize", stdin="Ana tomou uma medida.")
    assert "\t1:LVC" in output("tag", "-m", tmp_path / "model", stdin=tokens)


@pytest.mark.parametrize(
    ("heads", "message"),
    [
        ("0 3 2", "2: the heads form a cycle"),
        ("0 1 0", "3: a second word"),
        ("0 9 1", "2: HEAD '9'"),
    ],
)
def test_a_faulty_tree_is_named(tmp_path, heads, message):
    rows = (f"{i}\ta\ta\tX\t_\t_\t{x}\tdep\t_\t_\n" for i, x in enumerate(heads.split(), 1))
    train = write(tmp_path / "train", "".join(rows))
    arguments = ("--task=parse", "--dev=none", "--train", train, "-o", tmp_path / "model")
    assert f"train:{message}" in failure("train", *arguments)


def test_a_tree_stays_a_tree_however_its_words_are_joined_or_cut():
    dice = random.Random(0)
    for _ in range(500):
        order = dice.sample(range(n := dice.randint(1, 7)), n)
        heads = {word: dice.choice(order[:i] or [word]) for i, word in enumerate(order)}
        places = [0]
        for _ in range(n - 1):
            places.append(places[-1] + dice.choice([0, 1, 1, 2]))
        arcs = carry_tree([Arc(heads[i] - i, "x") for i in range(n)], places, places[-1] + 1)
        reached = list(range(len(arcs)))
        for _ in arcs:
            reached = [word + arcs[word].offset for word in reached]
        assert set(reached) == {places[order[0]]}
