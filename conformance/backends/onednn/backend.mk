# The adapter for an installed oneDNN 2. Version 3 has another C API, and lacks the name tested here.

ONEDNN_OBJECTS := $(call objects_in,conformance/backends/onednn)
HAVE_ONEDNN := $(if $(CROSS),,$(shell echo 'dnnl_softmax_v2_desc_t probe;' | \
	$(CC) $(CPPFLAGS) -fsyntax-only -include dnnl.h -x c - 2>/dev/null && echo yes))

ifneq ($(HAVE_ONEDNN),)
BACKENDS += $(BUILD)/backends/onednn.so
else
UNLINTED += $(wildcard conformance/backends/onednn/*.c)
endif

# initfirst lets backend.c set OpenMP's wait policy before libgomp reads it. nodelete keeps libgomp's
# code in place under its idle threads.
$(ONEDNN_OBJECTS): PART_FLAGS = -D_GNU_SOURCE
$(BUILD)/backends/onednn.so: $(ONEDNN_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-z,initfirst,-z,nodelete $^ -ldnnl -l:libgomp.so.1 -lm
