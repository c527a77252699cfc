"""ptnlp-score on CoNLL-U, against the official scorer."""

import io
import itertools
import json
import random

import pytest
from commands import failure, run
from score_files import conllu, counts, scores, write
from udtools import udeval

FIELDS = ("UPOS", "LEMMA", "FEATS", "XPOS")
GOLD = conllu("Gosto/VERB/gostar do[de/ADP/de o/DET/o] mar/NOUN/mar", "Ri/VERB/rir", fields=FIELDS)
FEATURES = ["_", "Number=Sing", "Gender=Fem|Number=Sing", "Number=Sing|Gender=Fem", "Typo=Yes"]


def random_treebank(rng, paragraphs):
    """The paragraphs cut anywhere into sentences and tokens, some of which are ranges."""
    sentences = []
    for number, text in enumerate(paragraphs):
        cuts = [i for i in range(1, len(text)) if rng.random() < (0.9 if i % 2 == 0 else 0.1)]
        tokens = [text[start:end] for start, end in itertools.pairwise([0, *cuts, len(text)])]
        items = [random_token(rng, token) for token in tokens]
        # The closing token is the same in both files, so that their sentences often end together.
        items.append(random_word(rng, f"{number}."))
        split = rng.randrange(len(items)) if rng.random() < 0.2 else 0
        sentences += [" ".join(part) for part in (items[:split], items[split:]) if part]
    return with_random_trees(rng, conllu(*sentences, fields=FIELDS))


def random_token(rng, token):
    if rng.random() < 0.8:
        return random_word(rng, token)
    forms = rng.choices([token, *token.upper(), "a", "o"], k=rng.randint(2, 3))
    return f"{token}[{' '.join(random_word(rng, form) for form in forms)}]"


def random_word(rng, form):
    values = rng.choice("NNV"), rng.choice("xxy_"), rng.choice(FEATURES), rng.choice("AAB")
    return "/".join([form, *values])


def with_random_trees(rng, text):
    """Mostly chains, so that the two files often agree."""
    rows = [line.split("\t") for line in text.split("\n")]
    for row in rows:
        if row[0].isdigit():
            before = int(row[0]) - 1
            row[6] = str(rng.randint(1, before) if before and rng.random() < 0.2 else before)
            row[7] = (
                rng.choice(["obj", "obj:x", "obj", "case", "det", "punct"]) if before else "root"
            )
    return "\n".join(map("\t".join, rows))


@pytest.mark.parametrize("seed", range(4))
def test_random_treebanks_score_as_in_the_official_scorer(tmp_path, seed):
    rng = random.Random(seed)
    paragraphs = ["".join(rng.choices("aod", k=rng.randint(1, 16))) for _ in range(400)]
    gold, system = random_treebank(rng, paragraphs), random_treebank(rng, paragraphs)
    expected = udeval.evaluate(
        *(udeval.load_conllu(io.StringIO(t), "", {}) for t in (gold, system))
    )
    found = scores(tmp_path, gold, system)["ud"]
    assert len(found) == 13
    for metric, row in found.items():
        score = expected[metric]
        assert counts(row) == (score.gold_total, score.system_total, score.correct), metric


def test_no_tree_is_needed_and_empty_nodes_do_not_count(tmp_path):
    empty_node = "\t".join(["2.1", "há", *"_" * 8])
    system = GOLD.replace("3\to", f"{empty_node}\n3\to")
    found = scores(tmp_path, GOLD, system)["ud"]
    assert (counts(found["Tokens"]), counts(found["Lemmas"])) == ((4, 4, 4), (5, 5, 5))


def test_words_pair_though_one_side_has_no_ranges(tmp_path):
    system = conllu("Gosto/VERB de/ADP o/PRON mar/NOUN Ri/VERB", fields=FIELDS)
    found = scores(tmp_path, GOLD, system)["ud"]
    assert (counts(found["Tokens"]), counts(found["UPOS"])) == ((4, 5, 3), (5, 5, 4))


def test_fields_that_a_file_never_fills_are_left_out(tmp_path):
    system = conllu("Gosto/VERB do[de/ADP o/DET] mar/NOUN", "Ri/VERB", fields=FIELDS)
    done = run("score", "--json", write(tmp_path, "gold", GOLD), stdin=system)
    assert list(json.loads(done.stdout)["ud"]) == [
        "Tokens",
        "Sentences",
        "Words",
        "UPOS",
        "AllTags",
    ]
    assert "gold never fills them: XPOS, UFeats" in done.stderr
    assert "the system never fills them: Lemmas" in done.stderr


def test_task_chooses_between_entities_and_tags(tmp_path):
    both = conllu("Ana/PROPN/B-PER ri/VERB/O", fields=("UPOS", "NER"))
    assert scores(tmp_path, both, both)["task"] == "spans"
    assert "--task ud" in run("score", tmp_path / "gold", stdin=both).stderr
    assert scores(tmp_path, both, both, "--task", "ud")["ud"]["UPOS"]["f1"] == 100
    options = ["--task", "ud", "--field", "UPOS"]
    assert "leave out --field" in failure("score", *options, tmp_path / "gold", stdin=both)


def test_unseen_words_and_confusions(tmp_path):
    train = write(tmp_path, "train", conllu("do[de o] Ri"))
    system = conllu("Gosto/NOUN/gostar do/ADP/de mar/NOUN/mar Ri/NOUN/ri", fields=FIELDS)
    found = scores(tmp_path, GOLD, system, "--train", train, "--confusions", "3")
    assert found["unseen"]["UPOS"] == {"accuracy": 50, "gold": 2, "correct": 1}
    assert found["unseen"]["Lemmas"]["accuracy"] == 100
    assert found["confusions"] == {
        "UPOS": [{"gold": "VERB", "system": "NOUN", "times": 2}],
        "Lemmas": [{"gold": "rir", "system": "ri", "times": 1}],
    }
