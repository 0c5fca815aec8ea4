PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: report install test test-bounds lint sql snapshots bench bench-scale

report: install
	$(BIN)/cgap build
	$(BIN)/cgap report

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

test: install
	$(BIN)/pytest --numprocesses 2

# A kernel that reads out of bounds raises here, where it would otherwise read on.
test-bounds: install
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --numprocesses 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint sql

sql: install
	$(BIN)/cgap sql

snapshots: install
	$(BIN)/python tests/snapshots.py

bench: install
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/speed.py

bench-scale: install
	$(BIN)/python tests/benchmarks/scale.py
