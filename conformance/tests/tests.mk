# Each */tests/test_NAME.c is a cmocka program, and each conformance/tests/plugins/NAME.c a plug-in
# for them. `make run-tests TESTS=case` runs the programs whose names contain "case", and
# SKIP='simd faults' leaves out test_simd and test_faults.

.PHONY: test run-tests test-programs

TEST_SOURCES := $(wildcard reference/tests/test_*.c vectors/tests/test_*.c conformance/tests/test_*.c)
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/tests/%,$(TEST_SOURCES))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard */tests/support*.c))
TEST_PLUGINS := $(patsubst conformance/tests/plugins/%.c,$(BUILD)/tests/plugins/%.so, \
	$(wildcard conformance/tests/plugins/*.c))
CHOSEN_TESTS := $(foreach program,$(filter-out $(addprefix %/test_,$(SKIP)),$(TEST_PROGRAMS)), \
	$(if $(findstring $(or $(TESTS),test_),$(notdir $(program))),$(program)))

# A second make, because the first has already looked for the libraries that set-up installs.
test: setup-test
	@$(MAKE) --no-print-directory -j$(JOBS) --output-sync=target run-tests

run-tests: $(addsuffix .run,$(CHOSEN_TESTS))
	@echo "All $(words $(CHOSEN_TESTS)) test programs passed."

test-programs: all $(TEST_PROGRAMS) $(TEST_PLUGINS)

$(BUILD)/tests/%.run: $(BUILD)/tests/% all $(TEST_PLUGINS)
	ASSAY_BUILD=$(abspath $(BUILD)) ASSAY_SOURCE=$(CURDIR) $<

$(TEST_SUPPORT) $(patsubst %.c,$(BUILD)/objects/%.o,$(TEST_SOURCES)): PART_FLAGS = $(HOST_FLAGS)
$(TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/objects/%.o $(TEST_SUPPORT) $(HOST_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ -lcmocka -lmpfr $(HOST_LIBS)

# gemmlowp is C++. The shim needs no C++ library, so the C compiler still links the test.
$(BUILD)/tests/reference/tests/test_rounding: $(BUILD)/objects/reference/tests/gemmlowp_shim.o
$(BUILD)/objects/reference/tests/gemmlowp_shim.o: reference/tests/gemmlowp_shim.h
	@mkdir -p $(@D)
	$(CXX) -Wall -Wextra -fPIC -fno-exceptions $(CPPFLAGS) $(CXXFLAGS) -x c++ -c $< -o $@

$(BUILD)/objects/conformance/tests/plugins/%.o: PART_FLAGS = -D_GNU_SOURCE
$(TEST_PLUGINS): $(BUILD)/tests/plugins/%.so: $(BUILD)/objects/conformance/tests/plugins/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -shared $^ $(PLUGIN_LIBS) -lm
