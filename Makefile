# Needs only Python 3.11 to 3.14. `make run PYTHON=/path/to/python3.12` picks one; ARGS goes to the app or to pytest.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install install-dev test lint wheel requirements

run:
	@$(PYTHON) scripts/start.py $(ARGS)

install:
	@$(PYTHON) scripts/start.py --install

install-dev:
	@$(PYTHON) scripts/start.py --install dev,postgres,cluster

# Two workers, each with whole files, so that a file's app or server is started once.
test: install-dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy eventmine app.py pages db scripts
	$(BIN)/lint-imports

wheel: install-dev
	$(BIN)/hatchling build --target wheel

# Pins what pyproject.toml asks for, on every system and Python, keeping the versions that are pinned already.
requirements: install-dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --only-binary :all: --extra scispacy \
		--no-header --no-annotate --output-file requirements.txt pyproject.toml
