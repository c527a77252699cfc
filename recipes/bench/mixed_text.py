"""Write text that no model was tuned to: the paragraphs of four genres, shuffled, none twice."""

import gzip
import lzma
import random
import sys
from pathlib import Path

SENTENCE_TEXT = "# text = "


def paragraphs(corpora: Path) -> dict[str, list[str]]:
    def read(pattern: str) -> str:
        paths = sorted(corpora.glob(pattern)) or sys.exit(f"{corpora} lacks {pattern}")
        codec = lzma if pattern.endswith(".xz") else gzip
        return "\n\n".join(codec.decompress(path.read_bytes()).decode() for path in paths)

    tweets = read("other-ud/dantestocks-*.conllu.gz").split("\n")
    law = read("lener-br/*.conll.gz").split("\n\n")
    return {
        "Machado de Assis": read("raw/machado.txt.xz").split("\n"),
        "Europarl": read("raw/parliament-pt.txt.xz").split("\n"),
        "LeNER-Br": [" ".join(sentence.split()[::2]) for sentence in law],
        "DANTEStocks": [x[len(SENTENCE_TEXT) :] for x in tweets if x.startswith(SENTENCE_TEXT)],
    }


if __name__ == "__main__":
    corpora, output = map(Path, sys.argv[1:])
    genres = {name: dict.fromkeys(filter(str.strip, x)) for name, x in paragraphs(corpora).items()}
    mixed = sorted(set().union(*genres.values()))
    random.Random(1).shuffle(mixed)
    output.write_text("\n".join(mixed) + "\n", encoding="utf-8")
    sizes = {name: sum(len(line.split()) for line in lines) for name, lines in genres.items()}
    print(", ".join(f"{name} ({size:,} words)" for name, size in sizes.items()))
