PYTHON ?= python3
BIN := .venv/bin
PINS := graders/otter/image/requirements.txt

.PHONY: install demo test test-slow lint bench pins

install: .venv/installed

demo: install
	$(BIN)/stat418 demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto -m "not slow"

test-slow: .venv/installed-dev
	$(BIN)/pytest -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/pip install -q -c constraints.txt -e ".[bench]"
	@# JupyterLab brings this optional package, which would slow each start of a peer by a second.
	$(BIN)/pip uninstall -qy rfc3987-syntax
	$(BIN)/python -m tests.bench.verdicts
	$(BIN)/python -m tests.bench.speed

pins: .venv/installed-dev
	$(BIN)/uv pip compile -q --universal --python-version 3.10 --no-header --no-annotate pyproject.toml -o $(PINS)
	$(BIN)/uv pip compile -q --universal --python-version 3.10 --no-header --no-annotate pyproject.toml --all-extras -c $(PINS) -o constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@
