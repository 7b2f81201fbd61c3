PYTHON ?= python3
BIN := .venv/bin
# A strict editable install links each file, so a new or removed file needs a reinstall.
FILES := $(shell find analytics components assets -type f -not -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
LINKED := .venv/linked-$(FILES)

.PHONY: run test lint bench embedded reference

run: $(LINKED)
	$(BIN)/waveatlas serve --open

test: .venv/dev $(LINKED)
	$(BIN)/pytest

lint: .venv/dev $(LINKED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p waveatlas.analytics -p waveatlas.components
	$(BIN)/mypy app.py scripts benchmarks

# The peers come without their own pins, which would downgrade numba and numpy.
bench: .venv/dev $(LINKED)
	$(BIN)/pip install --quiet --no-deps aeon==1.6.0 tslearn==0.11.0 deprecated wrapt
	$(BIN)/python benchmarks/run.py $(ONLY)

embedded: .venv/dev $(LINKED)
	$(BIN)/python scripts/build_embedded.py

reference: $(LINKED)
	$(BIN)/python scripts/write_reference.py

INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --config-settings editable_mode=strict --editable

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(LINKED): pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	rm -f .venv/linked-* && touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	rm -f .venv/linked-* && touch $@ $(LINKED)
