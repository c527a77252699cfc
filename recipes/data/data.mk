# `make data SOURCES=DIR CORPORA=DIR` turns downloads into the corpus folder: see docs/corpora.md.
.PHONY: data

data: $(READY)
	@test -n "$(SOURCES)" -a -n "$(CORPORA)" || \
		{ echo "name the downloads and the folder to fill: make data SOURCES=FOLDER CORPORA=FOLDER" >&2; exit 2; }
	@$(BIN)/python recipes/data/prepare.py "$(SOURCES)" "$(CORPORA)"
