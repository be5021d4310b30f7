# Needs only Python 3.11 or 3.12. `make run PYTHON=/path/to/python3.12` picks one; ARGS goes to the app or to pytest.
PYTHON ?= python3 python3.12 python3.11 python
SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 12))
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --requirement requirements.txt --editable

.PHONY: run install test lint wheel requirements

run: install
	$(BIN)/eventmine app --samples $(ARGS)

install: .venv/.installed

test: .venv/.installed-dev
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy eventmine app.py pages db

wheel: .venv/.installed-dev
	$(BIN)/hatchling build --target wheel

# Pins what pyproject.toml asks for, keeping the versions that are pinned already.
requirements: .venv/.installed-dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--output-file requirements.txt pyproject.toml

.venv/.installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.installed-dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(INSTALL) '.[dev,postgres,cluster]'
	@touch $@ .venv/.installed

# pyenv's shims run only the chosen version, so its other versions are tried by path.
$(BIN)/pip:
	@for python in $(PYTHON) $(if $(filter file,$(origin PYTHON)),"$${PYENV_ROOT:-$$HOME/.pyenv}"/versions/3.1[12].*/bin/python); do \
		if "$$python" -c '$(SUPPORTED)' 2>/dev/null; then \
			echo "Creating .venv with $$("$$python" --version)"; \
			exec "$$python" -m venv .venv; \
		fi; \
	done; \
	echo "EventMine needs Python 3.11 or 3.12, as scispaCy does, and found $$($(firstword $(PYTHON)) --version 2>/dev/null || echo none)." >&2; \
	echo "Install one, then run make again, or name it: make run PYTHON=/path/to/python3.12" >&2; \
	exit 1
