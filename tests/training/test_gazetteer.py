"""Lists of names, as typed and as spreadsheets save them."""

import pytest

from ptnlp.features.gazetteer import Gazetteer
from ptnlp.files.errors import UserError
from ptnlp.formats.lists import read_list
from ptnlp.tokenizer.views import TOKENS

NAMES = [("brasília",), ("porto",), ("viana", "do", "castelo")]


def saved(folder, text):
    (folder / "list").write_bytes(text.encode())
    return str(folder / "list")


@pytest.mark.parametrize(
    "text",
    [
        "Viana do Castelo\tPT\nBrasília;DF\nPorto,\n",
        "Viana do Castelo,41.7,-8.8\nBrasília, DF,-15.8,-47.9\nPorto , 41.1 , -8.6\n",
        '\ufeffsep=;\r\r\n"Viana do Castelo";"a; b"\r\r\n;\r\r\nBrasília;1,5\r\r\nPorto;\r\r\n\x1a',
        "Cidades\n\nid,Nome,uf\n1,Viana do Castelo,PT\n2,Brasília,DF\n3,Porto,PT\nTotal,,3\n",
        "Cidade\nViana do Castelo\nBrasília\nPorto\n",
        "Lista;;2024\ncódigo;Município;UF\n1;Viana do Castelo;PT\n2;Brasília;DF\n3;Porto;PT\n",
        "Onde,Habitantes\nViana do Castelo,85778\nBrasília,2817381\nPorto,231800\n",
        "NM_MUN\tUF\nViana do Castelo\tPT\nBrasília\tDF\nPorto\tPT\n",
        "# cidades\nnome\n Viana do Castelo \nBrasi\u0301lia\nPorto\n",
    ],
)
def test_further_columns_are_left_out(tmp_path, text):
    assert Gazetteer.read(saved(tmp_path, text), TOKENS).names == NAMES


@pytest.mark.parametrize(
    "text", ["cidade\nvila\naldeia\n", "Cidade\nVila\nBairro\n", "Sá;1\nPessoa;2\nReis;3\n"]
)
def test_a_word_that_could_be_a_header_may_be_an_entry(tmp_path, text):
    assert len(Gazetteer.read(saved(tmp_path, text), TOKENS).names) == 3


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("Ciência, Tecnologia e Inovação", ["Ciência, Tecnologia e Inovação"]),
        ("Rádio 97,5", ["Rádio 97,5"]),
        ('"Sá, Rui",PT,', ["Sá, Rui", "PT"]),
        ('"Zé; o ""Gato"""', ['Zé; o "Gato"']),
        ('"Zé" Maria;PT', ['"Zé" Maria', "PT"]),
        ('LEI\t"lei" [word="a;b"]{1,2}', ["LEI", '"lei" [word="a;b"]{1,2}']),
    ],
)
def test_cells(tmp_path, line, cells):
    assert [row.cells for row in read_list(saved(tmp_path, line))] == [cells]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1;Porto\n2;Braga\n", "list:2: '2' looks like a code"),
        ("LOC\tPorto\nLOC\tBraga\n", "list:2: 'LOC' looks like a code or a class"),
        ("Porto, PT\nBraga, PT\nFaro, PT\n", "list:1: 'Porto, PT' may be one name or two"),
        ("Porto;PT\n;PT\n", "list:2: no name"),
        ('Porto;"duas\nlinhas"\n', "list:1: a quote is not closed"),
        ("Braga\n<b>Porto</b>\n", "list:2: .* holds markup"),
    ],
)
def test_a_line_that_may_be_misread_is_named(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        Gazetteer.read(saved(tmp_path, text), TOKENS)
