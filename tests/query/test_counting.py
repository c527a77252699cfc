"""ptnlp-spans --count name and --count lemma"""

import json
import random

import pytest
from in_process import run_here


def counted(tmp_path, text, *options):
    (tmp_path / "tagged").write_text(text)
    done = run_here("spans", tmp_path / "tagged", "--json", "--count", *options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def names(tmp_path, text, label="PESSOA"):
    """Documents are parted by `/`, and their names by `;`."""
    lines = ""
    for document in text.split(" / "):
        lines += "-DOCSTART-\tO\n\n"
        for name in document.split("; "):
            words = enumerate(name.split())
            lines += "".join(f"{w}\t{'I' if i else 'B'}-{label}\n" for i, w in words) + "\n"
    return counted(tmp_path, lines, "name")


PEOPLE = {
    "Inês Sá / INES SA / ex-ministra Inês Sá / Dra. Inês Sá": {"Inês Sá": 4},
    "ministro da Saúde Rui Matos / tenente-coronel Rui Matos": {"Rui Matos": 2},
    "Matos; Rui Matos; o senador Matos; Rui": {"Rui Matos": 4},
    "Rui Lopes de Matos; Rui de Matos; Lopes": {"Rui Lopes de Matos": 3},
    "Rui Matos / Matos": {"Rui Matos": 1, "Matos": 1},
    "Rui Matos; Ana Matos; Matos": {"Rui Matos": 1, "Ana Matos": 1, "Matos": 1},
    "Rui Matos; Matos / Ana Matos; Matos": {"Rui Matos": 2, "Ana Matos": 2},
    "Rui Matos; Rui Matos Filho": {"Rui Matos": 1, "Rui Matos Filho": 1},
    "Omar bin Said; Said": {"Omar bin Said": 1, "Said": 1},
    "deputado Rui Matos; presidente Matos": {"Rui Matos": 1, "Matos": 1},
    "Sr. Matos; Sra. Matos; Matos": {"Sr. Matos": 1, "Sra. Matos": 1, "Matos": 1},
    "Papa Bento; Bento / Bento": {"Papa Bento": 2, "Bento": 1},
    "governo Matos; Matos": {"governo Matos": 1, "Matos": 1},
    "prefeito de Lima; Lima; prefeito": {"prefeito de Lima": 1, "Lima": 1, "prefeito": 1},
    "Matos Rui; Rui Matos": {"Matos Rui": 1, "Rui Matos": 1},
}
BODIES = {
    "Câmara de Faro; Câmara; CAMARA DE FARO": {"Câmara de Faro": 3},
    "Câmara; Câmara de Faro": {"Câmara": 1, "Câmara de Faro": 1},
    "Banco do Sul; Banco do Norte; Banco": {"Banco do Sul": 1, "Banco do Norte": 1, "Banco": 1},
    "Banco do Brasil; Brasil": {"Banco do Brasil": 1, "Brasil": 1},
    "Zefa Energia; Zefa": {"Zefa Energia": 1, "Zefa": 1},
    "Zefa S.A.; Zefa": {"Zefa S.A.": 2},
    "Zefa Corp do Sul; Zefa Corp": {"Zefa Corp do Sul": 1, "Zefa Corp": 1},
}
PLACES = {"Sudão do Sul; Sudão; Sudao": {"Sudão do Sul": 1, "Sudão": 2}}


@pytest.mark.parametrize(
    ("label", "cases"), [("PESSOA", PEOPLE), ("ORG", BODIES), ("LOCAL", PLACES)]
)
def test_which_names_are_joined(tmp_path, label, cases):
    found = {text: {x["name"]: x["count"] for x in names(tmp_path, text, label)} for text in cases}
    assert found == cases


def test_a_line_lists_its_variants_and_documents(tmp_path):
    (line,) = names(tmp_path, "senador Rui Matos; Matos; Matos / Rui Matos", "PER")
    assert (line["count"], line["documents"]) == (4, 2)
    assert line["variants"] == ["Matos", "senador Rui Matos", "Rui Matos"]


def test_a_short_name_goes_to_its_only_holder_as_a_naive_search_finds_it(tmp_path):
    rng = random.Random(1)
    pool = ["Ana", "Rui", "Matos", "Lopes", "Sá", "Reis"]
    documents = [
        [tuple(sorted(rng.sample(pool, rng.randint(1, 3)))) for _ in range(4)] for _ in range(200)
    ]
    expected = {}
    for document in documents:
        full = {x for x in document if not any(set(x) < set(y) for y in document)}
        for name in document:
            holders = [x for x in full if set(name) <= set(x)]
            key = " ".join(holders[0] if len(holders) == 1 else name)
            expected[key] = expected.get(key, 0) + 1
    text = " / ".join("; ".join(map(" ".join, document)) for document in documents)
    assert {line["name"]: line["count"] for line in names(tmp_path, text)} == expected


def test_an_expression_is_named_by_its_verb_and_a_reflexive_verb_with_se(tmp_path):
    sentences = [
        "nos nós PRON _ 1:IRV; queixamos queixar VERB _ 1",
        "queixei queixar VERB _ 1:IRV; me eu PRON _ 1",
        "se se PRON _ 1:IRV; queixou queixar VERB _ 1",
        "lugar lugar NOUN _ 1:LVC.full; tido ter VERB _ 1",
        "decisão decisão _ _ 1:LVC.full; tomada tomar _ _ 1",
        "me eu PRON _ 1:VID; dei dar VERB Number=Sing|Person=1 1; conta conta NOUN _ 1",
        "deu dar VERB Number=Sing|Person=3 1:VID; se se PRON _ 1; conta conta NOUN _ 1",
        "me eu PRON _ 1:VID; deixa deixar VERB Number=Sing|Person=3 1; só só ADJ _ 1",
    ]
    text = "# global.columns = ID FORM LEMMA UPOS FEATS PARSEME:MWE\n"
    for sentence in sentences:
        words = enumerate(sentence.split("; "), 1)
        text += "".join("\t".join([str(n), *word.split()]) + "\n" for n, word in words) + "\n"
    assert {line["lemma"]: line["count"] for line in counted(tmp_path, text, "lemma")} == {
        "queixar se": 3,
        "dar se conta": 2,
        "ter lugar": 1,
        "tomar decisão": 1,
        "deixar eu só": 1,
    }


def test_documents_that_share_an_id_are_counted_apart(tmp_path):
    word = "{}\t{}" + "\t_" * 7 + "\tNER={}-PER\n"
    names = (word.format(1, x, "B") + word.format(2, "Prado", "I") for x in ("Rui", "Ana"))
    rest = word.format(3, "Prado", "B") + word.format(4, "Lia", "B") + "\n"
    (path := tmp_path / "a.conllu").write_text(
        "".join(f"# newdoc id = 1\n{x}{rest}" for x in names)
    )
    table = run_here("spans", path, "--count=name", "--examples=0").stdout.splitlines()[1:]
    assert [row.split("\t")[:4] for row in table] == [
        ["2", "1", "PER", "Ana Prado"],
        ["2", "2", "PER", "Lia"],
        ["2", "1", "PER", "Rui Prado"],
    ]
