"""A window that is filled in its bytes, against the same window parsed into sentences."""

import random

import pytest
from toy_corpus import as_conllu, sentences

from ptnlp.corpus.layout import CONLLU, Layout
from ptnlp.corpus.table import Table
from ptnlp.files.errors import UserError
from ptnlp.formats.encoded_table import EncodedTable
from ptnlp.formats.passages import Passage
from ptnlp.formats.reader import parse_passage
from ptnlp.formats.writer import render_all

DAMAGE = [
    *"\t\n #0129-._|=%é\x01\x0b\xa0",
    "",
    "\n\n",
    "%s",
    "NER=O",
    "|ne=B-X",
    "\n1-2\tdo",
    "1-9",
]
FIELDS = ["LEMMA", "FEATS", "HEAD", "NER", "Other", "MISC", "A:B"]
LABELS = ["_", "O", "B-X", "é%b", "a b", "100%"]
WITH_MORE = Layout("plus", (*CONLLU.columns, "PARSEME:MWE"))


def passages_of(dice, layout, n_faults):
    texts = []
    for seed in dice.sample(range(100), dice.randint(1, 3)):
        text = as_conllu(sentences(2, seed), dice.choice([(), ("LEMMA", "FEATS")]))
        text = text.replace("\t_\n", "\tSpaceAfter=No\n", dice.randint(0, 3))
        if layout is WITH_MORE:
            text = "".join(f"{line}\t*\n" if line else "\n" for line in text.splitlines())
        texts.append(dice.choice(["", "# text = 5% de\tum\n"]) + text)
    for _ in range(n_faults):
        text = texts[number := dice.randrange(len(texts))]
        line_starts = [i + 1 for i, x in enumerate(text) if x == "\n"]
        at = dice.choice(
            [dice.randrange(len(text)), dice.choice(line_starts) + dice.randint(-1, 2)]
        )
        texts[number] = text[:at] + dice.choice(DAMAGE) + text[at + dice.randint(0, 1) :]
    return [Passage(x, f"file{i}", 7, x.count("\n"), layout, True) for i, x in enumerate(texts)]


@pytest.mark.parametrize("layout", [CONLLU, WITH_MORE])
@pytest.mark.parametrize("n_faults", [0, 1, 2])
def test_it_takes_only_what_the_reader_takes_and_gives_the_same(layout, n_faults):
    dice, n_taken = random.Random(n_faults), 0
    for _ in range(900 if n_faults else 150):
        passages = passages_of(dice, layout, n_faults)
        table = EncodedTable.read(passages, [x.text.encode() for x in passages])
        if table is None:
            assert n_faults
            continue
        n_taken += 1
        parsed = [list(parse_passage(passage)) for passage in passages]
        expected = Table([sentence for some in parsed for sentence in some])
        assert (table.bounds, table.ranges()) == (expected.bounds, expected.ranges())
        assert table.text_of(1).forms() == expected.sentences[1].forms()
        for field in dice.choices(FIELDS, k=dice.randint(0, 3)):
            labels = dice.choices(LABELS[field == "NER" :], k=table.bounds[-1])
            for either in (table, expected):
                either.fill(field, labels)
        for field in dice.choices(["FORM", "LEMMA", "NER", "Other", "SpaceAfter"], k=2):
            assert values_or_error(table, field) == values_or_error(expected, field)
        assert table.rendered() == list(map(render_all, parsed))
    assert n_taken > 30


def values_or_error(table, field):
    try:
        return table.values(field)
    except UserError as error:
        return str(error)
