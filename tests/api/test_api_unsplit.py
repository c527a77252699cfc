"""The API keeps the tokenizer's sentences as text until they are read. Nobody should notice."""

import copy
import pickle

import pytest
from commands import output

import ptnlp

TEXTS = [f"A Ana do Porto tomou {n}% de uma decisão. Vê-se #{n}.\n\nFim" for n in range(12)]


@pytest.mark.parametrize("models", [["pos", "ner"], ["vmwe"]])
def test_many_texts_get_what_the_commands_give_and_keep_their_source(models):
    labelled = list(ptnlp.load(*models).pipe(TEXTS, ids=range(len(TEXTS))))
    tokens = "".join(x.render() for text in TEXTS for x in ptnlp.tokenize(text))
    tagged = output("tag", *(f"--model={model}" for model in models), stdin=tokens)
    expected = [line.split("\t") for line in tagged.splitlines() if line[:1].isdigit()]
    assert [row for text in labelled for sentence in text for row in sentence.rows] == expected
    assert [{x.source for x in text} for text in labelled] == [{str(n)} for n in range(len(TEXTS))]


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda x: x.copy(), lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_change_shows_in_the_sentence_and_not_in_its_copy(duplicate):
    (sentence,) = ptnlp.tokenize("Vi o mar.")
    before = duplicate(sentence)
    sentence.comments = ["# note"]
    sentence.fill("NER", ["O"] * 4)
    after = duplicate(sentence)
    assert after.render().startswith("# note\n1\tVi\t")
    assert after.values("NER") == ["O"] * 4
    assert before.render() == ptnlp.tokenize("Vi o mar.")[0].render()
    assert not before.has("NER")
