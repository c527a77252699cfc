# `make -j2 thesis CORPORA=DIR` trains and scores the runs of recipes/thesis.tsv, one core each.
# A finished run is kept whatever its settings were, so give other settings a THESIS_DIR of their own.
THESIS_DIR ?= build/thesis
THESIS_RUNS ?= $(shell grep -v '^\#' recipes/thesis.tsv | cut -f1)
THESIS_OPTIONS ?=

# The files of each task, with % for train, dev or test.
files.macmorpho := macmorpho/%.conll.gz
files.harem-total := harem/total-%.conll.gz
files.harem-selective := harem/selective-%.conll.gz
files.parseme := parseme-1.0-pt/%.parsemetsv.gz
options.harem-total := --set corpora.0.rename.OBJECTO=COISA
split = "$(CORPORA)/$(subst %,$(1),$(files.$(*D)))"

.PHONY: thesis
.PRECIOUS: $(THESIS_DIR)/%.ptnlp

thesis: $(THESIS_RUNS:%=$(THESIS_DIR)/%.json)
	@$(BIN)/python recipes/thesis_table.py $(THESIS_DIR)

$(THESIS_DIR)/%.ptnlp: | $(READY) corpora
	@mkdir -p $(@D)
	OMP_NUM_THREADS=1 $(BIN)/ptnlp-train --resume --preset $(*F) --output $@ \
		--train $(call split,train) --dev $(call split,dev) $(options.$(*D)) $(THESIS_OPTIONS) \
		> $(@:.ptnlp=.log) 2>&1 || { tail -n 1 $(@:.ptnlp=.log) >&2; false; }

# Under another name until it is whole, since even a kill must not leave a score behind.
$(THESIS_DIR)/%.json: $(THESIS_DIR)/%.ptnlp
	$(BIN)/ptnlp-tag --model $< $(call split,test) | $(BIN)/ptnlp-score --json $(call split,test) > $@.partial
	@mv $@.partial $@
