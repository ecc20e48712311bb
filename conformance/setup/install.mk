# `make install`, `make uninstall` and `make dist`: see docs/install.md.

.PHONY: installable install uninstall dist

PREFIX ?= /usr/local
OBJCOPY ?= objcopy
# What libassay itself links to.
LIBRARY_LIBS ?= -lm
# It changes when a program that was linked to the last release could not use this one.
SONAME := libassay.so.0
VERSION = $(shell sed -n 's/.*define ASSAY_SPEC_VERSION "\(.*\)"/\1/p' spec/assay/problem.h)
TEST_PACKAGES += groff-base

# `all` makes these too, so that `sudo make install` leaves no file of root's in the build folder.
PUBLIC := $(BUILD)/public
KIT := $(BUILD)/kit
all: $(if $(CROSS),,$(addprefix $(PUBLIC)/,libassay.a $(SONAME) assay.1) $(KIT)/sources)

# In one object the internal names can be local, and so cannot clash with a user's.
$(PUBLIC)/assay.o: $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib -o $@ -Wl,--force-group-allocation,--whole-archive $<
	$(OBJCOPY) --localize-hidden $@

$(PUBLIC)/libassay.a: $(PUBLIC)/assay.o
	rm -f $@
	$(AR) rcs $@ $<

$(PUBLIC)/$(SONAME): $(PUBLIC)/assay.o
	$(LINK) -shared -Wl,-soname,$(SONAME),--exclude-libs,ALL $< $(LIBRARY_LIBS)

$(PUBLIC)/assay.1: conformance/setup/man_page.sh $(BUILD)/assay
	@mkdir -p $(@D)
	$^ >$@

# The kit holds what `assay init` writes, and what those files need in order to compile.
KIT_HEADERS := $(wildcard spec/assay/*.h)
KIT_OPENCL := $(wildcard $(addprefix conformance/backends/common/,opencl*.[ch] kernel_file.[ch]))
KIT_TEMPLATES := conformance/setup/templates/Makefile $(wildcard conformance/setup/templates/*/*)
KIT_SOURCES := $(KIT_HEADERS) $(KIT_OPENCL) $(KIT_TEMPLATES)

# Times do not show that a file was removed.
ifneq ($(KIT_SOURCES),$(shell cat $(KIT)/sources 2>/dev/null))
.PHONY: $(KIT)/sources
endif

$(KIT)/sources: $(KIT_SOURCES) conformance/setup/install.mk
	@rm -rf $(KIT)
	@install -D -m 644 -t $(KIT)/assay $(KIT_HEADERS)
	@cp -R conformance/setup/templates $(KIT)
	@cp --parents $(KIT_OPENCL) $(KIT)
	@echo $(KIT_SOURCES) >$@

# A worker that was cross-built for AArch64 goes along, and so must be of the same version.
installable: all
ifeq ($(CROSS),)
	@if [ -e $(BUILD)/aarch64/assay-worker ]; then \
		$(MAKE) --no-print-directory CROSS=aarch64-linux-gnu- BUILD=$(BUILD)/aarch64; fi
	@$(PACKAGES) name $(SITE_PACKAGES) || echo "'assay report' needs them, and then 'make install' again." >&2
endif

# Paths travel in the environment, where a space or a quote needs no escaping.
install uninstall: export PREFIX := $(PREFIX)
install: installable
	@VERSION=$(VERSION) SONAME=$(SONAME) LIBRARY_LIBS='$(LIBRARY_LIBS)' \
		conformance/setup/install.sh $(if $(CROSS),worker,all) $(BUILD) $(BACKENDS)

uninstall:
	@conformance/setup/install.sh remove

dist:
	@test -e .git || { echo "'make dist' needs a git clone." >&2; exit 1; }
	@git diff --quiet HEAD || echo "The archive holds the last commit, without your later changes." >&2
	@mkdir -p $(BUILD)
	@git archive --prefix=assay-$(VERSION)/ -o $(BUILD)/assay-$(VERSION).tar.gz HEAD
	@echo "The archive is $(BUILD)/assay-$(VERSION).tar.gz"
