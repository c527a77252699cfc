# `make -j2 thesis CORPORA=DIR` trains and scores the runs of recipes/papers/thesis.tsv, one core each, and
# `make papers` those of recipes/papers/papers.tsv. A run is CORPUS/PRESET, or CORPUS/PRESET@VARIANT.
# SHORT=1 takes only the runs that have settings for a short run, and uses those.
# A finished run is kept whatever its settings were, so give other settings a folder of their own.
runs_of = $(shell awk -F'\t' '!/^\#/ && ("$(SHORT)" == "" || $$3 != "") {print $$1}' recipes/papers/$(1).tsv)
THESIS_DIR ?= build/thesis$(if $(SHORT),-short)
THESIS_RUNS ?= $(call runs_of,thesis)
THESIS_OPTIONS ?=
PAPERS_DIR ?= build/papers$(if $(SHORT),-short)
PAPERS_RUNS ?= $(call runs_of,papers)
PAPERS_OPTIONS ?=

# The files of each corpus, with % for train, dev or test, and whichever of those differ.
files.macmorpho = $(CORPORA)/macmorpho/%.conll.gz
files.harem-total = $(CORPORA)/harem/total-%.conll.gz
options.harem-total = --set corpora.0.rename.OBJECTO=COISA
files.harem-selective = $(CORPORA)/harem/selective-%.conll.gz
files.parseme = $(CORPORA)/parseme-1.0-pt/%.parsemetsv.gz
files.parseme-1.1 = $(CORPORA)/parseme-1.1-pt/%.cupt.gz
train.parseme-1.1 = --train $(call split,train-with-vmwe) --train $(call split,dev) --dev none
# The training file holds only the sentences with an expression, about one in five of the release's.
options.parseme-1.1 = --set corpora.0.share_without_spans=6.5 --set exclude=$(call split,test)
files.postwita = $(CORPORA)/postwita/%.txt.gz
train.postwita = --train $(call split,train)
files.kind = $(CORPORA)/kind/%.tsv.gz
files.dimsum = $(PAPERS_DIR)/dimsum/%.conllu
train.dimsum = --train $(call split,train)
files.conll2000 = $(CORPORA)/conll2000/%.txt.gz
train.conll2000 = --train $(call split,train)
files.conll2002-es = $(CORPORA)/conll2002-es/%.txt.gz
files.wnut17 = $(CORPORA)/wnut17/%.conll.gz
scoring.wnut17 = --surface
scoring.conll2002-es = --surface
files.up-bosque = $(CORPORA)/up-bosque/%.conllu.gz
train.up-bosque = --train $(call split,train)
files.up-bosque-half = $(files.up-bosque)
train.up-bosque-half = --train $(PAPERS_DIR)/half.conllu

split = "$(subst %,$(1),$(files.$(*D)))"
# TABLE,COLUMN: the run's cell, in which $(CORPORA) and the like are expanded.
cell = $(eval text := $(shell awk -F'\t' '$$1 == "$*" {print $$$(2)}' recipes/papers/$(1).tsv))$(text)

# TABLE,OPTIONS
define train
@mkdir -p $(@D)
OMP_NUM_THREADS=1 $(BIN)/ptnlp-train --resume --preset $(firstword $(subst @, ,$(*F))) --output $@ \
	$(or $(train.$(*D)),--train $(call split,train) --dev $(call split,dev)) \
	$(options.$(*D)) $(call cell,$(1),4) $(if $(SHORT),$(filter-out -,$(call cell,$(1),3))) $(2) \
	> $(@:.ptnlp=.log) 2>&1 || { tail -n 1 $(@:.ptnlp=.log) >&2; false; }
endef

# Under another name until it is whole, since even a kill must not leave a score behind.
define score
$(BIN)/ptnlp-tag --jobs 1 --model $< $(call split,test) | $(BIN)/ptnlp-score --json \
	$(scoring.$(*D)) $(call split,test) > $@.partial
@mv $@.partial $@
endef

.PHONY: thesis papers
.PRECIOUS: $(THESIS_DIR)/%.ptnlp $(PAPERS_DIR)/%.ptnlp

thesis: $(THESIS_RUNS:%=$(THESIS_DIR)/%.json)
	@$(BIN)/python recipes/papers/experiment_table.py recipes/papers/thesis.tsv $(THESIS_DIR)

papers: $(PAPERS_RUNS:%=$(PAPERS_DIR)/%.json)
	@$(BIN)/python recipes/papers/experiment_table.py recipes/papers/papers.tsv $(PAPERS_DIR)

$(THESIS_DIR)/%.ptnlp: | $(READY) corpora
	$(call train,thesis,$(THESIS_OPTIONS))

$(PAPERS_DIR)/%.ptnlp: | $(READY) corpora
	$(call train,papers,$(PAPERS_OPTIONS))

$(THESIS_DIR)/%.json: $(THESIS_DIR)/%.ptnlp
	$(score)

$(PAPERS_DIR)/%.json: $(PAPERS_DIR)/%.ptnlp
	$(score)

models_of = $(patsubst %,$(PAPERS_DIR)/%.ptnlp,$(filter $(1),$(PAPERS_RUNS)))

$(call models_of,dimsum/%): | $(PAPERS_DIR)/dimsum/train.conllu $(PAPERS_DIR)/dimsum/test.conllu
$(PAPERS_DIR)/dimsum/%.conllu: | $(READY) corpora
	@mkdir -p $(@D)
	$(BIN)/python recipes/papers/dimsum_spans.py "$(CORPORA)/dimsum/$*.tsv.gz" > $@.partial
	@mv $@.partial $@

$(call models_of,%@ranked): | $(PAPERS_DIR)/ranked.vec
$(PAPERS_DIR)/ranked.vec: | $(READY) corpora
	@mkdir -p $(@D)
	OMP_NUM_THREADS=1 $(BIN)/ptnlp-vectors train --resume --output $@ "$(CORPORA)"/raw/*.txt.xz

$(call models_of,%@coarse): | $(PAPERS_DIR)/coarse.ptnlp
$(PAPERS_DIR)/coarse.ptnlp: | $(READY)
	@mkdir -p $(@D)
	$(BIN)/python recipes/papers/coarse_vectors.py $@

$(call models_of,up-bosque-half/%): | $(PAPERS_DIR)/half.conllu
$(PAPERS_DIR)/half.conllu: | corpora
	@mkdir -p $(@D)
	gzip -dc "$(CORPORA)/up-bosque/train.conllu.gz" | awk -v RS= -v ORS='\n\n' 'NR % 2' > $@
