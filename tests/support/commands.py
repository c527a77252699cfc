"""Running the installed commands, as a user would."""

import multiprocessing
import os
import pty
import runpy
import subprocess
import sys
import tempfile
import termios
from contextlib import suppress
from pathlib import Path

BIN = Path(sys.executable).parent
FIXTURES = Path(__file__).parents[1] / "fixtures"
# Importing torch takes longer than a tiny run, so these are forked from a process that has it.
NEED_TORCH = ("train", "charlm-train", "charlm-import")
WITH_TORCH = multiprocessing.get_context("forkserver")
WITH_TORCH.set_forkserver_preload(["torch", "torch._dynamo", "onnx"])


def command_line(name, *arguments):
    return [str(BIN / f"ptnlp-{name}"), *map(str, arguments)]


def run(name, *arguments, stdin="", **options):
    """The finished process, with stdout and stderr decoded and line ends untouched."""
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    command = command_line(name, *arguments)
    if name in NEED_TORCH and not data and set(options) <= {"cwd"}:
        done = _run_with_torch(command, options.get("cwd", Path.cwd()))
    else:
        done = subprocess.run(command, input=data, capture_output=True, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def _run_with_torch(command, cwd):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        child = WITH_TORCH.Process(target=_become, args=(command, cwd, dict(os.environ), streams))
        child.start()
        child.join()
        return subprocess.CompletedProcess(
            command, child.exitcode, *(path.read_bytes() for path in streams[1:])
        )


def _become(command, cwd, environment, streams):
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    multiprocessing.set_start_method(None, force=True)
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")


def output(name, *arguments, stdin="", **options):
    """The stdout of a run that must succeed."""
    done = run(name, *arguments, stdin=stdin, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def on_terminal(stream, command, **options):
    """A run that must succeed, and all that it showed with `stream` sent to a terminal."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    done = subprocess.run(command, check=True, **{stream: theirs}, **options)
    os.close(theirs)
    shown = b""
    # Linux ends a closed terminal with an error.
    with suppress(OSError):
        while piece := os.read(ours, 1 << 16):
            shown += piece
    os.close(ours)
    return done, shown.decode()


def failure(name, *arguments, stdin="", status=1, **options):
    """The one line on stderr of a run that must fail."""
    done = run(name, *arguments, stdin=stdin, **options)
    assert done.returncode == status, done.stderr
    assert done.stderr.count("\n") == 1, done.stderr
    assert done.stderr.startswith(f"ptnlp-{name}: ")
    return done.stderr
