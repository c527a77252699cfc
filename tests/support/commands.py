"""Running the installed commands, as a user would."""

import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

BIN = Path(sys.executable).parent
FIXTURES = Path(__file__).parents[1] / "fixtures"


def command_line(name, *arguments):
    return [str(BIN / f"ptnlp-{name}"), *map(str, arguments)]


def run(name, *arguments, stdin="", **options):
    """The finished process, with stdout and stderr decoded and line ends untouched."""
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    done = subprocess.run(
        command_line(name, *arguments), input=data, capture_output=True, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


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
