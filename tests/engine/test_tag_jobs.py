"""ptnlp-tag over many files and several processes."""

import itertools
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from commands import command_line, output, run
from toy_corpus import as_conllu, sentences

import ptnlp
from ptnlp.corpus.documents import in_contexts
from ptnlp.engine.cores import count_cores
from ptnlp.engine.files import map_files
from ptnlp.engine.passages import sentence_job
from ptnlp.features import type_cache
from ptnlp.files import streams as source
from ptnlp.formats.reader import ReadOptions, parse_text, read_files

MANY = as_conllu(sentences(4000, seed=5), ())
BLOCKS = [block + "\n\n" for block in MANY.strip().split("\n\n")]


@pytest.fixture(scope="module")
def tagged():
    return output("tag", "-m", "ner", "--jobs", 1, stdin=MANY)


def test_any_number_of_jobs_gives_the_same(tagged):
    assert output("tag", "-m", "ner", "--jobs", 3, stdin=MANY) == tagged


def test_so_do_threads_in_one_process(tagged):
    annotated = ptnlp.load("ner", threads=2).stream(parse_text([MANY], "x", ReadOptions()))
    assert "".join(sentence.render() for sentence in annotated) == tagged


def test_a_header_is_written_once_and_read_by_every_worker():
    header = "# global.columns = FORM UPOS\n"
    rows = "As\t_\ncasas\t_\n\n" * 9000
    given = header + rows + "# global.columns = UPOS FORM\n\n" + "_\tcasas\n\n" * 9000
    text = output("tag", "-m", "pos", "--output-field=UPOS", "-j2", stdin=given)
    assert text.startswith(header + "As\tDET\ncasas\tNOUN\n\n" * 9000 + "# global.columns = UPOS")
    assert (text.count("global"), text.count("\tcasas\n"), text.count("_")) == (2, 9000, 0)


def test_bad_files_cost_the_others_nothing(tmp_path, tagged):
    (tmp_path / "in").mkdir()
    for number in range(100):
        (tmp_path / f"in/{number:03}.conllu").write_text("".join(BLOCKS[40 * number :][:40]))
    (tmp_path / "in/010-long.conllu").write_text(BLOCKS[0] + "1\tgato\n\n" + MANY)
    (tmp_path / "in/020-no-place").write_text("O_ART gato_N dorme_V\n")
    (tmp_path / "in/030-raw.txt").write_text("O gato dorme no sofá, e o cão ladra lá fora.\n")
    (tmp_path / "in/040-empty").touch()
    command = ["tag", "-m", "ner", "-j2", "in", "--output-dir", "out"]
    done = run(*command, cwd=tmp_path)
    assert done.returncode == 1
    assert [line.split(":")[1] for line in done.stderr.splitlines()] == [
        *(" in/010-long.conllu", " in/020-no-place", " in/030-raw.txt"),
        " 3 of 104 files failed; the others are done",
    ]
    results = sorted((tmp_path / "out").iterdir())
    assert (len(results), "".join(map(Path.read_text, results))) == (101, tagged)
    results[0].write_text("mine")
    results[50].unlink()
    run(*command, "--skip-existing", cwd=tmp_path)
    assert "".join(map(Path.read_text, results[1:])) == tagged.split("\n\n", 40)[40]
    assert results[0].read_text() == "mine"


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs Linux")
@pytest.mark.parametrize("ending", ["ctrl-c", "closed pipe", "kill", "dead worker"])
def test_no_worker_is_left(tmp_path, ending):
    (tmp_path / "many").write_text(MANY * 10)
    with (tmp_path / "many").open("rb") as given:
        tagger = subprocess.Popen(
            command_line("tag", "-m", "ner", "-j2"),
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            # A shell's background job, as this run may be, inherits an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        tagger.stdout.readline()
        # Nobody is reading, so it must not run on through its input.
        assert os.lseek(given.fileno(), 0, os.SEEK_CUR) < 4 * len(MANY)
    workers = Path(f"/proc/{tagger.pid}/task/{tagger.pid}/children").read_text().split()
    assert len(workers) == 2
    {
        "ctrl-c": lambda: os.killpg(tagger.pid, signal.SIGINT),
        "closed pipe": tagger.stdout.close,
        "kill": tagger.kill,
        "dead worker": lambda: os.kill(int(workers[0]), signal.SIGKILL),
    }[ending]()
    # The workers hold stderr too, so this waits for them.
    _, message = tagger.communicate(timeout=60)
    while any(map(is_alive, workers)):
        time.sleep(0.01)
    statuses = {"ctrl-c": 130, "closed pipe": -signal.SIGPIPE, "kill": -9, "dead worker": 1}
    assert tagger.returncode == statuses[ending]
    died = f"ptnlp-tag: a worker (process {workers[0]}) died; if memory ran out, lower --jobs"
    assert message.decode().strip() == (died if ending == "dead worker" else "")


def test_vectors_are_the_same_from_workers(tmp_path):
    (tmp_path / "a.conllu").write_text(BLOCKS[0] + "# só um comentário\n\n" * 3000 + BLOCKS[1])
    output("charlm-embed", "-j2", "a.conllu", "--output-dir", "out", cwd=tmp_path)
    alone = output("charlm-embed", "-j1", "a.conllu", cwd=tmp_path)
    assert (tmp_path / "out/a.conllu").read_text() == alone


def test_windows_are_cut_only_between_contexts(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "CHUNK_BYTES", 300)
    paths = [str(tmp_path / name) for name in "ab"]
    Path(paths[0]).write_text("".join(BLOCKS[:70]) + "# newdoc\n" + "".join(BLOCKS[70:200]))
    Path(paths[1]).write_text("O_ART gato_N dorme_V\n\n" * 200)

    def first_lines(given):
        return [run[0].line for run in in_contexts(given) for _ in run]

    job = sentence_job(first_lines, list, ReadOptions(), 20, runs_in_torch=True, reads_context=True)
    found = [x for file in map_files(job, paths, 2) for result in file for x in result.output]
    assert found == first_lines(read_files(paths))


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}),
        (
            "3:cpu,cpuacct:/docker/x\n2:memory:/",
            {"cpu,cpuacct/cpu.cfs_quota_us": "150000", "cpu,cpuacct/cpu.cfs_period_us": "50000"},
        ),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, membership, files):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert count_cores(tmp_path) == 8
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert count_cores(tmp_path) == 3


def test_rows_of_the_type_cache_stay_right_as_it_overflows(monkeypatch):
    monkeypatch.setattr(type_cache, "CAPACITY", 20)
    cache = type_cache.TypeCache(lambda forms: np.array([[float(x)] for x in forms], np.float32))
    dice = random.Random(0)
    asked = [dice.choices(range(60), k=dice.randint(1, 40)) for _ in range(200)]
    answers = [cache.find(list(map(str, numbers))) for numbers in asked]
    assert [table[:, 0].tolist() for table in answers] == asked


@pytest.mark.parametrize("n_lines", range(40, 64))
def test_an_interrupt_at_any_line_leaves_the_type_cache_right(monkeypatch, n_lines):
    monkeypatch.setattr(type_cache, "CAPACITY", 8)
    cache = type_cache.TypeCache(lambda forms: np.array([[float(x)] for x in forms], np.float32))
    lines = itertools.count()

    def interrupt(frame, event, _):
        if frame.f_code.co_name == "keep" and next(lines) == n_lines:
            raise KeyboardInterrupt
        return interrupt

    dice, tracer = random.Random(0), sys.gettrace()
    asked = [dice.sample(range(14), 5) for _ in range(60)]
    sys.settrace(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            [cache.find(list(map(str, numbers))) for numbers in asked]
    finally:
        sys.settrace(tracer)
    answers = [cache.find(list(map(str, numbers))) for numbers in asked]
    assert [table[:, 0].tolist() for table in answers] == asked


def test_the_type_cache_keeps_a_form_that_recurs_among_any_number_of_others(monkeypatch):
    monkeypatch.setattr(type_cache, "CAPACITY", 20)
    embedded = []

    def embed(forms):
        embedded.extend(forms)
        return np.zeros((len(forms), 1), np.float32)

    cache = type_cache.TypeCache(embed)
    for number in range(100):
        cache.find([f"{number}{letter}" for letter in "abcde"] + ["de"] * (number > 50))
    assert embedded.count("de") == 1
