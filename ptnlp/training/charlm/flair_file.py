"""Reading a Flair LM saved by `torch.save`, in the zip or legacy format, without running its code.

`torch.load(weights_only=True)` cannot read pickle protocol 4, which Flair writes, and without that
flag it has ways to run a file's code (TorchScript) that no unpickler of ours would see.
"""

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptnlp.files.errors import UserError, excerpt

LEGACY_MAGIC = 0x1950A86A20F9469CFC6C


class _Dictionary:
    """Stands in for `flair.data.Dictionary`, and only holds its attributes."""


class _Storage(NamedTuple):
    dtype: str
    key: str
    # Torch before 0.4.1 saved views of a storage.
    offset: int


class _Tensor(NamedTuple):
    storage: _Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def values(self, contents: dict[str, bytes]) -> NDArray[np.float32]:
        dtype, content = np.dtype(self.storage.dtype), contents[self.storage.key]
        start = (self.storage.offset + self.offset) * dtype.itemsize
        strides = [stride * dtype.itemsize for stride in self.strides]
        view: NDArray[Any] = np.ndarray(self.shape, dtype, content, start, strides)
        if view.nbytes > len(content):
            raise ValueError("a tensor is larger than its storage")
        return view.astype(np.float32)


# The only globals that a pickle may name, and the harmless object that replaces each.
STAND_INS: dict[str, Any] = {
    "flair.data.Dictionary": _Dictionary,
    "collections.OrderedDict": OrderedDict,
    # A dictionary that has been used holds a cache, a `defaultdict(int)`.
    "collections.defaultdict": lambda _: {},
    "builtins.int": None,
    "__builtin__.long": None,
    # How protocol 2 spells bytes.
    "_codecs.encode": lambda text, _: text.encode("latin-1"),
    "torch._utils._rebuild_tensor": _Tensor,
    "torch._utils._rebuild_tensor_v2": lambda *fields: _Tensor(*fields[:4]),
    "torch.HalfStorage": "<f2",
    "torch.FloatStorage": "<f4",
    "torch.DoubleStorage": "<f8",
    "torch.LongStorage": "<i8",
}


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.item_sizes: dict[str, int] = {}

    def find_class(self, module: str, name: str) -> Any:
        wanted = f"{module}.{name}"
        if wanted not in STAND_INS:
            raise UserError(f"asks for {excerpt(wanted)}, which is neither a tensor nor plain data")
        return STAND_INS[wanted]

    def persistent_load(self, saved: Any) -> _Storage:
        _, dtype, key, _device, _size, *view = saved
        if dtype not in STAND_INS.values():
            raise ValueError("not a type of storage")
        self.item_sizes[key] = np.dtype(dtype).itemsize
        return _Storage(dtype, key, view[0][1] if view and view[0] else 0)


def read_saved(path: Path) -> dict[str, Any]:
    """The saved table, with `state_dict` as float32 arrays and `dictionary` as its `item2idx`."""
    with path.open("rb") as file:
        saved, contents = _read_zip(file) if file.peek(2)[:2] == b"PK" else _read_legacy(file)
    weights = {name: tensor.values(contents) for name, tensor in saved["state_dict"].items()}
    return {**saved, "state_dict": weights, "dictionary": saved["dictionary"].item2idx}


def _read_zip(file: IO[bytes]) -> tuple[Any, dict[str, bytes]]:
    with zipfile.ZipFile(file) as archive:
        folder = archive.namelist()[0].partition("/")[0]
        with archive.open(f"{folder}/data.pkl") as pickled:
            unpickler = _Unpickler(pickled)
            saved = unpickler.load()
        return saved, {key: archive.read(f"{folder}/data/{key}") for key in unpickler.item_sizes}


def _read_legacy(file: IO[bytes]) -> tuple[Any, dict[str, bytes]]:
    """Five pickles in a row, then each storage after its number of items."""
    if _Unpickler(file).load() != LEGACY_MAGIC:
        raise ValueError("not written by torch")
    _version, _system = _Unpickler(file).load(), _Unpickler(file).load()
    unpickler, contents = _Unpickler(file), {}
    saved = unpickler.load()
    for key in _Unpickler(file).load():
        size = int.from_bytes(file.read(8), "little") * unpickler.item_sizes[key]
        contents[key] = file.read(size)
        if not 0 < size == len(contents[key]):
            raise EOFError
    return saved, contents
