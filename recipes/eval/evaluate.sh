#!/usr/bin/env bash
# Score the bundled models: the accuracy tables of docs/figures.md. Usage: evaluate.sh CORPORA
set -euo pipefail
recipes=$(cd "$(dirname "$0")/.." && pwd)
cd "$1"
gold=$(mktemp)
trap 'rm -f "$gold"' EXIT

heading() { printf '\n== %s\n' "$*"; }
# MODEL GOLD [SCORE OPTION]...
on_gold_tokens() { heading "$1: $2, gold tokens"; ptnlp-tag --model "$1" "$2" | ptnlp-score "${@:2}"; }
on_text() { ptnlp-tokenize "${@:3}" | ptnlp-tag --model "$1" | ptnlp-score "$2"; }

on_gold_tokens ner harem/total-test.conll.gz
heading "ner: harem/documents-test, raw text"
ptnlp-convert --to conllu harem/documents-test.json.gz > "$gold"
ptnlp-convert --to text harem/documents-test.json.gz | on_text ner "$gold"
for case in upper lower; do
  heading "ner: harem/total-test in $case case"
  python -c "import re, sys; sys.stdout.write(re.sub(r'(?m)^\S+', lambda form: form[0].$case(), sys.stdin.read()))" \
    < <(gzip -dc harem/total-test.conll.gz) | ptnlp-tag --model ner | ptnlp-score
done
heading "ner: confidence on harem/total-test"
python "$recipes/eval/calibration.py" ner harem/total-test.conll.gz
on_gold_tokens ner-charlm harem/total-test.conll.gz
on_gold_tokens ner-names uner-bosque/test.iob2.gz
heading "ner-names: people in forms, citations and chats"
python "$recipes/eval/people.py" ner-names
on_gold_tokens ner-legal lener-br/test.conll.gz
heading "charlm, as measured at the end of its training"
ptnlp-models charlm | grep score

on_gold_tokens macmorpho macmorpho/test.conll.gz --train macmorpho/train.conll.gz
heading "macmorpho: the same with its contractions put together"
python "$recipes/models/contracted_text.py" macmorpho/test.conll.gz |
  on_text macmorpho macmorpho/test.conll.gz --pretokenized

tweets=other-ud/dantestocks-dev.conllu.gz
for model in pos parse; do
  for treebank in bosque/test.conllu.gz other-ud/{porttinari,gsd}-dev.conllu.gz; do
    heading "$model: $treebank, raw text"
    python "$recipes/models/treebank_text.py" "$treebank" | on_text $model "$treebank"
  done
  heading "$model: bosque/test.conllu.gz, raw text joined by spaces"
  python "$recipes/models/treebank_text.py" --spaces bosque/test.conllu.gz | on_text $model bosque/test.conllu.gz
  heading "$model: $tweets, a tweet a line"
  gzip -dc $tweets | sed -n 's/^# text = //p' | on_text $model $tweets --sentence-per-line
  heading "$model: everyday sentences"
  python "$recipes/eval/everyday.py" $model
done
heading "parse: level 2 of the UD validator on 100,000 words of novels, news, speeches and tweets"
{
  for text in machado wikinews parliament-pt; do
    awk 'NR >= 2000 { if ((words += NF) > 31000) exit; print }' <(xz -dc "raw/$text.txt.xz")
  done
  gzip -dc $tweets | sed -n 's/^# text = //p'
} | ptnlp-tokenize --paragraph-per-line | ptnlp-tag --model parse > "$gold"
udvalidate --lang pt --level 2 "$gold"
for text in machado news-br; do
  heading "pos: possible lemmas in 30,000 words of raw/$text"
  awk 'NR >= 20000 { if ((words += NF) > 30000) exit; print }' <(xz -dc "raw/$text.txt.xz") |
    ptnlp-tokenize --paragraph-per-line | ptnlp-tag --model pos |
    python "$recipes/eval/possible_lemmas.py" lexicon/morphobr-verbs.tsv.xz
done

parseme=parseme-1.1-pt/test.cupt.gz
on_gold_tokens vmwe $parseme --train parseme-1.1-pt/train-with-vmwe.cupt.gz
heading "vmwe: $parseme, raw text"
# Its SpaceAfter marks are often wrong, so the text comes from its comments.
python "$recipes/models/treebank_text.py" $parseme | on_text vmwe $parseme
