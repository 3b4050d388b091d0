# Needs only Python 3.11 or later, git and make. To choose the Python: make demo PYTHON=python3.12
VENV := .venv
BIN := $(VENV)/bin
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for p in python3 python python3.13 python3.12 python3.11 python3.14 python3.15; do \
	$$p -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$p && break; done)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test bench setup setup-dev compile

demo: setup
	$(BIN)/pipwise odds slay.fight

test: setup-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 -rfEs

bench: $(VENV)/.installed-bench compile
	$(BIN)/python bench/startup.py
	$(BIN)/python bench/solving.py
	$(BIN)/python bench/drafts.py
	$(BIN)/python bench/bluffing.py
	$(BIN)/python bench/seats.py
	$(BIN)/python bench/learning.py
	$(BIN)/python bench/notation.py
	$(BIN)/python bench/reviewing.py
	$(BIN)/python bench/reporting.py
	$(BIN)/python bench/sweeping.py
	$(BIN)/python bench/campaigns.py
	$(BIN)/python bench/simulating.py
	$(BIN)/python bench/redrawing.py
	$(BIN)/python bench/visiting.py

setup: $(VENV)/.installed compile
setup-dev: $(VENV)/.installed-dev compile

# Where Python is told to write no bytecode, every command would compile the source afresh.
compile: | $(BIN)/pip
	@$(BIN)/python -m compileall -q src

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Pipwise needs Python 3.11 or later. Name one with PYTHON=..." >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-bench: pyproject.toml | $(BIN)/pip
	$(PIP) --editable '.[bench]'
	@touch $@
