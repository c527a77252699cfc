"""ptnlp-score on one tag per word."""

from commands import failure, run
from score_files import columns, conllu, scores, write

GOLD = columns("Gosto/V de/PREP o/ART Vale/NPROP do/NPROP Sado/NPROP")
XPOS, BOTH = ("XPOS",), ("UPOS", "XPOS")


def accuracy(folder, gold, system, *options, row="overall"):
    found = scores(folder, gold, system, *options)["accuracy"][row]
    return found["correct"], found["gold"]


def test_tags_are_never_read_as_spans(tmp_path):
    found = scores(tmp_path, columns("ele/PRON ri/VERB"), columns("ele/PROPN ri/VERB"))
    assert found["task"] == "accuracy"
    assert found["accuracy"]["overall"] == {"accuracy": 50, "gold": 2, "correct": 1}
    assert list(found["tags"]["classes"]) == ["PRON", "PROPN", "VERB"]


def test_task_reads_span_tags_as_plain_tags(tmp_path):
    gold, system = columns("Ana/B-X Reis/I-X"), columns("Ana/I-X Reis/I-X")
    assert accuracy(tmp_path, gold, system, "--task", "accuracy") == (1, 2)
    assert "--strict is for spans" in failure(
        "score", "--strict", write(tmp_path, "g", GOLD), stdin=GOLD
    )


def test_plain_tags_against_xpos_of_other_tokens(tmp_path):
    system = "Gosto/V do[de/PREP o/ART] Vale/N do[de/NPROP o/NPROP] Sado/NPROP"
    assert accuracy(tmp_path, GOLD, conllu(system, fields=XPOS)) == (5, 6)
    assert accuracy(tmp_path, conllu(system, fields=XPOS), GOLD) == (6, 7)


def test_a_word_cut_otherwise_is_wrong(tmp_path):
    system = conllu("Gostode/V o/ART Vale/NPROP do[de/PREP o/NPROP] Sado/NPROP", fields=XPOS)
    assert accuracy(tmp_path, GOLD, system) == (3, 6)
    assert "cuts otherwise, so wrong: 3" in run("score", tmp_path / "gold", stdin=system).stderr


def test_word_tag_lines(tmp_path):
    assert accuracy(tmp_path, "Ela_PROPESS ri_V ._.\n", "Ela_N ri_V ._.\n") == (2, 3)


def test_the_field_whose_tags_gold_uses_is_scored(tmp_path):
    system = conllu("ela/PRON/PROPESS ri/VERB/N", fields=BOTH)
    assert accuracy(tmp_path, columns("ela/PRON ri/VERB"), system) == (2, 2)
    assert accuracy(tmp_path, columns("ela/PROPESS ri/V"), system) == (1, 2)
    done = run("score", "--field", "upos", tmp_path / "gold", stdin=system)
    assert "no tag in common" in done.stderr


def test_field_chooses_among_columns(tmp_path):
    gold = conllu("ela/PRON/A ri/VERB/B", fields=BOTH)
    system = conllu("ela/PRON/A ri/VERB/C", fields=BOTH)
    assert accuracy(tmp_path, gold, system, "--field", "XPOS") == (1, 2)
    assert "--field" in failure("score", "--task", "accuracy", tmp_path / "gold", stdin=system)
    chunked, tagged = columns("ela/P/B-NP ri/V/B-VP"), columns("ela/P/B-NP/P ri/V/B-VP/N")
    assert accuracy(tmp_path, chunked, tagged, "--field", "C2") == (1, 2)


def test_an_untagged_system_file_is_refused(tmp_path):
    gold = write(tmp_path, "gold", columns("ela/PRON ri/VERB"))
    assert "no word has a value in XPOS" in failure("score", gold, stdin=conllu("ela ri"))


def test_unseen_words_and_confusions(tmp_path):
    options = ["--train", write(tmp_path, "train", columns("ela/P ri/V")), "--confusions", "1"]
    gold, system = columns("ela/P ri/V Ri/V sai/V cai/V"), columns("ela/N ri/V Ri/N sai/N cai/V")
    assert accuracy(tmp_path, gold, system, *options, row="seen") == (1, 2)
    assert accuracy(tmp_path, gold, system, *options, row="unseen") == (1, 3)
    confusions = scores(tmp_path, gold, system, *options)["confusions"]
    assert confusions == {"tag": [{"gold": "V", "system": "N", "times": 2}]}
