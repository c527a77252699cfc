"""Every tag scheme against brute force, and the continuous ones against seqeval."""

import itertools
import random

import pytest
from seqeval.metrics.sequence_labeling import get_entities

from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import SCHEMES, decode_spans
from ptnlp.corpus.vmwe_schemes import BIOES_WITH_GAPS, VMWE_SCHEMES

VMWE_TAGS = {
    "gappy": ["O", "o", *(f"{prefix}-{label}" for prefix in "BIbi" for label in "XY")],
    "bioes": ["O", *(f"{prefix}-{label}" for prefix in "BIES" for label in "XY")],
    "cont": ["O", "CONT", "X", "Y"],
}


def is_legal(scheme, tags):
    return all(itertools.starmap(scheme.allows, itertools.pairwise([None, *tags, None])))


def random_expressions(rng, length, most):
    sizes = [rng.randint(1, min(length, 4)) for _ in range(rng.randint(0, most))]
    return [Span(rng.choice("XY"), tuple(sorted(rng.sample(range(length), n)))) for n in sizes]


@pytest.mark.parametrize("name", SCHEMES)
def test_legal_sequences_are_exactly_the_encodings(name):
    scheme = SCHEMES[name]
    tags = ["O", *(f"{prefix}-{label}" for prefix in {"B", "I", *scheme} for label in ("X", "Y-Z"))]
    for sequence in itertools.product(tags, repeat=4):
        is_encoding = scheme.encode(decode_spans(sequence), 4) == list(sequence)
        assert is_legal(scheme, sequence) == is_encoding, sequence


def test_any_iob_sequence_is_read_as_seqeval_reads_it():
    for tags in itertools.product(["O", "B-X", "I-X", "B-Y-Z", "I-Y-Z"], repeat=5):
        ours = [(span.label, span.start, span.end - 1) for span in decode_spans(tags)]
        assert ours == get_entities(list(tags))


@pytest.mark.parametrize("name", VMWE_SCHEMES)
def test_layers_are_legal_and_give_every_expression_back(name):
    scheme, rng = VMWE_SCHEMES[name], random.Random(1)
    for _ in range(2000):
        length = rng.randint(1, 12)
        spans = random_expressions(rng, length, 6)
        layers = scheme.encode_layers(spans, length)
        assert sorted(span for layer in layers for span in scheme.decode(layer)) == sorted(spans)
        assert all(len(layer) == length and is_legal(scheme, layer) for layer in layers)
        dropped = len(spans) - len(scheme.decode(layers[0]))
        assert scheme.encode_lossy(spans, length) == (layers[0], dropped)


def fit_together(spans, nesting):
    """Any two lie apart, or one is continuous and in a gap of the other."""

    def is_in_gap(inner, outer):
        is_inside = outer.start < inner.start and inner.end < outer.end
        return is_inside and inner.is_continuous and not {*inner.positions} & {*outer.positions}

    return all(
        a.end <= b.start or b.end <= a.start or (nesting and (is_in_gap(a, b) or is_in_gap(b, a)))
        for a, b in itertools.combinations(spans, 2)
    )


@pytest.mark.parametrize("name", VMWE_SCHEMES)
def test_the_first_layer_holds_as_many_as_any_could(name):
    rng = random.Random(2)
    for _ in range(1000):
        spans = random_expressions(rng, 10, 6)
        subsets = (s for size in range(7) for s in itertools.combinations(spans, size))
        most = max(len(subset) for subset in subsets if fit_together(subset, name == "gappy"))
        assert VMWE_SCHEMES[name].encode_lossy(spans, 10)[1] == len(spans) - most


@pytest.mark.parametrize("name", VMWE_SCHEMES)
def test_transitions_allow_just_the_pairs_that_encodings_hold(name):
    scheme, rng = VMWE_SCHEMES[name], random.Random(3)
    seen = set()
    for _ in range(20_000):
        tags, _ = scheme.encode_lossy(random_expressions(rng, 7, 4), 7)
        seen.update(itertools.pairwise([None, *tags, None]))
    pairs = set(itertools.product([None, *VMWE_TAGS[name]], repeat=2)) - {(None, None)}
    assert {pair for pair in pairs if scheme.allows(*pair)} == seen


def test_a_bioes_tagger_can_leave_no_loose_end():
    tags = ["O", "o", "B-X", "I-X", "E-X", "S-X"]
    for sequence in itertools.product(tags, repeat=5):
        encoded, _ = BIOES_WITH_GAPS.encode_lossy(BIOES_WITH_GAPS.decode(sequence), 5)
        assert is_legal(BIOES_WITH_GAPS, sequence) == (encoded == list(sequence)), sequence


@pytest.mark.parametrize("name", VMWE_SCHEMES)
def test_any_sequence_decodes_with_each_marked_word_in_one_expression(name):
    for tags in itertools.product(VMWE_TAGS[name], repeat=4):
        marked = [position for position, tag in enumerate(tags) if tag not in ("O", "o")]
        marked = list(itertools.dropwhile(lambda i, tags=tags: tags[i] == "CONT", marked))
        spans = VMWE_SCHEMES[name].decode(tags)
        assert sorted(position for span in spans for position in span.positions) == marked


@pytest.mark.parametrize(
    ("name", "tags", "expected"),
    [
        ("gappy", "O I-X I-X", [("X", (1, 2))]),
        ("gappy", "B-X o I-Y", [("X", (0, 2))]),
        ("gappy", "B-X O I-X", [("X", (0, 2))]),
        ("gappy", "B-X I-X O I-X", [("X", (0, 1)), ("X", (3,))]),
        ("gappy", "B-X o o", [("X", (0,))]),
        ("gappy", "b-X o i-X", [("X", (0, 2))]),
        ("gappy", "B-X b-Y I-X i-Y", [("X", (0, 2)), ("Y", (1,)), ("Y", (3,))]),
        ("gappy", "NOUN B I", [("", (1, 2))]),
        ("bioes", "B-X O I-X", [("X", (0, 2))]),
        ("bioes", "B-X E-Y E-X", [("X", (0, 1)), ("X", (2,))]),
        ("bioes", "B-X S-Y E-X", [("X", (0,)), ("Y", (1,)), ("X", (2,))]),
        ("cont", "CONT X O CONT", [("X", (1, 3))]),
    ],
)
def test_the_rule_for_illegal_sequences(name, tags, expected):
    assert VMWE_SCHEMES[name].decode(tags.split()) == expected
