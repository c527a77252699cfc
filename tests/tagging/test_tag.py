"""ptnlp-tag as a filter."""

import bz2
import gzip
import lzma
import os
import random
import signal
import subprocess
import unicodedata

import pytest
import torch
from commands import command_line, failure, output, run
from toy_corpus import as_conllu, sentences
from training_runs import entities, tag_text, words

import ptnlp
from ptnlp.decoding.batching import pack_rows
from ptnlp.formats.reader import ReadOptions, parse_text

TEXT = "Maria Sousa mora no Rio Grande do Sul."
TREEBANK = """\
# newdoc id = d
# odd comment
1\tRui\tRui\tPROPN\t_\t_\t0\troot\t_\tOdd|NER=B-X|OWNER=me
2-3\tdo\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
2\tde\tde\tADP\t_\t_\t_\t_\t_\t_
2.1\tvai\t_\t_\t_\t_\t_\t_\t0:x\t_
3\to\to\tDET\t_\t_\t_\t_\t_\tner=O

"""


@pytest.fixture(scope="module")
def tokens():
    return output("tokenize", stdin=TEXT)


@pytest.fixture(scope="module")
def many():
    """More than one window."""
    return as_conllu(sentences(3000, seed=5), ())


def test_only_the_models_field_changes():
    tagged = output("tag", "-m", "ner", stdin=TREEBANK)
    rui, de, o = (word["misc"]["NER"] for word in words(tagged))
    expected = TREEBANK.replace("NER=B-X", f"NER={rui}").replace("ner=O", f"NER={o}")
    assert tagged == expected.replace("ADP" + "\t_" * 6, "ADP" + "\t_" * 5 + f"\tNER={de}")
    assert output("tag", "-m", "ner", stdin=tagged) == tagged


def test_plain_columns_get_a_column_for_each_model():
    given = "-DOCSTART- O\n\n# O\nMaria B-X\nmora O\nno O\nPorto O\n"
    rows = [
        line.split() for line in output("tag", "-m", "ner", "-m", "pos", stdin=given).splitlines()
    ]
    assert rows[0] == ["-DOCSTART-", "O", "O", "O"]
    assert rows[2][:2] == ["#", "O"]
    assert rows[4:7] == [
        ["mora", "O", "O", "VERB"],
        ["no", "O", "O", "ADP"],
        ["Porto", "O", "B-LOCAL", "PROPN"],
    ]


def test_the_scorer_finds_the_appended_column_of_its_kind(tmp_path):
    (tmp_path / "gold").write_text("Fui O\na O\nBraga B-LOCAL\n")
    tagged = output("tag", "-m", "ner", "-m", "pos", tmp_path / "gold")
    assert "100.00" in output("score", tmp_path / "gold", stdin=tagged)


def test_columns_format_and_encoding_describe_the_input():
    given = "x Fui\nx a\nx Évora\n"
    options = ["-m", "ner", "--columns", "X,FORM", "--format", "columns"]
    assert "<stdin>:3: " in (message := failure("tag", *options, stdin=given.encode("cp1252")))
    assert "--encoding" in message
    tagged = output("tag", *options, "--encoding", "cp1252", stdin=given.encode("cp1252"))
    assert tagged == "x Fui O\nx a O\nx Évora B-LOCAL\n\n"


def test_output_field_moves_or_picks_the_labels(tokens):
    options = ["-m", "ner", "-m", "ner", "-m", "pos"]
    fields = ["--output-field=Entity", "--output-field=xpos", "--output-field=LEMMA"]
    tagged = words(output("tag", *options, *fields, stdin=tokens))
    assert tagged[0]["misc"]["Entity"] == tagged[0]["xpos"] == "B-PESSOA"
    assert "NER" not in tagged[0]["misc"]
    assert (tagged[2]["lemma"], tagged[2]["upos"]) == ("morar", "_")
    assert output("tag", "-m", "pos", "--output-field=default", stdin=tokens) == output(
        "tag", "-m", "pos", stdin=tokens
    )


def test_several_models_give_what_a_pipe_of_them_gives(many):
    models, piped = ["pos", "vmwe", "ner", "macmorpho"], many
    for model in models:
        piped = output("tag", "-m", model, stdin=piped)
    assert output("tag", *(f"--model={model}" for model in models), stdin=many) == piped


def test_a_sentence_gets_the_same_tags_alone_and_in_any_company(many):
    models, blocks = ["-m", "ner", "-m", "pos"], many.strip().split("\n\n")
    tagged = output("tag", *models, stdin=many).strip().split("\n\n")
    assert [[w["form"] for w in words(x)] for x in tagged] == [
        [w["form"] for w in words(x)] for x in blocks
    ]
    order = random.Random(0).sample(range(len(blocks)), 500)
    shuffled = output("tag", *models, stdin="\n\n".join(blocks[index] for index in order))
    assert shuffled.strip().split("\n\n") == [tagged[index] for index in order]
    assert output("tag", *models, stdin=blocks[7]).strip() == tagged[7]


def test_a_sentence_of_5000_words_is_read_in_windows():
    clause = "o João mora em Lisboa ,".split()
    given = "Olá\n\n" + "\n".join(clause * 840) + "\n\nAdeus\n"
    tags = [
        line.split("\t")[1] for line in output("tag", "-m", "ner", stdin=given).splitlines() if line
    ]
    assert tags[1:-1] == ["O", "B-PESSOA", "O", "O", "B-LOCAL", "O"] * 840


def test_no_batch_is_padded_to_a_long_sentence(monkeypatch):
    shapes = []

    def watched(lengths):
        shapes.append((len(lengths), lengths.max()))
        return pack_rows(lengths)

    monkeypatch.setattr("ptnlp.tagging.batches.pack_rows", watched)
    short = ptnlp.tokenize("Vi o mar. " * 50)
    long = parse_text(["mar O\n" * 5000], "in", ReadOptions())
    ptnlp.load("ner")([*short, *long, *short])
    assert {n_sentences for n_sentences, longest in shapes if longest > 4} == {1}


def test_a_word_of_300000_letters():
    tagged = words(tag_text(f"Vi {'a' * 300_000} em Lisboa.", "ner", "pos", "vmwe"))
    assert [len(word["form"]) for word in tagged] == [2, 300_000, 2, 6, 1]
    assert tagged[3]["misc"]["NER"] == "B-LOCAL"


@pytest.mark.parametrize(
    "spelling", [unicodedata.normalize("NFD", "ações"), "aç\u00adões", "aç\u200dões"]
)
def test_invisible_differences_in_spelling_do_not_change_the_labels(spelling):
    def labels(form):
        rows = [f"{i}\t{word}" + "\t_" * 8 for i, word in enumerate(["As", form, "subiram"], 1)]
        tagged = words(output("tag", "-m", "pos", stdin="\n".join(rows)))
        assert tagged[1]["form"] == form
        return [(word["lemma"], word["upos"], word["feats"]) for word in tagged]

    assert labels(spelling) == labels("ações")


def test_named_and_compressed_files_are_one_stream(tmp_path, tokens):
    paths = [tmp_path / name for name in ("a.gz", "b.xz", "c.bz2")]
    for path, module in zip(paths, (gzip, lzma, bz2), strict=True):
        path.write_bytes(module.compress(tokens.encode()))
    found = entities(output("tag", "-m", "ner", "--device", "cpu", *paths))
    assert found == [("PESSOA", "Maria Sousa"), ("LOCAL", "Rio Grande de o Sul")] * 3


def test_the_runtime_leaves_no_telemetry_in_the_home_folder(tmp_path, tokens):
    output("tag", "-m", "ner", stdin=tokens, env={"HOME": str(tmp_path)})
    assert not list(tmp_path.iterdir())


def test_empty_input_gives_empty_output():
    assert output("tag", "-m", "ner", "-m", "vmwe") == ""


def test_a_slow_producer_gets_each_sentence_back(tokens):
    command = command_line("tag", "-m", "ner")
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as tagger:
        for _ in range(2):
            tagger.stdin.write(tokens)
            tagger.stdin.flush()
            assert entities("".join(iter(tagger.stdout.readline, "\n")))[0][0] == "PESSOA"
        tagger.stdin.close()


def test_a_closed_pipe_ends_it_quietly(tmp_path, many):
    (tmp_path / "many").write_text(many)
    command = command_line("tag", "-m", "ner", tmp_path / "many")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tagger:
        tagger.stdout.readline()
        tagger.stdout.close()
        assert tagger.stderr.read() == b""
    assert tagger.returncode == -signal.SIGPIPE


def test_what_precedes_a_bad_line_is_still_written(many):
    done = run("tag", "-m", "ner", stdin=many + "1\tgato\t_\n")
    assert done.returncode == 1
    assert (
        done.stderr
        == f"ptnlp-tag: <stdin>:{many.count(chr(10)) + 1}: expected 10 columns, found 3\n"
    )
    assert done.stdout.count("\n") == many.count("\n")


def test_tagging_imports_no_torch_and_a_short_input_starts_no_process(tokens, many, tmp_path):
    def imported(text):
        environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
        # From a pipe, any pause would cut the windows short.
        (given := tmp_path / "given").write_text(text, encoding="utf-8")
        log = run("tag", "-m", "ner", "-m", "vmwe", "-j2", given, env=environment).stderr
        names = {line.rpartition("|")[2].strip() for line in log.splitlines()}
        return names & {"torch", "multiprocessing"}

    assert imported(tokens) == set()
    assert imported(many) == {"multiprocessing"}


@pytest.mark.parametrize(
    ("options", "given", "message"),
    [
        (["-m", "ner"], TEXT, "ptnlp-tokenize"),
        (["-m", "nre"], "", "nre: no such model file or bundled model"),
        (["-m", "vectors"], "", "not a tagger"),
        (["-m", "ner", "absent"], "", "absent: No such file"),
        (["-m", "ner", "-m", "ner"], "", "both fill NER"),
        (["-m", "ner", "--output-field", "FORM"], "", "cannot go in 'FORM'"),
        (["-m", "ner", "--output-field", "SpaceAfter"], "", "cannot go in 'SpaceAfter'"),
        (["-m", "pos", "--output-field", "XPOS"], "", "can only pick from those"),
        (["-m", "ner"], "O_ART gato_N dorme_V\n", "ptnlp-convert --to conllu"),
    ],
)
def test_a_mistake_is_one_line(options, given, message):
    assert message in failure("tag", *options, stdin=given)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_without_a_gpu_is_one_line():
    assert "--device cpu" in failure("tag", "-m", "ner", "--device", "cuda")


def test_expressions_replace_the_tags_of_an_encoded_file():
    wrong = as_conllu(sentences(30, seed=1), ["MWE"]).replace("LVC.full", "MVC")
    direct = words(output("tag", "-m", "vmwe", stdin=wrong))
    tagged = output("tag", "-m", "vmwe", stdin=output("vmwe-encode", "--scheme=cont", stdin=wrong))
    assert words(output("vmwe-decode", stdin=tagged)) == direct
    assert "MVC" not in tagged


def test_fields_become_columns_where_there_is_no_misc():
    tagged = output("tag", "-m", "pos", stdin="# global.columns = ID FORM\n1\tAs\n2\tcasas\n")
    assert tagged.startswith("# global.columns = ID FORM UPOS FEATS LEMMA\n")
    assert "2\tcasas\tNOUN\tGender=Fem|Number=Plur\tcasa\n" in tagged
