# `make digests` writes the digests of the suites in DIGESTED, and refuses unless the specification has
# a new version. `make check-digests` compares them.

.PHONY: digests check-digests

DIGESTED ?= $(basename $(notdir $(wildcard vectors/*.digests)))
DIGESTS := $(BUILD)/tests/digests

$(BUILD)/objects/vectors/tests/digests.o: PART_FLAGS = $(HOST_FLAGS)
$(DIGESTS): $(BUILD)/objects/vectors/tests/digests.o $(call objects_in,vectors) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(HOST_LIBS)

test-programs $(BUILD)/tests/conformance/tests/test_digests.run: $(DIGESTS)

digests: $(DIGESTS)
	for suite in $(DIGESTED); do $< write $$suite vectors/$$suite.digests || exit; done

check-digests: $(DIGESTS)
	for suite in $(DIGESTED); do $< check $$suite vectors/$$suite.digests $(JOBS) || exit; done

# The header that `assay vectors --format c` writes out becomes a string.
$(BUILD)/objects/vectors/bundle_c.o $(BUILD)/lint/vectors/bundle_c.tidy: $(BUILD)/generated/assay_vectors.inc
$(BUILD)/generated/assay_vectors.inc: vectors/assay_vectors.h
	@mkdir -p $(@D)
	{ echo 'static const char assay_vectors_header[] = {'; \
	  od -A n -v -t u1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } > $@

TEST_PACKAGES += python3-numpy gcc-arm-none-eabi qemu-system-arm
