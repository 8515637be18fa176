PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
LOCK := .ci/constraints.txt

# As the program sets it, for the tests that call the odds themselves.
export OPENBLAS_NUM_THREADS ?= 1

.PHONY: demo test lint format bench docs picture lock lowest installs windows pango

demo: pango
	$(BIN)/campaign demo
	@echo "To use the program in this terminal: . $(CURDIR)/$(BIN)/activate"

test: pango
	$(BIN)/pytest -q -n auto

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# Every speed target, or only some: make bench AREAS="odds startup"
bench: pango
	$(BIN)/python -m tests.bench $(AREAS)

# The command reference, from --help.
docs: $(VENV)/installed
	$(BIN)/python -m tests.support.reference

# The READMEs' pictures. Needs pdftoppm.
picture: pango
	$(BIN)/python -m tests.support.picture

# Installs as a stranger would and runs the demo. All of them, or some: make installs WAYS=pip-git
installs: pango
	$(BIN)/python -m tests.support.installs $(WAYS)

# The wheel on Windows' Python under Wine: the demo, then the tests. Or one: make windows STEPS=demo
windows: $(VENV)/installed
	@sh .ci/ensure-wine
	$(BIN)/python -m tests.support.windows $(STEPS)

lock: $(VENV)/installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev pyproject.toml --output-file $(LOCK)

# The tests, with each runtime dependency at its lower bound.
lowest: pango
	$(BIN)/uv venv --quiet --clear build/lowest
	$(BIN)/python -m tests.support.lower_bounds > build/lower-bounds.txt
	$(BIN)/uv pip install --quiet --python build/lowest --constraint build/lower-bounds.txt -e ".[dev]"
	build/lowest/$(notdir $(BIN))/pytest -q -n auto

pango: $(VENV)/installed
	@sh .ci/ensure-pango $(BIN)/python

$(VENV)/installed: pyproject.toml $(LOCK)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint $(LOCK) --editable ".[dev]"
	touch $@
