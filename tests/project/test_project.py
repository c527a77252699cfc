"""The layers, the manual and the installed package."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from commands import failure, output
from toy_corpus import as_conllu, sentences
from training_runs import entities

import ptnlp

ROOT = Path(__file__).parents[2]
SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
COMMANDS = [script.removeprefix("ptnlp-") for script in SCRIPTS]
HEAVY = {"numpy", "onnxruntime", "torch"}
# Each layer may import its own libraries, and the layers before it with theirs.
LAYERS = {
    "files": {"numpy", "safetensors", "msgspec"},
    "corpus": {"regex"},
    "formats": set(),
    "tokenizer": set(),
    "query": {"re2"},
    "scoring": set(),
    "convert": set(),
    "viewer": set(),
    "decoding": {"numba"},
    "features": {"tokenizers"},
    "network": {"torch", "transformers"},
    "backends": {"onnxruntime"},
    "tasks": set(),
    "charlm": set(),
    "tagging": {"stdnum"},
    "engine": set(),
    "api": {"conllu"},
    "training": {"onnx", "tqdm"},
    "cli": {"click"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names if "." in node.module)


def test_imports_point_up_the_layers():
    assert {path.parent.name for path in ROOT.glob("ptnlp/*/__init__.py")} == set(LAYERS)
    allowed = {"ptnlp", *sys.stdlib_module_names}
    for layer, libraries in LAYERS.items():
        allowed |= {f"ptnlp.{layer}", *libraries}
        for path in (ROOT / "ptnlp" / layer).rglob("*.py"):
            for name in imports(path):
                assert ".".join(name.split(".")[: 1 + name.startswith("ptnlp")]) in allowed, path


def test_no_files_import_each_other_in_a_circle():
    paths = (path for path in (ROOT / "ptnlp").rglob("*.py") if path.stem != "__init__")
    graph = {".".join(x.relative_to(ROOT).with_suffix("").parts): set(imports(x)) for x in paths}
    assert set(TopologicalSorter(graph).static_order()) >= set(graph)


def test_no_two_classes_share_a_name():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "ptnlp").rglob("*.py"))
    names = Counter(re.findall(r"^class (\w+)", source, re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []


def test_init_files_import_nothing_heavy():
    assert not [
        name for path in (ROOT / "ptnlp").glob("*/**/__init__.py") for name in imports(path)
    ]
    script = "import sys, ptnlp; print(*sys.modules); ptnlp.tokenize('Olá.'); print(*sys.modules)"
    at_first, later = subprocess.check_output(
        [sys.executable, "-c", script], text=True
    ).splitlines()
    assert [name for name in at_first.split() if name.startswith("ptnlp")] == ["ptnlp"]
    assert not HEAVY & set(later.split())


def test_loading_the_commands_imports_nothing_heavy():
    modules = ", ".join(entry_point.partition(":")[0] for entry_point in SCRIPTS.values())
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not HEAVY & set(loaded)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_version_usage_and_launcher(name):
    assert f"ptnlp-{name}" in output(name, "--help").partition("Examples:")[2]
    assert output(name, "--version") == f"ptnlp-{name} {ptnlp.__version__}\n"
    assert "--help" in failure(name, "--no-such-option", status=2)
    assert (ROOT / "bin" / f"ptnlp-{name}").is_file()


def test_the_man_pages_are_those_of_the_help(tmp_path):
    subprocess.run(
        [sys.executable, ROOT / "recipes" / "project" / "man_pages.py", tmp_path], check=True
    )
    fresh = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert {path.name: path.read_text() for path in (ROOT / "man").iterdir()} == fresh, "make man"


def test_the_wheel_tags_where_nothing_can_be_written(tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target=wheel",
        f"--directory={tmp_path}",
    ]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    shutil.unpack_archive(wheel := next(tmp_path.glob("*.whl")), site, "zip")
    pages = [name for name in zipfile.ZipFile(wheel).namelist() if "share/man/man1/" in name]
    assert len(pages) == len(COMMANDS)
    # Files in the place of the cache folders stop even root from writing to them.
    (site / "ptnlp" / "decoding" / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], os.devnull)
    options = {"env": os.environ | nowhere | {"PYTHONPATH": str(site)}, "cwd": tmp_path}
    tokens = output("tokenize", stdin="Fui a Braga.", **options) + as_conllu(sentences(900, 1), ())
    assert entities(output("tag", "-m", "ner", stdin=tokens, **options))[0] == ("LOCAL", "Braga")
