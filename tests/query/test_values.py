"""ptnlp-spans --values"""

import json
import random
from datetime import date

import pytest
from in_process import run_here

DATES = {
    "2021-03-03": "3 de março de 2021 | 03 de Março de 2021 | 3 DE MARCO DE 2021 | 03/03/2021"
    " | 3.3.2021 | 3-3-2021 | 2021-03-03 | 3 de mar. de 2021 | 3/mar/2021 | dia 3 de março de 2021"
    " | quarta-feira, 3 de março de 2021 | três de março de dois mil e vinte e um"
    " | 3 de março de 2021, às 14h30",
    "2021-04-03": "03/04/2021",
    "1974-05-01": "1º de maio de 1974 | 1.º de maio de 1974 | 1° de maio de 1974"
    " | primeiro de maio de mil novecentos e setenta e quatro",
    "2021-03": "março de 2021 | mar/2021 | 03/2021 | mês de março de 2021",
    "2021": "2021 | ano de 2021",
    None: "3 de março | março | ontem | 03/04 | 03/04/21 | março de 21 | 30 de fevereiro de 2021"
    " | 04/13/2021 | 2020/2021 | 2013-2017 | anos 2000 | 1327 a.C. | 3 a 5 de março de 2021"
    " | 3 e 5 de março de 2021 | vinte e dois e três de março de 2021 | antes de 2021 | 13/2021"
    " | dez mil | dez mil e quinhentos"
    " | 0 de março de 2021 | 1º semestre de 2020 | 1,5 de março de 2021",
}
SUMS = {
    "130000000000 BRL": "R$ 130 bilhões | R$130 bi | 130 bilhões de reais | R$ 130.000.000.000,00"
    " | cento e trinta bilhões de reais",
    "1250.90 BRL": "R$ 1.250,90 | R$ 1250,9 | R$ 1 250,90"
    " | mil duzentos e cinquenta reais e noventa centavos"
    " | R$ 1.250,90 (mil, duzentos e cinquenta reais e noventa centavos)",
    "1500000 EUR": "1,5 milhão de euros | 1,5 milhões de euros | um milhão e meio de euros"
    " | € 1.500.000 | 1 500 000 € | 1.5 milhões de euros | 1 milhão e 500 mil euros | EUR 1,5 mi",
    "10000000000 USD": "10 mil milhões de dólares | US $ 10 bilhões | US$ 10 bilhões de dólares",
    "500000 GBP": "meio milhão de libras esterlinas | £500 mil",
    "5 CAD": "5 dólares canadenses",
    "4.049 BRL": "R$ 4,049",
    "1000 AOA": "mil kwanzas",
    None: "2021 | 130 bilhões | 20% | $ 5 | 5 libras | 100 pesos | bilhões de dólares | reais"
    " | mais de R$ 9 milhões | cerca de 5 euros | R$ 10 a R$ 20 | 300 a 21 mil reais | R$ 5 euros"
    " | 2 biliões de euros | R$ 1.478 trilhão | US$ 1,250.90 | R$ 2 milhões e 300"
    " | R$ 500,00 (cinco mil reais) | 5 dólares de Singapura | dois e três euros"
    f" | R$ {'9' * 40}",
}


def values(tmp_path, texts, label, *options):
    path = tmp_path / "spans.conll"
    words = (enumerate(text.split()) for text in texts)
    lines = ("".join(f"{w}\t{'I' if i else 'B'}-{label}\n" for i, w in each) for each in words)
    path.write_text("\n".join(lines))
    done = run_here("spans", path, "--columns", "FORM,TAG", "--values", "--json", *options)
    return {row["text"]: row["value"] for row in map(json.loads, done.stdout.splitlines())}


@pytest.mark.parametrize(("cases", "label"), [(DATES, "TEMPO"), (SUMS, "VALOR")])
@pytest.mark.parametrize("options", [[], ["--count"]])
def test_values(tmp_path, cases, label, options):
    expected = {text: value for value, texts in cases.items() for text in texts.split(" | ")}
    assert values(tmp_path, expected, label, *options) == expected


def test_what_python_formats_is_read_back(tmp_path):
    rng = random.Random(1)
    expected = {}
    for _ in range(200):
        day = date.fromordinal(rng.randrange(400_000, 800_000))
        expected[day.strftime(rng.choice(["%d/%m/%Y", "%d.%m.%Y"]))] = day.isoformat()
        whole, cents = rng.randrange(10 ** rng.randint(1, 15)), rng.randint(1, 99)
        digits = f"{whole:,}".replace(",", rng.choice([".", " ", ""]))
        expected[f"R$ {digits},{cents:02}"] = f"{whole}.{cents:02} BRL"
    assert values(tmp_path, expected, "X") == expected
