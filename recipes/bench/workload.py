"""What is timed: each command, and its input. Files lie in the current folder, named by size."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from measuring import run

HERE = Path(__file__).absolute().parent
MIXED_TEXT = Path("mixed")
# Sizes, in words between spaces. The first stands for one sentence.
SENTENCE, DOCUMENT, USUAL = 7, 6_000, 300_000
SENTENCE_TEXT = "A Maria Silva chegou ontem a Lisboa.\n"
WORDS_PER_RECORD = 120
# A minimum at any scale, so that the training commands have something to learn from.
FEWEST_WORDS = 300
TOKENIZE = "ptnlp-tokenize --paragraph-per-line"


def script(name: str, python: str = sys.executable) -> str:
    return shlex.join([python, str(HERE / name)])


class Job(NamedTuple):
    """`{}` in the command is the size, and `source` and `result` are the suffixes of files."""

    command: str
    source: str
    result: str
    usual: int = USUAL

    def line(self, size: int) -> str:
        result = f"{size}.{self.result}" if self.result else "/dev/null"
        return f"{self.command.replace('{}', str(size))} {made(size, self.source)} > {result}"


JOBS = {
    "`ptnlp-tokenize`": Job(TOKENIZE, "txt", "conllu"),
    "`ptnlp-tag -m ner`": Job("ptnlp-tag -m ner", "conllu", "ner"),
    "`ptnlp-tag -m pos`": Job("ptnlp-tag -m pos", "conllu", "pos"),
    "`ptnlp-tag -m parse`": Job("ptnlp-tag -m parse", "conllu", ""),
    "`ptnlp-tag -m ner-names`": Job("ptnlp-tag -m ner-names", "conllu", ""),
    "`ptnlp-tag -m macmorpho`": Job("ptnlp-tag -m macmorpho", "conllu", "", 60_000),
    "`ptnlp-tag -m vmwe`": Job("ptnlp-tag -m vmwe", "conllu", "cupt", 60_000),
    "`ptnlp-tag -m ner-charlm`": Job("ptnlp-tag -m ner-charlm", "conllu", "", 15_000),
    "`ptnlp-charlm-embed`": Job("ptnlp-charlm-embed", "conllu", "", 15_000),
    "Python, text to entities": Job(script("api_user.py"), "txt", "", 60_000),
    "`ptnlp-convert --to columns`": Job("ptnlp-convert --to columns --field NER", "ner", "conll"),
    "`ptnlp-spans`": Job("ptnlp-spans", "ner", ""),
    "`ptnlp-spans --count name`": Job("ptnlp-spans --count name", "ner", ""),
    "`ptnlp-convert --to jsonl`": Job("ptnlp-convert --to jsonl", "ner", ""),
    "`ptnlp-convert --to vrt`": Job("ptnlp-convert --to vrt", "ner", ""),
    "`ptnlp-view`": Job("ptnlp-view", "ner", ""),
    "`ptnlp-score`, against itself": Job("ptnlp-score {}.ner", "ner", ""),
    "`ptnlp-vmwe-encode`": Job("ptnlp-vmwe-encode", "cupt", "tags", 60_000),
    "`ptnlp-vmwe-decode`": Job("ptnlp-vmwe-decode", "tags", "", 60_000),
    "`ptnlp-charlm-prepare`": Job(
        "ptnlp-charlm-prepare --paragraph-per-line --shards 3 -o $(mktemp -dp .)", "txt", "", 60_000
    ),
    "`ptnlp-vectors train`": Job("ptnlp-vectors train -o {}.vec", "txt", "", 15_000),
}


def records(size: int) -> Iterator[str]:
    """Yield groups of the mixed text's paragraphs, `size` words in all, repeating if needed."""
    record, n_words, next_end = "", 0, WORDS_PER_RECORD
    while True:
        with MIXED_TEXT.open(encoding="utf-8") as lines:
            for line in lines:
                record += line
                n_words += len(line.split())
                if n_words >= min(next_end, size):
                    yield record
                    record, next_end = "", next_end + WORDS_PER_RECORD
                if n_words >= size:
                    return


def made(size: int, suffix: str) -> Path:
    """Return the file, first running the job that writes it if it is missing."""
    path = Path(f"{size}.{suffix}")
    if path.exists():
        return path
    if suffix == "txt":
        with path.open("w", encoding="utf-8") as file:
            file.writelines(
                f"{x}\n" for x in ([SENTENCE_TEXT] if size == SENTENCE else records(size))
            )
    else:
        run(next(job for job in JOBS.values() if job.result == suffix).line(size))
    return path


@dataclass
class Setup:
    corpora: Path
    spacy_python: str
    spacy_model: str
    flair_python: str
    spacy_steps: int
    scale: float
    rounds: int

    def scaled(self, size: int) -> int:
        return max(round(size * self.scale), FEWEST_WORDS)
