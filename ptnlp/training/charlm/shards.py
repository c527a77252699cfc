"""Raw text made ready for a character LM: cleaned, deduplicated, shuffled, and cut into shards."""

import tempfile
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.tokenizer.views import TOKENS

# The thesis's limits.
MIN_WORDS, MAX_WORDS, MIN_CHARACTERS = 3, 100, 20
# Of this many sentences, one goes to dev and one to test: 1% in all.
HELD_OUT_PERIOD = 200
BUFFERED_CHARACTERS = 1 << 20
DEV, TEST, SHARDS = "dev.txt", "test.txt", "train-*.txt"


def prepare(sentences: Iterable[Sentence], folder: Path, n_shards: int, seed: int) -> Counter[str]:
    """Fill the folder, or leave it as it was. Returns the sentence counts by outcome.

    A sentence's hash picks its shard and its place there. That shuffles the text and brings
    repeats together, while only one shard is ever in memory.
    """
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError("exists and is not an empty folder; choose another --output", str(folder))
    if not folder.parent.is_dir():
        raise UserError("no such folder", str(folder.parent))
    counts: Counter[str] = Counter()
    # An existing folder may be a link or a mount point, which cannot be renamed over.
    is_new = not folder.exists()
    with tempfile.TemporaryDirectory(
        prefix=".partial", dir=folder.parent if is_new else folder
    ) as scratch:
        built = Path(scratch, "shards")
        built.mkdir()
        paths = [built / SHARDS.replace("*", f"{number:05}") for number in range(n_shards)]
        _write_shards(sentences, paths, seed, counts)
        for path in filter(Path.exists, paths):
            _shuffle_and_split(path, seed, counts)
        if not counts["train"]:
            limits = f"{MIN_WORDS} to {MAX_WORDS} words and {MIN_CHARACTERS} characters"
            raise UserError(f"too little text: fewer than three different sentences of {limits}")
        if is_new:
            built.replace(folder)
        else:
            # dev.txt goes last, as training refuses a folder without it.
            for path in sorted(built.iterdir(), reverse=True):
                path.replace(folder / path.name)
    return counts


def _hash(line: bytes, seed: int) -> int:
    return int.from_bytes(blake2b(line, digest_size=16, salt=seed.to_bytes(8)).digest())


def _write_shards(
    sentences: Iterable[Sentence], paths: list[Path], seed: int, counts: Counter[str]
) -> None:
    buffers: dict[Path, list[bytes]] = {}
    n_buffered = 0
    for sentence in sentences:
        tokens = TOKENS.apply(sentence).forms
        text = " ".join(tokens)
        if not MIN_WORDS <= len(tokens) <= MAX_WORDS or len(text) < MIN_CHARACTERS:
            counts["too short or too long"] += 1
            continue
        line = f"{text}\n".encode()
        buffers.setdefault(paths[_hash(line, seed) % len(paths)], []).append(line)
        n_buffered += len(line)
        if n_buffered > BUFFERED_CHARACTERS:
            _append(buffers)
            buffers, n_buffered = {}, 0
    _append(buffers)


def _shuffle_and_split(path: Path, seed: int, counts: Counter[str]) -> None:
    lines = path.read_bytes().splitlines(keepends=True)
    distinct = sorted(set(lines), key=lambda line: _hash(line, seed))
    counts["repeated"] += len(lines) - len(distinct)
    path.unlink()
    places = {0: ("dev", path.with_name(DEV)), 1: ("test", path.with_name(TEST))}
    buffers: dict[Path, list[bytes]] = {}
    for number, line in enumerate(distinct, counts["train"] + counts["dev"] + counts["test"]):
        name, place = places.get(number % HELD_OUT_PERIOD, ("train", path))
        buffers.setdefault(place, []).append(line)
        counts[name] += 1
    _append(buffers)


def _append(buffers: dict[Path, list[bytes]]) -> None:
    for path, lines in buffers.items():
        with path.open("ab") as stream:
            stream.writelines(lines)
