# The Debian packages that each goal needs.

.PHONY: have-build-packages setup-test setup-conformance build-vendors

PACKAGES := conformance/setup/packages.sh
BUILD_PACKAGES := gcc libc6-dev pkg-config libglib2.0-dev libjansson-dev
BACKEND_PACKAGES := ocl-icd-opencl-dev pocl-opencl-icd libxnnpack-dev libpthreadpool-dev libdnnl-dev
VENDOR_PACKAGES := g++ libtorch1.13 libclblast-dev qemu-user g++-aarch64-linux-gnu python3-pip unzip
SITE_PACKAGES := doxygen doxygen-awesome-css libjs-mathjax
TEST_PACKAGES := libcmocka-dev libmpfr-dev g++ libgemmlowp-dev

have-build-packages:
	@pkg-config --exists $(HOST_PACKAGES) || { $(PACKAGES) name $(BUILD_PACKAGES); \
		echo "Install GLib and Jansson, or let 'make test' do it." >&2; exit 1; }

install_packages = $(if $(filter no,$(SETUP)),:,$(PACKAGES) install $(1))

setup-conformance:
	@$(call install_packages,$(BUILD_PACKAGES) $(BACKEND_PACKAGES) $(SITE_PACKAGES))

setup-test:
	@$(call install_packages,$(BUILD_PACKAGES) $(BACKEND_PACKAGES) $(SITE_PACKAGES) $(TEST_PACKAGES))

# A library that cannot be had only removes its backend.
build-vendors: setup-conformance
ifneq ($(SETUP),no)
	-@$(PACKAGES) install $(VENDOR_PACKAGES)
	-@conformance/setup/arm_compute.sh $(VENDOR)/acl
	-@conformance/setup/nnacl.sh $(VENDOR)/nnacl
endif
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@if command -v aarch64-linux-gnu-g++ >/dev/null; then \
		$(MAKE) --no-print-directory -j$(JOBS) CROSS=aarch64-linux-gnu- BUILD=$(BUILD)/aarch64; fi
