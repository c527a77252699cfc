"""ptnlp-score on entities and chunks."""

import gzip
import json
import random

import pytest
from commands import failure, output, run
from score_files import columns, conllu, counts, scores, write
from seqeval.metrics import classification_report
from seqeval.scheme import BILOU, IOB2, IOBES

GOLD = columns("Ana/B-PER Reis/I-PER viu/O Faro/B-LOC ./O", "Rui/B-PER saiu/O")
SYSTEM = columns("Ana/B-PER Reis/I-PER viu/O Faro/B-ORG ./O", "Rui/O saiu/O")
SCHEMES = {
    "iob1": "Ana/I-PER Reis/I-PER Rui/B-PER viu/O Faro/I-LOC",
    "iob2": "Ana/B-PER Reis/I-PER Rui/B-PER viu/O Faro/B-LOC",
    "bioes": "Ana/B-PER Reis/E-PER Rui/S-PER viu/O Faro/S-LOC",
    "bilou": "Ana/B-PER Reis/L-PER Rui/U-PER viu/O Faro/U-LOC",
}


def overall(folder, gold, system, *options):
    return counts(scores(folder, gold, system, *options)["spans"]["overall"])


def test_table(tmp_path):
    table = output("score", write(tmp_path, "gold", GOLD), stdin=SYSTEM)
    assert [line.split() for line in table.splitlines()] == [
        ["class", "precision", "recall", "F1", "gold", "system", "correct"],
        ["LOC", "0.00", "0.00", "0.00", "1", "0", "0"],
        ["ORG", "0.00", "0.00", "0.00", "0", "1", "0"],
        ["PER", "100.00", "50.00", "66.67", "2", "1", "1"],
        ["overall", "50.00", "33.33", "40.00", "3", "2", "1"],
    ]


@pytest.mark.parametrize(
    ("prefixes", "options", "oracle"),
    [
        ("BI", [], {}),
        ("BIES", [], {}),
        ("BI", ["--strict"], {"mode": "strict", "scheme": IOB2}),
        ("BIES", ["--strict"], {"mode": "strict", "scheme": IOBES}),
        ("BILU", ["--strict"], {"mode": "strict", "scheme": BILOU}),
    ],
)
def test_random_tags_score_as_in_seqeval(tmp_path, prefixes, options, oracle):
    rng = random.Random(1)
    tags = ["O", "O", *(f"{prefix}-{label}" for prefix in prefixes for label in ("X", "Y-Z"))]
    gold = [rng.choices(tags, k=rng.randint(1, 12)) for _ in range(600)]
    system = [[tag if rng.random() < 0.7 else rng.choice(tags) for tag in row] for row in gold]
    texts = [columns(*(" ".join(f"w/{t}" for t in row) for row in side)) for side in (gold, system)]
    found = scores(tmp_path, *texts, *options)["spans"]
    expected = classification_report(gold, system, output_dict=True, **oracle)
    for name, row in {**found["classes"], "micro avg": found["overall"]}.items():
        ours = [row["precision"] / 100, row["recall"] / 100, row["f1"] / 100, row["gold"]]
        assert ours == pytest.approx(list(expected[name].values()))


@pytest.mark.parametrize("options", [[], ["--strict"]])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_schemes_score_alike(tmp_path, scheme, options):
    ours, theirs = columns(*[SCHEMES["iob2"]] * 4), columns(*[SCHEMES[scheme]] * 4)
    assert overall(tmp_path, ours, theirs, *options) == (12, 12, 12)
    assert overall(tmp_path, theirs, ours, *options) == (12, 12, 12)


def test_a_stray_i_opens_a_span_unless_strict(tmp_path):
    gold, system = columns("Ana/B-PER Reis/I-PER"), columns("Ana/I-PER Reis/I-PER")
    assert overall(tmp_path, gold, system) == (1, 1, 1)
    assert overall(tmp_path, gold, system, "--strict") == (1, 0, 0)
    assert "dropped: 1" in run("score", "--strict", tmp_path / "gold", stdin=system).stderr


def test_scheme_overrules_what_is_recognised(tmp_path):
    tags = columns("Ana/I-PER viu/O")
    assert overall(tmp_path, tags, tags, "--strict") == (1, 1, 1)
    assert overall(tmp_path, tags, tags, "--scheme", "iob2") == (0, 0, 0)
    system = columns("Ana/S-PER viu/O")
    message = failure("score", "--scheme", "iob2", tmp_path / "gold", stdin=system)
    assert "<stdin>:1: 'S-PER' is not a tag of iob2" in message


def test_a_type_may_hold_a_hyphen(tmp_path):
    found = scores(tmp_path, columns("Tejo/B-LOC-RIO"), columns("Tejo/B-ORG-RIO"))["spans"]
    assert list(found["classes"]) == ["LOC-RIO", "ORG-RIO"]
    assert found["overall"]["f1"] == 0


def test_e_closes_an_untyped_span(tmp_path):
    assert overall(tmp_path, columns("a/B b/E c/B d/E"), columns("a/B b/I c/I d/E")) == (2, 1, 0)


def test_a_faulty_tag_is_an_error(tmp_path):
    faulty = GOLD.replace("B-LOC", "BLOC")
    assert "<stdin>:4: 'BLOC'" in failure("score", write(tmp_path, "gold", GOLD), stdin=faulty)
    assert "bad:4: 'BLOC'" in failure("score", write(tmp_path, "bad", faulty), stdin=GOLD)


def test_the_appended_column_is_the_prediction(tmp_path):
    gold = columns("Ana/B-PER viu/O Faro/B-LOC")
    assert overall(tmp_path, gold, columns("Ana/B-PER/O viu/O/O Faro/B-LOC/B-LOC")) == (2, 1, 1)
    tagged = columns("Ana/B-PER/PROPN viu/O/VERB Faro/B-LOC/PROPN")
    assert "'PROPN' is not a span tag" in failure("score", tmp_path / "gold", stdin=tagged)


def test_one_file_as_for_conlleval(tmp_path):
    both = columns("Ana/N/B-PER/B-PER viu/V/O/O Faro/N/B-LOC/O")
    expected = output("score", "--json", stdin=both)
    assert counts(json.loads(expected)["spans"]["overall"]) == (2, 1, 1)
    assert output("score", "--json", "--combined", write(tmp_path, "both", both)) == expected
    assert "give GOLD and SYSTEM" in failure("score", stdin=GOLD)
    failure("score", "--combined", "a", "b", status=2)


def test_numbered_columns_with_others_after_the_tag(tmp_path):
    gold = "# sent_id = 1\n1\tAna\tB-PER\t-\tzé\t\n2\tviu\tO\t-\t-\n3\tFaro\tB-LOC\t-\tzé\n"
    tagged = "1\tAna\tB-PER\t-\tzé\tB-PER\n2\tviu\tO\t-\t-\tO\n3\tFaro\tB-LOC\t-\tzé\tO\n"
    assert overall(tmp_path, gold, gold) == (2, 2, 2)
    assert overall(tmp_path, gold, tagged) == (2, 1, 1)
    assert (
        "form is column 2 and the tag column 3"
        in run("score", tmp_path / "gold", stdin=gold).stderr
    )
    done = run("score", "--json", stdin=tagged)
    assert counts(json.loads(done.stdout)["spans"]["overall"]) == (2, 1, 1)
    assert "gold tag is column 3" in done.stderr


def test_columns_and_format_name_the_layout(tmp_path):
    gold, tagged = columns("B-PER/Ana O/viu"), columns("B-PER/Ana/B-PER O/viu/B-PER")
    assert overall(tmp_path, gold, tagged, "--columns", "tag,form") == (1, 2, 1)
    assert overall(tmp_path, gold, conllu("Ana/B-PER viu/O"), "--columns", "tag,form") == (1, 1, 1)
    like_word_tags = "a_A B-X_Y\nb_B B-X_Y\n"
    assert overall(tmp_path, like_word_tags, like_word_tags, "--format", "columns") == (2, 2, 2)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n\n", "\n \n\n\n"),
        lambda text: text.rstrip(),
        lambda text: "-DOCSTART- O\n\n" + text,
        lambda text: "_____123456_____\n" + text,
    ],
)
def test_untidy_files_score_as_clean_ones(tmp_path, save):
    assert overall(tmp_path, save(GOLD), SYSTEM) == (3, 2, 1)


def test_hashes_and_spaces_within_tokens(tmp_path):
    gold = "#\tO\n#tema\tB-X\nSão Brás\tB-LOC\n"
    assert overall(tmp_path, gold, "# O\n#tema B-X\nSão\u00a0Brás B-LOC\n") == (2, 2, 2)


def test_encodings_and_compression(tmp_path):
    text = columns("viu/O João/B-PER")
    gold = tmp_path / "gold.gz"
    gold.write_bytes(gzip.compress(text.encode("cp1252")))
    assert "gold.gz:2: not utf-8 text; save this file as UTF-8" in failure(
        "score", gold, stdin=text
    )
    assert "100.00" in output("score", "--encoding", "cp1252", gold, stdin=text.encode("cp1252"))
    assert "--system-encoding" in failure("score", "--encoding", "cp1252", gold, stdin=text)
    options = ["--encoding", "cp1252", "--system-encoding", "utf-8"]
    assert "100.00" in output("score", *options, gold, stdin=text)


@pytest.mark.parametrize("key", ["NER", "ner", "NE"])
def test_spans_in_misc(tmp_path, key):
    system = conllu("Ana/B-PER Reis/I-PER viu Faro/B-ORG .", "Rui saiu").replace("NER", key)
    assert overall(tmp_path, GOLD, system) == (3, 2, 1)
    assert overall(tmp_path, system, GOLD) == (2, 3, 1)
    assert overall(tmp_path, system, system) == (2, 2, 2)


def test_fields_by_name(tmp_path):
    gold = conllu("Ana/B-PER viu/O").replace("NER", "Chunk")
    assert overall(tmp_path, gold, gold, "--field", "Chunk") == (1, 1, 1)
    options = ["--field", "Chunk", "--system-field", "NER"]
    assert overall(tmp_path, gold, conllu("Ana/B-PER viu/B-X"), *options) == (1, 2, 1)
    assert "no C7 column" in failure(
        "score", "--field", "C7", write(tmp_path, "g", GOLD), stdin=GOLD
    )


def test_an_untagged_system_file_is_refused(tmp_path):
    gold = write(tmp_path, "gold", columns("Ana/B-PER viu/O"))
    assert "<stdin>: no word has a value in NER" in failure("score", gold, stdin=conllu("Ana viu"))
    assert "no column of labels" in failure("score", gold, stdin="Ana\nviu\n")


def test_seen_and_unseen_entities(tmp_path):
    first = write(tmp_path, "first", columns("ANA/B-PER REIS/I-PER Rui/O"))
    second = write(tmp_path, "second", columns("Faro/B-LOC"))
    found = scores(tmp_path, GOLD, SYSTEM, "--train", first, "--train", second)["spans"]
    assert (counts(found["seen"]), counts(found["unseen"])) == ((2, 2, 1), (1, 0, 0))


def test_confusions(tmp_path):
    assert scores(tmp_path, GOLD, SYSTEM, "--confusions", "5")["confusions"] == {
        "class": [
            {"gold": "LOC", "system": "ORG", "times": 1},
            {"gold": "PER", "system": "(none)", "times": 1},
        ]
    }
    table = output("score", "--confusions", "1", tmp_path / "gold", stdin=SYSTEM)
    assert table.splitlines()[-1].split() == ["LOC", "->", "ORG", "1"]
