#!/usr/bin/env bash
# Score ner and pos beside spaCy on other corpora. Usage: evaluate_beside_spacy.sh CORPORA PYTHON MODEL
set -euo pipefail
recipes=$(cd "$(dirname "$0")/.." && pwd)
corpora=$1 spacy=("$2" "$recipes/eval/spacy_labels.py" "$3")
tokens=$(mktemp)
trap 'rm -f "$tokens"' EXIT

# spaCy learned `do` as one token, so it is given the gold tokens with their contractions whole.
write_tokens() { python "$recipes/models/contracted_text.py" "$1" | sed 's/$/\n/; s/ /\n/g' > "$tokens"; }

for name in uner-bosque/test.iob2.gz lener-br/test.conll.gz; do
  gold=$corpora/$name
  write_tokens "$gold"
  printf '\n== ner, ner-names, then spaCy: %s\n' "$name"
  for model in ner ner-names; do
    ptnlp-tag --model $model --format columns "$tokens" | ptnlp-score --map per-org-loc "$gold"
  done
  "${spacy[@]}" < "$tokens" | ptnlp-score --map per-org-loc "$gold"
done

# Only the words that are tokens count here, as spaCy has no tags for the parts of a contraction.
for gold in "$corpora"/other-ud/*-dev.conllu.gz; do
  write_tokens "$gold"
  printf '\n== pos, then spaCy: %s\n' "${gold##*/}"
  python "$recipes/eval/token_accuracy.py" "$gold" <(ptnlp-tag --model pos "$gold") <("${spacy[@]}" < "$tokens")
done
