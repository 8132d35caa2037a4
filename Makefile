PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: lab test test-slow test-floors lint refresh bench setup

lab: $(READY)  ## Open the first lesson in JupyterLab
	$(BIN)/python -m jupyterlab --ip=127.0.0.1 notebooks/00-start-here.ipynb $(ARGS)

test: $(READY)  ## Run the tests, and every notebook under nbval
	$(BIN)/python -m pytest -n auto $(ARGS)

test-slow: $(READY)  ## Run the browser, hub and install tests
	$(BIN)/python -m pytest -m slow tests $(ARGS)

test-floors:  ## Run the tests with the lowest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear .venv/floors
	.venv/floors/bin/python -m tools.floors
	.venv/floors/bin/python -m pytest -n auto $(ARGS)

lint: $(READY)  ## Check style, types and the direction of imports
	$(BIN)/python -m ruff check
	$(BIN)/python -m ruff format --check
	$(BIN)/python -m mypy

refresh: $(READY)  ## Store fresh outputs in the lessons and masters
	$(BIN)/python -m tools.refresh notebooks/*.ipynb source/*/*.ipynb

bench: $(READY)  ## Time everything beside its peer
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[bench]"
	$(BIN)/python -m benchmarks $(ARGS)

setup: $(READY)  ## Build .venv

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Try: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -c constraints.txt -e ".[test,lint]"
	touch $@
