"""Text from PDFs, Wikipedia, chats, Markdown, rulings and lists of headlines."""

import itertools
import json
import random
import textwrap

import pytest
from in_process import run_here
from test_tokenize_rules import PROSE, bracketed, texts

import ptnlp
from ptnlp.corpus.spacing import rebuild_text
from ptnlp.files.errors import UserError
from ptnlp.formats.passages import LONGEST_LINE
from ptnlp.tokenizer.stream import tokenize
from ptnlp.tokenizer.tokens import LONGEST_GAP, LONGEST_TOKEN
from ptnlp.tokenizer.views import View

NOTES = [
    "[3]",
    "[3][14][15]",
    " [3]",
    "[nota 1]",
    "[carece de fontes?]",
    "[1, 2]",
    "[^a]",
    "¹²",
    "†",
    *("[3]:12", "[3]:12–15[4]:7", "[3]:p.12", "[3]:\u200a12, 40\u200a", "¹,²", "¹⁻³"),
]
HEADLINES = [
    "Benfica vence o Porto por dois golos no Estádio da Luz",
    "Lula recebe Macron em Brasília para discutir o Mercosul",
    "Chuva forte deixa três mil casas sem luz em Santa Maria",
    "Petrobras anuncia novo aumento de 4,5% para a gasolina",
    "«Não me demito», diz ministro da Saúde aos deputados",
]
SENTENCES = [
    *(f"A ponte abriu em 1966.{note} ‖ Tem dois tabuleiros." for note in NOTES),
    "O autor negou.¹ ‖ Ninguém acreditou.",
    "O autor negou.12 ‖ Ninguém acreditou.",
    "O autor negou.4,12-14 ‖ Ninguém acreditou.",
    "Há três razões[3]:12 Maria deu uma.",
    "Geografia[editar | editar código-fonte]\n‖ A vila fica na margem do rio.",
    "Ana: bom dia a todos os que hoje estão aqui na sala\n‖ Rui Sá: bom dia para ti e para eles",
    "Nota: o prazo para entregar os papéis foi fixado por\nRui Sá: acaba na sexta-feira que vem.",
    f"{HEADLINES[0]}\n‖ iPhone novo chega às lojas com preços mais altos\n‖ {HEADLINES[1]}",
    "A loja vendeu ontem, pela primeira vez, o seu novo\niPhone a um cliente que esperou a noite.",
    'Disse "basta."[2] ‖ Rui saiu.',
    "Tem pão, leite etc.[2] ‖ Depois saiu.",
    "Abriu em 1966[3] e fechou.[4]\n‖ [3] Silva, p. 4.",
    "Veja isto. ‖ [O guia](https://exemplo.pt) explica.",
    "Tudo certo. 👍 ‖ Até logo.",
    "Adorei!😍😍 ‖ Maria também.",
    "cheguei tarde. 😴 ‖ fui dormir",
    "Que dia lindo 😊 ‖ Vamos à praia?",
    "Que dia lindo :D ‖ Maria foi à praia.",
    "Eu ❤️ Lisboa e o 🐶 Bobi no verão.",
    "Boa noite.\n‖ 👉 Veja isto.",
    "[14:30, 12/03/2021] Ana: vens com\n‖ [14:31, 12/03/2021] Rui: sim",
    "12/03/2021 14:30 - Ana: vens hoje a casa ou não\n‖ 12/03/2021 14:31 - Rui: vou sim",
    "**Porquê?** ‖ Ninguém sabe.",
    *(f"{m}Nada mudou.{m} ‖ O preço é o mesmo." for m in ("*", "_", "__", "***", "~~")),
    "Saiu cedo. ‖ **Ninguém** viu.",
    "**Porquê?** perguntou ela.",
    "## Como instalar o programa no computador\n‖ ptnlp corre em qualquer sistema atual.",
    "| nome | cidade |\n‖ | ana | porto |",
    "Traga:\n‖ -2 ovos\n‖ -1 limão",
    "O Sen. Ivo Sá votou.",
    "Falou o Gal. Costa e leu Amartya Sen. ‖ Maria gostou.",
    "Ver o REsp. 123 do STJ.",
    "Ver o AgRg. no CC. 123 do STF e a ACO. 45/DF.",
    "Ouvido o MM. Juiz, decidiu-se.",
    "RELATOR: EXMO. SR. MIN. IVO SÁ, REL. DES. ANA LOBO.",
    "Consta a ﬂs. 12 dos autos.",
    "O Des. Fed. Ivo Sá e o Pref. Rui leram o RE. 123. ‖ O Col. STJ decidiu.",
    "Falou o diretor do HC. ‖ 4) A ata (ver o HC. 4) cita o Fed. ‖ Maria leu.",
    "Choveu 30 mm. ‖ Maria saiu.",
    "Votou no PT. ‖ 30 pessoas saíram.",
    "O texto acaba a página e\n\n\fcontinua na outra.",
    "Veja em http://t.co/a… ‖ Maria gostou.",
    *("\n‖ ".join(lines) for n in (2, 3) for lines in itertools.permutations(HEADLINES[:3], n)),
    "\n‖ ".join(HEADLINES * 2) + "\n",
    "\n‖ ".join(HEADLINES).upper(),
]
WORDS = [
    ("caíram -0,90% (+1,2 ou −3) a -5°C", "caíram -0,90 % ( +1,2 ou −3 ) a -5 °C"),
    ("de 10-20, 1990 -1995 e 3 - 1", "de 10-20 , 1990 - 1995 e 3 - 1"),
    ("-2 ovos", "- 2 ovos"),
    ("Concei\ufffd\ufffdo bebe caf\ufffd.", "Concei□□o bebe caf□ ."),
    ("vê\u2011la e ﬁ-lo", "[vê la] e [fi lo]"),
    ("o pré-\ne o pós-guerra", "o pré - e o pós-guerra"),
    ("recusou-\nse a dá-\nlo e dir-lhe-\nia", "[recusou se] a [dá lo] e [diria lhe]"),
    ("a admi¬\nnistração e ¬p", "a administração e ¬ p"),
    ("recu-\nsou-se pe-\nlo rei", "[recusou se] [por o] rei"),
    ("Queria que o banco desse crédito.", "Queria que o banco desse crédito ."),
    ("Disse que o juro desse crédito subiu", "Disse que o juro [de esse] crédito subiu"),
    ("É maior que o juro desse crédito.", "É maior que o juro [de esse] crédito ."),
    ("No disco I Do Not Want", "[Em o] disco I Do Not Want"),
]
# `|` is a hyphen that the typesetter added, and `=` one of the word's own, both at a line end.
BROKEN = """Minis|tério MINIS|TÉRIO dis|se fos|se par|te gover|no mode|lo alu|nos traba|lho fil|me
    ex|celente pré|dio segun|da-feira segunda-fei|ra in|cons|titucional segunda=feira ex=ministro
    guarda=chuva sul=africano mal=estar Grã=Bretanha covid=19 1990=1995 pé=de-meia matéria=prima
    su|as PUC=SP teórico=prática secretário=geral https://exemplo.pt/uma=coisa"""
LINE_ENDS = ["\n", "\r\n", " \n", "\n    ", "\n\f", "\n\n\f"]


@pytest.mark.parametrize("marked", SENTENCES)
def test_sentences(marked):
    expected = [" ".join(sentence.split()) for sentence in marked.split("‖")]
    assert texts(marked.replace("‖ ", "")) == expected


@pytest.mark.parametrize(("text", "expected"), WORDS)
def test_words(text, expected):
    assert bracketed(text) == expected


@pytest.mark.parametrize("marked", BROKEN.split())
def test_a_word_broken_at_a_line_end_is_one_token(marked):
    word = marked.replace("|", "").replace("=", "-")
    for added, own, end in zip("-\u00ad----", ["-{}", "-{}-"] * 3, LINE_ENDS, strict=True):
        written = marked.replace("=", own.format(end)).replace("|", added + end)
        text = f"um {written}, sim"
        (sentence,) = tokenize([text])
        assert sentence.forms() == ["um", word, ",", "sim"]
        assert sentence.values("TokenRange")[1] == f"3:{3 + len(written)}"
        assert "".join(rebuild_text([sentence])) == text.replace("\r", "")


@pytest.mark.parametrize("mode", ["sentence_per_line", "paragraph_per_line", "pretokenized"])
def test_lines_that_the_user_calls_whole_are_not_joined(mode):
    assert len(list(tokenize(["Minis-\ntério"], **{mode: True}))) == 2


@pytest.mark.parametrize("width", [45, 60, 72, 90])
def test_hyphenating_changes_no_sentence(width):
    syllables = (
        "co|mis|são Câ|ma|ra no|meou Te|re|sa Lis|boa Bru|xe|las pro|me|ti|dos pre|si|den|te"
    )
    syllables += " He|le|na Fun|da|ção ter|re|nos Mi|ran|de|la ex|pli|car Tri|bu|nal cha|mou"
    for seed in range(10):
        prose = random.Random(seed).sample(PROSE, len(PROSE))
        text = " ".join(prose)
        for word in syllables.split():
            text = text.replace(word.replace("|", ""), word)
        lines = [""]
        for piece in text.replace("|", "|\0").replace(" ", " \0").split("\0"):
            if len((lines[-1] + piece).replace("|", "")) > width:
                lines.append("")
            lines[-1] = lines[-1].rstrip("|") + piece
        assert texts("\n".join(line.rstrip().replace("|", "-") for line in lines)) == prose


def test_wrapped_prose_in_capitals_is_no_list_of_headlines():
    prose = [sentence.upper() for sentence in PROSE[:1] + PROSE[3:]]
    assert texts(textwrap.fill(" ".join(prose), 60)) == prose


def test_a_span_shows_the_whole_word_and_points_at_the_broken_one():
    text = "Visitou o Minis-\ntério ontem."
    (sentence,) = tokenize([text])
    sentence.fill("NER", ["O", "O", "B-ORG", "O", "O"])
    (span,) = ptnlp.spans([sentence])
    assert (span.text, span.context) == ("Ministério", "Visitou o [Ministério] ontem.")
    assert text[span.start : span.end] == "Minis-\ntério"


@pytest.mark.parametrize(
    "name", ["Minis-\ntério", "Ministé", "ex", "tério", "recusou", "Jo\ufffdo"]
)
def test_offsets_survive_a_round_trip_through_conllu(tmp_path, name):
    text = "O ex-Minis-\ntério do Ministé-\nrio recusou-\nse a ver Jo\ufffdo."
    label = [[text.index(name), text.index(name) + len(name), "X"]]
    given, conllu = tmp_path / "a.jsonl", tmp_path / "a.conllu"
    given.write_text(json.dumps({"text": text, "label": label}))
    conllu.write_text(run_here("convert", "--to", "conllu", given).stdout, encoding="utf-8")
    record = json.loads(run_here("convert", "--to", "jsonl", conllu).stdout)
    assert (record["text"], record["label"]) == (text, label)


def test_ligatures_and_styled_letters_are_read_as_plain_ones():
    (sentence,) = tokenize(["As ﬂores 𝐝𝐞 oﬃce, 2º m²"])
    assert sentence.forms()[1] == "ﬂores"
    assert View().apply(sentence).forms == ["As", "flores", "de", "office", ",", "2º", "m", "²"]


@pytest.mark.parametrize("start", ["", "um", "um-\n"])
def test_endless_space_is_refused_without_reading_it_all(start):
    chunks = itertools.chain([start], itertools.repeat(" \n" * 1000))
    with pytest.raises(UserError, match="over 200,000 characters of white space"):
        list(tokenize(chunks))


@pytest.mark.parametrize("word", ["x" * LONGEST_TOKEN, "\ufffd" * 5000], ids=["long", "lost"])
def test_the_longest_gaps_make_lines_that_can_be_read(word):
    text = word.join(["\u00a0" * LONGEST_GAP] * 2)
    sentences = list(tokenize([text]))
    assert "".join(rebuild_text(sentences)) == text
    assert max(len("\t".join(row)) for x in sentences for row in x.rows) < LONGEST_LINE
