# The adapter for an installed XNNPACK.

ifeq ($(CROSS),)
ifneq ($(call have_header,xnnpack.h),)
BACKENDS += $(BUILD)/backends/xnnpack.so
endif
endif

XNNPACK_OBJECTS := $(call objects_in,conformance/backends/xnnpack)
# The library has no call or macro for its version. Set this where it is not Debian's package.
XNNPACK_VERSION ?= $(shell dpkg-query -W -f '$${Version}' libxnnpack-dev 2>/dev/null)

$(XNNPACK_OBJECTS): PART_FLAGS = $(if $(XNNPACK_VERSION),-DXNNPACK_VERSION='"$(XNNPACK_VERSION)"')
$(BUILD)/backends/xnnpack.so: $(XNNPACK_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared $^ -lXNNPACK -lpthreadpool -lm
