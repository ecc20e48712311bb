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
