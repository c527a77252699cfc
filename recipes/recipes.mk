# What rebuilds the bundled models and the tables of docs/figures.md.
# CORPORA is a folder laid out as docs/corpora.md says.
MODELS := ner pos macmorpho vmwe ner-charlm
SPACY_VENV ?= build/spacy
FLAIR_VENV ?= build/flair
SPACY_MODEL ?= pt_core_news_md
.PHONY: $(MODELS) charlm vectors eval bench bench-charlm corpora

corpora:
	@test -d "$(CORPORA)" || { echo "name the corpus folder: make $(MAKECMDGOALS) CORPORA=FOLDER" >&2; exit 2; }

# Checkpoints stay in build/, so a run that was cut short carries on when it is made again.
$(MODELS): $(READY) corpora
	mkdir -p build
	cd "$(CORPORA)" && $(BIN)/ptnlp-train --resume --config "$(CURDIR)/recipes/models/$@.toml" \
		--preset $(if $(findstring charlm,$@),fast+charlm,fast) --output "$(CURDIR)/build/$@.ptnlp"
	mv build/$@.ptnlp ptnlp/models/

charlm: $(READY) corpora
	mkdir -p build
	test -d build/shards || $(BIN)/ptnlp-charlm-prepare --paragraph-per-line --output build/shards \
		"$(CORPORA)"/raw/*.txt.xz
	$(BIN)/ptnlp-charlm-train build/shards --resume --config recipes/models/$@.toml --output build/$@.ptnlp
	mv build/$@.ptnlp ptnlp/models/

vectors: $(SPACY_VENV)/.ready
	$(SPACY_VENV)/bin/python recipes/vectors.py "$(SPACY_MODEL)" ptnlp/models/vectors.ptnlp

eval: $(READY) corpora
	PATH="$(BIN):$$PATH" bash recipes/evaluate.sh "$(CORPORA)"

bench: $(READY) $(SPACY_VENV)/.ready corpora
	$(BIN)/python recipes/benchmark.py "$(CORPORA)/raw/news-br.txt.xz" \
		--spacy-python $(SPACY_VENV)/bin/python --spacy-model "$(SPACY_MODEL)"

bench-charlm: $(READY) $(FLAIR_VENV)/.ready corpora
	$(BIN)/python recipes/benchmark_charlm.py "$(CORPORA)/raw/news-br.txt.xz" \
		--flair-python $(FLAIR_VENV)/bin/python

$(FLAIR_VENV)/.ready:
	$(PYTHON) -m venv $(FLAIR_VENV)
	$(FLAIR_VENV)/bin/pip install --quiet --constraint constraints.txt flair
	touch $@

# An environment of its own, because spaCy starts more slowly wherever torch is installed.
$(SPACY_VENV)/.ready:
	$(PYTHON) -m venv $(SPACY_VENV)
	$(SPACY_VENV)/bin/pip install --quiet 'spacy>=3.8,<3.9' safetensors
	test -d "$(SPACY_MODEL)" || $(SPACY_VENV)/bin/python -m spacy download "$(SPACY_MODEL)"
	touch $@
