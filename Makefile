PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test test-cluster lint format bench

setup: .venv/installed  ## Create .venv, and bring the packages and the jars
	@$(BIN)/scor jars > /dev/null

# Where this Python already has torch, .venv uses that one and spares a download of several GB.
.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("scor needs Python 3.11 or later: make PYTHON=python3.11")'
	@$(PYTHON) -c 'from scor_core.engines.java import check_java; check_java()' 2>&1 | sed -n 's/^.*ScorError: //p' | { ! grep . >&2; }
	if $(PYTHON) -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("torch"))'; \
	then $(PYTHON) -m venv --system-site-packages .venv >&2 && grep -v '^torch==' constraints.txt; \
	else $(PYTHON) -m venv .venv >&2 && cat constraints.txt; fi > .constraints.txt
	$(BIN)/pip install --quiet --constraint .constraints.txt --editable '.[dev]'
	mv .constraints.txt $@

demo: setup  ## Forecasts and a backtest for a generated corpus
	$(BIN)/scor demo

test: setup
	$(BIN)/pytest

# Needs Linux, and SeaweedFS's weed on the path. The servers start where only loopback exists.
test-cluster: setup  ## A real cluster on this machine, and the slow faults
	@$(BIN)/scor jars --s3 > /dev/null
	unshare --net --map-root-user sh -c 'ip link set lo up && exec $(BIN)/pytest tests/cluster/test_*.py'

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

bench: setup  ## Speed, as ratios. PAPERS=SOURCE adds whole runs and their interfaces; SUITES=... picks some
	$(BIN)/pip install --quiet --constraint .venv/installed --editable '.[bench]'
	$(BIN)/python -m benchmarks $(SUITES) $(if $(PAPERS),--papers "$(PAPERS)") $(if $(WORK),--work "$(WORK)")
