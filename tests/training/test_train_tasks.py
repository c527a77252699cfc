"""ptnlp-train on treebanks, tag sets, several corpora, and expressions."""

import json

import pytest
from commands import failure, output, run
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import TINY, card, scores, tag_text, train_arguments, words, write

TRAIN, TEST = sentences(200, seed=1), sentences(40, seed=2)
CUPT_FIELDS = ("LEMMA", "UPOS", "MWE")


def trained(folder, text, *options):
    output("train", *train_arguments(write(folder / "train", text), folder / "model", *options))
    return folder / "model"


def score_blind(model, gold, blind, *between):
    tagged = output("tag", "-m", model, stdin=blind)
    for command in between:
        tagged = output(command, stdin=tagged)
    return json.loads(output("score", "--json", gold, stdin=tagged))


@pytest.fixture(scope="module")
def treebank_model(tmp_path_factory):
    unsorted = as_conllu(TRAIN).replace("Number=Sing|Tense=Past", "Tense=Past|Number=Sing")
    unannotated = as_conllu(TRAIN * 2, ())
    return trained(tmp_path_factory.mktemp("ud"), unsorted + unannotated)


def test_a_treebank_gives_tags_features_and_lemmas_with_no_option(treebank_model, tmp_path):
    gold = write(tmp_path / "gold", as_conllu(TEST))
    assert output("tag", "-m", treebank_model, stdin=as_conllu(TEST, ())) == gold.read_text()


def test_lemmas_of_new_words_come_from_rules_that_apply(treebank_model):
    tagged = words(tag_text("Ana cantou umas cantigas. Clara fez xyz 123 ou s.", treebank_model))
    lemmas = {word["form"]: word["lemma"] for word in tagged}
    assert (lemmas["cantou"], lemmas["cantigas"]) == ("cantar", "cantiga")
    for form in ("fez", "xyz", "123", "ou", "s"):
        assert lemmas[form].lower() == form


def test_features_always_fit_the_part_of_speech(treebank_model):
    def pairs(text):
        return {(word["upos"], str(word["feats"])) for word in words(text)}

    nonsense = "umas se Lisboa ou não não , pintou 7 uma em . rua tomou de casas Zé ! a o e"
    assert pairs(tag_text(nonsense, treebank_model)) <= pairs(as_conllu(TRAIN))


def test_word_tag_lines_train_a_model_that_fills_xpos(tmp_path):
    def as_word_tags(corpus):
        return output("convert", "--to", "wordtag", stdin=as_conllu(corpus))

    model = trained(tmp_path, as_word_tags(TRAIN), "--set", "heads.tags.decoder=crf")
    gold = as_word_tags(TEST)
    assert output("tag", "-m", model, stdin=gold.replace("_NOUN", "_X")) == gold
    tagged = words(tag_text("Ana queixou-se na rua.", model))
    assert [word["xpos"] for word in tagged] == [
        "PROPN",
        "VERB",
        "PRON",
        "ADP",
        "DET",
        "NOUN",
        "PUNCT",
    ]


def test_task_target_columns_and_encoding_say_what_to_learn(tmp_path):
    rows = ["".join(f"{w['UPOS']} {w['FORM']} {w['NER']}\n" for w in s.words) for s in TRAIN]
    (tmp_path / "train").write_bytes("\n".join(rows).encode("cp1252"))
    options = ["--columns=POS,FORM,TAG", "--target=POS", "--task=tags", "--encoding=cp1252"]
    output("train", *train_arguments(tmp_path / "train", tmp_path / "model", *options))
    tagged = words(tag_text("Inês Lopes não pintou.", tmp_path / "model"))
    assert [word["xpos"] for word in tagged] == ["PROPN", "PROPN", "ADV", "VERB", "PUNCT"]


def test_several_corpora_each_train_their_own_heads_in_their_own_view(tmp_path):
    write(tmp_path / "ud", as_conllu(TRAIN))
    write(tmp_path / "entities", as_columns(sentences(200, seed=3)))
    write(tmp_path / "helper", as_columns(sentences(100, seed=4), "UPOS", whole_tokens=False))
    write(tmp_path / "held", as_conllu(TRAIN[:1]))
    config = """
        exclude = ["held"]
        [[corpora]]
        train = "ud"
        target = "UPOS"
        [[corpora]]
        train = "helper"
        auxiliary = true
        share = 0.5
        [[corpora]]
        train = "entities"
        rename = { LOCAL = "LUGAR", PESSOA = "O" }
        test = "entities"
        view = { hyphens = "apart" }
    """
    arguments = ["--config", write(tmp_path / "run.toml", config), "-o", "model", "--vectors=none"]
    done = run("train", *arguments, *TINY, cwd=tmp_path)
    treebank, _, spans = done.stderr.splitlines()[:3]
    assert "excluded; contractions split" in treebank
    assert "contractions whole, clitics whole, hyphens apart" in spans
    assert card(tmp_path / "model")["fills"] == ["UPOS", "NER"]
    assert "test score" in card(tmp_path / "model")
    tagged = words(tag_text("Ana pintou umas casas em Braga.", tmp_path / "model"))
    assert [word["upos"] for word in tagged] == [
        "PROPN",
        "VERB",
        "DET",
        "NOUN",
        "ADP",
        "PROPN",
        "PUNCT",
    ]
    assert [word["misc"]["NER"] for word in tagged] == [*"OOOOO", "B-LUGAR", "O"]


def test_a_model_of_a_corpus_with_lemmas_reads_them_and_refuses_input_without(tmp_path):
    model = trained(tmp_path, as_conllu(TRAIN, CUPT_FIELDS))
    gold = write(tmp_path / "gold", as_conllu(TEST, CUPT_FIELDS))
    assert score_blind(model, gold, as_conllu(TEST))["mwe_based"]["overall"]["f1"] == 100
    assert "<stdin>:1: the model reads LEMMA" in failure(
        "tag", "-m", model, stdin=as_conllu(TEST, ())
    )


def test_a_model_of_a_bare_lower_cased_corpus_runs_pos_itself_and_hides_it(tmp_path):
    parsemetsv = output("convert", "--to", "parsemetsv", stdin=as_conllu(TRAIN, ["MWE"]))
    rows = [line.split("\t") for line in parsemetsv.splitlines() if not line.startswith("#")]
    model = trained(
        tmp_path, "".join("\t".join([c.lower() for c in r[:2]] + r[2:]) + "\n" for r in rows)
    )
    assert "case lower" in card(model)["view"]
    tagged = words(tag_text("ANA TOMOU UMAS MEDIDAS.", model))
    assert [word["parseme:mwe"] for word in tagged] == ["*", "1:LVC.full", "*", "1", "*"]
    assert {word["upos"] for word in tagged} == {word["lemma"] for word in tagged} == {"_"}
    gold = write(
        tmp_path / "gold", output("convert", "--to=parsemetsv", stdin=as_conllu(TEST, ["MWE"]))
    )
    assert scores(model, gold)["mwe_based"]["overall"]["f1"] == 100


@pytest.mark.parametrize("scheme", ["bioes", "cont"])
def test_encode_train_tag_decode_score(tmp_path, scheme):
    encoded = output("vmwe-encode", "--scheme", scheme, stdin=as_conllu(TRAIN, CUPT_FIELDS))
    gold = write(tmp_path / "gold", as_conllu(TEST, CUPT_FIELDS))
    report = score_blind(trained(tmp_path, encoded), gold, as_conllu(TEST), "vmwe-decode")
    assert report["mwe_based"]["overall"]["f1"] == 100


def test_expressions_from_a_parent_of_another_task_still_get_their_features(
    treebank_model, tmp_path
):
    model = trained(tmp_path, as_conllu(TRAIN, CUPT_FIELDS), "--init-from", treebank_model)
    assert card(model)["reads"] == "LEMMA, UPOS, from the input"


@pytest.mark.parametrize(
    ("parent", "fields"), [("pos", ("LEMMA", "UPOS", "FEATS")), ("vmwe", ["MWE"])]
)
def test_fine_tuning_keeps_what_the_parent_knew(tmp_path, parent, fields):
    train = write(tmp_path / "train", as_conllu(TRAIN[:30], fields))
    standing_still = "--set=training={epochs=1, learning_rate=0}"
    output(
        "train", "--train", train, "--init-from", parent, "-o", tmp_path / "model", standing_still
    )
    text = "Eles fizeram uma visita e deram um passeio, mas não quiseram dar entrevistas."
    assert tag_text(text, tmp_path / "model") == tag_text(text, parent)


def test_a_model_may_not_read_what_it_predicts(tmp_path):
    train = write(tmp_path / "train", as_conllu(TRAIN))
    done = run("train", "--train", train, "--preset", "mumuls-lstm", "-o", tmp_path / "model")
    assert done.returncode == 1
    assert "would read LEMMA, UPOS, which it is to predict" in done.stderr
