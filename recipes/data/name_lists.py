"""Lists of names that are published as CSV, as a name a line with its count if it has one."""

import csv
from collections.abc import Callable

from downloads import File

from ptnlp.files.errors import UserError


def census(files: list[File], held_out: list[str]) -> bytes:
    """A column counts the births of each decade, and is empty where they are few."""

    def line(row: dict[str, str]) -> str:
        births = sum(int(row[f"ate{year}"] or 0) for year in range(1930, 2011, 10))
        return f"{row['Nome']}\t{births}"

    return _lines(files[0], line, "the columns `Nome` and `ate1930` to `ate2010`")


def register(files: list[File], held_out: list[str]) -> bytes:
    expected = "the columns `nome` and `numero`; check out the commit of docs/corpora.md"
    return _lines(files[0], lambda row: f"{row['nome']}\t{int(row['numero'])}", expected)


def municipalities(files: list[File], held_out: list[str]) -> bytes:
    return _lines(files[0], lambda row: row["nome"], "a column `nome`")


def _lines(file: File, line: Callable[[dict[str, str]], str], expected: str) -> bytes:
    rows = csv.DictReader(file.lines(), restval="")
    try:
        return "".join(f"{line(row)}\n" for row in rows).encode()
    except (csv.Error, KeyError, ValueError):
        raise UserError(f"expected {expected}", file.name) from None
