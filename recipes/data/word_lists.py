"""Lexicons that are published in several files, as one."""

from pathlib import Path

from downloads import File


def joined(files: list[File], held_out: list[str]) -> bytes:
    return "".join(f"{line}\n" for file in files for line in file.lines() if line).encode()


def with_upos(files: list[File], held_out: list[str]) -> bytes:
    """PortiLexicon's rows are a form, a lemma and features, in a file named for their UPOS."""
    rows = ((x.rpartition("\t"), Path(file.name).stem) for file in files for x in file.lines() if x)
    return "".join(f"{start}\t{upos}\t{feats}\n" for (start, _, feats), upos in rows).encode()
