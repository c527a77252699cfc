"""Tokens, words and sentences: `[a b]` is a token of two words and `‖` a sentence break."""

import textwrap

import pytest

from ptnlp.tokenizer.multiword_tokens import CLITICS, join_contraction, split_words
from ptnlp.tokenizer.stream import tokenize

FAMILY = "👨\u200d👩\u200d👧"

WORDS = [
    ("Quero vê-la no sábado.", "Quero [vê la] [em o] sábado ."),
    ("Dir-lhe-ia tudo; far-se-á amanhã.", "[Diria lhe] tudo ; [fará se] amanhã ."),
    ("Fá-lo-ei e vendê-las-íamos", "[Farei lo] e [venderíamos las]"),
    ("dão-no, deu-se-lhe, fizemo-lo", "[dão no] , [deu se lhe] , [fizemo lo]"),
    ("Ele nos viu nos jardins.", "Ele nos viu [em os] jardins ."),
    ("Nós nos casamos nos últimos dias", "Nós nos casamos [em os] últimos dias"),
    ("Nos EUA e nos 20 países nos quis", "[Em os] EUA e [em os] 20 países nos quis"),
    ("O pelo do gato caiu pelo chão.", "O pelo [de o] gato caiu [por o] chão ."),
    ("Tem pelos. Lutam uns pelos outros", "Tem pelos . ‖ Lutam uns [por os] outros"),
    ("Saiu dali e falou nisso.", "Saiu [de ali] e falou [em isso] ."),
    ("Não consigo dormir.", "Não consigo dormir ."),
    ("Levou consigo o cão, disse ele consigo", "Levou [com si] o cão , disse ele [com si]"),
    ("Se ele desse tudo a ele desse lado", "Se ele desse tudo a ele [de esse] lado"),
    ("Já deste comida ao cão", "Já deste comida [a o] cão"),
    ("Nem sempre consigo", "Nem sempre consigo"),
    ("O cão tem pelo curto", "O cão tem pelo curto"),
    ("Tu deste o livro.", "Tu deste o livro ."),
    ("Queria que me desse parte desse bolo", "Queria que me desse parte [de esse] bolo"),
    ("Leu Dumas no DOS comigo", "Leu Dumas [em o] DOS [com mim]"),
    ("NA CASA DO POVO", "[EM A] CASA [DE O] POVO"),
    ("VENDE-SE. Às vezes", "[VENDE SE] . ‖ [A as] vezes"),
    ("R$ 1.250,90 US$3 mi 12,5%", "R$ 1.250,90 US$ 3 mi 12,5 %"),
    ("ana@exemplo.pt, https://exemplo.pt/a?b=1.", "ana@exemplo.pt , https://exemplo.pt/a?b=1 ."),
    ("(www.exemplo.pt/a_(b)), #tema; @conta:", "( www.exemplo.pt/a_(b) ) , #tema ; @conta :"),
    ("«sim»--não... 25km", "« sim » -- não ... 25 km"),
    (f"{FAMILY}🇧🇷🇵🇹👍🏽!", f"{FAMILY} 🇧🇷 🇵🇹 👍🏽 !"),
    ("a\u0300 ac\u0327a\u0303o ve\u0302-la", "[a a] ação [vê la]"),
    ("ven\u00adde-se a\u200dção, ne\u00adla", "[vende se] a\u200dção , [em ela]"),
    ("um\u00a0dois\ttrês\u2028quatro\fcinco\u200bseis", "um dois três quatro cinco seis"),
]
WHOLE = """guarda-chuva covid-19 segunda-feira bem-te-vi Trás-os-Montes dia-a-dia vitamina-A
    3.º 2ª 14h30 03/04/2021 10:45 n.º km/h e/ou d'água BM&F aluno(s) S.Bento
    loja.example.org relatório.pdf #tema @conta :-)"""
SENTENCES = [
    "Custou aprox. 40 euros. ‖ Veja o Art. 7º da lei.",
    "O Dr. J. P. Matos mora na Av. Brasil. ‖ Saiu cedo.",
    "Levou pão, leite etc. ‖ Depois saiu.",
    "Levou pão etc. e saiu da Lopes Ltda. em paz.",
    *(f"{d} Vens? {d} perguntou ela. ‖ {d} Vou." for d in ("—", "–", "-", "--")),
    "Tome vitamina C. ‖ Depois descanse.",
    "Reinou D. Pedro I. ‖ Ele abdicou.",
    "Vi o mar. ‖ Estava frio.",
    "Chegou a 3 de mar. de 2020 pela av. Nove de Julho.",
    "Ficou... sentado.",
    "Não sei... ‖ Talvez vá.",
    "Ruiu em 300 a.C.: nada sobrou.",
    "Ruiu em 300 a.C. ‖ Nada sobrou.",
    'Disse: "Chega." ‖ E saiu.',
    '"Chega!", disse. ‖ «Vens?» ‖ Não foi.',
    "Ah! que pena, disse (?) o homem.",
    "Foi bom, não? (risos) ‖ Eu gostei.",
    "1. Abra a porta. ‖ Art. 5º. Todos entram.",
    "cheguei tarde. ‖ fui dormir",
    "Chuva no Norte\n‖ O temporal derrubou árvores.",
    "Sem ponto\n\n‖ outro parágrafo",
    "Traga:\n‖ - pão\n‖ - leite\n‖ a) sal",
    "Falou ontem com\nMaria e com o Dr.\nMatos.",
]
PROSE = [
    "A comissão que a Câmara de Vila Real nomeou em Março ouviu ontem Teresa Nunes e Rui Lobo.",
    "Segundo o Dr. Álvaro Pinto, nem Lisboa nem Bruxelas pagaram os 300 mil euros prometidos.",
    "O presidente disse apenas: «Falem com Helena Brito, Jorge Sá ou Inês Melo.»",
    "Entre 2019 e 2021 a Fundação Serra Alta comprou terrenos em Chaves, Lamego e Mirandela.",
    "Ninguém soube explicar por que razão o Tribunal de Contas só agora chamou Paulo Reis.",
]


def bracketed(text):
    sentences = []
    for sentence in tokenize([text]):
        forms = sentence.forms()
        for start, end, _ in sentence.ranges():
            forms[start] = "[" + forms[start]
            forms[end - 1] += "]"
        sentences.append(" ".join(forms))
    return " ‖ ".join(sentences)


def texts(text):
    return [sentence.comment("text") for sentence in tokenize([text])]


@pytest.mark.parametrize(("text", "expected"), WORDS)
def test_tokens_and_words(text, expected):
    assert bracketed(text) == expected


@pytest.mark.parametrize("token", WHOLE.split())
def test_stays_whole(token):
    assert bracketed(f"viu {token} hoje") == f"viu {token} hoje"


@pytest.mark.parametrize("marked", SENTENCES)
def test_sentences(marked):
    expected = [" ".join(sentence.split()) for sentence in marked.split("‖")]
    assert texts(marked.replace("‖ ", "")) == expected


def test_forgotten_space_after_a_stop():
    assert texts("Gostei muito.Chegou cedo.") == ["Gostei muito.", "Chegou cedo."]


def test_a_word_like_an_abbreviation_gives_up_its_stop_at_the_end():
    assert bracketed("Vi o mar. Era vitamina C.") == "Vi o mar . ‖ Era vitamina C ."


@pytest.mark.parametrize("width", [45, 60, 66, 72, 80, 100])
@pytest.mark.parametrize("first", range(len(PROSE)))
def test_wrapping_changes_no_sentence(width, first):
    prose = PROSE[first:] + PROSE[:first]
    wrapped = textwrap.fill(" ".join(prose), width)
    assert texts(f"Contas por fechar\n{wrapped}") == ["Contas por fechar", *prose]


def test_long_heading_in_unwrapped_text():
    heading = "Câmara de Vila Real volta a adiar a votação das contas"
    assert texts(f"{' '.join(PROSE)}\n{heading}\nRui Lobo protestou.")[-2] == heading


def test_split_words_decides_in_context():
    tokens = ["Ele", "nos", "viu", "nos", "jardins", "e", "foi-se"]
    assert split_words(tokens) == {3: ("em", "os"), 6: ("foi", "se")}
    assert {"se", "lhes", "la", "no"} <= CLITICS


@pytest.mark.parametrize("token", ["do", "Na", "DO", "à", "Àquele", "pelas", "numa", "disso"])
def test_joining_undoes_splitting(token):
    assert join_contraction(*split_words([token, "X"])[0]) == token


@pytest.mark.parametrize("words", ["de um", "para a", "com o", "de casa"])
def test_unusual_contractions_are_not_joined(words):
    assert join_contraction(*words.split()) is None
