"""ptnlp-vmwe-encode and ptnlp-vmwe-decode."""

import random
import subprocess
import sys

import conllu
import pytest
from commands import failure, output, run

from ptnlp.corpus.spans import Span
from ptnlp.corpus.vmwe_codes import read_expressions, write_expressions
from ptnlp.formats.reader import ReadOptions, parse_text

COLUMNS = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
BLANKS = "\t_" * 8
SHARED_VERB = "1:LVC;2:LVC;3:LVC 1 * 2 * 3"
NESTED = "1:VID * 2:IRV 2 1 3:VPC"


def cupt(*sentences, column="PARSEME:MWE"):
    blocks = [
        "# source_sent_id = . . s\n"
        + "".join(f"{n}\tw{n}{BLANKS}\t{cell}\n" for n, cell in enumerate(cells.split(), 1))
        for cells in sentences
    ]
    return f"{COLUMNS} {column}\n" + "\n".join(blocks) + "\n"


def cells(text, column):
    return [" ".join(token[column] for token in sentence) for sentence in conllu.parse(text)]


def read(text):
    return list(parse_text([text], "in", ReadOptions()))


@pytest.mark.parametrize(
    ("scheme", "codes", "tags"),
    [
        ("gappy", NESTED, "B-VID o b-IRV i-IRV I-VID B-VPC"),
        ("gappy", SHARED_VERB, "B-LVC;B-LVC;B-LVC I-LVC;o;o O;o;o O;I-LVC;o O;O;o O;O;I-LVC"),
        ("gappy", "1:A 2:B 1 2 *", "B-A o;B-B I-A;o O;I-B O"),
        ("bioes", "1:VID 1 * 1 2:VPC", "B-VID I-VID O E-VID S-VPC"),
        ("cont", "1:VID 1 * 1 2:VPC", "VID CONT O CONT VPC"),
        ("gappy", "_ _", "_ _"),
        ("gappy", "1:VID 1 _ *", "B-VID I-VID _ O"),
    ],
)
def test_encode_then_decode(scheme, codes, tags):
    encoded = output("vmwe-encode", "--scheme", scheme, stdin=cupt(codes))
    assert cells(encoded, "ptnlp:vmwe") == [tags]
    assert conllu.parse(encoded)[0].metadata["vmwe_scheme"] == scheme
    assert "PARSEME:MWE" not in encoded
    assert output("vmwe-decode", stdin=encoded) == cupt(codes)


def expressions(codes):
    """An independent reading: each expression as its category followed by its words."""
    found = {}
    for position, cell in enumerate(codes.split()):
        for number, _, category in (code.partition(":") for code in cell.split(";")):
            found.setdefault(number, [category]).append(position)
    return sorted(found[number] for number in found if number != "*")


def test_random_expressions_all_come_back():
    rng, sentences = random.Random(4), []
    for _ in range(1500):
        words = [[] for _ in range(rng.randint(3, 14))]
        for number in rng.sample(range(1, 30), rng.randint(0, 6)):
            first, *later = sorted(rng.sample(range(len(words)), rng.randint(1, 3)))
            words[first].append(f"{number}:{rng.choice(['VID', 'LVC.full', 'LS.ICV'])}")
            for position in later:
                words[position].append(str(number))
        sentences.append(" ".join(";".join(codes) or "*" for codes in words))
    decoded = output("vmwe-decode", stdin=output("vmwe-encode", stdin=cupt(*sentences)))
    assert list(map(expressions, cells(decoded, "parseme:mwe"))) == [*map(expressions, sentences)]


@pytest.mark.parametrize(
    "text",
    [
        "# a remark\n1\tDeu\t_\t1:ID\n2-3\tna\t_\t_\n2\tem\t_\t1\n3\ta\tnsp\t_\n\n1\tJá\t_\t_\n\n",
        cupt("1:IRV 1").replace("1\tw1", f"1-2\tw{BLANKS}\t*\n1\tw1") + "# the end\n\n",
        "# global.columns = ID PARSEME:MWE FORM X:Y\n1\t1:VID\tdeu\tz\n\n",
        "",
    ],
)
def test_all_else_passes_unchanged(text):
    assert output("vmwe-decode", stdin=output("vmwe-encode", stdin=text)) == text


@pytest.mark.parametrize(("scheme", "dropped"), [("gappy", 2), ("bioes", 3), ("cont", 3)])
def test_lossy_writes_one_layer_and_counts_the_rest(scheme, dropped):
    done = run("vmwe-encode", "--scheme", scheme, "--lossy", stdin=cupt(SHARED_VERB, NESTED))
    assert done.stderr == f"ptnlp-vmwe-encode: dropped {dropped} expressions\n"
    assert ";" not in done.stdout
    kept = cells(output("vmwe-decode", stdin=done.stdout), "parseme:mwe")
    assert sum(len(expressions(codes)) for codes in kept) == 6 - dropped


@pytest.mark.parametrize("scheme", ["bioes", "cont"])
def test_what_a_scheme_cannot_hold_is_an_error(scheme):
    message = failure("vmwe-encode", "--scheme", scheme, stdin=cupt(SHARED_VERB))
    assert f"<stdin>:3: {scheme} cannot hold 2 of these 3" in message
    assert "--lossy" in message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (cupt("* 1"), ":4: expression 1 is continued but was never opened"),
        (cupt("1:VID * 1:IRV"), ":5: expression 1 is VID and also IRV"),
        (cupt("VID"), ":3: 'VID' is not a VMWE code"),
        (cupt("1:"), ":3: '1:' is not a VMWE code"),
        (cupt("1:VID;"), ":3: '' is not a VMWE code"),
        (cupt("* *").replace("1\tw1", f"1-2\tw{BLANKS}\t1:IRV\n1\tw1"), ":3: a VMWE code on a"),
        (f"1\tw{BLANKS}\n", ":1: no PARSEME:MWE column"),
        (cupt("O", column="PTNLP:VMWE"), ":3: already has a PTNLP:VMWE column"),
    ],
)
def test_malformed_codes_name_the_line(text, message):
    assert f"<stdin>{message}" in failure("vmwe-encode", stdin=text)


def test_cont_refuses_a_category_that_is_one_of_its_tags():
    assert "category 'CONT'" in failure("vmwe-encode", "--scheme", "cont", stdin=cupt("1:CONT"))


def test_a_blank_is_blind_in_cupt_and_no_expression_in_parsemetsv():
    (blind,) = read(cupt("* _"))
    with pytest.raises(Exception, match="in:4: the file is blind"):
        read_expressions(blind)
    assert read_expressions(blind, allow_blind=True) == []
    assert read_expressions(read("1\tw\t_\t_\n")[0]) == []


def test_writing_expressions_makes_cupt_of_conllu():
    (sentence,) = read(f"# sent_id = s\n1-2\tw{BLANKS}\n1\tw1{BLANKS}\n2\tw2{BLANKS}\n")
    write_expressions(sentence, [Span("IRV", (1,)), Span("VID", (0, 1))])
    assert [row[10] for row in sentence.rows] == ["*", "1:VID", "1;2:IRV"]
    assert sentence.comment("source_sent_id") == ". . s"


def test_a_taggers_column_replaces_the_gold_one():
    tagged = cupt("1:VID|B-IRV 1|O *|I-IRV", column="PARSEME:MWE PTNLP:VMWE").replace("|", "\t")
    assert output("vmwe-decode", stdin=tagged) == cupt("1:IRV * 1")


def test_a_taggers_column_on_conllu_gives_valid_cupt():
    tagged = cupt("B I", column="PTNLP:VMWE").replace("source_sent_id = . .", "sent_id =")
    (sentence,) = conllu.parse(output("vmwe-decode", stdin=tagged))
    assert sentence.metadata["source_sent_id"] == ". . s"
    assert [token["parseme:mwe"] for token in sentence] == ["1:UNK", "1"]


def test_through_a_tagger_that_appends_a_plain_column():
    encoded = output("vmwe-encode", stdin=cupt("1:VID 1 *"))
    lines = output("convert", "--to", "columns", stdin=encoded).split("\n")[:3]
    tagged = "".join(f"{a}\t{b}\n" for a, b in zip(lines, ["B-IRV", "o", "I-IRV"], strict=True))
    assert cells(output("vmwe-decode", stdin=tagged), "parseme:mwe") == ["1:IRV * 1"]
    gold = output("vmwe-decode", "--columns", "FORM,TAG,GUESS", stdin=tagged)
    assert cells(gold, "parseme:mwe") == ["1:VID 1 *"]


def test_tags_of_another_scheme_are_reported_until_it_is_named():
    tagged = cupt("VID O CONT", column="PTNLP:VMWE")
    assert ":3: 'VID' is not a tag of gappy" in failure("vmwe-decode", stdin=tagged)
    forced = run("vmwe-decode", "--scheme", "gappy", stdin=tagged)
    assert "read as O: 2, such as 'VID'" in forced.stderr
    done = run("vmwe-decode", "--scheme", "cont", stdin=tagged)
    assert (done.stdout, done.stderr) == (cupt("1:VID * 1"), "")


def test_decoding_needs_tags_and_a_known_scheme():
    assert "no PTNLP:VMWE column" in failure("vmwe-decode", stdin=cupt("*"))
    assert "no column of tags" in failure("vmwe-decode", stdin="um\ndois\n")
    encoded = output("vmwe-encode", stdin=cupt("*")).replace("gappy", "other")
    assert "unknown vmwe_scheme 'other'" in failure("vmwe-decode", stdin=encoded)


def test_nothing_heavy_is_imported():
    code = "import sys, ptnlp.cli.vmwe_encode, ptnlp.cli.vmwe_decode; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "numpy"} & set(modules)
