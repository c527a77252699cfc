# What rebuilds the bundled models and the accuracy tables of docs/figures.md.
# CORPORA is a folder laid out as docs/corpora.md says.
MODELS := ner ner-charlm ner-names ner-legal pos parse macmorpho vmwe
.PHONY: $(MODELS) charlm vectors lexicon cards graphs eval eval-spacy corpora

corpora:
	@test -d "$(CORPORA)" || { echo "name the corpus folder: make $(MAKECMDGOALS) CORPORA=FOLDER" >&2; exit 2; }

# Teachers, their labelling and charlm take minutes on a GPU, and hours on a CPU.
DEVICE ?= cpu
# A recipe's paths start from build/.
IN_BUILD = mkdir -p build && ln -sfn "$$(realpath "$(CORPORA)")" build/corpora && cd build &&
RECIPE = $(BIN)/python ../recipes/models
# Checkpoints stay in build/, so a run that was cut short carries on when it is made again.
train_by = $(IN_BUILD) $(BIN)/ptnlp-train --resume --device $(DEVICE) --config ../recipes/models/$(1).toml
NER_TEACHERS = $(foreach seed,1 2 3,build/ner-teacher-$(seed).ptnlp)

$(MODELS): $(READY) corpora
	$(call train_by,$@) $(start.$@) --output $@.ptnlp
	mv build/$@.ptnlp ptnlp/models/

ner ner-charlm: $(NER_TEACHERS) build/ner-text.txt
macmorpho: build/macmorpho-teacher.ptnlp build/news.txt
pos parse ner-names: build/parse-teacher.ptnlp build/prose.txt build/named.txt
pos parse: build/other-persons.conllu
ner-names: build/named-lines.conllu
start.ner-legal = --init-from ner-names

build/%-teacher.ptnlp: | $(READY) corpora
	$(call train_by,$*-teacher) --preset transformer --output $(@F)

$(NER_TEACHERS): build/ner-teacher-%.ptnlp: | $(READY) corpora
	$(call train_by,ner-teacher) --preset transformer --set training.seed=$* --output $(@F)

BOSQUE_WITH_ENTITIES = $(foreach split,train dev test,build/bosque-$(split).conllu)
build/parse-teacher.ptnlp: build/other-persons.conllu $(BOSQUE_WITH_ENTITIES)

$(BOSQUE_WITH_ENTITIES): build/bosque-%.conllu: | $(READY) corpora
	$(IN_BUILD) $(RECIPE)/with_entities.py corpora/bosque/$*.conllu.gz corpora/uner-bosque/$*.iob2.gz > $(@F)

build/other-persons.conllu: | $(READY) corpora
	$(IN_BUILD) $(RECIPE)/other_persons.py corpora/bosque/train.conllu.gz \
		corpora/lexicon/morphobr-verbs.tsv.xz 30000 > $(@F)

build/named-lines.conllu: | $(READY) corpora
	$(IN_BUILD) $(RECIPE)/named_lines.py corpora/names corpora/uner-bosque/train.iob2.gz 30000 | \
		$(BIN)/ptnlp-convert --to conllu > $(@F)

raw = corpora/raw/$(1).txt.xz
# A sentence a line.
sentences = <(gzip -dc corpora/other-ud/$(1)-train.conllu.gz | sed -n 's/^\# text = //p')
BOSQUE = <($(RECIPE)/treebank_text.py corpora/bosque/train.conllu.gz)
MACMORPHO = <($(RECIPE)/contracted_text.py corpora/macmorpho/train.conll.gz)
DIALOGUE = <(xz -dc $(call raw,machado) | sed -n 's/^— //p')
# After each source, how many of its words to take.
text.prose = $(call raw,wikinews)=130000 $(call raw,jornal-usp)=80000 $(call raw,parliament-pt)=170000 \
	$(call raw,essays-br)=50000 $(call raw,machado)=50000 $(DIALOGUE)=170000 \
	$(call sentences,porttinari)=120000 $(call sentences,gsd)=200000 $(call sentences,dantestocks)=60000
text.named = --names $(call raw,wikinews)=480000 $(call raw,wikipedia-articles)=300000 \
	$(call raw,jornal-usp)=70000 $(call raw,parliament-pt)=50000 $(call raw,machado)=30000
text.ner-text = --names $(BOSQUE)=200000 $(MACMORPHO)=800000 $(call raw,wikipedia)=500000 \
	$(call raw,news-br)=2400000 $(call raw,parliament-pt)=600000 $(call raw,school-br)=800000 \
	$(call raw,essays-br)=100000 $(call raw,machado)=700000
text.news = --names $(call raw,news-br)=2400000

$(patsubst %,build/%.txt,prose named ner-text news): build/%.txt: | $(READY) corpora
	$(IN_BUILD) $(RECIPE)/choose_text.py $(text.$*) > $(@F)

charlm: $(READY) corpora
	$(IN_BUILD) test -d shards || $(BIN)/ptnlp-charlm-prepare --paragraph-per-line --shards 8 --output shards \
		$(foreach name,essays-br machado news-br parliament-pt school-br wikipedia,$(call raw,$(name)))
	$(BIN)/ptnlp-charlm-train build/shards --resume --preset gpu --device $(DEVICE) \
		--config recipes/models/$@.toml --output build/$@.ptnlp
	mv build/$@.ptnlp ptnlp/models/

vectors: $(SPACY_VENV)/.ready
	$(SPACY_VENV)/bin/python recipes/models/vectors.py "$(SPACY_MODEL)" ptnlp/models/vectors.ptnlp

lexicon: $(READY) corpora
	$(BIN)/python recipes/models/lexicon.py "$(CORPORA)/lexicon" ptnlp/models/lexicon.ptnlp

cards: $(READY) corpora
	$(IN_BUILD) $(RECIPE)/cards.py

graphs: $(READY)
	$(BIN)/python recipes/models/graphs.py ptnlp/models

eval: $(READY) corpora
	PATH="$(BIN):$$PATH" bash recipes/eval/evaluate.sh "$(CORPORA)"
	$(IN_BUILD) $(RECIPE)/cards.py --check

eval-spacy: $(READY) $(SPACY_VENV)/.ready corpora
	PATH="$(BIN):$$PATH" bash recipes/eval/evaluate_beside_spacy.sh "$(CORPORA)" \
		"$(abspath $(SPACY_VENV))/bin/python" "$(SPACY_MODEL)"
