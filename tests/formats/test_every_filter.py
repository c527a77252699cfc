"""What holds for all the commands that read annotated files."""

import os
import random
import re

import pytest
from commands import FIXTURES, failure
from in_process import run_here
from test_damaged_files import TAGGED
from test_formats import CUPT_HEADER, UNTIDY, random_treebank

MODELS = FIXTURES / "format-1"
READERS = {
    "tag": ["tag", "-m", MODELS / "entities.ptnlp"],
    "embed": ["charlm-embed", "-m", MODELS / "charlm.lm"],
    "convert": ["convert", "--to", "jsonl"],
    "spans": ["spans"],
    "view": ["view"],
    "encode": ["vmwe-encode"],
}
SCORE = ["score", "--combined"]
# Each filter, with the columns that it fills, counted from 0, and the keys of MISC.
FILTERS = {
    "entities": (["tag", "--confidence", "-m", MODELS / "entities.ptnlp"], [], "NER|NERConfidence"),
    "treebank": (["tag", "-m", MODELS / "treebank.ptnlp"], [2, 3, 5], ""),
    "expressions": (["tag", "-m", MODELS / "expressions.ptnlp"], [10], ""),
    "embed": (READERS["embed"], [11], ""),
    "scheme": (["convert", "--to", "bioes"], [], "NER"),
    "map": (["convert", "--map", "per-org-loc", "--field", "NER"], [], "NER"),
    "encode": (READERS["encode"], [10], ""),
}


@pytest.fixture
def through(tmp_path):
    def run(line, data, *options):
        (tmp_path / "in").write_bytes(data if isinstance(data, bytes) else data.encode())
        return run_here(*line, *options, tmp_path / "in")

    return run


def random_cupt(seed):
    lines = random_treebank(random.Random(seed)).replace("NER=O", "NER=B-PESSOA").split("\n")
    text = "\n".join(f"{line}\t*" if "\t" in line else line for line in lines)
    text = re.sub(r"(?m)^(1\t.*)\*$", r"\g<1>1:VID", text)
    return CUPT_HEADER + re.sub("# sent_id = (.*)", r"\g<0>\n# source_sent_id = . . \1", text)


def without(text, columns, keys):
    """All but the filled fields of words, and the comments that announce a new column."""
    for line in text.split("\n"):
        cells = line.split("\t")
        # An entity tag on a range line is an old value of the field.
        if cells[0].isdigit() or (re.fullmatch(r"\d+-\d+", cells[0]) and "NER" in keys):
            items = (x for x in cells[9].split("|") if not re.match(f"({keys})=|_$", x))
            cells[9] = "|".join(items)
        if cells[0].isdigit() or 11 in columns:
            cells = [cell for number, cell in enumerate(cells) if number not in columns]
        if not re.match("# (global.columns|vmwe_scheme|ptnlp_vectors)", line):
            yield cells


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("seed", range(2))
def test_a_valid_file_survives_but_for_the_fields_that_are_filled(through, name, seed):
    line, columns, keys = FILTERS[name]
    done = through(line, given := random_cupt(seed))
    assert done.returncode == 0, done.stderr
    assert done.stdout != given
    assert list(without(done.stdout, columns, keys)) == list(without(given, columns, keys))


@pytest.mark.parametrize("name", READERS)
def test_untidy_joined_and_otherwise_encoded_files_give_the_clean_result(through, name):
    line, text = READERS[name], (TAGGED + TAGGED.removeprefix(CUPT_HEADER)).replace("Rui", "Zé")
    clean = through(line, text).stdout
    assert "Zé" in clean
    for change in UNTIDY.values():
        assert through(line, change(text)).stdout == clean
    assert through(line, (TAGGED * 2).replace("Rui", "Zé")).stdout == clean
    for encoding, number in (("cp1252", 4), ("utf-16", 1)):
        assert re.search(f"in:{number}: .*--encoding", through(line, text.encode(encoding)).stderr)
        assert through(line, text.encode(encoding), "--encoding", encoding).stdout == clean


@pytest.mark.parametrize("line", [*READERS.values(), ["tokenize"], ["vmwe-decode"], SCORE])
@pytest.mark.parametrize("text", ["", "\ufeff", " \n\n"])
def test_empty_input_gives_empty_output(through, line, text):
    done = through(line, text)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("line", [*READERS.values(), ["vmwe-decode"], SCORE])
def test_raw_text_is_sent_to_the_tokenizer(through, line):
    assert "ptnlp-tokenize" in through(line, "A Joana mora no Porto.\n").stderr


@pytest.mark.parametrize("name", ["convert", "spans", "view", "encode"])
def test_a_word_of_300000_letters_comes_through(through, name):
    assert "ã" * 300_000 in through(READERS[name], TAGGED.replace("Faro", "ã" * 300_000)).stdout


def test_markers_are_neither_tagged_nor_scored(through):
    given = "-DOCSTART-\tO\n\n_____12_____\n#tema\tO\n#\tO\n\n"
    tagged = through(READERS["tag"], given).stdout
    assert re.sub("(?m)^([#-].*)\t.*", r"\1", tagged) == given
    assert '"gold": 2,' in through([*SCORE, "--task", "accuracy", "--json"], tagged).stdout


@pytest.mark.parametrize("descriptor", [0, 1])
def test_a_closed_stdin_or_stdout_is_one_line(descriptor):
    assert "is closed" in failure(
        "convert", "--to", "text", preexec_fn=lambda: os.close(descriptor)
    )


@pytest.mark.parametrize(
    "line",
    [*READERS.values(), ["spans", "--json"], ["view", "--html"], ["convert", "--to", "cupt"]],
)
def test_a_file_whose_name_is_not_utf8(tmp_path, line):
    path = tmp_path / os.fsdecode("ação".encode("cp1252"))
    path.write_text(re.sub("# (newdoc|source).*\n", "", TAGGED))
    assert "Rui" in run_here(*line, path).stdout
