"""ptnlp-convert, with the conllu library reading what it writes."""

import json
import random

import conllu
import pytest
from commands import failure, output, run

TAGGED = (
    "# sent_id = 1\n"
    "1\tVivo\tviver\tVERB\tV\t_\t_\t_\t_\tNER=O\n"
    "2-3\tno\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tem\tem\tADP\tPREP|+\t_\t_\t_\t_\tNER=O\n"
    "3\to\to\tDET\tART\t_\t_\t_\t_\tNER=O\n"
    "4\tPorto\tPorto\tPROPN\tNPROP\t_\t_\t_\t_\tSpaceAfter=No|NER=B-LOCAL\n"
    "5\t.\t.\tPUNCT\t.\t_\t_\t_\t_\tNER=O\n\n"
)
SAME_SPANS = {
    "iob1": "I-A I-A I-A B-A O I-B-C I-A",
    "iob2": "B-A I-A I-A B-A O B-B-C B-A",
    "bioes": "B-A I-A E-A S-A O S-B-C S-A",
    "bilou": "B-A I-A L-A U-A O U-B-C U-A",
}
PARSEMETSV = "1\tDeu\t_\t2:ID\n2\tem\t_\t2\n3\to\tnsp\t_\n4\t!\t_\t_\n\n"
COMPANION = (
    "# sent_id = c1\n"
    "1\tDeu\tdar\tVERB\t_\t_\t0\troot\t_\t_\n"
    "2-3\tno\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tem\tem\tADP\t_\t_\t3\tcase\t_\t_\n"
    "3\to\to\tPRON\t_\t_\t1\tobl\t_\t_\n"
    "4\t!\t!\tPUNCT\t_\t_\t1\tpunct\t_\t_\n\n"
)


def convert(target, text, *options):
    return output("convert", "--to", target, *options, stdin=text)


def columns(tags):
    return "".join(f"w {tag}\n" for tag in tags.split()) + "\n"


@pytest.mark.parametrize("target", SAME_SPANS)
def test_any_scheme_to_any_other(target):
    text = "".join(map(columns, SAME_SPANS.values()))
    assert convert(target, text) == columns(SAME_SPANS[target]) * 4


@pytest.mark.parametrize("key", ["NER", "ner", "NE"])
def test_a_scheme_changes_only_the_tags_of_conllu(key):
    text = TAGGED.replace("NER=", f"{key}=")
    assert convert("bilou", text) == text.replace("B-LOCAL", "U-LOCAL")


def test_a_scheme_for_a_chosen_column_or_with_a_format():
    assert convert("bioes", "Rui B-NP B-PER\n", "--field", "C2") == "Rui S-NP B-PER\n\n"
    assert "Porto\tS-LOCAL\n" in convert("columns", TAGGED, "--scheme", "bioes")
    assert "Porto_I-LOCAL " in convert("wordtag", TAGGED, "--scheme", "iob1", "--field", "NER")
    assert "NER=U-PER" in convert("conllu", "Rui B-PER\n", "--scheme", "bilou")


def test_a_scheme_needs_span_tags():
    assert ":2: 'PRON' is not a span tag" in failure(
        "convert", "--to", "iob2", stdin="a\tO\nb\tPRON\n"
    )
    assert "no span tags" in failure("convert", "--to", "iob2", stdin=COMPANION)


def test_columns_keep_entities_and_say_what_is_left_out():
    done = run("convert", "--to", "columns", stdin=TAGGED)
    assert done.stdout == "Vivo\tO\nem\tO\no\tO\nPorto\tB-LOCAL\n.\tO\n\n"
    assert "the tag is NER" in done.stderr
    assert "left out: comments, LEMMA, UPOS, XPOS, multiword tokens" in done.stderr


def test_entities_after_a_sentence_without_are_never_lost():
    text = COMPANION + TAGGED
    assert "--field NER" in failure("convert", "--to", "columns", stdin=text)
    chosen = convert("columns", text, "--field", "upos", "--field", "NER")
    assert chosen.startswith("Deu\tVERB\tO\n")
    assert "Porto\tPROPN\tB-LOCAL\n" in chosen


def test_a_field_that_no_word_has_is_reported():
    done = run("convert", "--to", "columns", "--field", "Gloss", stdin=TAGGED)
    assert "no word has a value for Gloss" in done.stderr


def test_word_tag_lines_there_and_back():
    assert convert("wordtag", TAGGED) == "Vivo_VERB em_ADP o_DET Porto_PROPN ._PUNCT\n"
    lines = convert("wordtag", TAGGED, "--field", "XPOS")
    assert lines == "Vivo_V em_PREP|+ o_ART Porto_NPROP ._.\n"
    treebank = convert("conllu", lines)
    assert [word["xpos"] for word in conllu.parse(treebank)[0]][:2] == ["V", "PREP|+"]
    assert convert("wordtag", treebank) == convert("wordtag", convert("columns", lines)) == lines


def test_what_word_tag_lines_cannot_hold():
    done = run("convert", "--to", "wordtag", stdin="10 000\tNUM\n")
    assert done.stdout == "10\xa0000_NUM\n"
    assert "no-break spaces" in done.stderr
    assert "the tag 'ADP_A'" in failure("convert", "--to", "wordtag", stdin="dal\tADP_A\n")
    assert "no tags" in failure("convert", "--to", "wordtag", stdin="um\ndois\n")


def test_columns_to_conllu_lose_nothing():
    (sentence,) = conllu.parse(convert("conllu", "-DOCSTART- -X- O\n\nRui NNP B-PER\nri V|+ O\n"))
    assert sentence.metadata == {"newdoc": None, "sent_id": "1", "text": "Rui ri"}
    assert [word["misc"] for word in sentence] == [
        {"C2": "NNP", "NER": "B-PER"},
        {"C2": r"V\p+", "NER": "O"},
    ]


@pytest.mark.parametrize("options", [("--field", "UPOS"), ("--columns", "FORM,UPOS")])
def test_the_tag_goes_to_the_field_named(options):
    (sentence,) = conllu.parse(convert("conllu", "_____77_____\nciao\tINTJ\n", *options))
    assert (sentence[0]["upos"], sentence.metadata["sent_id"]) == ("INTJ", "77")


def test_tags_that_stop_being_spans_need_a_field():
    message = failure("convert", "--to", "conllu", stdin="a\tO\n\nb\tVERB\n")
    assert ":3: 'VERB' is not a span tag" in message


def test_parsemetsv_to_cupt_and_back():
    cupt = convert("cupt", PARSEMETSV)
    (sentence,) = conllu.parse(cupt)
    assert [word["parseme:mwe"] for word in sentence] == ["2:ID", "2", "*", "*"]
    assert sentence.metadata["text"] == "Deu em o!"
    assert len(sentence.metadata["source_sent_id"].split()) == 3
    assert convert("parsemetsv", cupt) == PARSEMETSV


def test_joining_a_companion_and_parting_again(tmp_path):
    companion = tmp_path / "companion.conllu"
    companion.write_text(COMPANION)
    cupt = convert("cupt", PARSEMETSV, "--companion", companion)
    (sentence,) = conllu.parse(cupt)
    assert [word["parseme:mwe"] for word in sentence] == ["2:ID", "*", "2", "*", "*"]
    assert (sentence[0]["lemma"], sentence.metadata["text"]) == ("dar", "Deu no!")
    parted = run("convert", "--to", "conllu", stdin=cupt)
    assert "left out: PARSEME:MWE" in parted.stderr
    companion.write_text(parted.stdout)
    assert convert("cupt", convert("parsemetsv", cupt), "--companion", companion) == cupt


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PARSEMETSV.replace("em", "de"), "<stdin>:2: 'de', but {}:4 has 'em'"),
        (PARSEMETSV.replace("4\t!\t_\t_\n", ""), "<stdin>:3: the end of the sentence, but {}:6"),
        (PARSEMETSV * 2, "<stdin>:6: the other file ends"),
        ("", "{}:2: the other file ends"),
        (PARSEMETSV.replace("2:ID", "_"), "<stdin>:2: expression 2 is continued"),
        (COMPANION, "not parsemetsv"),
    ],
)
def test_a_companion_must_match(tmp_path, text, message):
    path = tmp_path / "companion.conllu"
    path.write_text(COMPANION)
    refusal = failure("convert", "--to", "cupt", "--companion", path, stdin=text)
    assert message.format(path) in refusal


def test_conllu_becomes_blind_cupt():
    done = run("convert", "--to", "cupt", stdin=COMPANION)
    assert {word["parseme:mwe"] for word in conllu.parse(done.stdout)[0]} == {"_"}
    assert "not annotated" in done.stderr


def test_encoded_expressions_are_not_dropped():
    encoded = output("vmwe-encode", stdin=PARSEMETSV)
    assert "ptnlp-vmwe-decode" in failure("convert", "--to", "parsemetsv", stdin=encoded)


@pytest.mark.parametrize(
    ("text", "expected"),
    [(TAGGED, "Vivo no Porto.\n"), (PARSEMETSV, "Deu em o!\n"), ("a_X b_Y\nc_Z\n", "a b\nc\n")],
)
def test_to_text(text, expected):
    assert convert("text", text) == expected


def harem(*documents):
    """Each document is a text and its entities as (start, end, label)."""
    records = [
        {
            "doc_id": f"D{number}",
            "doc_text": text,
            "entities": [
                {"text": text[start:end], "label": label, "start_offset": start, "end_offset": end}
                for start, end, label in entities
            ],
        }
        for number, (text, entities) in enumerate(documents)
    ]
    return json.dumps(records, indent=1)


def entities_by_document(treebank):
    documents = []
    for sentence in conllu.parse(treebank):
        if "newdoc id" in sentence.metadata:
            documents.append([])
        assert not any(word["misc"].get("NER", "").startswith("I") for word in sentence[:1])
        for misc in (token["misc"] for token in sentence):
            if "TokenRange" in misc:
                start, end = map(int, misc["TokenRange"].split(":"))
            if misc.get("NER", "O") != "O":
                first = start if misc["NER"][0] == "B" else documents[-1].pop()[0]
                documents[-1].append((first, end, misc["NER"][2:]))
    return documents


def test_harem_entities_keep_their_characters_wherever_they_fall():
    text = "\nFui àFeira do Livro. Disse-lhe: «o ex-Benfica dá 3,5%!»\n\nNo fim, saí.\n"
    rng, documents = random.Random(5), []
    for _ in range(200):
        letters = sorted(rng.sample([i for i, c in enumerate(text) if not c.isspace()], 8))
        pairs = zip(letters[::2], letters[1::2], strict=True)
        documents.append((text, [(first, last + 1, rng.choice("XY")) for first, last in pairs]))
    treebank = convert("conllu", harem(*documents))
    assert entities_by_document(treebank) == [entities for _, entities in documents]
    assert convert("text", treebank) == convert("text", harem(*documents)) == text * 200


def test_harem_to_columns_and_to_text():
    documents = harem(("Vi o ex-Benfica.", [(8, 15, "ORG")]), ("Saí.", []))
    expected = "Vi\tO\no\tO\nex-\tO\nBenfica\tB-ORG\n.\tO\n\nSaí\tO\n.\tO\n\n"
    assert convert("columns", documents) == expected
    assert convert("text", documents) == "Vi o ex-Benfica.\n\nSaí.\n"
    assert "ptnlp-convert --to conllu" in failure("vmwe-encode", stdin=documents)


RUI = harem(("O Rui saiu.", [(2, 5, "PESSOA")]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RUI[:-20], "the record is cut short"),
        (RUI.replace('"doc_text"', '"body"'), "document:1: no key 'text'"),
        (RUI.replace(": 2,", ": 0,"), "offsets 0:5 hold 'O Rui', not 'Rui'"),
        (RUI.replace(": 2,", ": 2.5,"), "expected whole-number offsets"),
        (RUI.replace("PESSOA", "A|B"), "the label 'A|B'"),
        (harem(("O Rui saiu.", [(0, 5, "A"), (2, 5, "B")])), "'Rui' of document 'D0' overlaps"),
        (harem(("O Rui saiu.", [(1, 2, "A")])), "only white space"),
    ],
)
def test_faulty_harem_documents(text, message):
    assert message in failure("convert", "--to", "conllu", stdin=text)


@pytest.mark.parametrize("target", ["conllu", "cupt", "parsemetsv", "columns", "text", "bioes"])
def test_empty_input_gives_empty_output(target):
    done = run("convert", "--to", target)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--to xml",
        "--to text --scheme bioes",
        "--to iob1 --scheme bioes",
        "--to text --field NER",
        "--to wordtag --field UPOS --field NER",
        "--to conllu --field a=b",
        "--to cupt --companion -",
    ],
)
def test_usage_errors(options):
    assert "see --help" in failure("convert", *options.split(), status=2)
