PYTHON ?= python3
BIN := .venv/bin
LAYERS := domain projections ledger tools

.PHONY: install demo test lint docs surface bench faults parsers

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q $(LAYERS)
	touch $@

demo: install
	$(BIN)/campaign -c demo.campaign demo
	$(BIN)/campaign -c demo.campaign export html -o demo.html

# Without bytecode, each worker and each process that a test starts would compile the source again.
test faults: export PYTHONDONTWRITEBYTECODE =

test: install
	$(BIN)/pytest --numprocesses=auto --dist=worksteal

docs: install
	$(BIN)/python -m tests.reference

surface: install
	$(BIN)/python -m tests.surface

# The long run of the storage tests, the fuzzing and the random play.
faults: install
	KILLS=200 FUZZ=5000 $(BIN)/pytest tests/ledger/storage tests/ledger/maintenance \
		tests/ledger/test_limits.py tests/ledger/test_state_machine.py \
		tests/ledger/writes/merge/test_stores.py tests/domain/game_files/test_fuzz.py

# For a part of it: make bench SIZES=1k,10k ONLY="start replay"
bench: install
	@$(BIN)/python -m tests.benchmarks $(if $(SIZES),--sizes $(SIZES)) $(ONLY)

# Mermaid and TimelineJS, which the tests read our exports with, and axe-core, which checks the pages.
# It needs npm.
parsers:
	cd tests/tools/exports/parsers && npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	cd tests/tools/web/axe && npm install --no-package-lock --ignore-scripts --no-audit --no-fund

# The links give mypy the package name that the four top-level folders install under.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typecheck/campaign_ledger
	for layer in $(LAYERS); do ln -sfn ../../../$$layer .venv/typecheck/campaign_ledger/$$layer; done
	$(BIN)/mypy
	$(BIN)/lint-imports
