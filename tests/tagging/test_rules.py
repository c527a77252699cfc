"""ptnlp-tag --rules, and `rules=` in ptnlp.load."""

import pickle
import random
import re

import pytest
from commands import failure, output

import ptnlp

TEXT = "Comprou CAFÉ DA SERRA e água-pé na Rua 7."
FOUND = [("PRODUTO", "CAFÉ DA SERRA"), ("PRODUTO", "água-pé")]


@pytest.fixture(scope="module")
def ids():
    return ptnlp.load(rules="ids")


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "rules.csv").write_bytes(text.encode())
        return path

    return save


def entities(sentences):
    return [(span.label, span.text) for span in ptnlp.spans(sentences)]


@pytest.mark.parametrize(
    ("label", "text"),
    [
        *(("CPF", x) for x in ["<529.982.247-25>.", "CPF:<52998224725>", "<529 982 247 25>,"]),
        *(("CPF", x) for x in ["<529982247-25>", "<529.982.247/25>", "nº <529.982.247–25>"]),
        *(
            ("CNPJ", x)
            for x in ["<11.222.333/0001-81>", "<11222333000181>", "<12.ABC.345/01DE-35>"]
        ),
        *(("NIF", x) for x in ["<501964843>", "NIF <501.964.843>", "<PT 501 964 843>"]),
        *(("NIF", x) for x in ["<NIF501964843>", "contribuinte n.º <213 456 788>"]),
        *(("PHONE", x) for x in ["<+351 912 345 678>", "<912345678>", "tel. <213 456 788>"]),
        *(("PHONE", x) for x in ["<(11) 98765-4321>.", "<+55 (21) 3456-7890>", "<11987654321>"]),
        *(("PHONE", x) for x in ["<0800 123 4567>", "fone <3456-7890>", "<+44 20 7946 0958>"]),
        *(("PHONE", x) for x in ["<(+351) 21 345 67 89>", "<11 9 8765-4321>", "<98765-4321>"]),
        *(("POSTCODE", x) for x in ["<4900-347> Viana", "<01310-100>", "CEP <01310100>"]),
        *(("EMAIL", x) for x in ["<ana.sá@exemplo.com.br>.", "(<Rui+1@Exemplo.PT>)"]),
        *(("URL", x) for x in ["<https://exemplo.pt/a?b=1>.", "<www.exemplo.pt>", "<loja.org/a>"]),
        ("IBAN", "<PT50 0002 0123 1234 5678 9015 4> para pagar"),
        *(("CPF", x) for x in ["CPF <1234567890>", "<529  982  247  25>"]),
        ("CNPJ", "CNPJ <6990590000123>"),
        ("POSTCODE", "a encomenda na Rua das Flores 12, <4900-347> Viana"),
        ("POSTCODE", "o contacto: Rua A, <01310-100> São Paulo"),
        *(("PHONE", x) for x in ["a fatura de Ana, <912 345 678>", "Conselho Fiscal: <912345678>"]),
        ("CASE", "<0001234-13.2020.8.26.0100/50000>"),
        ("CASE", "<1234-13.2020.8.26.0100>"),
        ("IBAN", "IBAN:<PT50000201231234567890154>."),
        *(("CASE", x) for x in ["<0001234-13.2020.8.26.0100>", "<00012341320208260100>"]),
    ],
)
def test_identifiers_as_people_type_them(ids, label, text):
    typed = text.partition("<")[2].partition(">")[0]
    assert entities(ids("Use " + text.replace("<", "").replace(">", ""))) == [(label, typed)]


@pytest.mark.parametrize(
    "text",
    [
        *("529.982.247-26", "111.111.111-11", "11.222.333/0001-82", "NIF 213456789"),
        *("PT50 0002 0123 1234 5678 9015 5", "0001234-72.2020.8.26.0100", "nota.pdf", "@conta"),
        *("R$ 501.964.843,00", "501 964 843 euros", "1 501 964 843", "2019-2020", "03/04/2021"),
        *("fatura n.º 912345678", "o RG dele é 912345678", "o NIF da Ana é 213456789"),
        *("0,912345678", "912345678,50", "1234567890"),
    ],
)
def test_what_is_no_identifier(ids, text):
    assert entities(ids(f"Veja {text} aqui.")) == []


@pytest.mark.parametrize(
    "numbers",
    ["529.982.247-25,111.444.777-35", "529.982.247-25/111.444.777-35", "213456789,912345678"],
)
def test_no_number_of_a_list_without_spaces_is_left_unmarked(ids, numbers):
    marked = "".join(text for _, text in entities(ids(f"Use {numbers} já.")))
    assert re.findall(r"\d", marked) == re.findall(r"\d", numbers)


def test_a_cue_is_for_the_number_after_it(ids):
    found = entities(ids("NIF 501964843, 4900-347 Viana, tel. 213456788 ou 912 345 678."))
    assert [label for label, _ in found] == ["NIF", "POSTCODE", "PHONE", "PHONE"]


@pytest.mark.parametrize(
    "rules",
    [
        "PRODUTO\tCafé da Serra\nPRODUTO\tÁgua-pé\nPRODUTO\tCafé\n",
        "\ufeffClasse;Nome\r\nPRODUTO;Café  da Serra;\r\n;\r\nproduto;A\u0301gua-pé\r\n",
        '"nome","preço","tipo"\n"Café da Serra","1,5","PRODUTO"\n"água-pé",2,"PRODUTO"\n',
        'PRODUTO\t"café"%c "da"%c []\nPRODUTO\t"água-(pé|mel)"\n',
        "classe, nome\nPRODUTO, Café da Serra\nPRODUTO, água-pé\n",
        "PRODUTO,Sal; Mel\nPRODUTO,Café da Serra\nP1,7 Up\nPRODUTO,água-pé\n",
        'PRODUTO;"""Café da Serra"""\nPRODUTO;água-pé\n',
        "PRODUTO\t'café'%c 'da'%c []\nPRODUTO\tágua-pé\n",
        'PRODUTO;"[word=""CAFÉ""] []{3}"\nPRODUTO;"água-pé"\n',
    ],
)
def test_a_list_as_it_is_typed_or_saved(saved, rules):
    assert entities(ptnlp.load(rules=saved(rules))(TEXT)) == FOUND


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("Café\nChá\n", "rules.csv:1: 'Café' is not a rule"),
        ("Café;X\nChá;X\nMel;X\n", "put the class first"),
        ("Café;PRODUTO\nFaro;LOCAL\nMel;PRODUTO\n", "put the class first"),
        ("X\t“lei” “[0-9]+”\n", "type straight quotes"),
        *((f"X\tlei{x}\n", "first quotes") for x in ["%c []", ' "[0-9]+"', ' [upos="NUM"]']),
        ("X,Cabo,azul\n", "3 columns"),
        ("X\ta\nX\t[lemma=dar]\n", "rules.csv:2: at character 8"),
        ('X\t[upos="NOUN"]\n', "--model pos"),
        ("", "holds no rule"),
    ],
)
def test_a_faulty_rule_is_named(saved, rules, message):
    with pytest.raises(ptnlp.Error, match=message):
        ptnlp.load(rules=saved(rules))(TEXT)


def test_a_class_that_is_named_like_a_header_loses_no_rule(saved):
    found = entities(ptnlp.load(rules=saved("TIPO;Café\nTIPO;Rua\n"))(TEXT))
    assert found == [("TIPO", "CAFÉ"), ("TIPO", "Rua")]


def test_the_longer_rule_wins_and_then_the_earlier(saved):
    rules = saved('A\tum dois\nB\t"dois" "três" "quatro"\nC\tum\nD\tum\nE\tAna Lia\n')
    tagger = pickle.loads(pickle.dumps(ptnlp.load(rules=[rules, "ids"])))
    assert entities(tagger("um dois três quatro Analia")) == [
        ("C", "um"),
        ("B", "dois três quatro"),
    ]


def test_a_rule_wins_over_a_model_in_one_command_or_a_pipe(saved):
    rules = ["--rules", saved("RIO\tCastelo\n")]
    tokens = output("tokenize", stdin="A Joana mora em Viana do Castelo.")
    tagged = output("tag", "-m", "ner", "--confidence", *rules, stdin=tokens)
    assert (
        output("tag", *rules, stdin=output("tag", "-m", "ner", "--confidence", stdin=tokens))
        == tagged
    )
    rows = [x.split("\t") for x in output("spans", stdin=tagged).splitlines()[1:]]
    assert [x[4:6] for x in rows] == [["PESSOA", "Joana"], ["RIO", "Castelo"]]
    assert rows[1][7] == "1.0"
    assert "--rules" in failure("tag", stdin=tokens, status=2)


@pytest.mark.parametrize("models", [(), ("ner",), ("ner", "pos")])
@pytest.mark.parametrize("confidence", [False, True])
def test_plain_columns_get_one_column_of_entities(saved, tmp_path, models, confidence):
    (path := tmp_path / "a.conll").write_text("Vi\tO\no\tO\nCastelo\tO\n\nSim\tO\n\n")
    tagger = ptnlp.load(*models, rules=saved("RIO\tCastelo\n"), confidence=confidence)
    tagged = tagger(ptnlp.read(path))
    assert {len(x.rows[0]) for x in tagged} == {2 + max(len(models), 1) + confidence}
    assert [(x.label, x.confidence) for x in ptnlp.spans(tagged)] == [("RIO", confidence or None)]


def test_rules_replace_exactly_the_entities_that_they_overlap(saved):
    text = "A Ana Maria Lopes Silva saiu do Banco Central do Brasil para Vila Nova de Gaia ontem"
    words, ner, rng = text.split(), ptnlp.load("ner"), random.Random(1)
    tagged = ner(text)
    for _ in range(12):
        starts = rng.sample(range(len(words)), 3)
        path = saved("".join(f"X\t{' '.join(words[x : x + rng.randint(1, 2)])}\n" for x in starts))
        ruled = ptnlp.spans(ptnlp.load(rules=path)(text))
        taken = {position for span in ruled for position in span.positions}
        kept = [span for span in ptnlp.spans(tagged) if taken.isdisjoint(span.positions)]
        expected = sorted(ruled + kept, key=lambda span: span.positions)
        assert ptnlp.spans(ptnlp.load(rules=path)(tagged)) == expected
        assert ptnlp.spans(ptnlp.load("ner", rules=path)(text)) == expected
