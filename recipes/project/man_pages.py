"""Write each command's man page from its --help: `python recipes/project/man_pages.py FOLDER`."""

import inspect
import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import click

from ptnlp import __version__
from ptnlp.cli.command import Command

PROJECT = Path(__file__).parents[2] / "pyproject.toml"


def escaped(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = "".join(letter if letter.isascii() else rf"\[u{ord(letter):04X}]" for letter in text)
    return "\n".join(rf"\&{line}" if line.startswith(".") else line for line in text.split("\n"))


def paragraph(text: str) -> str:
    # Click keeps the lines of a paragraph that opens with a backspace.
    if text.startswith("\b"):
        return f".PP\n.nf\n{escaped(text[2:])}\n.fi"
    return f".PP\n{escaped(text)}"


def option_lines(command: click.Command, context: click.Context) -> list[str]:
    options = (p for p in command.get_params(context) if isinstance(p, click.Option))
    records = (option.get_help_record(context) for option in options)
    return [f".TP\n\\fB{escaped(flags)}\\fR\n{escaped(text)}" for flags, text in records]


def subcommand(command: click.Command, context: click.Context) -> list[str]:
    usage = " ".join([str(command.name), *command.collect_usage_pieces(context)])
    description = map(paragraph, inspect.cleandoc(command.help or "").split("\n\n"))
    return [f".SS {escaped(usage)}", *description, *option_lines(command, context)]


def man_page(command: Command, others: list[str]) -> str:
    context, name = click.Context(command, **command.context_settings), str(command.name)
    summary, *description = inspect.cleandoc(command.help or "").split("\n\n")
    lines = [
        f'.TH {escaped(name.upper())} 1 "" "ptnlp {__version__}" "ptnlp manual"',
        ".SH NAME",
        escaped(f"{name} - {summary[0].lower()}{summary[1:].rstrip('.')}"),
        ".SH SYNOPSIS",
        f".B {escaped(name)}",
        escaped(" ".join(command.collect_usage_pieces(context))),
        ".SH DESCRIPTION",
        *map(paragraph, description),
        ".SH OPTIONS",
        *option_lines(command, context),
        *(x for sub in getattr(command, "commands", {}).values() for x in subcommand(sub, context)),
        ".SH EXAMPLES",
        f".nf\n{escaped(command.examples)}\n.fi",
        ".SH EXIT STATUS",
        "0 on success, 1 for bad input, 2 for a mistake in the command line.",
        ".SH SEE ALSO",
        ",\n".join(f".BR {escaped(other)} (1)" for other in others),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    scripts = tomllib.loads(PROJECT.read_text())["project"]["scripts"]
    for name, entry_point in scripts.items():
        page = man_page(resolve_name(entry_point), [other for other in scripts if other != name])
        Path(sys.argv[1], f"{name}.1").write_text(page)
