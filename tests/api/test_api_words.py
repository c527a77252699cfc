"""A sentence's typed words, and the ids and missing values of `pipe`."""

import itertools

import conllu
import numpy as np
import pandas
import pytest

import ptnlp

TREE = """\
# text = Rui saiu do Porto
1	Rui	Rui	PROPN	NPROP	Gender=Masc|Number=Sing	2	nsubj	_	TokenRange=0:3|NER=B-PER
2	saiu	sair	VERB	_	_	0	root	_	TokenRange=4:8|NER=O
3-4	do	_	_	_	_	_	_	_	TokenRange=9:11
3	de	de	ADP	_	_	5	case	_	NER=O
4	o	o	DET	_	_	5	det	_	NER=O
4.1	foi	_	_	_	_	_	_	_	_
5	Porto	_	_	_	_	_	_	_	ner=S-LOC

# a comment alone

"""


@pytest.fixture(scope="module")
def ner():
    return ptnlp.load("ner")


def test_words_are_those_of_the_conllu_library(tmp_path):
    (tmp_path / "a").write_text(TREE)
    sentence, empty = ptnlp.read(tmp_path / "a")
    expected = conllu.parse(TREE)[0].filter(id=lambda x: isinstance(x, int))
    assert len(sentence) == len(expected)
    for word, token in zip(sentence, expected, strict=True):
        for key in ("id", "form", "lemma", "upos", "xpos", "head", "deprel"):
            assert getattr(word, key) == (None if token[key] == "_" else token[key])
        assert word.feats == (token["feats"] or {})
    assert [word.entity for word in sentence] == ["PER", None, None, None, "LOC"]
    assert [word[-2:] for word in sentence] == [(0, 3), (4, 8), (9, 11), (9, 11), (None, None)]
    assert (sentence[-1].tag, sentence[sentence[0].head - 1].form) == ("S-LOC", "saiu")
    assert [sentence[n] for n in range(-5, 5)] == list(sentence) * 2
    assert sentence[1:3] == list(sentence)[1:3]
    assert (len(empty), list(empty), bool(empty)) == (0, [], True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Rui\tB-PER\n_\tO\n", [("Rui", "B-PER", "PER"), ("_", "O", None)]),
     ("O_ART gato_N dorme_V\n", [("O", "ART", None), ("gato", "N", None), ("dorme", "V", None)])],
)  # fmt: skip
def test_words_of_other_formats(tmp_path, text, expected):
    (tmp_path / "a").write_text(text)
    [sentence] = ptnlp.read(tmp_path / "a")
    assert [(word.form, word.tag, word.entity) for word in sentence] == expected


def test_one_sentence_is_still_taken_for_one(ner):
    [sentence] = ptnlp.tokenize("A Joana mora no Porto.")
    assert [span.text for span in ptnlp.spans(ner(sentence)[0])] == ["Joana", "Porto"]


def test_missing_texts_have_no_sentences_and_ids_reach_the_spans(ner):
    given = ptnlp.tokenize("Choveu. Fui a Braga.", name="old")
    texts = [None, "Vi a Joana.", float("nan"), pandas.NA, np.float32("nan"), given, pandas.NaT]
    results = list(ner.pipe(texts, ids=[0, "caso 1", 2, 3, 4, np.int64(0), 6]))
    assert list(map(len, results)) == [0, 1, 0, 0, 0, 2, 0]
    spans = ptnlp.spans(itertools.chain(*results))
    assert [(span.document, span.text) for span in spans] == [("caso 1", "Joana"), ("0", "Braga")]
    assert given[0].comment("newdoc id") == "old"


def test_ids_come_back_as_they_were_given(ner):
    ids, text = ["7 ", " 7", "a\tb", "a\u0301", "\\u0020"], "Vi a Joana."
    for given in text, ptnlp.tokenize(text):
        spans = ptnlp.spans(itertools.chain(*ner.pipe([given] * len(ids), ids)))
        assert [span.document for span in spans] == ids


@pytest.mark.parametrize(
    ("texts", "ids", "message"),
    [
        *((["a", "b"], [1], "one of ids"), (["a"], [1, 2], "one of ids"), (["a"], 1, "one of ids")),
        *(([1.5], None, "found float"), (None, None, "many texts"), ({"a": "b"}, None, "a dict")),
        (pandas.DataFrame({"body": ["a"]}), None, "column of texts"),
    ],
)
def test_mistakes(ner, texts, ids, message):
    with pytest.raises(ptnlp.Error, match=message):
        list(ner.pipe(texts, ids))
