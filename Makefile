PYTHON ?= $(shell command -v python3.11 || command -v python3)
VENV ?= .venv
BIN := $(VENV)/bin
PLUGINS := $(patsubst %/pyproject.toml,%,$(wildcard plugins/*/pyproject.toml))
VENDOR := .cache/vendor

.PHONY: install demo test test-matrix test-vendor lint bench kernels generated clean

install: $(VENV)/.installed

# Every package goes by path: pip would look a bare name up on the index.
$(VENV)/.installed: pyproject.toml $(addsuffix /pyproject.toml,$(PLUGINS))
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e . $(addprefix -e ./,$(PLUGINS))
	touch $@

# mlc-chakra is wanted only for its schema, and its own dependencies are large.
$(VENV)/.development: $(VENV)/.installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps mlc-chakra==1.0.0
	touch $@

demo: install
	$(BIN)/clt check hccl-c310-allreduce-twoshot --ranks 4 --size 1MiB --out clt-out/demo
	$(BIN)/clt report clt-out/demo --out clt-out/demo.html

test: $(VENV)/.development
	$(BIN)/python -m pytest -n auto

test-matrix: $(VENV)/.development
	$(BIN)/python -m pytest -n auto -m matrix

test-vendor: $(VENV)/.development $(VENDOR)/ascendnpuir
	CLT_VENDOR_BITCODE=$(abspath $(VENDOR)/ascendnpuir/lib) $(BIN)/python -m pytest -n auto -m vendor

$(VENDOR)/ascendnpuir: | $(VENV)/.installed
	$(BIN)/python -m pip download --quiet --disable-pip-version-check --no-deps --dest $(VENDOR) ascendnpu-ir==1.2.0
	$(BIN)/python -c "import glob, zipfile; wheel = zipfile.ZipFile(glob.glob('$(VENDOR)/*.whl')[0]); \
	  wheel.extractall('$(VENDOR)', [name for name in wheel.namelist() if name.endswith('.bc')])"

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# An installed package has its bytecode; without it, every start would compile the source again.
bench: $(VENV)/.development
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m bench $(BENCH)

kernels: $(VENV)/.development
	$(BIN)/python -m clt_ascendc.regenerate

clean:
	rm -rf $(VENV) .cache clt-out

generated: $(VENV)/.development
	$(BIN)/python -m clt_core.store.schema
	$(BIN)/python -m tools.vector_table
	$(BIN)/clt explain --markdown > docs/diagnostics.md
	$(BIN)/clt plugins --markdown > docs/coverage.md
