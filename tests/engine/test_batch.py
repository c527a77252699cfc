"""Folders, --output-dir and JSON Lines, through the filters that need no model."""

import gzip
import json
import os
import resource
import subprocess

import conllu
import pytest
from commands import command_line, failure, on_terminal, output, run


@pytest.fixture(autouse=True)
def news(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "news"
    (folder / "2021" / ".git").mkdir(parents=True)
    (folder / "b c.txt").write_text("Choveu em Faro.\n")
    (folder / "2021" / "03.04").write_text("Fez sol.\n")
    (folder / "a.txt.gz").write_bytes(gzip.compress(b"Nevou."))
    (folder / ".DS_Store").write_bytes(b"\0")
    (folder / "2021" / ".git" / "HEAD").write_bytes(b"\0")
    return folder


def tree(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def metadata(key, text):
    return [s.metadata[key] for s in conllu.parse(text) if key in s.metadata]


def test_a_folder_is_its_visible_files_in_order(news):
    (news / "2021" / "loop").symlink_to(news)
    os.mkfifo(news / "pipe")
    paths = ["news/2021/03.04", "news/a.txt.gz", "news/b c.txt"]
    assert output("tokenize", "news") == output("tokenize", *paths)
    assert metadata("newdoc id", output("tokenize", "news/")) == paths


def test_names_that_differ_only_in_a_space_keep_their_own_ids(news):
    (news / "b_c.txt").write_text("Sim.")
    (news / "d\n\x1b.txt").write_text("Sim.")
    text = output("tokenize", "b c.txt", "b_c.txt", "d\n\x1b.txt", cwd=news)
    assert metadata("newdoc id", text) == ["b c.txt", "b_c.txt", r"d\u000A\u001B.txt"]
    assert metadata("sent_id", text) == ["b_c.txt-1", "b_c.txt~2-1", "d__.txt-1"]


def test_output_dir_keeps_the_tree(tmp_path):
    assert output("tokenize", "news", "--output-dir", "out/new") == ""
    assert tree(tmp_path / "out" / "new") == {
        "2021/03.04.conllu": output("tokenize", "news/2021/03.04"),
        "a.conllu": output("tokenize", "news/a.txt.gz"),
        "b c.conllu": output("tokenize", "news/b c.txt"),
    }


def test_a_rerun_skips_what_is_done_and_reads_no_result(news):
    output("tokenize", "news", "--output-dir", "news/out")
    first = tree(news / "out")
    (news / "out" / "a.conllu").write_text("mine")
    (news / "out" / "b c.conllu").unlink()
    output("tokenize", "news", "--output-dir", "news/out", "--skip-existing")
    assert tree(news / "out") == first | {"a.conllu": "mine"}
    output("tokenize", "news", "--output-dir", "news/out", "--overwrite")
    assert tree(news / "out") == first


def test_a_file_that_was_not_named_is_never_replaced(news, tmp_path):
    (tmp_path / "gold").mkdir()
    (tmp_path / "gold" / "b c.conllu").write_text("annotated")
    message = failure("tokenize", "news", "--output-dir", "gold")
    assert "gold/b c.conllu: exists already; add --overwrite or --skip-existing" in message
    assert tree(tmp_path / "gold") == {"b c.conllu": "annotated"}
    output("tokenize", "news/b c.txt", "--output-dir", "tagged")
    assert "news/b c.txt: exists already" in failure("view", "tagged", "--output-dir", "news")
    assert (news / "b c.txt").read_text() == "Choveu em Faro.\n"


def test_a_file_that_appears_during_the_run_is_kept(tmp_path):
    os.mkfifo("slow.txt")
    line = command_line("tokenize", "slow.txt", "--output-dir", "out")
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        with open("slow.txt", "w") as pipe:
            (tmp_path / "out" / "slow.conllu").write_text("another run's")
            pipe.write("Sim.")
        assert "out/slow.conllu: was made meanwhile" in process.stderr.read()
    assert process.returncode == 1
    assert tree(tmp_path / "out") == {"slow.conllu": "another run's"}


@pytest.mark.parametrize(("mode", "message"), [("a", "another file"), ("w", "emptied")])
def test_a_named_input_that_is_stdout_is_refused(news, mode, message):
    with (news / "b c.txt").open(mode) as stream:
        line = command_line("tokenize", "news/b c.txt")
        done = subprocess.run(line, stdout=stream, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert message in done.stderr
    assert "\t" not in (news / "b c.txt").read_text()


def test_stdout_inside_the_folder_is_not_read(news):
    expected = output("tokenize", "news")
    (news / "z.conllu").write_text(expected)
    with (news / "z.conllu").open("a") as stream:
        subprocess.run(command_line("tokenize", "news"), stdout=stream, check=True)
    assert (news / "z.conllu").read_text() == 2 * expected


def test_a_bad_file_is_reported_and_the_others_are_done(news, tmp_path):
    expected = output("tokenize", "news")
    (news / "b\x1b[2J.txt").write_bytes(b"Sim.\na\xe7\xe3o")
    done = run("tokenize", "news")
    assert (done.returncode, done.stdout) == (1, expected)
    assert r"news/b\x1b[2J.txt:2: not utf-8" in done.stderr
    (news / "broken").symlink_to("absent")
    done = run("tokenize", "news", "--output-dir", "out")
    assert done.returncode == 1
    assert "news/broken: No such file" in done.stderr
    assert "2 of 5 files failed" in done.stderr
    assert sorted(tree(tmp_path / "out")) == ["2021/03.04.conllu", "a.conllu", "b c.conllu"]


def test_a_result_that_does_not_fit_leaves_the_old_one(news, tmp_path):
    output("tokenize", "news", "--output-dir", "out")
    before = tree(tmp_path / "out")
    (news / "b c.txt").write_text("Choveu em Faro. " * 1000)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    done = run("tokenize", "news", "--output-dir", "out", "--overwrite", preexec_fn=limit)
    assert done.returncode == 1
    assert "out/b c.conllu: File too large" in done.stderr
    assert tree(tmp_path / "out") == before


def test_clashes_are_refused_before_any_work(news, tmp_path):
    (news / "a.md").write_text("Sim.")
    assert "both go to out/a.conllu" in failure("tokenize", "news", "--output-dir", "out")
    assert not (tmp_path / "out").exists()
    assert "of its own" in failure("tokenize", "news", "--output-dir", "news/.")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_no_result_overwrites_an_input(news, tmp_path, link):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a.conllu").write_text("Meu texto.")
    link(tmp_path / "out" / "a.conllu", news / "z.txt")
    assert "overwrite the input news/z.txt" in failure("tokenize", "news", "--output-dir", "out")
    assert tree(tmp_path / "out") == {"a.conllu": "Meu texto."}


@pytest.mark.parametrize("command", ["tag --rules", "convert --to conllu --map"])
def test_no_result_overwrites_the_file_of_an_option(news, tmp_path, command):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a.conllu").write_text("PESSOA\tAna\n")
    (tmp_path / "a.conllu").write_text(output("tokenize", stdin="Ana saiu."))
    arguments = "out/a.conllu a.conllu --output-dir out --overwrite"
    assert "overwrite the input out/a.conllu" in failure(*f"{command} {arguments}".split())
    assert tree(tmp_path / "out") == {"a.conllu": "PESSOA\tAna\n"}


def test_misuse(tmp_path):
    (tmp_path / "empty").mkdir()
    assert "no files" in failure("tokenize", "empty")
    assert "stdin" in failure("tokenize", "--output-dir", "out", status=2)
    assert "--output-dir" in failure("tokenize", "news", "--skip-existing", status=2)
    assert "--output-dir" in failure("tokenize", "news", "--overwrite", status=2)
    both = ("--output-dir", "out", "--overwrite", "--skip-existing")
    assert "exclude each other" in failure("tokenize", "news", *both, status=2)


def test_a_terminal_gets_a_progress_bar():
    _, shown = on_terminal("stderr", command_line("tokenize", "news", "--output-dir", "o"))
    assert "0/3" in shown
    assert run("tokenize", "news", "--output-dir", "o", "--overwrite").stderr == ""


def test_expressions_go_to_folders_and_back(tmp_path):
    header = "# global.columns = ID FORM PARSEME:MWE\n"
    body = "1\tDeu\t1:LVC.full\n2\tpasseios\t1\n\n"
    (tmp_path / "in").mkdir()
    for name in ("a.cupt", "b.cupt"):
        (tmp_path / "in" / name).write_text(header + body)
    output("vmwe-encode", "in", "--output-dir", "tags")
    assert sorted(tree(tmp_path / "tags")) == ["a.tags", "b.tags"]
    output("vmwe-decode", "tags", "--output-dir", "back")
    assert tree(tmp_path / "back") == tree(tmp_path / "in")
    assert output("vmwe-decode", "tags") == header + 2 * body


def test_each_record_is_a_document(tmp_path):
    records = [
        {"id": "caso 7/21", "text": "Sim.\n\nNão."},
        {"id": 0, "text": "Olá \ud83d Ana"},
        {"text": "Fim"},
    ]
    lines = "\r\n\r\n".join(map(json.dumps, records))
    (tmp_path / "d.jsonl.gz").write_bytes(gzip.compress(lines.encode("utf-8-sig")))
    text = output("tokenize", "d.jsonl.gz")
    assert metadata("newdoc id", text) == ["caso 7/21", "0", "d.jsonl.gz:5"]
    assert metadata("sent_id", text) == ["caso_7_21-1", "caso_7_21-2", "0-1", "d.jsonl.gz:5-1"]
    assert [t["misc"]["TokenRange"] for t in conllu.parse(text)[2]] == ["0:3", "4:5", "6:9"]
    piped = output("tokenize", "--jsonl", "--paragraph-per-line", stdin=lines)
    assert piped == text.replace("d.jsonl.gz", "<stdin>")


def test_other_keys():
    line = '{"url": "u", "body": "Sim."}'
    text = output("tokenize", "--text-key", "body", "--id-key", "url", stdin=line)
    assert (metadata("newdoc id", text), metadata("text", text)) == (["u"], ["Sim."])
    assert "--text-key" in failure("tokenize", "--jsonl", stdin=line)
    assert "--id-key" in failure("tokenize", "--text-key", "body", "--id-key", "n", stdin=line)
    assert "--jsonl" in run("tokenize", stdin=line).stderr


@pytest.mark.parametrize("line", ['{"text": "a', "[1]", '{"text": null}', "[" * 9999], ids=len)
def test_a_bad_record_names_its_line(line):
    assert "<stdin>:2: " in failure("tokenize", "--jsonl", stdin='{"text": "Sim."}\n' + line)


def test_a_pipe_does_not_read_the_file_that_its_end_is_filling(news):
    (news / "b c.txt").write_text("Choveu em Faro. " * 5000)
    expected = output("tokenize", "news")
    (news / "names.tsv").touch()
    with subprocess.Popen(command_line("tokenize", "news"), stdout=subprocess.PIPE) as process:
        first = process.stdout.read(1)
        (news / "names.tsv").write_text("Faro\tLOCAL\n")
        assert (first + process.stdout.read()).decode() == expected


def test_a_clash_inside_one_folder_has_a_remedy_that_applies(news):
    (news / "a.pdf").write_text("%PDF")
    assert "choose by suffix" in failure("tokenize", "news", "--output-dir", "out")


def test_the_text_of_one_document_does_not_run_into_the_next():
    expected = "Fez sol.\nNevou.\n\nChoveu em Faro.\n"
    assert output("convert", "--to", "text", stdin=output("tokenize", "news")) == expected
    output("tokenize", "news", "--output-dir", "out")
    assert output("convert", "--to", "text", "out") == expected


def test_no_result_is_conllu_under_the_suffix_of_json(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Faro", "label": [[0, 4, "LOCAL"]]}')
    arguments = ("convert", "--map", "per-org-loc", "a.jsonl", "--output-dir", "out")
    assert "give --to" in failure(*arguments, status=2)
    output(*arguments, "--to", "jsonl")
    assert json.loads(tree(tmp_path / "out")["a.jsonl"])["label"] == [[0, 4, "LOC"]]
