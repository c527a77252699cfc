# What rebuilds the bundled models and the accuracy tables of docs/figures.md.
# CORPORA is a folder laid out as docs/corpora.md says.
MODELS := ner pos macmorpho vmwe ner-charlm
.PHONY: $(MODELS) charlm vectors eval eval-spacy corpora

corpora:
	@test -d "$(CORPORA)" || { echo "name the corpus folder: make $(MAKECMDGOALS) CORPORA=FOLDER" >&2; exit 2; }

TRAIN = mkdir -p build && cd "$(CORPORA)" && $(BIN)/ptnlp-train --resume
taught_by = --set teacher.model="$(CURDIR)/build/$(1).ptnlp" \
	--set teacher.text="$(CURDIR)/build/chosen.txt" --set teacher.folder="$(CURDIR)/build/$(1).labels"
start.pos = $(call taught_by,pos-teacher)
start.ner = $(call taught_by,ner-teacher)
start.ner-charlm = $(start.ner) --init-from ner
start.ner-teacher = --preset transformer

# Checkpoints stay in build/, so a run that was cut short carries on when it is made again.
$(MODELS): $(READY) corpora
	$(TRAIN) --config "$(CURDIR)/recipes/models/$@.toml" $(start.$@) --output "$(CURDIR)/build/$@.ptnlp"
	mv build/$@.ptnlp ptnlp/models/

ner ner-charlm: build/ner-teacher.ptnlp build/chosen.txt
pos: build/pos-teacher.ptnlp build/chosen.txt

build/%-teacher.ptnlp: | $(READY) corpora
	$(TRAIN) --config "$(CURDIR)/recipes/models/$*-teacher.toml" $(start.$*-teacher) --output "$(CURDIR)/$@"

# After each source, how many of its words to take.
build/chosen.txt: | $(READY) corpora
	mkdir -p build
	cd "$(CORPORA)" && $(BIN)/python "$(CURDIR)/recipes/choose_text.py" \
		<($(BIN)/python "$(CURDIR)/recipes/treebank_text.py" bosque/train.conllu.gz)=130000 \
		<($(BIN)/python "$(CURDIR)/recipes/contracted_text.py" macmorpho/train.conll.gz)=320000 \
		raw/wikipedia.txt.xz=380000 raw/news-br.txt.xz=400000 raw/parliament-pt.txt.xz=110000 \
		raw/school-br.txt.xz=220000 raw/machado.txt.xz=80000 > "$(CURDIR)/$@"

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

eval-spacy: $(READY) $(SPACY_VENV)/.ready corpora
	PATH="$(BIN):$$PATH" bash recipes/evaluate_beside_spacy.sh "$(CORPORA)" \
		"$(abspath $(SPACY_VENV))/bin/python" "$(SPACY_MODEL)"
