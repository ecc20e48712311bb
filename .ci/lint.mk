# `make lint` checks the format of all C, tests too, and runs clang-tidy on it.
# `make lint FILES='FILE...'` checks only those files. `make lint-python` runs flake8 and mypy.

.PHONY: lint lint-python

FILES ?= $(shell find spec reference vectors conformance docs -name '*.[ch]' -o -name '*.cl' -o -name '*.cpp')

lint: $(patsubst %.c,$(BUILD)/lint/%.tidy,$(filter-out $(UNLINTED),$(filter %.c,$(FILES))))
	clang-format --dry-run --Werror $(FILES)

lint-python:
	flake8 --max-line-length 120 conformance
	mypy --strict --allow-untyped-calls --cache-dir $(BUILD)/lint/mypy conformance/bench/*.py conformance/tests/*.py

$(BUILD)/lint/%.tidy: %.c .clang-tidy $(BUILD)/generated/clauses.inc
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(COMMON_FLAGS) $(HOST_FLAGS) $(LINT_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
