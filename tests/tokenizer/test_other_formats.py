"""Files that are not plain text are named, with a command that works; plain text is read."""

import gzip
import io
import re
import shutil
import subprocess
import zipfile

import conllu
import pytest
from in_process import run_here
from manual import in_bash

import ptnlp
from ptnlp.files.errors import UserError
from ptnlp.files.streams import whole_lines
from ptnlp.tokenizer.stream import tokenize

SENTENCE = "A Câmara não saiu."
PDF = (
    "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
    "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R/Resources<</Font"
    "<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>endobj\n"
    f"4 0 obj<</Length 47>>stream\nBT /F 12 Tf 9 50 Td ({SENTENCE}) Tj ET\nendstream endobj\n"
    "trailer<</Root 1 0 R>>\n"
).encode("cp1252")
TEXT_FORMATS = [
    ("HTML", "<!-- x -->\n<!doctype html><p>A <b>C&acirc;mara</b> não saiu.</p>"),
    ("HTML", f'<div class="a">{SENTENCE}</div>'),
    ("subtitles", "1\r\n00:00:01,000 --> 00:00:02,500\r\n<i>A Câmara</i>\r\nnão saiu.\r\n\r\n"),
    ("subtitles", f"WEBVTT\n\nNOTE x\n\nfirst\n00:01.000 --> 00:02.000\n<v Ana>{SENTENCE}\n"),
    ("subtitles", f"[Script Info]\n\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,{SENTENCE}\n"),
    ("LaTeX", f"% a\n\\documentclass{{book}}\n\\begin{{document}}{SENTENCE}\\end{{document}}"),
    ("WikiExtractor", f'<doc id="1" url="u" title="t">\n{SENTENCE}\n</doc>\n'),
    ("XML", f'<?xml version="1.0"?><texto>{SENTENCE}</texto>'),
    ("colour codes", "A \x1b[1;32mCâmara\x1b[0m não saiu."),
    ("CSV", f'id,NAME\n1,"{SENTENCE}"\n'),
    ("CSV", f"\ufeffid;NAME;ano\r\n1;{SENTENCE};2021\r\n"),
    ("a table", f"id\tNAME\n1\t{SENTENCE}\n"),
    ("JSON", f'[\n{{"NAME": "{SENTENCE}"}}]'),
]


def saved(folder, data, name="it's $(a) file"):
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder / name


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def refusal(*arguments):
    done = run_here(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def texts(annotated):
    return [sentence.metadata["text"] for sentence in conllu.parse(annotated)]


def require(tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


def following_the_advice(message):
    command = re.search(r"(?:with|in): (.*?)(?: \(or give|$)", message)[1]
    if not command.startswith("ptnlp-"):
        require(command.split()[0])
    return texts(in_bash(command if "ptnlp-" in command else f"{command} | ptnlp-tokenize").stdout)


@pytest.mark.parametrize(("name", "data"), TEXT_FORMATS)
def test_text_of_another_format_is_named_and_plain_reads_it(tmp_path, name, data):
    path = saved(tmp_path, data)
    message = refusal("tokenize", path)
    assert name in message.partition(";")[0]
    assert "--plain" in message
    assert run_here("tokenize", "--plain", path).stdout
    assert following_the_advice(message) == [SENTENCE]


def test_a_pdf(tmp_path):
    assert following_the_advice(refusal("tokenize", saved(tmp_path, PDF))) == [SENTENCE]


@pytest.mark.parametrize("kind", ["docx", "odt", "epub"])
def test_documents_are_known_without_their_suffix(tmp_path, kind):
    require("pandoc")
    command = ["pandoc", "-t", kind, "-o", "-"]
    data = subprocess.run(command, input=SENTENCE.encode(), capture_output=True, check=True).stdout
    assert following_the_advice(refusal("tokenize", saved(tmp_path, data)))[-1] == SENTENCE


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "soffice --cat"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a spreadsheet"),
        ("a", zipped({"xl/workbook.xml": ""}), "a spreadsheet"),
        ("a", r"{\rtf1\ansi Ol\'e1}", "RTF"),
        ("a", gzip.compress(b"Sim."), "gzip -dc"),
        ("a.zip", zipped({"a.txt": "Sim.", "b.txt": "Não."}), "several files ('a.txt', 'b.txt')"),
        ("a.zip", zipped({"a.txt": "Sim."})[:-9], "cut short"),
        ("a.zip", zipped({"a.txt": "Sim."}).replace(b"Sim", b"Nim"), "damaged"),
        ("a", '1,"Sim, vou.",pos\n2,Não vou,neg\n3,Talvez,neg\n', "CSV"),
        ("a", "Rui\tB-PER\nsaiu\tO\n\nSim\tO\n", "ptnlp-tag reads"),
        ("a", '{"text": "Sim."}\n', "--jsonl"),
    ],
)
def test_other_files_are_named(tmp_path, name, data, expected):
    assert expected in refusal("tokenize", saved(tmp_path, data, name))


@pytest.mark.parametrize(
    "command",
    [
        "tag -m ner @",
        "convert --to conllu @",
        "score @ @",
        "spans @",
        "vmwe-encode @",
        "vectors neighbours @ a",
        "charlm-prepare -o @.out @",
    ],
)
def test_every_command_names_them(tmp_path, command):
    files = {"PDF": PDF, "Word": zipped({"word/document.xml": ""}), "HTML": TEXT_FORMATS[1][1]}
    for name, data in files.items():
        path = saved(tmp_path, data, "a")
        assert name in refusal(*command.replace("@", str(path)).split())
        with pytest.raises(UserError, match=name):
            list(ptnlp.read(path))


def test_the_readers_of_columns_name_csv_and_have_a_way_through(tmp_path):
    rows = saved(tmp_path, f"id;texto\n1;{SENTENCE}\n2;Ela ficou em casa, com a mãe.\n")
    assert "this is CSV" in refusal("convert", "--to=conllu", rows)
    columns = saved(tmp_path, "<p>\tO\nRui\tB-PER\n")
    assert "--format columns" in refusal("spans", columns)
    assert "Rui" in run_here("spans", "--format=columns", columns).stdout


@pytest.mark.parametrize(
    "text",
    [
        "Sim, vou.\nNão, fico.\nTalvez, quem sabe.\n",
        "Subiu 1,5%\nCaiu 2,3%\nFicou em 0,1%\n",
        "comprar pão;\nlavar a louça;\nsair;\n",
        "\tEra uma vez.\n\tVeio a chuva.\n\tFim.\n",
        "1.\tObjeto\n2.\tPrazo\n2.1\tInício\na)\tdia\n",
        "Ana:\tVens?\nRui:\tVou.\nAna:\tBoa.\n",
        "oi,tudo bem\nsim,e tu\n",
        "Bom dia, Ana\nBoa tarde, Rui\n",
        "<Ana> olá\n<Rui> adeus\n",
        "<3 adoro o <b>Porto</b>\n",
        "%PDF-1.4 é a primeira linha de um PDF.\n",
        "1\nEra uma vez.\n",
    ],
)
def test_prose_that_resembles_them_is_read(tmp_path, text):
    done = run_here("tokenize", saved(tmp_path, text))
    assert "".join("".join(texts(done.stdout)).split()) == "".join(text.split()), done.stderr


def test_the_one_file_of_a_zip_is_read(tmp_path):
    data = zipped({"a/": "", "a/b.txt": SENTENCE, "__MACOSX/a/._b.txt": "\0"})
    assert texts(run_here("tokenize", saved(tmp_path, data, "b.zip")).stdout) == [SENTENCE]


@pytest.mark.parametrize(
    ("end", "mark"), [("\r\r\n", ""), ("\r\n", "\x1a"), ("\n", "\x1a" * 90), ("\r\r\n", "\x1a\r\n")]
)
@pytest.mark.parametrize(
    ("command", "clean"),
    [
        ("tokenize --no-offsets", "Vou à casa do\nRui.\n\nFim\n"),
        ("tokenize --jsonl", '{"text": "Sim.", "id": 1}\n'),
        ("convert --to conllu", "Rui\tB-PER\nSá\tI-PER\n\nSim\tO\n"),
    ],
)
def test_windows_and_dos_ends_give_the_clean_result(tmp_path, command, clean, end, mark):
    expected = run_here(*command.split(), saved(tmp_path, clean)).stdout
    given = saved(tmp_path, clean.replace("\n", end) + mark)
    assert run_here(*command.split(), given).stdout == expected != ""


def test_cr_cr_lf_is_one_line_end_wherever_a_chunk_ends():
    text = "um\r\r\ndois\r\r\n\r\r\nx\r\ry\r\n"
    whole = [sentence.render() for sentence in tokenize(text)]
    for cut in range(1, len(text)):
        chunks = [text[:cut], text[cut:]]
        lines = [line for run in whole_lines(chunks, "a", 99, "") for line in run]
        assert lines == ["um", "dois", "", "x", "", "y"]
        assert [sentence.render() for sentence in tokenize(chunks)] == whole
    assert "TokenRange=5:9" in whole[0]


def test_the_advice_for_one_cp1252_file_concerns_it_alone(tmp_path):
    saved(tmp_path, SENTENCE, "a.txt")
    odd = saved(tmp_path, SENTENCE.encode("cp1252"), "b.txt")
    done = run_here("tokenize", tmp_path)
    assert texts(done.stdout) == [SENTENCE]
    assert re.search(r"b\.txt:1: .*save this file as UTF-8.*give it alone with --enc", done.stderr)
    assert texts(run_here("tokenize", "--encoding", "cp1252", odd).stdout) == [SENTENCE]
    results = tmp_path / ".tokens"
    for options in ([], ["--skip-existing", "--encoding=cp1252"]):
        run_here("tokenize", tmp_path, "--output-dir", results, *options)
    assert [texts(path.read_text("utf-8")) for path in results.iterdir()] == [[SENTENCE]] * 2


@pytest.mark.parametrize("mark", "/|")
def test_tags_after_another_separator_get_a_remedy_that_works(tmp_path, mark):
    tagged = "Ana_NPROP pagou_V 1/2_NUM ._.\nSaiu_V\n"
    path = saved(tmp_path, tagged.replace("_", mark), "tagged")
    remedy = refusal("convert", "--to", "columns", path).partition("with: ")[2].strip()
    assert subprocess.check_output(f"{remedy} {path}", shell=True, text=True) == tagged


def test_brats_annotation_is_named(tmp_path):
    path = saved(tmp_path, "T1\tPESSOA 0 3\tAna\nT2\tLOCAL 12 17\tBraga\n", "text.ann")
    assert "brat" in refusal("convert", "--to", "conllu", path)


def test_stacked_span_tags_are_not_one_class(tmp_path):
    text = "A O\nCâmara B-ORG\nde I-ORG\nFaro I-ORG|B-LOC\nsaiu O\n"
    path = saved(tmp_path, text, "nested")
    assert "nested:4: 'I-ORG|B-LOC' is not a span tag" in refusal("score", path, path)
