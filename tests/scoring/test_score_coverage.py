"""ptnlp-score --surface and --oov, against counts made on paper."""

from commands import failure
from score_files import columns, counts, scores, write

GOLD = columns("Ana/B-PER viu/O Ana/B-PER e/O ana/B-PER", "Porto/B-LOC Alegre/I-LOC viu/O")
SYSTEM = columns("Ana/B-PER viu/O Ana/B-LOC e/O ana/O", "Porto/B-LOC Alegre/I-LOC viu/B-LOC")


def missing(table):
    return {name: (row["missing"], row["gold"]) for name, row in table.items()}


def test_a_surface_form_counts_once(tmp_path):
    surface = scores(tmp_path, GOLD, SYSTEM, "--surface")["surface"]
    assert counts(surface["overall"]) == (3, 4, 2)
    assert counts(surface["classes"]["PER"]) == (2, 1, 1)


def test_a_form_found_only_in_the_wrong_place_is_wrong(tmp_path):
    found = scores(tmp_path, columns("Ana/B-PER Ana/O"), columns("Ana/O Ana/B-PER"), "--surface")
    assert counts(found["surface"]["overall"]) == (1, 1, 0)


def test_rates_against_training_data_and_vectors(tmp_path):
    train = write(tmp_path, "train", columns("Ana/B-PER viu/O o/O Porto/B-LOC"))
    vectors = write(tmp_path, "vectors.txt", "porto 1 0\nalegre 0 1\ne 1 1\n")
    found = scores(tmp_path, GOLD, SYSTEM, "--train", train, "--vectors", vectors)
    assert missing(found["oov_train"]) == {
        "words": (3, 8),
        "distinct_words": (3, 6),
        "entity_words": (2, 5),
        "distinct_entity_words": (2, 4),
        "entities": (1, 4),
        "distinct_entities": (1, 3),
    }
    assert found["oov_vectors"]["words"]["rate"] == 62.5
    assert missing(found["oov_vectors"])["entities"] == (3, 4)


def test_other_tasks_have_rates_of_words(tmp_path):
    tags, train = columns("casa/N azul/ADJ"), write(tmp_path, "train", columns("casa/N nova/ADJ"))
    found = scores(tmp_path, tags, tags, "--oov", "--train", train)
    assert missing(found["oov_train"]) == {"words": (1, 2), "distinct_words": (1, 2)}


def test_options_that_do_not_fit(tmp_path):
    tags = write(tmp_path, "tags", columns("casa/N azul/ADJ"))
    assert "--train or --vectors" in failure("score", "--oov", tags, tags, status=2)
    assert "--surface is for spans" in failure("score", "--surface", tags, tags)
