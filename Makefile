# make               builds build/assay, its worker, libassay and the backends; installs nothing
# make test          installs what is missing, and runs the tests
# make conformance   installs what is missing, checks the backends and writes the site
# make vendors       does the same with every library that Assay has an adapter for
# make faults        measures what the suites catch
#
# SETUP=no skips the installing. BUILD=DIR moves the output. CROSS=aarch64-linux-gnu- builds only the
# worker and the backends that need no library, for `assay run --exec`.

CROSS ?=
BUILD ?= build$(if $(CROSS),/$(firstword $(subst -, ,$(notdir $(CROSS)))))
SETUP ?= yes
# Libraries that are unpacked and not installed.
VENDOR ?= build/vendor
CFLAGS ?= -O3 -g
ifneq ($(CROSS),)
CC := $(CROSS)gcc
AR := $(CROSS)ar
endif
JOBS := $(shell getconf _NPROCESSORS_ONLN)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
# A contracted multiply-add would make the reference's results depend on the processor.
# GCC 12's SLP vectorizer drops the rounding from a pair of casts from double to float and back.
COMMON_FLAGS = -std=c11 -ffp-contract=off -fno-tree-slp-vectorize -fno-math-errno \
	-fno-trapping-math -fPIC -fvisibility=hidden $(WARNINGS) -I. -Ispec -I$(BUILD)/generated
HOST_PACKAGES := glib-2.0 jansson
# The headers of libraries are system headers, so that their warnings are not ours.
HOST_FLAGS = -D_GNU_SOURCE \
	$(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(HOST_PACKAGES)))
HOST_LIBS = $(shell pkg-config --silence-errors --libs $(HOST_PACKAGES)) -lm

objects_in = $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard $(addsuffix /*.c,$(1))))
COMPILE = $(CC) $(COMMON_FLAGS) $(PART_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@

LIBRARY := $(BUILD)/libassay.a
HOST_OBJECTS := $(call objects_in,vectors conformance/runner conformance/report conformance/report/site)
CLI_OBJECTS := $(call objects_in,conformance/cli)
WORKER_OBJECTS := $(call objects_in,conformance/worker)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean

# Each backend's folder adds its plug-in to BACKENDS if what it needs is installed.
BACKENDS :=
have_header = $(shell $(CC) $(CPPFLAGS) -E -include $(1) -x c /dev/null >/dev/null 2>&1 && echo yes)
include $(wildcard conformance/backends/*/backend.mk)

all: $(BUILD)/assay-worker $(BACKENDS) $(if $(CROSS),,$(BUILD)/assay)

$(BUILD)/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE)

$(LIBRARY): $(call objects_in,reference)
	rm -f $@
	$(AR) rcs $@ $^

$(WORKER_OBJECTS): PART_FLAGS = -D_GNU_SOURCE
$(BUILD)/assay-worker: $(WORKER_OBJECTS) $(LIBRARY)
	$(LINK) $^ -ldl -lm

$(HOST_OBJECTS) $(CLI_OBJECTS): PART_FLAGS = $(HOST_FLAGS)
$(HOST_OBJECTS) $(CLI_OBJECTS): | have-build-packages
$(BUILD)/assay: $(CLI_OBJECTS) $(HOST_OBJECTS) $(LIBRARY)
	$(LINK) $^ $(HOST_LIBS)

$(BUILD)/objects/vectors/clauses.o: $(BUILD)/generated/clauses.inc
$(BUILD)/generated/clauses.inc: $(wildcard spec/assay/*.h)
	@mkdir -p $(@D)
	sed -n 's/.*@clause{\([^,]*\),\([^}]*\)}.*/{"\1", "\2"},/p' $^ | LC_ALL=C sort -V > $@

clean:
	rm -rf $(BUILD)

include conformance/setup/setup.mk conformance/report/site.mk conformance/tests/tests.mk
include $(filter-out $(MAKEFILE_LIST),$(wildcard reference/*.mk vectors/*.mk conformance/*/*.mk conformance/tests/*/*.mk))
-include .ci/lint.mk
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
