"""ptnlp-tokenize as a user runs it."""

import gzip
import select
import subprocess
import sys

import conllu
import pytest
from commands import command_line, failure, output


def parsed(*arguments, **options):
    return conllu.parse(output("tokenize", *arguments, **options))


def metadata(key, sentences):
    return [sentence.metadata.get(key) for sentence in sentences]


def test_whole_output():
    blanks = "\t_" * 7
    assert output("tokenize", stdin="\ufeff Vou à rua.\r\n") == (
        "# newpar\n# sent_id = 1\n# text = Vou à rua.\n"
        f"1\tVou{blanks}\tSpacesBefore=\\s|TokenRange=1:4\n"
        f"2-3\tà{blanks}\tTokenRange=5:6\n2\ta{blanks}\t_\n3\ta{blanks}\t_\n"
        f"4\trua{blanks}\tSpaceAfter=No|TokenRange=7:10\n"
        f"5\t.{blanks}\tSpacesAfter=\\n|TokenRange=10:11\n\n"
    )


def test_sentence_per_line():
    sentences = parsed("--sentence-per-line", stdin="Sim. Não.\nfalou de\n\nmais\n")
    assert metadata("text", sentences) == ["Sim. Não.", "falou de", "mais"]


def test_paragraph_per_line():
    sentences = parsed("--paragraph-per-line", stdin="Sim. Não.\nfalou de\nmais\n\nFim\n")
    assert metadata("text", sentences) == ["Sim.", "Não.", "falou de", "mais", "Fim"]
    assert metadata("newdoc id", sentences) == ["d1", None, None, None, "d2"]
    assert ["newpar" in s.metadata for s in sentences] == [True, False, True, True, True]


def test_pretokenized():
    first, second = parsed("--pretokenized", stdin="Sim, do mar.\n(a) . B\n")
    assert [token["form"] for token in first] == ["Sim,", "do", "de", "o", "mar."]
    assert [token["form"] for token in second] == ["(a)", ".", "B"]


def test_line_options_exclude_each_other():
    assert "exclude" in failure("tokenize", "--pretokenized", "--paragraph-per-line", status=2)


def test_no_offsets():
    (sentence,) = parsed("--no-offsets", stdin="Bom dia!\n")
    assert [t["misc"] for t in sentence] == [None, {"SpaceAfter": "No"}, {"SpacesAfter": r"\n"}]


def test_id_prefix():
    assert metadata("sent_id", parsed("--id-prefix", "s", stdin="Sim. Não.")) == ["s1", "s2"]


def test_each_file_is_a_document_with_ids_and_offsets_of_its_own(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "a b.txt").write_text("Sim. Não.", encoding="utf-8")
    (tmp_path / "c.gz").write_bytes(gzip.compress(b"Fim."))
    sentences = parsed("sub/a b.txt", "c.gz", "c.gz", cwd=tmp_path)
    assert metadata("newdoc id", sentences) == ["sub/a b.txt", None, "c.gz", "c.gz~2"]
    ids = ["sub_a_b.txt-1", "sub_a_b.txt-2", "c.gz-1", "c.gz~2-1"]
    assert metadata("sent_id", sentences) == ids
    assert sentences[2][0]["misc"]["TokenRange"] == "0:3"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings(encoding):
    text = "Sim.\nA ação “boa”.\n"
    message = failure("tokenize", stdin=text.encode(encoding))
    assert "--encoding" in message
    assert f"<stdin>:{2 if encoding == 'cp1252' else 1}:" in message
    converted = output("tokenize", "--encoding", encoding, stdin=text.encode(encoding))
    assert converted == output("tokenize", stdin=text)


@pytest.mark.parametrize("text", ["", " \n\n"])
def test_no_tokens_no_output(text):
    assert output("tokenize", stdin=text) == ""


def test_conllu_is_refused():
    annotated = output("tokenize", stdin="Do mar.")
    assert "ptnlp-tag" in failure("tokenize", stdin=annotated)
    assert "ptnlp-tag" in failure("tokenize", stdin=annotated[annotated.index("1-2") :])
    assert len(parsed(stdin="# Título\n\n1\tcoisa\n")) == 2


def test_missing_file():
    assert "absent.txt" in failure("tokenize", "absent.txt")


def test_a_huge_word_is_one_token():
    (sentence,) = parsed(stdin=f"um {'a' * 300_000} fim")
    assert [len(token["form"]) for token in sentence] == [2, 300_000, 3]


PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@pytest.mark.parametrize("unit", ["x", "inconstitucionalissimamente" * 2 + " "])
def test_fifty_megabytes_without_a_break_take_flat_memory(unit):
    def peak(size):
        command = [sys.executable, "-c", PEAK_MEMORY, *command_line("tokenize")]
        text = (unit * (size // len(unit))).encode()
        return int(subprocess.run(command, input=text, capture_output=True, check=True).stdout)

    assert peak(50_000_000) < 1.5 * peak(5_000_000)


def answers(arguments, lines):
    """What comes out after each line while stdin stays open, and then at its end."""
    command = command_line("tokenize", *arguments)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as run:
        for line in lines:
            run.stdin.write(line.encode())
            assert select.select([run.stdout], [], [], 60)[0]
            yield run.stdout.read(1 << 16).decode()
        run.stdin.close()
        yield run.stdout.read().decode()


def test_a_slow_producer_gets_sentences_one_behind():
    blocks = answers([], ["Olá.\nSim.\n", "Título\n", "Fim.\n"])
    texts = [metadata("text", conllu.parse(block)) for block in blocks]
    assert texts == [["Olá."], ["Sim."], ["Título"], ["Fim."]]


def test_a_slow_producer_gets_each_line_at_once():
    lines = ["Olá\r\n", "\n Sim.\n"]
    blocks = list(answers(["--sentence-per-line"], lines))
    assert [metadata("text", conllu.parse(block)) for block in blocks] == [["Olá"], ["Sim."], []]
    assert "".join(blocks) == output("tokenize", "--sentence-per-line", stdin="".join(lines))
