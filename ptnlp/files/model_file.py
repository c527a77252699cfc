"""Model files: JSON and arrays in a safetensors container, so that loading runs no code.

A file holds one part (a tagger, an LM, word vectors or a lexicon) and perhaps the parts it needs.
A part is known by the hash of its content; one that a file lacks is looked for among the bundled.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ptnlp.files.atomic import write_atomically
from ptnlp.files.errors import UserError

FORMAT_VERSION = 4
# Far above a tagger over the largest encoders. A file is read into memory whole.
LARGEST_FILE = 20 * 10**9
SUFFIX = ".ptnlp"
KINDS = {
    "tagger": "a tagger",
    "charlm": "a character LM",
    "vectors": "word vectors",
    "lexicon": "a lexicon",
}
BUNDLED_FOLDER = Path(__file__).parent.parent / "models"

Arrays = dict[str, NDArray[Any]]


@dataclass(eq=False)
class Part:
    header: dict[str, Any]
    arrays: Arrays
    # The parts that this one needs, by role.
    needs: dict[str, "Part"] = field(default_factory=dict)

    @cached_property
    def description(self) -> bytes:
        needs = {role: part.digest for role, part in self.needs.items()}
        description = {"header": self.header, "needs": needs}
        return json.dumps(description, ensure_ascii=False, separators=(",", ":")).encode()

    @cached_property
    def digest(self) -> str:
        content = hashlib.sha256(self.description)
        for name, array in sorted(self.arrays.items()):
            content.update(f"{name} {array.dtype} {array.shape}".encode())
            content.update(np.ascontiguousarray(array).data)
        return content.hexdigest()[:24]

    def with_header(self, **additions: Any) -> "Part":
        return Part(self.header | additions, self.arrays, self.needs)

    def with_needs(self) -> Iterator["Part"]:
        yield self
        for part in self.needs.values():
            yield from part.with_needs()


# Models that need the same part share one copy of it.
_loaded: WeakValueDictionary[str, Part] = WeakValueDictionary()


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED_FOLDER.glob(f"*{SUFFIX}"))


def locate(name: str) -> Path:
    """A bundled name wins over a file of that name, which is then written `./name`."""
    if name in bundled_names():
        return BUNDLED_FOLDER / f"{name}{SUFFIX}"
    if not Path(name).is_file():
        raise UserError("no such model file or bundled model; ptnlp-models lists those", name)
    return Path(name)


def save_part(
    part: Part, path: Path, *, self_contained: bool = True, card: dict[str, str] | None = None
) -> None:
    """`card` corrects entries of the part's card, and keeps the hash by which others find it."""
    arrays = {}
    for held in part.with_needs() if self_contained else [part]:
        arrays[held.digest] = np.frombuffer(held.description, np.uint8)
        arrays |= {f"{held.digest}/{k}": np.asarray(v, order="C") for k, v in held.arrays.items()}
    # One key, because safetensors writes several in no fixed order.
    manifest = {"format": FORMAT_VERSION, "main": part.digest} | ({"card": card} if card else {})
    write_atomically(path, save(arrays, {"ptnlp": json.dumps(manifest)}))


def corrected_card(path: Path) -> dict[str, str]:
    with safe_open(path, "np") as file:
        return dict(json.loads(file.metadata()["ptnlp"]).get("card", {}))


def load_part(path: Path) -> Part:
    if path.stat().st_size > LARGEST_FILE:
        raise UserError(f"over {LARGEST_FILE // 10**9} GB, which no model is", str(path))
    try:
        with safe_open(path, "np") as file:
            return _read_part(file, _main_digest(file, path), path)
    except (SafetensorError, KeyError, TypeError, ValueError, RecursionError):
        message = "not a ptnlp model, or one that is damaged or cut short; copy or train it again"
        raise UserError(message, str(path)) from None


def load_of_kind(name: str, kind: str) -> Part:
    """By bundled name or by path."""
    part = load_part(locate(name))
    if part.header["kind"] != kind:
        raise UserError(
            f"holds {KINDS[part.header['kind']]}, not {KINDS[kind]}; see ptnlp-models", name
        )
    return part


def _main_digest(file: Any, path: Path) -> str:
    manifest = json.loads(file.metadata()["ptnlp"])
    if manifest["format"] > FORMAT_VERSION:
        message = f"a model of format {manifest['format']}, newer than this release; upgrade ptnlp"
        raise UserError(message, str(path))
    return str(manifest["main"])


def _read_part(file: Any, digest: str, path: Path) -> Part:
    names = file.keys()
    if digest not in names:
        return _bundled_part(digest, path)
    if part := _loaded.get(digest):
        return part
    description = file.get_tensor(digest).tobytes()
    content = json.loads(description)
    prefix = f"{digest}/"
    arrays = {n.removeprefix(prefix): file.get_tensor(n) for n in names if n.startswith(prefix)}
    needs = {role: _read_part(file, needed, path) for role, needed in content["needs"].items()}
    part = Part(content["header"], arrays, needs)
    vars(part)["description"] = description
    if part.digest != digest:
        raise ValueError("the content does not match its hash")
    _loaded[digest] = part
    return part


def _bundled_part(digest: str, needed_by: Path) -> Part:
    for path in map(locate, bundled_names()):
        with safe_open(path, "np") as file:
            found = path != needed_by and _main_digest(file, path) == digest
        if found:
            return load_part(path)
    message = "needs a part that this release does not bundle; use the release that it came with"
    raise UserError(message, str(needed_by))
