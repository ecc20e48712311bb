# The adapter for an installed CLBlast.

ifeq ($(CROSS)$(call have_header,clblast_c.h),yes)
BACKENDS += $(BUILD)/backends/clblast.so
else
UNLINTED += $(wildcard conformance/backends/clblast/*.[ch])
endif

$(BUILD)/backends/clblast.so: $(call objects_in,conformance/backends/clblast) \
	$(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard conformance/backends/common/opencl*.c))
	@mkdir -p $(@D)
	$(LINK) -shared $^ -lclblast -lOpenCL -lm
