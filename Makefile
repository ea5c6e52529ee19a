# Each target sets up all that it needs, in .venv. On stock ROS 2, use colcon instead: see docs/ros.md.
PYTHON ?= python3
VENV ?= .venv
# Options for `mias booth` or pytest, as in: make run ARGS="--clothing coat"
ARGS ?=

# A sourced ROS must not mix with the ROS wheels.
unexport ROS_DISTRO AMENT_PREFIX_PATH CMAKE_PREFIX_PATH PYTHONPATH LD_LIBRARY_PATH RMW_IMPLEMENTATION
unexport _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: run test lint install benchmark

run: install
	$(VENV)/bin/mias booth $(ARGS)

test: $(VENV)/.test $(VENV)/acconeer/.installed
	MIAS_ACCONEER_PYTHON=$(abspath $(VENV))/acconeer/bin/python $(VENV)/bin/python -m pytest $(ARGS)

lint: $(VENV)/.test
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-cache

benchmark: $(VENV)/.test
	for part in fit report scans photos page graph; do $(VENV)/bin/python benchmarks/$$part.py || exit; done

install: $(VENV)/.installed

$(VENV)/bin/pip:
	scripts/system-packages $(PYTHON)
	$(PYTHON) -m venv $(VENV)

PACKAGING = setup.py pyproject.toml CMakeLists.txt $(wildcard msg/* srv/* action/*)
$(VENV)/.test: EXTRAS = [test,lint]
$(VENV)/.installed $(VENV)/.test: $(PACKAGING) | $(VENV)/bin/pip
	@echo "Installing into $(VENV). Building the ROS messages takes about a minute."
	$(VENV)/bin/python -m pip install --quiet --editable ".$(EXTRAS)"
	touch $(VENV)/.installed $@

# The radar maker's client, which checks our emulator. Its pins would hold back our other packages.
$(VENV)/acconeer/.installed: | $(VENV)/bin/pip
	$(PYTHON) -m venv $(VENV)/acconeer
	$(VENV)/acconeer/bin/python -m pip install --quiet acconeer-exptool==7.18.2 scipy
	touch $@
