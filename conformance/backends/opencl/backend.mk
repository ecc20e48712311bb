# OPENCL_HOST_OBJECTS is the host layer, which every OpenCL backend links with -lOpenCL.

ifeq ($(CROSS)$(call have_header,CL/cl.h),yes)
OPENCL := conformance/backends/opencl
OPENCL_HOST_OBJECTS := $(patsubst %.c,$(BUILD)/objects/%.o, \
	$(wildcard conformance/backends/common/opencl*.c))
OPENCL_PRELUDE := $(OPENCL)/arguments.h $(OPENCL)/prelude.cl
OPENCL_PROGRAMS := $(patsubst $(OPENCL)/%.cl,$(BUILD)/generated/opencl/%.o, \
	$(filter-out $(OPENCL_PRELUDE),$(wildcard $(OPENCL)/*.cl)))

BACKENDS += $(BUILD)/backends/opencl.so
$(BUILD)/backends/opencl.so: $(call objects_in,$(OPENCL)) $(OPENCL_PROGRAMS) $(OPENCL_HOST_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared $^ -lOpenCL -lm

# FAMILY.cl, after the prelude, becomes the string FAMILY_program.
$(BUILD)/generated/opencl/%.c: $(OPENCL_PRELUDE) $(OPENCL)/%.cl
	@mkdir -p $(@D)
	{ echo 'const char $*_program[] = {'; \
	  for file in $^; do echo "#line 1 \"$${file##*/}\""; cat $$file; done | \
	    od -A n -v -t o1 | sed "s/[0-7][0-7]*/'\\\\&',/g"; \
	  echo '0};'; } > $@

$(OPENCL_HOST_OBJECTS): PART_FLAGS = -D_POSIX_C_SOURCE=200809L

$(OPENCL_PROGRAMS): %.o: %.c
	$(COMPILE)

# The test also calls the host layer itself, with faulty kernels.
$(BUILD)/tests/conformance/tests/test_opencl: $(OPENCL_HOST_OBJECTS)
$(BUILD)/tests/conformance/tests/test_opencl: private HOST_LIBS += -lOpenCL
$(BUILD)/tests/plugins/racy.so: $(OPENCL_HOST_OBJECTS)
$(BUILD)/tests/plugins/racy.so: private PLUGIN_LIBS := -lOpenCL
endif
