# What rebuilds the bundled models and the accuracy tables of docs/figures.md.
# CORPORA is a folder laid out as docs/corpora.md says.
MODELS := ner pos macmorpho vmwe ner-charlm
.PHONY: $(MODELS) charlm vectors lexicon attach-lexicon cards graphs eval eval-spacy corpora

corpora:
	@test -d "$(CORPORA)" || { echo "name the corpus folder: make $(MAKECMDGOALS) CORPORA=FOLDER" >&2; exit 2; }

# Teachers, their labelling and charlm take minutes on a GPU, and hours on a CPU.
DEVICE ?= cpu
TRAIN = mkdir -p build && cd "$(CORPORA)" && $(BIN)/ptnlp-train --resume --device $(DEVICE)
NER_TEACHERS = $(foreach seed,1 2 3,build/ner-teacher-$(seed).ptnlp)
# TEACHERS,TEXT,LABELS
taught_by = --set 'teacher.model=[$(patsubst %,"$(CURDIR)/%"$(COMMA),$(1))]' \
	--set teacher.text="$(CURDIR)/build/$(2).txt" --set teacher.folder="$(CURDIR)/build/$(3).labels"
COMMA := ,
start.pos = $(call taught_by,build/pos-teacher.ptnlp,mixed,pos)
start.macmorpho = $(call taught_by,build/macmorpho-teacher.ptnlp,news,macmorpho)
start.ner = $(call taught_by,$(NER_TEACHERS),names,ner)
start.ner-charlm = $(start.ner)
start.macmorpho-teacher = --preset transformer

# Checkpoints stay in build/, so a run that was cut short carries on when it is made again.
$(MODELS): $(READY) corpora
	$(TRAIN) --config "$(CURDIR)/recipes/models/$@.toml" $(start.$@) --output "$(CURDIR)/build/$@.ptnlp"
	mv build/$@.ptnlp ptnlp/models/

ner ner-charlm: $(NER_TEACHERS) build/names.txt
pos: build/pos-teacher.ptnlp build/mixed.txt
macmorpho: build/macmorpho-teacher.ptnlp build/news.txt

build/%-teacher.ptnlp: | $(READY) corpora
	$(TRAIN) --config "$(CURDIR)/recipes/models/$*-teacher.toml" $(start.$*-teacher) --output "$(CURDIR)/$@"

$(NER_TEACHERS): build/ner-teacher-%.ptnlp: | $(READY) corpora
	$(TRAIN) --config "$(CURDIR)/recipes/models/ner-teacher.toml" --preset transformer \
		--set training.seed=$* --output "$(CURDIR)/$@"

BOSQUE = <($(BIN)/python "$(CURDIR)/recipes/models/treebank_text.py" bosque/train.conllu.gz)
MACMORPHO = <($(BIN)/python "$(CURDIR)/recipes/models/contracted_text.py" macmorpho/train.conll.gz)
# After each source, how many of its words to take.
text.mixed = $(BOSQUE)=130000 $(MACMORPHO)=320000 raw/wikipedia.txt.xz=380000 \
	raw/news-br.txt.xz=400000 raw/parliament-pt.txt.xz=110000 raw/school-br.txt.xz=220000 \
	raw/machado.txt.xz=80000
text.names = $(BOSQUE)=200000 $(MACMORPHO)=800000 raw/wikipedia.txt.xz=500000 \
	raw/news-br.txt.xz=2400000 raw/parliament-pt.txt.xz=600000 raw/school-br.txt.xz=800000 \
	raw/essays-br.txt.xz=100000 raw/machado.txt.xz=700000
text.news = raw/news-br.txt.xz=2400000

build/mixed.txt build/names.txt build/news.txt: build/%.txt: | $(READY) corpora
	mkdir -p build
	cd "$(CORPORA)" && $(BIN)/python "$(CURDIR)/recipes/models/choose_text.py" $(text.$*) > "$(CURDIR)/$@"

charlm: $(READY) corpora
	mkdir -p build
	test -d build/shards || $(BIN)/ptnlp-charlm-prepare --paragraph-per-line --shards 8 \
		--output build/shards "$(CORPORA)"/raw/*.txt.xz
	$(BIN)/ptnlp-charlm-train build/shards --resume --preset gpu --device $(DEVICE) \
		--config recipes/models/$@.toml --output build/$@.ptnlp
	mv build/$@.ptnlp ptnlp/models/

vectors: $(SPACY_VENV)/.ready
	$(SPACY_VENV)/bin/python recipes/models/vectors.py "$(SPACY_MODEL)" ptnlp/models/vectors.ptnlp

lexicon: $(READY) corpora
	$(BIN)/python recipes/models/lexicon.py "$(CORPORA)/lexicon" ptnlp/models/lexicon.ptnlp

attach-lexicon: $(READY)
	$(BIN)/python recipes/models/attach_lexicon.py ptnlp/models

cards: $(READY) corpora
	cd "$(CORPORA)" && $(BIN)/python "$(CURDIR)/recipes/models/cards.py"

graphs: $(READY)
	$(BIN)/python recipes/models/graphs.py ptnlp/models

eval: $(READY) corpora
	PATH="$(BIN):$$PATH" bash recipes/eval/evaluate.sh "$(CORPORA)"

eval-spacy: $(READY) $(SPACY_VENV)/.ready corpora
	PATH="$(BIN):$$PATH" bash recipes/eval/evaluate_beside_spacy.sh "$(CORPORA)" \
		"$(abspath $(SPACY_VENV))/bin/python" "$(SPACY_MODEL)"
