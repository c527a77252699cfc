"""Tag JSON Lines on Spark, through one long-lived pipe for each worker.

    spark-submit tag_on_spark.py --workers 64 documents/ tagged/ --model pos --model ner

What follows the two paths goes to ptnlp-tag. The result is a CoNLL-U file for each worker.
"""

import argparse
import os
import shlex

from pyspark import SparkContext


def main(documents: str, output: str, workers: int, path: str, tag_options: list[str]) -> None:
    pipe = f"ptnlp-tokenize --id-key id | ptnlp-tag --jobs 1 {shlex.join(tag_options)}"
    # Without pipefail, a bad record would cut its partition short and still count as a success.
    command = shlex.join(["bash", "-o", "pipefail", "-c", pipe])
    with SparkContext(appName="ptnlp") as spark:
        records = spark.textFile(documents).repartition(workers)
        records.pipe(command, env={"PATH": path}, checkCode=True).saveAsTextFile(output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--workers", type=int, required=True, help="the cluster's cores")
    parser.add_argument(
        "--path", default=os.environ["PATH"], help="the workers' PATH (default: this one)"
    )
    parser.add_argument("documents", help="JSON Lines with id and text: a file, folder or glob")
    parser.add_argument("output", help="a new folder")
    parser.add_argument("tag_options", nargs=argparse.REMAINDER, help="such as --model ner")
    main(**vars(parser.parse_args()))
