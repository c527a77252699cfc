"""Checking that an optional install is present, and naming the command that adds it."""

from importlib.util import find_spec

from ptnlp.files.errors import FatalError

MODULES = {"train": ("torch", "onnx"), "transformer": ("torch", "transformers")}


def require_extra(extra: str, purpose: str) -> None:
    if missing := [name for name in MODULES[extra] if not find_spec(name)]:
        remedy = f"run pip install '.[{extra}]' in ptnlp's folder"
        raise FatalError(f"{purpose} needs {missing[0]}; {remedy}")
