PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo serve test lint benchmark results

demo: .venv/installed
	$(BIN)/paraph demo

serve: .venv/installed
	$(BIN)/paraph serve

test: .venv/installed-dev
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-benchmark
	$(BIN)/python -m benchmarks.speed

results: .venv/installed-benchmark
	$(BIN)/python -m benchmarks.results $(CORPORA) --write .

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[$*]'
	touch $@ .venv/installed
