"""Annotated files as people lay them out: read as the clean file, or refused by their cause."""

import json

import pytest
from in_process import run_here

from ptnlp.files.errors import UserError
from ptnlp.formats.reader import ReadOptions, parse_text

SENTENCES = [[("Rui", "B-PER"), ("saiu", "O"), ("cedo", "O")], [("Vi", "O"), ("Faro", "B-LOC")]]
HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
CUPT_ROW = "1\tSaiu" + "\t_" * 9 + "\n"


def read(text):
    return [sentence for sentence in parse_text([text], "f", ReadOptions()) if sentence.words]


def pairs(text):
    return [list(zip(s.forms(), s.values("TAG"), strict=True)) for s in read(text)]


def laid_out(line, gap="\n"):
    return gap.join(
        "".join(line.format(s=s, i=i, n=i + 1, w=w, t=t) + "\n" for i, (w, t) in enumerate(words))
        for s, words in enumerate(SENTENCES, 1)
    )


@pytest.mark.parametrize("gap", ["\n", ""])
@pytest.mark.parametrize(
    "line",
    [
        *("s{s}\t{w}\t{t}", "{s}\t{w}\t{t}", "s{s} {w} {t}", "Sentence: {s}\t{w}\tN\t{t}"),
        "doc-{s}\t{n}\t{w}\t{t}",
    ],
)
def test_columns_that_open_with_a_sentence_id(line, gap):
    assert pairs(laid_out(line, gap)) == SENTENCES


@pytest.mark.parametrize(
    "line", ["{i}\t{w}\t{t}", "{s}-{n}\t{i}-{n}\t{w}\t{t}", "t{n} {w} {t}", " {w} \t {t}"]
)
def test_other_numbers_before_the_words_and_padding(line):
    assert pairs(laid_out(line)) == SENTENCES


WORDS = [
    "Os DET o",
    "rios NOUN rio",
    "subiram VERB subir",
    "",
    "Chove VERB chover",
    "muito ADV muito",
]


def with_pos(line):
    rows = enumerate(map(str.split, WORDS))
    return "".join(line.format(*row, n=n, s=n // 3) + "\n" if row else "\n" for n, row in rows)


@pytest.mark.parametrize(
    "extra", ["{2}", "0.9{n}", "9,{n}E-01", "{n}", "{s}", "jornal", "d{s}.txt", "N={n}", "{2}\t1.0"]
)
def test_a_last_column_that_holds_no_tags_is_not_the_tag(extra):
    assert pairs(with_pos("{0}\t{1}\t" + extra)) == pairs(with_pos("{0}\t{1}"))


@pytest.mark.parametrize("line", ["{0}\t{2}\t{1}", "{0}\tT{n}\t{1}"])
def test_the_last_column_of_tags_is_the_tag(line):
    assert pairs(with_pos(line)) == pairs(with_pos("{0}\t{1}"))


def test_a_column_of_remarks_is_not_the_tag():
    text = "Rui\tN\tdúvida\n" + "saiu\tV\tvisto\ncedo\tADV\tvisto\n" * 3
    assert read(text)[0].values("TAG") == ["N", *["V", "ADV"] * 3]


def test_numbered_classes_are_tags():
    assert read("Rui N 1\nsaiu V 0\ncedo ADV 0\n")[0].values("TAG") == ["1", "0", "0"]


@pytest.mark.parametrize("line", ["{0}\t{1}\t{2}", "{0}\tT{n}\t{1}\t0.{n}"])
def test_the_tags_of_a_system_that_adds_lemmas_or_scores(tmp_path, line):
    (tmp_path / "gold").write_text(with_pos("{0}\t{1}"))
    (tmp_path / "system").write_text(with_pos(line).replace("ADV", "DET"))
    result = run_here("score", "--json", tmp_path / "gold", tmp_path / "system")
    assert json.loads(result.stdout)["accuracy"]["overall"]["accuracy"] == 80


def test_a_sentence_id_on_its_first_line_alone():
    assert pairs("s1\tRui\tB-PER\n\tsaiu\tO\n\tcedo\tO\ns2\tVi\tO\n\tFaro\tB-LOC\n") == SENTENCES


@pytest.mark.parametrize("text", ["ha\tINTJ\tO\n" * 3, "1990\tNUM\tB-T\n1991\tNUM\tB-T\n"])
def test_words_that_recur_or_are_numbers_are_no_ids(text):
    assert read(text)[0].forms() == [line.split()[0] for line in text.splitlines()]


@pytest.mark.parametrize("blank", ["\xa0", " \xa0\t", "\u200b", "\u3000", "\f"])
def test_a_blank_line_may_hold_any_white_space(blank):
    assert pairs(f"{blank}\n" + laid_out("{w}\t{t}", f"{blank}\n")) == SENTENCES
    assert len(read(f"{HEADER}{CUPT_ROW}{blank}\n{CUPT_ROW}")) == 2
    assert pairs(f"Rui_N saiu_V\n{blank}\nVi_V\n") == [[("Rui", "N"), ("saiu", "V")], [("Vi", "V")]]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_title_above_cupt(gap):
    (sentence,) = read(f"# Corpus de teste\n{gap}{HEADER}{CUPT_ROW}")
    assert (sentence.layout.columns[-1], sentence.line) == ("PARSEME:MWE", 3 + len(gap))
    assert HEADER.strip() not in sentence.comments
    with pytest.raises(UserError, match="f:1: a title above the header; remove it"):
        read(f"Corpus de teste\n{gap}{HEADER}{CUPT_ROW}")


@pytest.mark.parametrize("heading", ["word\ttag", "Palavra\tEtiqueta", "tokens\tner_tags"])
def test_a_row_of_headings_is_no_word(heading):
    with pytest.raises(UserError, match="f:1: this line names the columns"):
        read(f"{heading}\nRui\tN\nsaiu\tV\n")
    assert pairs(f"# {heading}\nRui\tN\nsaiu\tV\n") == [[("Rui", "N"), ("saiu", "V")]]


def test_quotes_that_a_spreadsheet_added():
    assert pairs(laid_out('"{w}"\t"{t}"')) == SENTENCES
    assert pairs('""""\tO\n"\tO\n"sic"\tO\n') == [[('"', "O"), ('"', "O"), ('"sic"', "O")]]


def test_a_no_break_space_after_a_tag_parts_two_items():
    assert pairs("São\xa0Brás_N\xa0saiu_V cedo_ADV\n") == [
        [("São\xa0Brás", "N"), ("saiu", "V"), ("cedo", "ADV")]
    ]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("Relatório anual\t\n\t\nRui\tN\nsaiu\tV\ncedo\tADV\n", "f:1: .* if it is a title"),
        ("Corpus\n" + CUPT_ROW.replace("\t_\n", "\t*\n"), "f:1: .* if this is a title"),
        ("Rui;N\nsaiu;V\n;\nVi;V\n", "f:1: part columns with tabs or spaces"),
        ("1;Rui;_;_\n2;saiu;nsp;_\n", "f:1: part columns with tabs or spaces"),
        ("1.0\tRui\t_\t_\n2\tsaiu\tnsp\t_\n", "f:2: expected the ID 1"),
        ("1.0\tRui\t_\t_\n2.0\tsaiu\t_\t_\n", "f:1: '1.0' is not the ID"),
        ("1E0\tRui\t_\t_\n2E0\tsaiu\tnsp\t_\n", "f:1: '1E0' is not the ID"),
        ("PROPN\tRui\nVERB\tsaiu\n", "f:1: the tags come before the words"),
        ("# global.columns = FORM ID\ndo\t1-2\nde\t1\no\t2\n", "f:2: .* make ID the first column"),
    ],
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)
