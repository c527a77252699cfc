"""Print made-up forms, signatures, lists, citations and chats with their names, as JSON Lines.

News has none of these. The patterns are those of named_lines.txt. The names come from lists, and
from a corpus with PER, ORG and LOC.

python recipes/models/named_lines.py NAMES_FOLDER CORPUS N_LINES
"""

import gzip
import json
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

from ptnlp.corpus.layout import TAG
from ptnlp.corpus.tag_schemes import decode_spans
from ptnlp.formats.reader import read_sentences
from ptnlp.tokenizer.views import TOKENS

CHOICE = re.compile(r"\{([^{}]*)\}")
SLOT = re.compile(r"<(\w+)>")
# Marks a name, with its class, until its offsets are known.
MARKED = re.compile(r"⟦(\w+) (.*?)⟧")
NAME_WORD = re.compile(r"[A-ZÀ-Ú][a-zà-ÿ]{2,}")
PARTICLES = ["de ", "da ", "dos ", "do ", "e ", *[""] * 22]
SUFFIXES = [" Filho", " Júnior", " Neto", " Jr.", *[""] * 80]


def read_patterns() -> dict[str, list[str]]:
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    blocks = (block.splitlines() for block in text.split("\n\n")[1:])
    return {name: lines for name, *lines in blocks}


def read_list(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


class Writer:
    def __init__(self, folder: Path, corpus: str) -> None:
        self._random, self._patterns = random.Random(1), read_patterns()
        self._pick = self._random.choice
        self._names: dict[str, list[str]] = defaultdict(list)
        self._phrases = []
        for sentence in read_sentences(corpus):
            forms, spans = sentence.forms(), decode_spans(sentence.values(TAG))
            for span in spans:
                words = TOKENS.apply_to_forms(forms[span.start : span.end]).forms
                self._names[span.label].append(" ".join(words))
            words = TOKENS.apply_to_forms(forms[:7]).forms
            if all(map(str.isalpha, words)) and not any(span.start < 7 for span in spans):
                self._phrases.append(words)
        self._names["LOC"] += [row[0] for row in read_list(folder / "municipalities-br.tsv.gz")]
        rest = {word for name in self._names["PER"] for word in name.split()[1:]}
        self._surnames = sorted(filter(NAME_WORD.fullmatch, rest))
        self._first_names = []
        for country in ("br", "pt"):
            names, counts = zip(*read_list(folder / f"first-names-{country}.tsv.gz"), strict=True)
            weights = [int(count) ** 0.7 for count in counts]
            self._first_names += map(str.title, self._random.choices(names, weights, k=30_000))

    def record(self) -> dict:
        line = " ".join(self._expanded("<line>").split())
        line = self._pick([str, str, str, str, _opened, _opened])(line)
        entities, n_marks = [], 0
        for name in MARKED.finditer(line):
            start = name.start() - n_marks
            entities.append([start, start + len(name[2]), name[1]])
            n_marks += len(name[0]) - len(name[2])
        return {"text": MARKED.sub(r"\2", line), "entities": entities}

    def _expanded(self, pattern: str) -> str:
        while CHOICE.search(pattern):
            pattern = CHOICE.sub(lambda choice: self._pick(choice[1].split("|")), pattern)
        return SLOT.sub(lambda slot: self._filled(slot[1]), pattern)

    def _filled(self, slot: str) -> str:
        if slot in self._patterns:
            return self._expanded(self._pick(self._patterns[slot]))
        if slot == "NUMBER":
            return str(self._random.randrange(1, 10 ** self._pick([1, 2, 2, 3, 6, 9])))
        if slot == "WORDS":
            return " ".join(self._pick(self._phrases)[: self._random.randint(2, 7)])
        if slot in ("ORG", "LOC"):
            return f"⟦{slot} {self._pick(self._names[slot])}⟧"
        return f"⟦PER {self._person(slot)}⟧"

    def _person(self, slot: str) -> str:
        first, last = self._pick(self._first_names), self._surname()
        middle = self._pick([self._surname(), self._pick(self._first_names), self._initial()])
        given = self._pick([first, first, f"{first} {middle}"])
        if slot == "INVERTED":
            initials = " ".join(self._initial() for _ in range(self._pick([1, 1, 2, 3])))
            given = self._pick([given, given, f"{given} de", initials, initials])
            return f"{self._pick([last, last.upper(), last.upper()])}, {given}"
        whole = f"{given} {self._pick(PARTICLES)}{last}{self._pick(SUFFIXES)}"
        whole = self._pick([*[whole] * 12, whole.upper(), whole.upper(), f"{first[0]}. {last}"])
        return {"PER": whole, "FIRST": first, "SURNAME": last, "CAPITALS": last.upper()}[slot]

    def _surname(self) -> str:
        """Many are also places or common nouns, which only the context can tell apart."""
        word = self._pick(self._pick([self._names["LOC"], self._pick(self._phrases)]))
        word = word.split()[-1].capitalize()
        is_odd = len(word) > 3 and NAME_WORD.fullmatch(word) and self._random.random() < 0.2
        return word if is_odd else self._pick(self._surnames)

    def _initial(self) -> str:
        return f"{self._pick(self._first_names)[0]}."


def _opened(line: str) -> str:
    return line[0].upper() + line[1:]


if __name__ == "__main__":
    writer = Writer(Path(sys.argv[1]), sys.argv[2])
    for _ in range(int(sys.argv[3])):
        print(json.dumps(writer.record(), ensure_ascii=False))
