"""Small annotated files from a line of text each, and their scores."""

import json
import re

from commands import output

COLUMN_OF = {"LEMMA": 2, "UPOS": 3, "XPOS": 4, "FEATS": 5, "NER": 9, "MWE": 10}
CUPT_HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


def columns(*sentences):
    """`Ana/B-PER viu/O` has a line for each word and a column for each part."""
    return "".join(text.replace(" ", "\n").replace("/", " ") + "\n\n" for text in sentences)


def conllu(*sentences, fields=("NER",)):
    """`do[de/O o/O] Porto/B-LOC` has a range over two words, and a value after each slash."""
    lines = []
    for text in sentences:
        number = 0
        for token, words in re.findall(r"([^ \[]+)(?:\[(.*?)\])?", text):
            if words:
                bounds = f"{number + 1}-{number + len(words.split())}"
                lines.append(_row(bounds, token, [], fields))
            for word in (words or token).split():
                number += 1
                form, *values = word.split("/")
                lines.append(_row(str(number), form, values, fields))
        lines.append("")
    return "\n".join(lines) + "\n"


def cupt(*sentences, fields=("MWE", "LEMMA")):
    return CUPT_HEADER + conllu(*sentences, fields=fields)


def _row(number, form, values, fields):
    row = [number, form, *"_" * 8, *"*" * ("MWE" in fields)]
    for field, value in zip(fields, values, strict=False):
        row[COLUMN_OF[field]] = f"NER={value}" if field == "NER" else value
    return "\t".join(row)


def write(folder, name, text):
    path = folder / name
    path.write_bytes(text.encode())
    return path


def scores(folder, gold, system, *options):
    files = write(folder, "gold", gold), write(folder, "system", system)
    return json.loads(output("score", "--json", *options, *files))


def counts(row):
    return row["gold"], row["system"], row["correct"]
