PYTHON ?= python3
JUPYTERLAB ?= 4.6
BIN := .venv/bin
VENV_STAMP := .venv/ready

MAMBA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
REQUIRED_MAMBA = $(or $(MAMBA),$(error This target requires micromamba, mamba or conda on the PATH))
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses=2 --dist=loadfile
TOOLS := $(CURDIR)/build/tools
TOOLS_STAMP := build/tools/bin/python3.14
WITH_TOOLS = $(REQUIRED_MAMBA) run --prefix $(TOOLS)

# Run copies of the notebooks, outside the checkout, so that they import the installed package.
RUN_COPIES = cd $(1) && export TQDM_DISABLE=1 PYTHONSTARTUP=$(CURDIR)/tests/kernel_startup.py && bin/perceptron-course --copy-only lessons && bin/python -m pytest -c /dev/null --rootdir=. \
	--nbval --nbval-current-env --nbval-sanitize-with=$(CURDIR)/tests/nbval_sanitize.cfg lessons

.PHONY: lab test test-browser test-other-browsers test-jupyterlab test-install test-conda test-colab lint notebooks links publish site bench

lab: $(VENV_STAMP)  ## open the course
	$(BIN)/python -m perceptron_lib.cli.launch notebooks/00_start_here.ipynb $(ARGS)

test: $(VENV_STAMP)  ## the library, every control, and every lesson under nbval
	$(PYTEST) $(ARGS)

test-browser: site  ## a real JupyterLab, the site and an exported page, in Chromium
	$(PYTEST) --dist=worksteal tests/browser/test_*.py $(ARGS)

test-other-browsers: site build/gecko/bin/geckodriver  ## one lesson in Firefox and WebKitGTK
	$(BIN)/python -m pip install --quiet selenium
	GECKODRIVER=build/gecko/bin/geckodriver xvfb-run --auto-servernum $(BIN)/python -m pytest tests/browser/other_browsers.py

build/gecko/bin/geckodriver:
	$(REQUIRED_MAMBA) create --yes --quiet --prefix $(CURDIR)/build/gecko --override-channels --channel conda-forge geckodriver

test-jupyterlab:  ## the player on another JupyterLab: Binder's by default, or JUPYTERLAB=4.5, the oldest supported
	$(PYTHON) -m venv --clear build/jupyterlab
	build/jupyterlab/bin/python -m pip install --quiet ".[dev]" "jupyterlab==$(JUPYTERLAB).*" "ipykernel==7.1.*"
	build/jupyterlab/bin/python -m pytest $(addprefix tests/browser/test_,player.py keyboard.py prefetch.py reopening.py exercises.py upload.py)

test-install: $(VENV_STAMP)  ## a wheel and a git URL, in a clean environment
	$(BIN)/python -m pytest -m install tests/cli

test-conda:  ## the notebooks, in the environment that Binder builds
	rm -rf build/conda
	$(REQUIRED_MAMBA) env create --yes --quiet --prefix $(CURDIR)/build/conda --file environment.yml
	$(call RUN_COPIES,build/conda)

test-colab:  ## the notebooks, on Colab's Python and package versions
	rm -rf build/colab
	$(REQUIRED_MAMBA) create --yes --quiet --prefix $(CURDIR)/build/colab --override-channels --channel conda-forge python=3.13 pip
	build/colab/bin/python -m pip install --quiet --requirement tests/colab.txt . nbval
	$(call RUN_COPIES,build/colab)
	build/colab/bin/python -m pytest -o filterwarnings= tests/explore/test_colab.py tests/explore/test_session.py

lint: $(VENV_STAMP) node_modules  ## ruff and mypy for Python; Biome and tsc for the JavaScript modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

node_modules: package.json
	PATH="$$PATH:$(TOOLS)/bin" npm install --silent
	touch $@

notebooks: $(VENV_STAMP)  ## run the lessons and store their outputs
	$(BIN)/python -m tools.outputs $(or $(ARGS),notebooks/*.ipynb)

links: $(VENV_STAMP)  ## write the README's table of notebooks, with its Binder and Colab links: make links REPO=owner/name
	$(BIN)/python -m tools.links $(REPO)

publish: $(VENV_STAMP)  ## push the notebooks that Colab and Binder open to origin's branch "published"
	$(BIN)/python -m tools.publication

site: $(VENV_STAMP) build/runtime/ready  ## the website, the slides and the handout, in build/site
	$(WITH_TOOLS) $(BIN)/python -m tools.site

build/runtime/ready: tools/runtime.py tools/bytecode.py $(TOOLS_STAMP) node_modules | $(VENV_STAMP)
	$(BIN)/python -m tools.runtime
	touch $@

# Python 3.14 compiles the bytecode for Pyodide. Node is for a machine that has none.
$(TOOLS_STAMP):
	rm -rf $(TOOLS)
	$(REQUIRED_MAMBA) create --yes --quiet --prefix $(TOOLS) --override-channels --channel conda-forge "quarto=1.9" "python=3.14" "nodejs=$$(cat .node-version)"

bench: site
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks $(ARGS)

# The last command compiles the rules, so that no lesson has to wait for it.
$(VENV_STAMP): pyproject.toml
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 15) and 'Python 3.15 or newer is required. Select one with: make PYTHON=python3.15')"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	$(BIN)/python -c "import perceptron_lib as pl; pl.explore.bound(), pl.explore.kernel(), pl.explore.stream(), pl.explore.digits(), pl.explore.tagger()"
	touch $@
