PYTHON ?= python3
BIN := .venv/bin
# The voice extra holds the built-in ears and voice. `make install EXTRAS=dev` leaves them out.
EXTRAS ?= dev$(shell grep -q '^voice = ' pyproject.toml && echo ,voice)
UV := $(or $(shell command -v uv),$(BIN)/uv)

# Many tests start a process, which without cached bytecode takes several times as long.
unexport PYTHONDONTWRITEBYTECODE
# Tests wait on servers as well as compute, so three keep two cores busy.
PYTEST := $(BIN)/pytest -q -n 3 --dist worksteal

.PHONY: install run test test-all lint constraints

install: .venv/.installed
	$(BIN)/callpath fetchmodels

run: install
	$(BIN)/callpath serve $(ARGS)

test: install
	$(PYTEST) -m 'not slow' $(ARGS)

test-all: test
	$(PYTEST) -m slow
	.ci/with-services $(PYTEST) -n 4 -m 'database and not sqlite'

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Keeps each pin that still fits. To move one: make constraints ARGS='--upgrade-package django'
constraints: | $(UV)
	$(UV) pip compile --quiet pyproject.toml --all-extras --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt $(ARGS)

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python $(UV)
	$(UV) pip install --python $(BIN)/python --compile-bytecode --constraint constraints.txt --editable '.[$(EXTRAS)]'
	touch $@

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Callpath needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
