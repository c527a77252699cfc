# What rebuilds the bundled models and the accuracy tables of docs/figures.md.
# CORPORA is a folder laid out as docs/corpora.md says.
MODELS := ner pos macmorpho vmwe ner-charlm
.PHONY: $(MODELS) charlm vectors eval corpora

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
