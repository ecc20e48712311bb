# `assay bench` has the distinct lines of the model files built in, as its default selection.

$(BUILD)/objects/conformance/cli/bench.o $(BUILD)/lint/conformance/cli/bench.tidy: \
	$(BUILD)/generated/models.inc
$(BUILD)/generated/models.inc: $(sort $(wildcard conformance/bench/models/*.cases))
	@mkdir -p $(@D)
	awk '{ sub(/ *#.*/, "") } NF && !seen[$$0]++ { print "\"" $$0 "\"," }' $^ > $@
