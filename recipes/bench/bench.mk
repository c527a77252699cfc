# Speed beside the peers, and the check of recipes/cluster. Each outside system has its own environment.
SPACY_VENV ?= build/spacy
FLAIR_VENV ?= build/flair
SPARK_VENV ?= build/spark
SPACY_MODEL ?= pt_core_news_md
# SECTIONS picks tables by name, and BENCH_OPTIONS takes --scale and --rounds: see recipes/bench/run.py.
BENCH = $(BIN)/python recipes/bench/run.py "$(CORPORA)" --spacy-python $(SPACY_VENV)/bin/python \
	--spacy-model "$(SPACY_MODEL)" --flair-python $(FLAIR_VENV)/bin/python $(BENCH_OPTIONS)
.PHONY: bench bench-charlm check-cluster

bench: corpora $(READY) $(SPACY_VENV)/.ready $(FLAIR_VENV)/.ready
	@$(BENCH) $(SECTIONS)

bench-charlm: corpora $(READY) $(FLAIR_VENV)/.ready
	@$(BENCH) flair

check-cluster: corpora $(READY) $(SPARK_VENV)/.ready
	@PATH="$(BIN):$$PATH" $(BIN)/python recipes/cluster/check.py "$(CORPORA)/raw/machado.txt.xz" \
		$(SPARK_VENV)/bin/python

# Apart from Flair, because spaCy starts more slowly wherever torch is installed.
$(SPACY_VENV)/.ready:
	$(PYTHON) -m venv $(SPACY_VENV)
	$(SPACY_VENV)/bin/pip install --quiet 'spacy>=3.8,<3.9' safetensors
	test -d "$(SPACY_MODEL)" || $(SPACY_VENV)/bin/python -m spacy download "$(SPACY_MODEL)"
	touch $@

# With the small peers, which need its torch and scikit-learn.
$(FLAIR_VENV)/.ready:
	$(PYTHON) -m venv $(FLAIR_VENV)
	$(FLAIR_VENV)/bin/pip install --quiet --constraint constraints.txt flair pytorch-crf seqeval udtools
	touch $@

$(SPARK_VENV)/.ready:
	$(PYTHON) -m venv $(SPARK_VENV)
	$(SPARK_VENV)/bin/pip install --quiet 'pyspark>=4,<5'
	touch $@
