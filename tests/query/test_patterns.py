"""ptnlp-grep and ptnlp.grep: against a naive matcher, and on the cases that users meet."""

import json
import random
import re

import pytest
from commands import failure, output
from in_process import run_here

import ptnlp

VALUES = {
    "word": ["de", "o", "do", "Do", "pão", "PÃO", "dar"],
    "lemma": ["dar", "andar", "o"],
    "upos": ["NOUN", "VERB"],
    "deprel": ["obj", "nsubj"],
    "Number": ["Sing", "Plur", ""],
}
TREEBANK = """\
# newdoc id = a
# meta::outlet = Diário
# sent_id = a-1
1 Ela ela PRON _ Number=Sing 2 nsubj _ NER=O *
2 tomou tomar VERB _ Number=Sing 0 root _ NER=O 1:LVC.full
3 decisões decisão NOUN _ Number=Plur 2 obj _ NER=O|Tone=high 1
4-5 no _ _ _ _ _ _ _ _ *
4 em em ADP _ _ 6 case _ NER=O *
5 o o DET _ Number=Sing 6 det _ NER=O *
6 Porto Porto PROPN _ Number=Sing 2 obl _ NER=B-LOCAL *
"""


@pytest.fixture
def treebank(tmp_path):
    lines = (x if x[0] == "#" else "\t".join(x.split()) for x in TREEBANK.splitlines())
    (path := tmp_path / "a.cupt").write_text("\n".join(lines) + "\n\n")
    return path


def random_test(rng, depth=0):
    """The text of a condition, and a function of a word: (holds, asks for its form)."""
    if depth < 2 and rng.random() < 0.3:
        (a, f), (b, g) = random_test(rng, depth + 1), random_test(rng, depth + 1)
        sign, join = rng.choice([("&", all), ("|", any)])
        return f"({a} {sign} {b})", lambda w: (join([f(w)[0], g(w)[0]]), f(w)[1] or g(w)[1])
    key, of_head = rng.choice(list(VALUES)), rng.random() < 0.15
    value = rng.choice(
        [*VALUES[key], "|".join(rng.sample(VALUES[key], 2)), "d.*", r"\w+o", "a?dar"]
    )
    is_negated, flag = rng.random() < 0.2, rng.choice(["", "", "%c"])

    def test(word):
        field = (word["head"] if of_head else word).get(key, "")
        holds = bool(re.fullmatch(value, field, re.I if flag else 0)) != is_negated
        return holds, holds and key == "word" and not (of_head or is_negated)

    written = f'{"head." * of_head}{key}="{value}"{flag}'
    return (
        rng.choice([f"!{written}", written.replace("=", "!=")]) if is_negated else written
    ), test


def random_pattern(rng, depth=0):
    """The text of a pattern, and a function from the places where it may start to its ends."""
    kind = rng.choice("wwsar" if depth else "ssar") if depth < 3 else "w"
    if kind == "w":
        text, test = ("", lambda w: (True, False)) if rng.random() < 0.2 else random_test(rng)

        def ends(words, starts):
            here = [(i, words[i]) for i in starts if i < len(words)]
            whole = {i + 2 for i, w in here if "token" in w and all(test(w | {"word": w["token"]}))}
            return {i + 1 for i, w in here if test(w)[0]} | whole

        return f"[{text}]", ends
    (a, f), (b, g) = random_pattern(rng, depth + 1), random_pattern(rng, depth + 1)
    if kind == "s":
        return f"({a} {b})", lambda words, starts: g(words, f(words, starts))
    if kind == "a":
        return f"({a} | {b})", lambda words, starts: f(words, starts) | g(words, starts)
    counts = {"?": (0, 1), "*": (0, 9), "+": (1, 9), "{2}": (2, 2), "{0,2}": (0, 2), "{2,}": (2, 9)}
    sign, (least, most) = rng.choice(list(counts.items()))

    def repeated(words, starts):
        found = set()
        for count in range(most + 1):
            found |= starts if count >= least else set()
            starts = f(words, starts)
        return found

    return f"({a}{sign})", repeated


def random_sentence(rng, name):
    words = [{k: rng.choice(v) for k, v in VALUES.items()} for _ in range(rng.randint(1, 7))]
    lines = [f"# newdoc id = d{name}"] * (rng.random() < 0.2) + [f"# sent_id = {name}"]
    for number, word in enumerate(words, 1):
        head = rng.randint(0, len(words))
        word["head"] = words[head - 1] if head else {}
        if number % 2 and number < len(words) and rng.random() < 0.3:
            word["token"] = rng.choice(VALUES["word"])
            lines.append(f"{number}-{number + 1}\t{word['token']}" + "\t_" * 8)
        feats = f"Number={word['Number']}" if word["Number"] else "_"
        cells = [word["word"], word["lemma"], word["upos"], "_", feats, head, word["deprel"]]
        lines.append("\t".join(map(str, [number, *cells, "_", "_"])))
    return words, "\n".join(lines) + "\n\n"


def test_matches_are_those_of_a_naive_matcher(tmp_path):
    rng, path, n_matches = random.Random(1), tmp_path / "random.conllu", 0
    made = [random_sentence(rng, name) for name in range(25)]
    path.write_text("".join(text for _, text in made))
    sentences = list(ptnlp.read(path))
    for _ in range(150):
        (pattern, ends), expected = random_pattern(rng), []
        for name, (words, _) in enumerate(made):
            start = 0
            while start < len(words):
                if (end := max(ends(words, {start}), default=0)) > start:
                    expected.append((str(name), tuple(range(start, end))))
                start = max(end, start + 1)
        found = ptnlp.grep(pattern, sentences)
        assert [(x.sentence, x.positions) for x in found] == expected, pattern
        # The command parses only the sentences that may match.
        rows = map(json.loads, run_here("grep", pattern, path, "--json").stdout.splitlines())
        listed = [(x["document"], x["sentence"], x["context"]) for x in rows]
        assert listed == [(x.document, x.sentence, x.context) for x in found], pattern
        n_matches += len(found)
    assert n_matches > 1000


@pytest.mark.parametrize(
    ("pattern", "texts"),
    [
        ('[deprel="obj" & head.lemma="tomar"]', ["decisões"]),
        ('[head.head.word="tomou"]+', ["no"]),
        ('"no" [ner="LOCAL"]', ["no Porto"]),
        ('"decisões" "em" "o"', ["decisões no"]),
        ('[mwe="LVC.*"]+', ["tomou decisões"]),
        ('[Tone="high"] | [Mood="Imp"]', ["decisões"]),
        (r'"\w{8}"', ["decisões"]),
        ('"DECISO\u0303ES"%c', ["decisões"]),
        ('"tom"', []),
    ],
)
def test_keys(treebank, pattern, texts):
    assert [found.text for found in ptnlp.grep(pattern, ptnlp.read(treebank))] == texts


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("casa", "character 1 of the pattern, 'casa': expected a word"),
        ("[lemma=dar]", "character 8 of the pattern, 'dar]': expected a value in \"quotes\""),
        ('[lemma="dar"', "at the end of the pattern: expected ]"),
        ('"a" "?"', "character 5"),
        ('"São Paulo"', "quotes hold one word"),
        ("[]{3,1}", "smaller count first"),
        ("[]{1000000}", "over 1,000 words"),
        ("(([]{0}){999}){999}", "over 1,000 words"),
        ('"(a{999}){999}"', "too large"),
        ("(" * 5000, "over 50 groups"),
        ('[xpos="V"]', "no word has XPOS; add it with ptnlp-tag --model macmorpho"),
        ('[lema="dar"]', "did you mean lemma?"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_one_line(treebank, pattern, message):
    done = run_here("grep", pattern, treebank)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert message in done.stderr


@pytest.mark.parametrize("pattern", ['[deprel="obj"]', '[head.word="viu"]'])
def test_a_missing_tree_points_to_the_parser(pattern):
    with pytest.raises(ptnlp.Error, match="ptnlp-tag --model parse"):
        ptnlp.grep(pattern, ptnlp.tokenize("Ana viu Rui."))


def test_patterns_that_make_other_matchers_backtrack():
    words = ptnlp.tokenize("a " * 400 + "a" * 5000, pretokenized=True)
    assert len(ptnlp.grep('"a" (([]*)* ([]? []?)+ "b")?', words)) == 400
    assert ptnlp.grep('"(a|aa)+(a*)*b"', words) == []


def test_words_are_found_however_the_file_spells_them(tmp_path):
    rows = ["Olá", "ac\u0327a\u0303o", "a\xadção", "nada", " ação "]
    (path := tmp_path / "a.conllu").write_text(
        "".join(f"1\t{x}" + "\t_" * 8 + "\n\n" for x in rows)
    )
    table = run_here("grep", '"ação"', path).stdout.splitlines()
    assert [row.split("\t")[1] for row in table[1:]] == ["line-3", "line-5", "line-9"]


def test_documents_and_their_fields_hold_across_workers(tmp_path):
    row = "1\t{}" + "\t_" * 7 + "\tPad=" + "x" * 500 + "\n\n"
    opening = "# newdoc\n# meta::n = {}\n\n"
    parts = (opening.format(n) + row.format("a") * 400 + row.format("b") for n in range(1, 13))
    (path := tmp_path / "a.conllu").write_text("".join(parts))
    rows = [line.split("\t") for line in output("grep", '"b"', path, "-j2").splitlines()[1:]]
    assert [(x[0], x[-1]) for x in rows] == [(f"{path}#{n}", str(n)) for n in range(1, 13)]
    (kept := tmp_path / "kept.conllu").write_text(output("grep", '"b"', path, "-j2", "--sentences"))
    assert [x.meta["n"] for x in ptnlp.grep("[]", ptnlp.read(kept))] == [x[-1] for x in rows]


@pytest.mark.parametrize("pattern", ['"b"', '[word!="a"]'])
def test_sentences_stay_in_their_documents(tmp_path, pattern):
    rng, path, kept = random.Random(1), tmp_path / "a.conllu", tmp_path / "kept.conllu"
    opening = "# newdoc id = {0}\n# meta::n = {0}\n"
    blocks = [
        opening.format(n) * (rng.random() < 0.4) + f"# sent_id = {n}\n1\t{rng.choice('aab')}"
        for n in range(1, 100)
    ]
    path.write_text(opening.format(0) + "\n" + "".join(x + "\t_" * 8 + "\n\n" for x in blocks))
    kept.write_text(run_here("grep", pattern, path, "--sentences").stdout)
    assert ptnlp.grep("[]", ptnlp.read(kept)) == ptnlp.grep(pattern, ptnlp.read(path))


def test_sentences_of_plain_columns_keep_their_docstart(tmp_path):
    start = "-DOCSTART- O\n\n"
    (path := tmp_path / "a.conll").write_text(f"{start}a O\n\n{start}a O\n\nb O\n\nb O\n\n")
    assert run_here("grep", '"b"', path, "--sentences").stdout == f"{start}b O\n\nb O\n\n"


def test_outputs(treebank, tmp_path):
    assert run_here("grep", '"nada"', treebank).stdout.count("\n") == 1
    assert run_here("grep", '"no"', treebank, "--sentences").stdout.endswith(treebank.read_text())
    lines = run_here("grep", '"Ela|Porto"', treebank, "--kwic", "--context=8").stdout.splitlines()
    assert lines == ["        [Ela] tomo  a-1", "sões no [Porto]     a-1"]
    run_here("grep", '[upos="NOUN"]', treebank, "--count=lemma", "--output-dir", tmp_path / "out")
    assert (tmp_path / "out" / "a.tsv").read_text().splitlines()[1].startswith("1\t1\t\tdecisão\t")
    assert "exclude" in failure("grep", '"a"', "--kwic", "--json", status=2)
    assert "--model pos" in failure(
        "grep", '[Number="Plur"]', stdin=output("tokenize", stdin="Oi.")
    )
