PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
SIZE ?= full

.PHONY: site lint quick test bench reports

site: $(VENV)/core
	$(BIN)/taxoboard build

# ruff's cache does not see that a new file has changed the right order of another's imports.
lint: $(VENV)/test
	$(BIN)/ruff check --no-cache
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Without the tests that start a browser, train a method, kill a process or try hundreds of inputs.
quick: lint
	$(BIN)/pytest --quiet --numprocesses auto -m "not slow" --ignore tests/methods $(PYTEST_FLAGS)

test: lint
	$(BIN)/pytest --numprocesses auto $(PYTEST_FLAGS)

bench: $(VENV)/full
	$(BIN)/pytest benchmarks --size $(SIZE) --benchmark-columns=median,min,rounds $(PYTEST_FLAGS)

# The results table and the README's pictures. It needs chromium.
reports: site $(VENV)/full
	$(BIN)/taxoboard score --format markdown > reports/results.md
	PYTHONPATH=tests $(BIN)/python reports/pictures.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/test: EXTRAS = [test]
$(VENV)/full: EXTRAS = [test,browser,notebook,bench,methods,cluster,server]
$(VENV)/core $(VENV)/test $(VENV)/full: pyproject.toml harness/taxoboard/__init__.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".$(EXTRAS)"
	touch $@

include methods.mk
