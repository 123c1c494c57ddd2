PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/base
	$(BIN)/autograder demo --out demo-output

test: .venv/test
	$(BIN)/pytest -q -n auto

# Assignments share module names, so mypy takes one at a time.
lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy autograder datasets
	for folder in solutions/*/assignment.toml; do \
		name=$$(basename $$(dirname $$folder)); \
		$(BIN)/mypy solutions/$$name assignments/$$name/checks --exclude 'test_.*\.py' || exit 1; \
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
