#!/bin/bash
# Tag JSON Lines with GNU parallel, in blocks of whole records, and write CoNLL-U in their order.
#
#     tag_in_parallel.sh 'TAG OPTIONS' [PARALLEL OPTION]... < documents.jsonl > tagged.conllu
set -eu
tag_options=${1:?"give the options of ptnlp-tag as one argument, such as '--model ner'"}
shift

# Naming the id's key makes it required: a line's number in a block would not be unique.
# Without pipefail, a bad record would cut its block short and still count as a success.
pipe="ptnlp-tokenize --id-key id | ptnlp-tag --jobs 1 $tag_options"
exec parallel --pipe --block 10M --keep-order --halt now,fail=1 "$@" \
    --quote bash -o pipefail -c "$pipe"
