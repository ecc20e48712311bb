# The adapter for Compute Library's OpenCL kernels. It reads them from the library's arm64 file, and
# links nothing of it.

ACL_OPENCL_LIBRARY := $(abspath $(VENDOR))/acl/usr/lib/aarch64-linux-gnu/libarm_compute_core.so
ACL_OPENCL_OBJECTS := $(call objects_in,conformance/backends/acl-opencl)

ifneq ($(wildcard $(ACL_OPENCL_LIBRARY)),)
ifeq ($(CROSS)$(call have_header,CL/cl.h),yes)
BACKENDS += $(BUILD)/backends/acl-opencl.so
endif
endif

$(ACL_OPENCL_OBJECTS): PART_FLAGS = -DACL_LIBRARY='"$(ACL_OPENCL_LIBRARY)"'
$(BUILD)/backends/acl-opencl.so: $(ACL_OPENCL_OBJECTS) \
	$(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard conformance/backends/common/opencl*.c))
	@mkdir -p $(@D)
	$(LINK) -shared $^ -lOpenCL -lm
