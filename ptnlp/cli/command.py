"""What every command shares: --help with an example, --version, and one-line errors."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO, NoReturn

import click

from ptnlp import __version__
from ptnlp.files.errors import UserError


class Command(click.Command):
    def __init__(self, *args: Any, examples: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples.strip("\n")

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            formatter.write("".join(f"  {line}\n" for line in self.examples.splitlines()))

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        # As for any Unix filter, a closed pipe ends the process silently.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        # Sentences are many small lists without cycles: frequent garbage collection is wasted.
        gc.set_threshold(200_000, 20, 20)
        if sys.stdout is None:
            _print_message(self.name, "stdout is closed; send it to /dev/null instead")
            sys.exit(1)
        # Click's completion scripts call the command with _PTNLP_NAME_COMPLETE set.
        if any(name.startswith("_PTNLP_") for name in os.environ):
            from ptnlp.cli.completion import add_completion

            add_completion(self)
        try:
            status = super().main(*args, **{**kwargs, "standalone_mode": False})
            sys.stdout.flush()
        except click.UsageError as error:
            self._fail(f"{error.format_message().rstrip('.')}; see --help", 2)
        except (UserError, OSError) as error:
            self._fail(describe(error), 1)
        except MemoryError:
            self._fail("out of memory", 1)
        except click.Abort:
            sys.exit(128 + signal.SIGINT)
        # Skip the garbage collection at exit, which would walk every cache.
        gc.freeze()
        sys.exit(status or 0)

    def _fail(self, message: str, status: int) -> NoReturn:
        try:
            sys.stdout.flush()
        except OSError:
            # Otherwise Python reports the same failure again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        _print_message(self.name, message)
        sys.exit(status)


class Group(Command, click.Group):
    pass


def command(
    name: str, *, examples: str, subcommands: Sequence[click.Command] = ()
) -> Callable[[Callable[..., None]], click.Command]:
    """The function's docstring and the examples are the source of both --help and the man page."""

    def decorate(function: Callable[..., None]) -> click.Command:
        version = click.version_option(__version__, prog_name=name, message="%(prog)s %(version)s")
        settings = {"help_option_names": ["-h", "--help"]}
        kind: dict[str, Any] = {"cls": Command}
        if subcommands:
            kind = {"cls": Group, "commands": subcommands, "no_args_is_help": False}
        as_command = click.command(name, examples=examples, context_settings=settings, **kind)
        result: click.Command = version(as_command(function))
        return result

    return decorate


def note(message: str) -> None:
    """Print a message to stderr, after the command's name."""
    _print_message(click.get_current_context().find_root().command.name, message)


def describe(error: UserError | OSError) -> str:
    if isinstance(error, UserError):
        return str(error)
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}"


def _print_message(name: str | None, message: str) -> None:
    """Print one line to stderr, escaping any control characters, as from a file's name."""
    line = " ".join(message.split())
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
    # Erase any progress bar first.
    clear = "\r\x1b[K" if sys.stderr.isatty() and "tqdm" in sys.modules else ""
    click.echo(f"{clear}{name}: {shown}", err=True)


def data_stream() -> BinaryIO:
    """Stdout as bytes, buffered even under PYTHONUNBUFFERED; closed with the command."""
    stream = open(sys.stdout.fileno(), "wb", buffering=1 << 16, closefd=False)  # noqa: SIM115
    return click.get_current_context().with_resource(stream)
