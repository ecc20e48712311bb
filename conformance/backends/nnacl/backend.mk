# The adapter for the nnacl that conformance/setup/nnacl.sh unpacks, which is built for x86-64.

NNACL := $(abspath $(VENDOR)/nnacl)
NNACL_OBJECTS := $(call objects_in,conformance/backends/nnacl)
NNACL_FLAGS = -isystem $(NNACL)/include -DNNACL_VERSION='"$(file <$(NNACL)/version)"'

ifneq ($(and $(wildcard $(NNACL)/lib/libnnacl.so),$(filter x86_64-%,$(shell $(CC) -dumpmachine))),)
BACKENDS += $(BUILD)/backends/nnacl.so
else
UNLINTED += $(wildcard conformance/backends/nnacl/*.c)
endif

$(NNACL_OBJECTS): PART_FLAGS = $(NNACL_FLAGS)
$(BUILD)/lint/conformance/backends/nnacl/%.tidy: LINT_FLAGS = $(NNACL_FLAGS)
$(BUILD)/backends/nnacl.so: $(NNACL_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared $^ -L$(NNACL)/lib -Wl,-rpath,$(NNACL)/lib -lnnacl -lm
