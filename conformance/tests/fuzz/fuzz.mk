# `make fuzz` runs each fuzz_NAME.c under libFuzzer, ASan and UBSan for FUZZ_SECONDS.
# `FUZZERS='line npy'` picks some. The corpora grow in build/fuzz/fuzzers/NAME/, and a failing input
# is saved there.
#
# `make run-fuzz` does the same in a sanitized clang build that exists. Unless its CFLAGS have
# -fsanitize=fuzzer-no-link, the mutations are not guided by the coverage of Assay's own code.

.PHONY: fuzz run-fuzz

FUZZ := conformance/tests/fuzz
FUZZ_SECONDS ?= 600
FUZZERS ?= $(patsubst $(FUZZ)/fuzz_%.c,%,$(wildcard $(FUZZ)/fuzz_*.c))
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all
FUZZ_SUPPORT := $(patsubst %,$(BUILD)/objects/$(FUZZ)/%.o,harness json_mutator)

fuzz:
	@$(call install_packages,$(BUILD_PACKAGES) clang libclang-rt-dev)
	@$(MAKE) --no-print-directory -j$(JOBS) run-fuzz BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)'

run-fuzz: $(patsubst %,$(BUILD)/fuzzers/%.run,$(FUZZERS))

$(call objects_in,$(FUZZ)): PART_FLAGS = $(HOST_FLAGS) -fsanitize=fuzzer-no-link
$(BUILD)/fuzzers/%/fuzzer: $(BUILD)/objects/$(FUZZ)/fuzz_%.o $(FUZZ_SUPPORT) $(HOST_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $^ $(HOST_LIBS)

# The program itself writes the seeds, so they follow its formats.
$(BUILD)/fuzzers/%.run: $(BUILD)/fuzzers/%/fuzzer $(BUILD)/assay $(BUILD)/assay-worker \
		$(BUILD)/tests/plugins/mirror.so $(BUILD)/tests/plugins/unruly.so
	@$(FUZZ)/run.sh $(BUILD) $* $(FUZZ_SECONDS)
