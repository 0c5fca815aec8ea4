PYTHON ?= python3
BIN := .venv/bin
# Tools for tests and lint take most of an install's time, so only their targets wait for them.
INSTALLED := .venv/.installed
TOOLS := .venv/.tools
TRAINER := .venv/.trainer
# pip would compile the libraries' own tests too, on one core. Python may be set never to save it.
COMPILE := $(BIN)/python -m compileall -qq -j 0 -x 'site-packages/.*/tests/' \
	.venv/lib cgap cgap/ingest cgap/reports || true
# Workers that start on different files share the compiling, and build fewer fixtures twice.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal
KERNEL_TESTS := tests/hanabi tests/agents/test_built_in_agents.py tests/agents/test_clones.py \
	tests/agents/test_trained_agents.py tests/analysis/test_conventions.py \
	tests/analysis/test_measure_arrays.py tests/ingest/test_fast_parser.py \
	tests/ingest/test_formats.py tests/ingest/test_fuzz.py

.PHONY: report install tools test test-slow test-bounds lint sql snapshots human-proxy
.PHONY: bench bench-conventions bench-host bench-intervals bench-proxy bench-scale people-rules
.PHONY: fuzz train-level train-selfplay

report: install
	$(BIN)/cgap build
	$(BIN)/cgap report

install: $(INSTALLED)

tools: $(TOOLS)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --editable .
	$(COMPILE)
	touch $@

$(TOOLS): $(INSTALLED)
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	$(COMPILE)
	touch $@

$(TRAINER): $(INSTALLED)
	$(BIN)/pip install --quiet --editable '.[train]'
	touch $@

test: tools
	$(PYTEST) -m "not slow"

test-slow: tools
	$(PYTEST) -m slow

# A kernel that reads out of bounds raises here, where it would otherwise read on.
test-bounds: tools
	NUMBA_BOUNDSCHECK=1 $(PYTEST) -k "not slow or fuzz" $(KERNEL_TESTS)

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint sql

sql: install
	$(BIN)/cgap sql

snapshots: tools
	$(BIN)/python tests/snapshots.py

bench: tools
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/speed.py
	$(BIN)/python tests/benchmarks/environment.py
	$(BIN)/python tests/benchmarks/policies.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python tests/benchmarks/agent_speed.py

bench-host: tools
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/hosting.py

bench-intervals: tools
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/intervals.py
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/models.py
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/crossplay.py

# Both need HanabiData, and take some minutes. A new proxy needs a new validation.
human-proxy: install
	$(BIN)/python tests/benchmarks/proxy.py fit people control

bench-proxy: install
	$(BIN)/python tests/benchmarks/proxy.py people agents control

bench-conventions: tools
	$(BIN)/python tests/benchmarks/conventions.py

people-rules: tools
	$(BIN)/python tests/benchmarks/conventions.py people

bench-scale: tools
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/scale.py $(GAMES)

# READER is a key of `seed_files` in tests/fuzzing.py.
READER ?= hle

fuzz: tools
	$(BIN)/pip install --quiet atheris
	NUMBA_BOUNDSCHECK=1 PYTHONPATH=tests $(BIN)/python tests/benchmarks/fuzz.py $(READER) \
		-max_total_time=180

# docs/reference/trainer.md has the options.
LEVEL ?= 1
SEED ?= 0

train-level: $(TRAINER)
	$(BIN)/python -m cgap.trainer level $(LEVEL) --seed $(SEED) $(OPTIONS)

train-selfplay: $(TRAINER)
	$(BIN)/python -m cgap.trainer selfplay --seed $(SEED) $(OPTIONS)
