PYTHON ?= python3
BIN := .venv/bin
# Files run in their own order. By default, one of a few long tests would run last, and alone.
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 8 --dist loadfile --no-loadscope-reorder
PEERS := benchmarks/.peers
BUNDLED := boss copycat gambler highest patient random thief timid

.PHONY: demo test test-slow lint bench

demo: .venv/.base
	$(BIN)/arena tournament $(BUNDLED) --schedule round-robin --rounds 20
	@echo
	$(BIN)/arena leaderboard

test: .venv/.dev
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/.dev
	$(BIN)/pip install -q -e '.[fuzz]'
	$(PYTEST) -m slow $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 --follow-imports silent \
		arena/sandbox/portable.py arena/sandbox/pipes.py arena/sandbox/windows
	$(BIN)/lint-imports --no-cache

bench: .venv/.base $(PEERS)/.ready
	$(BIN)/python benchmarks/speed.py $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@ .venv/.base

$(PEERS)/.ready: | $(BIN)/pip
	$(BIN)/python -m venv --without-pip $(PEERS)/clean
	$(BIN)/python -m venv $(PEERS)/venv
	$(PEERS)/venv/bin/pip install -q open-spiel==2.0.2 jsonschema requests
	$(PEERS)/venv/bin/pip install -q --no-deps kaggle-environments==1.33.2
	npm install --prefix $(PEERS) --ignore-scripts --no-audit --no-fund dimensions-ai@5.1.3
	@touch $@
