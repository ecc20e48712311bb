# `make faults` measures what the suites catch: see docs/detection.md.

.PHONY: faults run-faults

SEEDS ?= 20
# A seed of `full` on every honest implementation takes about ten minutes of one core.
FULL_SEEDS ?= 1

FAULTS_PLUGIN := $(BUILD)/faults/faults.so
FAULTS_DRIVER := $(BUILD)/faults/assay-faults
FAULT_OBJECTS := $(call objects_in,conformance/faults)
FAULT_DRIVER_OBJECTS := $(call objects_in,conformance/faults/driver)

$(FAULT_OBJECTS) $(FAULT_DRIVER_OBJECTS): PART_FLAGS = $(HOST_FLAGS)
$(FAULT_OBJECTS) $(FAULT_DRIVER_OBJECTS): | have-build-packages

$(FAULTS_PLUGIN): $(FAULT_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -shared $^ $(HOST_LIBS)

$(FAULTS_DRIVER): $(FAULT_DRIVER_OBJECTS) $(FAULT_OBJECTS) $(HOST_OBJECTS) $(LIBRARY) \
		| $(FAULTS_PLUGIN) $(BUILD)/assay-worker
	@mkdir -p $(@D)
	$(LINK) $^ $(HOST_LIBS)

$(BUILD)/generated/clauses.json: $(FAULTS_DRIVER)
	$< --index $@

test-programs $(BUILD)/tests/conformance/tests/test_faults.run: $(FAULTS_DRIVER)

faults:
	@$(MAKE) --no-print-directory -j$(JOBS) run-faults

# The program too, because `make conformance` takes only figures that are newer than it.
run-faults: $(FAULTS_DRIVER) $(BUILD)/assay
	@mkdir -p $(BUILD)/results
	@rm -f $(BUILD)/results/faults.json
	@$(FAULTS_DRIVER) --seeds $(SEEDS) --full-seeds $(FULL_SEEDS) -o $(BUILD)/results/faults.json
