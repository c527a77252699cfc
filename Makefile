# `make demo` and `make test` need only Python 3.11 or later. CONTRIBUTING.md lists the rest.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
# Tagging needs only the plain install; the rest needs torch and the development tools too.
INSTALLED := $(VENV)/.installed
READY := $(VENV)/.ready

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
.PHONY: demo test test-gpu lint man clean

demo: $(INSTALLED)
	$(BIN)/ptnlp-tokenize --no-offsets < docs/sample.txt | $(BIN)/ptnlp-tag --model pos --model ner

test: $(READY)
	$(BIN)/pytest -q --numprocesses=auto --dist=loadfile

test-gpu: $(READY)
	@$(BIN)/python -c 'import sys, torch; sys.exit(None if torch.cuda.is_available() else "torch finds no CUDA GPU")'
	$(BIN)/pytest -q tests/tagging/test_gpu.py tests/training/test_presets.py -k "test_gpu or cuda"
	PATH="$(BIN):$$PATH" $(BIN)/python recipes/bench/gpu_speed.py $(TEXT)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

man: $(READY)
	$(BIN)/python recipes/project/man_pages.py man

clean:
	rm -rf $(VENV) build

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(READY): $(INSTALLED) constraints.txt
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

include recipes/bench/bench.mk
include recipes/data/data.mk
include recipes/models/models.mk
include recipes/papers/papers.mk
