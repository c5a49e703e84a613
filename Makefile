# A thin front for the CMake presets. Each target first installs what it needs and the machine lacks.

JOBS ?= $(shell nproc)
SANDLOT_BIN ?= build/sandlot
export JOBS

# Steps share one build folder and run their own jobs in parallel.
.NOTPARALLEL:
.PHONY: build test demo bench lifecycle conformance package docs screenshots lint format fuzz sanitize races clean

WITH_VENV = PATH="$(CURDIR)/.venv/bin:$$PATH"

# $(call configure,PRESET,FOLDER). After the first time, Ninja reruns CMake when it must.
configure = test -f $(2)/build.ninja || cmake --preset $(1) --log-level=WARNING

# $(call run_tests,PRESET,BINARY)
define run_tests
cmake --build --preset $(1) --parallel $(JOBS)
ctest --preset $(1) --parallel $(JOBS) --no-tests=error
$(WITH_VENV) SANDLOT_BIN="$$(realpath "$(2)")" python -m pytest --numprocesses $(JOBS) --dist loadgroup tests/e2e
$(WITH_VENV) SANDLOT_BIN="$$(realpath "$(2)")" node --test tests/e2e/node/*.test.*js
endef

build:
	@scripts/setup.sh build
	@$(call configure,release,build)
	cmake --build --preset release --parallel $(JOBS) --target sandlot

test: build
	@scripts/setup.sh test
	$(call run_tests,release,$(SANDLOT_BIN))

demo: build
	@scripts/setup.sh demo
	@$(WITH_VENV) examples/outage/demo.sh

bench: build
	@scripts/setup.sh test
	@scripts/setup.sh bench
	cmake --build --preset release --parallel $(JOBS) --target bench
	bench/run.sh

# Every spec of a real installer. `make test` runs a few of them.
lifecycle: build
	@scripts/setup.sh test
	for tool in graphify pre-commit git-lfs husky; do \
	  PATH="$(CURDIR)/build/installers/bin:$(CURDIR)/node_modules/.bin:$$PATH" \
	    $(SANDLOT_BIN) lifecycle examples/lifecycle/$$tool --all --jobs $(JOBS) $(ARGS) || exit; \
	done

conformance: build
	@scripts/setup.sh conformance
	SANDLOT_BIN="$(SANDLOT_BIN)" .venv/bin/python -m conformance $(ARGS)
	SANDLOT_BIN="$(SANDLOT_BIN)" .venv/bin/python -m conformance.fuzz

package:
	@scripts/setup.sh package
	scripts/package.sh

docs: build
	python3 scripts/coverage_page.py build/sandlot > docs/coverage.md

screenshots: build
	@scripts/setup.sh screenshots
	$(WITH_VENV) SANDLOT_BIN="$(SANDLOT_BIN)" scripts/screenshots.sh

lint:
	@scripts/setup.sh lint
	@cmake --preset release --log-level=WARNING >/dev/null
	scripts/lint.sh

format:
	@scripts/setup.sh lint
	scripts/lint.sh --format

sanitize races:
	@scripts/setup.sh test
	@scripts/setup.sh sanitize
	@$(call configure,$@,build/$@)
	@rm -rf build/$@/reports && mkdir build/$@/reports
	$(call run_tests,$@,build/$@/sandlot)
	@! grep --recursive --with-filename '^SUMMARY\|FATAL' build/$@/reports

# ARGS names the targets, if not all. FUZZ_SECONDS is the time for each.
fuzz:
	@scripts/setup.sh sanitize
	@$(call configure,sanitize,build/sanitize)
	cmake --build --preset sanitize --parallel $(JOBS) --target fuzzers
	scripts/fuzz.sh $(ARGS)

clean:
	rm -rf build build-wheel dist
