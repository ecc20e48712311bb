# The adapter for Compute Library's NEON functions. It exists only in a cross build for AArch64.

ACL_NEON_HEADERS := $(VENDOR)/acl/usr/include/aarch64-linux-gnu
ACL_NEON_LIBRARIES := $(abspath $(VENDOR)/acl/usr/lib/aarch64-linux-gnu)

ifneq ($(filter aarch64-%,$(notdir $(CROSS))),)
ifneq ($(and $(wildcard $(ACL_NEON_HEADERS)),$(shell command -v $(CROSS)g++)),)
BACKENDS += $(BUILD)/backends/acl-neon.so
endif
endif

ACL_NEON_OBJECTS := $(patsubst %.cpp,$(BUILD)/objects/%.o,$(wildcard conformance/backends/acl-neon/*.cpp))

$(ACL_NEON_OBJECTS): $(BUILD)/objects/%.o: %.cpp Makefile
	@mkdir -p $(@D)
	$(CROSS)g++ -std=c++17 -fPIC -fvisibility=hidden $(filter-out %-prototypes,$(WARNINGS)) -I. -Ispec \
		-isystem $(ACL_NEON_HEADERS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# The old kind of rpath also serves the libraries' own dependencies.
$(BUILD)/backends/acl-neon.so: $(ACL_NEON_OBJECTS)
	@mkdir -p $(@D)
	$(CROSS)g++ $(CFLAGS) $(LDFLAGS) -o $@ -shared $^ -L$(ACL_NEON_LIBRARIES) -larm_compute \
		-larm_compute_core -Wl,-z,defs,--disable-new-dtags,-rpath,$(ACL_NEON_LIBRARIES)
