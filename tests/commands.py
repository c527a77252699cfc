"""Running the installed commands, as a user would."""

import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent
FIXTURES = Path(__file__).parent / "fixtures"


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


def failure(name, *arguments, stdin="", status=1, **options):
    """The one line on stderr of a run that must fail."""
    done = run(name, *arguments, stdin=stdin, **options)
    assert done.returncode == status, done.stderr
    assert done.stderr.count("\n") == 1, done.stderr
    assert done.stderr.startswith(f"ptnlp-{name}: ")
    return done.stderr
