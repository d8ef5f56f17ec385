# The front door. CMake does the building; these targets also install what is missing.
BUILD ?= build
CMAKE_FLAGS ?=
VENV ?= .venv

BUILD_PACKAGES = gcc libc6-dev cmake ninja-build pkg-config libopenblas-dev liblapacke-dev libarpack2-dev \
	libsuitesparse-dev libmetis-dev libqhull-dev librandom123-dev libyaml-dev libjansson-dev libcsv-dev \
	libsqlite3-dev libzip-dev
TEST_PACKAGES = libcmocka-dev python3-venv ngspice chromium fonts-dejavu-core libopenmpi-dev openmpi-bin git
LINT_PACKAGES = clang-format clang-tidy
# The analyser's own limit on paths per function would make it three times slower.
TIDY_FLAGS = -Wno-unknown-warning-option -Xclang -analyzer-config -Xclang max-nodes=50000
C_FILES = $(shell find include src cli tests bench examples -name '*.[ch]')

.PHONY: all demo test test-tools lint format bench wheel clean

all:
	@scripts/install-packages $(BUILD_PACKAGES)
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS) >/dev/null
	@cmake --build $(BUILD)

demo: all
	@rm -rf $(BUILD)/demo
	$(BUILD)/ohmpond run studies/demo.yaml -o $(BUILD)/demo

test: test-tools
	@$(MAKE) --no-print-directory all CMAKE_FLAGS="$(CMAKE_FLAGS) -DOHP_TESTS=ON"
	ctest --test-dir $(BUILD) --output-on-failure --parallel $$(nproc)
	OPENBLAS_NUM_THREADS=1 OHMPOND=$(abspath $(BUILD))/ohmpond $(VENV)/bin/pytest -q -n auto $(PYTEST_FLAGS)

test-tools:
	@scripts/install-packages $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory --silent $(VENV)/tests.installed

$(VENV)/%.installed: %/requirements.txt
	@echo "Installing into $(VENV) with pip:" $$(cat $<)
	@python3 -m venv $(VENV)
	@$(VENV)/bin/pip install --quiet -r $<
	@touch $@

lint: test-tools
	@scripts/install-packages $(LINT_PACKAGES)
	@$(MAKE) --no-print-directory all CMAKE_FLAGS="$(CMAKE_FLAGS) -DOHP_TESTS=ON -DOHP_BENCH=ON"
	@clang-format --dry-run --Werror $(C_FILES)
	run-clang-tidy -quiet -p $(BUILD) $(addprefix -extra-arg=,$(TIDY_FLAGS)) >$(BUILD)/tidy.log 2>&1 \
		|| { grep -A3 'error:' $(BUILD)/tidy.log; exit 1; }
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

format: test-tools
	@clang-format -i $(C_FILES)
	@$(VENV)/bin/ruff format --quiet .

bench: test-tools $(VENV)/bench.installed
	@$(MAKE) --no-print-directory all CMAKE_FLAGS="$(CMAKE_FLAGS) -DOHP_BENCH=ON"
	$(VENV)/bin/python bench/run.py $(BUILD) $(ONLY)

wheel: test-tools
	@scripts/install-packages $(BUILD_PACKAGES)
	@rm -rf $(BUILD)/wheel
	$(VENV)/bin/python -m build --outdir $(BUILD)/wheel
	PATH="$(abspath $(VENV))/bin:$$PATH" scripts/repair-wheel $(BUILD)/wheel/*.whl dist
	@cp $(BUILD)/wheel/*.tar.gz dist

clean:
	rm -rf $(BUILD)
