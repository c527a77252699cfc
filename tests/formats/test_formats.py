"""The readers and writers, through ptnlp-convert, which keeps a file that is in its format."""

import bz2
import gzip
import lzma
import random
import select
import subprocess
import textwrap

import conllu
import pytest
from commands import command_line, failure, output, run

from ptnlp.formats.reader import ReadOptions, parse_text


def table(text):
    """Rows written with spaces for tabs; comments stay as they are."""
    lines = textwrap.dedent(text).strip("\n").split("\n")
    return "\n".join(x if x.startswith("# ") else x.replace(" ", "\t") for x in lines) + "\n\n"


TREEBANK = table("""
    # sent_id = a1
    # a remark without a key
    1 Saí sair VERB _ _ _ _ _ Checked
    2-3 dela _ _ _ _ _ _ _ SpaceAfter=No
    2 de de ADP _ _ _ _ _ _
    2.1 vi ver VERB _ _ _ _ 1:conj _
    3 ela ela PRON _ _ _ _ _ _
    4 . . PUNCT _ _ _ _ _ _

    # sent_id = a2
    1 Não não ADV _ _ 0 root _ _
""")
CUPT_HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
CUPT = CUPT_HEADER + table("""
    # source_sent_id = . . a1
    1 Dá dar VERB _ _ _ _ _ _ 1:VID
    2 jeito jeito NOUN _ _ _ _ _ _ 1
""")
COLUMNS = "A O\nInês B-PESSOA\nsaiu O\n\nNão O\n\n"
CLEAN = {
    "conllu": TREEBANK,
    "cupt": CUPT,
    "parsemetsv": "1\tDá\t_\t1:ID\n2\tjeito\tnsp\t1\n3\t.\t_\t_\n\n1\tNão\t_\t_\n\n",
    "columns": COLUMNS,
    "wordtag": "A_ART nau_N ,_, de_PREP|+ a_b_N\nNão_ADV\n",
}
UNTIDY = {
    "as is": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n\n"),
    "spaces on blank lines": lambda text: text.replace("\n\n", "\n \t\n"),
    "no end": lambda text: text.rstrip("\n"),
}


def read(*pieces, **options):
    return list(parse_text(pieces, "in", ReadOptions(**options)))


def rendered(*pieces):
    return [(sentence.layout, sentence.render()) for sentence in read(*pieces)]


@pytest.mark.parametrize("kind", CLEAN)
def test_a_file_comes_back_byte_for_byte(kind):
    assert output("convert", "--to", kind, stdin=CLEAN[kind]) == CLEAN[kind]


@pytest.mark.parametrize("kind", CLEAN)
@pytest.mark.parametrize("change", UNTIDY)
def test_untidy_files_read_as_clean_ones_however_they_arrive(kind, change):
    text = UNTIDY[change](CLEAN[kind])
    assert rendered(text) == rendered(*text) == rendered(CLEAN[kind])


def random_treebank(rng):
    forms = ["casa", "#", "#tema", "_", "10 000", "a\xa0b", "é", "1", "=", "|", "a\u2028b", "😀"]
    miscs = ["_", "SpaceAfter=No", "Odd", "A=b|Odd|C=d=e", "NER=O"]
    lines = []
    for number in range(150):
        lines += [f"# sent_id = {number}", *rng.sample(["# newpar", "# note = a = b", "#x"], 1)]
        length, covered = rng.randint(1, 9), 0
        for word in range(1, length + 1):
            names = [str(word)] + [f"{word}.1"] * (rng.random() < 0.1)
            if covered < word < length and rng.random() < 0.2:
                covered = rng.randint(word + 1, length)
                names.insert(0, f"{word}-{covered}")
            for name in names:
                cells = [name, rng.choice(forms), rng.choice(forms), "X", *"_" * 5]
                lines.append("\t".join([*cells, rng.choice(miscs)]))
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(3))
def test_random_treebanks_come_back_and_agree_with_the_conllu_library(seed):
    text = random_treebank(random.Random(seed))
    assert output("convert", "--to", "conllu", stdin=text) == text
    for ours, theirs in zip(read(text), conllu.parse(text), strict=True):
        words = [token for token in theirs if isinstance(token["id"], int)]
        ranges = [t for t in theirs if isinstance(t["id"], tuple) and t["id"][1] == "-"]
        assert ours.forms() == [word["form"] for word in words]
        assert ours.values("LEMMA") == [word["lemma"] for word in words]
        assert ours.values("A") == [(word["misc"] or {}).get("A", "_") for word in words]
        assert ours.ranges() == [(t["id"][0] - 1, t["id"][2], t["form"]) for t in ranges]
        assert ours.comment("sent_id") == theirs.metadata["sent_id"]


def test_filling_a_field_changes_nothing_else():
    for sentence in read(random_treebank(random.Random(9))):
        (before,) = conllu.parse(sentence.render())
        sentence.fill("NER", ["B-X"] * len(sentence.words))
        for token in before:
            if isinstance(token["id"], int):
                token["misc"] = {**(token["misc"] or {}), "NER": "B-X"}
            elif token["id"][1] == "-" and token["misc"] == {"NER": "O"}:
                token["misc"] = None  # The field's old value.
        (after,) = conllu.parse(sentence.render())
        assert (list(after), after.metadata) == (list(before), before.metadata)


@pytest.mark.parametrize(
    ("text", "forms", "tags"),
    [
        ("# O\n#tema B-X\n", ["#", "#tema"], ["O", "B-X"]),
        ("#tema\tO\nviva\tO\n#\tO\n", ["#tema", "viva", "#"], ["O", "O", "O"]),
        ("-DOCSTART- -X- O\n\nRui NNP B-PER\n", ["Rui"], ["B-PER"]),
        ("_____123_____\nciao\tINTJ\n", ["ciao"], ["INTJ"]),
        ("Rui\tB-PER\t\t\nsaiu\tO\t\n", ["Rui", "saiu"], ["B-PER", "O"]),
        ("São Brás\tB-LOC\n", ["São Brás"], ["B-LOC"]),
        ("10\xa0000 B-VALOR\nréis O\n", ["10\xa0000", "réis"], ["B-VALOR", "O"]),
        ("Rui    B-PER\nsaiu   O\n", ["Rui", "saiu"], ["B-PER", "O"]),
        ("1 B-VALOR\n2 I-VALOR\n", ["1", "2"], ["B-VALOR", "I-VALOR"]),
        ("gato N\n", ["gato"], ["N"]),
        ("Sim ADV\n! !\n", ["Sim", "!"], ["ADV", "!"]),
        ("gatos gato NOUN\ndormem dormir VERB\n", ["gatos", "dormem"], ["NOUN", "VERB"]),
        ("o art\ncão n\nri v\njá adv\n", ["o", "cão", "ri", "já"], ["art", "n", "v", "adv"]),
        ("o_art cão_n ri_v\n", ["o", "cão", "ri"], ["art", "n", "v"]),
        ("@a_b_c O\n", ["@a_b_c"], ["O"]),
    ],
)
def test_words_and_tags_of_small_files(text, forms, tags):
    (sentence,) = [sentence for sentence in read(text) if sentence.words]
    assert (sentence.forms(), sentence.values("TAG")) == (forms, tags)


def test_markers_and_alignment_are_kept():
    text = "-DOCSTART- O\n\n_____12_____\nRui    B-PER\nsaiu   O\n\n"
    assert output("convert", "--to", "bioes", stdin=text) == text.replace("B-", "S-")


def test_guessed_columns_are_said_and_can_be_named():
    text = "# sent_id = 1\n1\tRui\tB-PER\t-\tx\n2\tsaiu\tO\t-\ty\n"
    guessed = run("convert", "--to", "wordtag", stdin=text)
    assert guessed.stdout == "Rui_B-PER saiu_O\n"
    assert "the form is column 2 and the tag column 3" in guessed.stderr
    named = output("convert", "--to", "wordtag", "--columns", "id,form,a,b,tag", stdin=text)
    assert named == "Rui_x saiu_y\n"


def test_format_overrides_recognition():
    assert output("convert", "--to", "wordtag", "--format", "columns", stdin="cão n\n") == "cão_n\n"


def test_joined_cupt_files_are_one_stream():
    joined = output("convert", "--to", "cupt", stdin=CUPT + "\ufeff" + CUPT)
    assert joined == CUPT + CUPT.removeprefix(CUPT_HEADER)


def test_a_hash_token_in_conllu_plus_without_ids():
    (sentence,) = read("# global.columns = FORM UPOS\n# a remark\n#\tSYM\n")
    assert (sentence.comments, sentence.forms()) == (["# a remark"], ["#"])


PROSE = "A chuva não deu tréguas e o rio, que já ia cheio, galgou a ponte velha de Amarante. " * 6


@pytest.mark.parametrize(
    "text",
    [
        "Olá.",
        "Bom dia",
        "Visitei os EUA",
        "Ela toma vitamina B",
        "Sim.\nNão.\n",
        PROSE,
        textwrap.fill(PROSE, 72),
        textwrap.fill(PROSE.upper(), 30),
        "\tEra uma vez um rei.\n\tTinha três filhas.\n",
        "Ana:\tNão sei de nada.\nRui:\tNem eu.\n",
        "1\tLavar bem o arroz\n2\tPôr a água ao lume\n",
        "1 kg de arroz\n2 ovos\n3 colheres de sopa de sal\n",
        "a casa caiu\no gato fugiu\num rio secou\nela não viu\n",
        "CHUVA NO NORTE\nTEMPORAL DERRUBA ÁRVORES\n",
        "#tema bom dia a todos\n",
        "# Título\n\nUm parágrafo qualquer.\n",
        "@ana_silva @rui_costa olá\n",
    ],
)
def test_raw_text_is_refused_with_the_remedy(text):
    assert "ptnlp-tokenize" in failure("convert", "--to", "conllu", stdin=text)


def test_an_endless_line_is_refused_before_it_is_all_read():
    arrived = []
    pieces = (arrived.append(n) or "palavra " * 8192 for n in range(800))
    with pytest.raises(Exception, match=r"in:1: .*ptnlp-tokenize"):
        list(parse_text(pieces, "in", ReadOptions()))
    assert len(arrived) < 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TREEBANK.replace("ADP\t_", "ADP"), ":5: expected 10 columns, found 9"),
        (TREEBANK.replace("\n4\t", "\n5\t"), ":8: expected the ID 4, found '5'"),
        (TREEBANK.replace("2-3", "2-9"), ":4: '2-9' is not the ID"),
        (TREEBANK.replace("\n\n#", "\n#"), ":9: a comment inside a sentence"),
        (TREEBANK.replace("\t", " "), ":3: CoNLL-U needs tabs"),
        (TREEBANK.replace("\tSaí", "\t"), ":3: the FORM column is empty"),
        (COLUMNS + "São Brás B-LOC\n", ":7: expected 2 columns, found 3; part columns with tabs"),
        (COLUMNS.replace(" ", ";"), ":1: part columns with tabs or spaces"),
        ("O\tA\nB-PESSOA\tInês\n", ":1: the tags come before the words"),
        (CLEAN["wordtag"] + "sem tag_N\n", ":3: expected word_TAG, found 'sem'"),
        ("# global.columns = ID LEMMA\n1\tx\n", ":1: global.columns names no FORM"),
    ],
)
def test_a_malformed_line_is_named(text, message):
    assert f"<stdin>{message}" in failure("convert", "--to", "conllu", stdin=text)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1), ("utf-16-le", 2)])
def test_another_encoding_needs_the_option(encoding, line):
    data = COLUMNS.encode(encoding)
    message = failure("convert", "--to", "columns", stdin=data)
    assert f"<stdin>:{line}:" in message
    assert "--encoding" in message
    assert output("convert", "--to", "columns", "--encoding", encoding, stdin=data) == COLUMNS


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("xz", lzma), ("bz2", bz2)])
def test_compressed_files_whole_cut_short_and_misnamed(tmp_path, suffix, module):
    path = tmp_path / f"corpus.{suffix}"
    data = module.compress(TREEBANK.encode())
    path.write_bytes(data)
    assert output("convert", "--to", "conllu", path) == TREEBANK
    for damaged in (data[:-9], TREEBANK.encode()):
        path.write_bytes(damaged)
        assert f"{path}: cannot be read" in failure("convert", "--to", "conllu", path)


def test_missing_files_and_folders(tmp_path):
    assert "No such file" in failure("convert", "--to", "conllu", tmp_path / "absent")
    assert "holds no files" in failure("convert", "--to", "conllu", tmp_path)


@pytest.mark.parametrize("kind", CLEAN)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_slow_producer_gets_each_sentence_back(kind, line_end):
    ending = "\n" if kind == "wordtag" else "\n\n"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command_line("convert", "--to", kind), **pipes) as process:
        for sentence in CLEAN[kind].split(ending)[:-1]:
            process.stdin.write((sentence + ending).replace("\n", line_end).encode())
            assert select.select([process.stdout], [], [], 60)[0], "the sentence was held back"
            assert process.stdout.read(1 << 16).decode() == sentence + ending
