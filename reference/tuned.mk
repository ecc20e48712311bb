# In an optimized build for x86-64, the methods are compiled twice more, for wider vectors. Each copy
# becomes one object that shows only its Build (builds.h).

COMPILER_MACROS := $(shell $(CC) -dM -E -x c /dev/null 2>/dev/null | grep -owE '__x86_64__|__ELF__|__clang__')
ifeq ($(sort $(filter-out __clang__,$(COMPILER_MACROS))),__ELF__ __x86_64__)
TUNED := $(if $(filter -O2 -O3,$(CFLAGS)),yes)
endif

ifneq ($(TUNED),)
OBJCOPY ?= $(CROSS)objcopy
UNTUNED := builds declarations fail field layout oracle print problem rounding tensor window
TUNED_SOURCES := $(filter-out $(UNTUNED:%=reference/%.c),$(wildcard reference/*.c))

# These are the features that builds.c asks the processor for.
TUNED_FLAGS_avx2 := -mavx2 -mfma -mbmi2
TUNED_FLAGS_avx512 := $(TUNED_FLAGS_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl \
	-mprefer-vector-width=512
# The passes that are off copy code into branches, from where GCC cannot make selections of it.
TUNED_FLAGS := -DASSAY_TUNED -g1 $(if $(filter __clang__,$(COMPILER_MACROS)),,-fopenmp-simd \
	-fno-thread-jumps -fno-split-paths -fno-tree-sink -fno-tree-pre -fno-unswitch-loops \
	--param unroll-jam-min-percent=0)
# Loops over whole batches seldom leave a remainder, and vector code for it would double the build time.
SHORT_LOOPS := convolution number tally terms
NO_REMAINDERS := $(if $(filter __clang__,$(COMPILER_MACROS)),,--param vect-epilogues-nomask=0)

define tuned_build
$(BUILD)/objects/$(1)/%.o: %.c Makefile reference/tuned.mk
	@mkdir -p $$(@D)
	$$(COMPILE) $(TUNED_FLAGS) $(TUNED_FLAGS_$(1)) -Dassay_build=assay_build_$(1) \
		$$(if $$(filter $(SHORT_LOOPS),$$(notdir $$*)),,$(NO_REMAINDERS))

$(BUILD)/objects/$(1).o: $(TUNED_SOURCES:%.c=$(BUILD)/objects/$(1)/%.o)
	$$(CC) -r -nostdlib -o $$@ $$^
	$$(OBJCOPY) --keep-global-symbol=assay_build_$(1) $$@

$(LIBRARY): $(BUILD)/objects/$(1).o
endef
$(foreach isa,avx2 avx512,$(eval $(call tuned_build,$(isa))))

$(BUILD)/objects/reference/builds.o: reference/tuned.mk
$(BUILD)/objects/reference/builds.o: PART_FLAGS = -DASSAY_HAS_TUNED_BUILDS
endif
