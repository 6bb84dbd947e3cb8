ifeq ($(OS),Windows_NT)
PYTHON ?= py
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
PINS := graders/otter/image/requirements.txt
COMPILE := $(BIN)/uv pip compile -q --upgrade --universal --no-header --no-annotate pyproject.toml
TOO_OLD := This needs Python 3.15 or newer. Install it, and name it as in: make PYTHON=python3.15

.PHONY: install demo test test-slow lint bench pins

install: .venv/installed

demo: install
	$(BIN)/stat418 demo

# Python may keep compiled code, or each process that a test starts would compile ours again.
# The files run in the order that tests/conftest.py gives them.
test test-slow: export PYTHONDONTWRITEBYTECODE :=
PYTEST := $(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev
	$(PYTEST) -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/pip install -q -c constraints.txt -e ".[bench]"
	@# JupyterLab brings this optional package, which would slow each start of a peer by a second.
	$(BIN)/pip uninstall -qy rfc3987-syntax
	$(BIN)/python -m tests.bench.verdicts
	$(BIN)/python -m tests.bench.slips
	$(BIN)/python -m tests.bench.whole
	$(BIN)/python -m tests.bench.prose unseen
	$(BIN)/python -m tests.bench.copying
	$(BIN)/python -m tests.bench.random_answers
	$(BIN)/python -m tests.bench.random_values
	$(BIN)/python -m tests.bench.speed
	$(BIN)/python -m tests.bench.stock
	$(BIN)/python -m tests.bench.folder
	$(BIN)/python -m tests.bench.marking_page
	$(BIN)/python -m tests.bench.handing_in
	$(BIN)/python -m tests.bench.containers

pins: .venv/installed-dev
	@# An image for an Otter assignment has the Python that it names, from 3.10.
	$(COMPILE) --python-version 3.10 -o $(PINS)
	$(COMPILE) --python-version 3.15 --all-extras -c $(PINS) -o constraints.txt

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "$(TOO_OLD)")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@
