# The adapter for the QNNPACK inside an installed libtorch 1.13. Other releases have other prototypes.

QNNPACK_LIBRARY ?= $(shell $(CC) -print-file-name=libtorch_cpu.so.1.13)
QNNPACK_OBJECTS := $(call objects_in,conformance/backends/qnnpack)
# The library has no call for its version. Set this where it is not Debian's package.
QNNPACK_VERSION ?= $(shell dpkg-query -W -f '$${Version}' libtorch1.13 2>/dev/null)

ifeq ($(CROSS),)
ifneq ($(and $(wildcard $(QNNPACK_LIBRARY)),$(call have_header,pthreadpool.h)),)
BACKENDS += $(BUILD)/backends/qnnpack.so
endif
endif

$(QNNPACK_OBJECTS): PART_FLAGS = $(if $(QNNPACK_VERSION),-DQNNPACK_VERSION='"$(QNNPACK_VERSION)"')
$(BUILD)/backends/qnnpack.so: $(QNNPACK_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared $^ $(QNNPACK_LIBRARY) -lpthreadpool -lm
