"""ptnlp-score --compare, against a bootstrap done the slow way."""

import json
import random

import pytest
from commands import failure, output
from score_files import columns, conllu, cupt, scores, write


def entities(n_wrong, n=40):
    return [f"Ana/{'O' if i < n_wrong else 'B-PER'} viu/O o/O {i}/O" for i in range(n)]


def compared(folder, gold, system, other, *options):
    path = write(folder, "other", other)
    return scores(folder, gold, system, "--compare", path, *options)["comparison"]


def f1(rows):
    correct, gold, system = map(sum, zip(*rows, strict=True))
    return 200 * correct / (gold + system)


def test_interval_is_that_of_resampling_sentences(tmp_path):
    rng = random.Random(3)
    gold = [[rng.choice("AB") for _ in range(rng.randint(1, 5))] for _ in range(80)]
    files, counts = [], []
    for noise in (0, 0.2, 0.3):
        tags = [[rng.choice("ABO") if rng.random() < noise else t for t in row] for row in gold]
        texts = (" ".join("Rui/O" if t == "O" else f"Rui/B-{t}" for t in row) for row in tags)
        files.append(columns(*texts))
        counts.append(
            [
                (sum(map(str.__eq__, ours, theirs)), len(ours), len(theirs) - theirs.count("O"))
                for ours, theirs in zip(gold, tags, strict=True)
            ]
        )
    draws = (rng.choices(range(80), k=80) for _ in range(2000))
    gaps = sorted(f1(counts[1][i] for i in d) - f1(counts[2][i] for i in d) for d in draws)
    found = compared(tmp_path, *files)["metrics"]["F1"]
    assert found["difference"] == pytest.approx(f1(counts[1]) - f1(counts[2]))
    assert (found["low"], found["high"]) == pytest.approx((gaps[50], gaps[-50]), abs=0.7)
    assert compared(tmp_path, *files)["metrics"]["F1"] == found
    assert compared(tmp_path, *files, "--seed", 2)["metrics"]["F1"] != found


@pytest.mark.parametrize(
    ("ours", "theirs", "n", "verdict"),
    [
        (0, 15, 40, "system is better"),
        (15, 0, 40, "other is better"),
        (3, 4, 40, "no clear difference"),
        (0, 2, 2, "too little text to tell"),
    ],
)
def test_verdicts(tmp_path, ours, theirs, n, verdict):
    gold = write(tmp_path, "gold", columns(*entities(0, n)))
    other = write(tmp_path, "other", columns(*entities(theirs, n)))
    text = output("score", "--compare", other, gold, stdin=columns(*entities(ours, n)))
    assert text.splitlines()[-2].endswith(verdict)


def test_stretches_are_those_that_both_systems_keep_apart(tmp_path):
    def joined(sentences, size):
        return [" ".join(sentences[i : i + size]) for i in range(0, len(sentences), size)]

    gold, system, other = entities(0, 120), entities(6, 120), entities(30, 120)
    uneven = compared(
        tmp_path, columns(*gold), columns(*joined(system, 2)), conllu(*joined(other, 3))
    )
    even = compared(tmp_path, *(columns(*joined(side, 6)) for side in (gold, system, other)))
    assert uneven == even
    assert uneven["stretches"] == 20


def test_every_task_has_its_metrics(tmp_path):
    right, wrong = ["casa/NOUN azul/ADJ"] * 20, ["casa/NOUN azul/NOUN"] * 20
    tags = compared(tmp_path, columns(*right), columns(*right), columns(*wrong))["metrics"]
    assert tags["accuracy"]["difference"] == tags["accuracy"]["low"] == 50
    trees = [conllu(*side, fields=["UPOS"]) for side in (right, right, wrong)]
    gaps = {name: row["high"] for name, row in compared(tmp_path, *trees)["metrics"].items()}
    assert gaps == {"Tokens": 0, "Sentences": 0, "Words": 0, "UPOS": 50, "AllTags": 50}
    gold, other = cupt("deu/1:LVC um/* passo/1"), cupt("deu/1:LVC um/1 passo/1")
    rows = compared(tmp_path, gold, gold, other)["metrics"]
    assert (rows["MWE-based"]["other"], rows["token-based"]["other"]) == (0, 80)


@pytest.mark.parametrize("other", ["Ana/B-PER/O Rui/B-PER/B-PER", "Ana/O Rui/B-PER"])
def test_one_file_form_reads_the_prediction_of_the_other(tmp_path, other):
    path = write(tmp_path, "other", columns(other))
    text = output(
        "score", "--json", "--compare", path, stdin=columns("Ana/B-PER/B-PER Rui/B-PER/O")
    )
    assert json.loads(text)["comparison"]["metrics"]["F1"]["other"] == pytest.approx(200 / 3)


@pytest.mark.parametrize("n_sentences", [0, 2, 4])
def test_the_other_must_hold_the_same_text(tmp_path, n_sentences):
    gold = write(tmp_path, "gold", columns(*entities(0, 3)))
    other = write(tmp_path, "other", columns(*entities(0, n_sentences)))
    assert "the texts differ" in failure("score", "--compare", other, gold, gold)
