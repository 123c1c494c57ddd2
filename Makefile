PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark windows

demo: .venv/base
	$(BIN)/autograder demo --out demo-output

test: .venv/test
	$(BIN)/pytest -q -n auto

windows: .venv/test
	.ci/check-windows

benchmark: .venv/benchmark
	for part in peers commands scale tree; do $(BIN)/python -m benchmarks.speed $$part || exit 1; done
	for name in linear_regression regression_tree; do $(BIN)/python -m benchmarks.similarity copies $$name || exit 1; done
	$(BIN)/python -m benchmarks.marking

# Assignments share module names, so mypy takes one at a time.
lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy autograder benchmarks datasets
	for folder in solutions/*/assignment.toml; do \
		name=$$(basename $$(dirname $$folder)); \
		$(BIN)/mypy solutions/$$name assignments/$$name/checks assignments/$$name/plots.py \
			assignments/$$name/figures --exclude 'test_.*\.py' || exit 1; \
	done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[test]'
	touch $@

.venv/lint: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[test,lint]'
	touch $@

.venv/benchmark: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[benchmark]'
	touch $@
