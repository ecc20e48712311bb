# The files in kernels/ are compiled once for each instruction set, and the others once.

SIMD := conformance/backends/simd
SIMD_MACHINE := $(shell $(CC) -dumpmachine)
SIMD_X86 := $(filter x86_64-%,$(SIMD_MACHINE))
SIMD_ARM64 := $(filter aarch64-%,$(SIMD_MACHINE))
SIMD_ARM32 := $(filter arm%hf,$(SIMD_MACHINE))
SIMD_ISAS := baseline $(if $(SIMD_X86),sse41 avx2 avx512) $(if $(SIMD_ARM64)$(SIMD_ARM32),neon)

SIMD_FLAGS_sse41 := -DSIMD_SSE41 -msse4.1
SIMD_FLAGS_avx2 := -DSIMD_AVX2 -mavx2 -mfma -mf16c
SIMD_FLAGS_avx512 := -DSIMD_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma
SIMD_FLAGS_neon := -DSIMD_NEON $(if $(SIMD_ARM32),-march=armv7-a -mfpu=neon)

SIMD_OBJECTS := $(call objects_in,$(SIMD))

# No vector is passed between files by value, so their calling convention does not matter.
# The loops are unrolled and specialized in the source, so -O3 would only double the compiler's time.
define simd_isa
SIMD_OBJECTS += $(patsubst $(SIMD)/kernels/%.c,$(BUILD)/objects/$(SIMD)/$(1)/%.o, \
	$(wildcard $(SIMD)/kernels/*.c))
$(BUILD)/objects/$(SIMD)/$(1)/%.o: PART_FLAGS = -DSIMD_ISA=$(1) -Wno-psabi $(SIMD_FLAGS_$(1))
$(BUILD)/objects/$(SIMD)/$(1)/%.o: $(SIMD)/kernels/%.c $(SIMD)/backend.mk Makefile
	@mkdir -p $$(@D)
	$$(patsubst -O3,-O2,$$(COMPILE))
endef
$(foreach isa,$(SIMD_ISAS),$(eval $(call simd_isa,$(isa))))

BACKENDS += $(BUILD)/backends/simd.so
$(BUILD)/backends/simd.so: $(SIMD_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared $^ -lm

$(BUILD)/lint/$(SIMD)/kernels/%.tidy: LINT_FLAGS = -DSIMD_ISA=baseline -Wno-psabi
