"""Run both cluster recipes on this machine, and compare their output with the plain pipe's."""

import argparse
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

HERE = Path(__file__).parent
N_DOCUMENTS = 300
MODELS = "--model pos --model ner"
LOCAL_SPARK = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "PYSPARK_SUBMIT_ARGS": "--master local[2] --conf spark.ui.enabled=false "
    "--conf spark.driver.host=127.0.0.1 --conf spark.log.level=ERROR pyspark-shell",
}


def write_records(text: Path, path: Path) -> None:
    """Two paragraphs each, under ids that a shell or a wrong encoding would damage."""
    with lzma.open(text, "rt", encoding="utf-8") as lines, path.open("w", encoding="utf-8") as file:
        paragraphs = filter(str.strip, lines)
        for number in range(N_DOCUMENTS):
            record = {"id": f"edição/{number} $A 'b'", "text": "\n".join(islice(paragraphs, 2))}
            print(json.dumps(record, ensure_ascii=False), file=file)


def documents(conllu: bytes) -> list[bytes]:
    return list(filter(None, re.split(rb"(?m)^(?=# newdoc )", conllu)))


def main(text: Path, spark_python: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, parts = Path(folder, "documents.jsonl"), Path(folder, "tagged")
        write_records(text, source)
        records = source.read_bytes()
        pipe = ["bash", "-o", "pipefail", "-c", f"ptnlp-tokenize --jsonl | ptnlp-tag {MODELS}"]
        expected = documents(subprocess.check_output(pipe, input=records))

        in_blocks = [HERE / "tag_in_parallel.sh", MODELS, f"--block={len(records) // 4}"]
        by_parallel = documents(subprocess.check_output(in_blocks, input=records))

        job = [spark_python, HERE / "tag_on_spark.py", "--workers=2", source, parts]
        python = {"PYSPARK_PYTHON": str(spark_python.absolute())}
        subprocess.run([*job, *MODELS.split()], env=os.environ | LOCAL_SPARK | python, check=True)
        by_spark = documents(b"".join(part.read_bytes() for part in parts.glob("part-*")))

    verdicts = {
        "GNU parallel, in order": by_parallel == expected,
        "Spark, in any order": sorted(by_spark) == sorted(expected),
    }
    for name, is_same in verdicts.items():
        verdict = "the same bytes as" if is_same else "NOT the same as"
        print(f"{name}: {verdict} the plain pipe's {len(expected)} documents")
    sys.exit(not all(verdicts.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="xz-compressed, a paragraph a line")
    parser.add_argument("spark_python", type=Path, help="a Python with pyspark")
    main(**vars(parser.parse_args()))
