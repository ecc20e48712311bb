# make               builds libmine.so
# make check         runs all the cases of OPS on it
# make certificate   does the same, and writes a site with the certificate

ASSAY = @ASSAY@
OPS = relu
CFLAGS ?= -O2 -g -Wall -Wextra
# The folder with Assay's headers.
KIT = "$$($(ASSAY) init --print-kit)"
SOURCES = @SOURCES@
LDLIBS += @LIBRARIES@

.PHONY: libmine.so check certificate clean

# It is built every time, so that a verdict is never about an older kernel.
libmine.so:
	$(CC) -shared -fPIC -fvisibility=hidden -D_GNU_SOURCE -I$(KIT) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) \
		-o $@ $(SOURCES) $(LDLIBS)

check: libmine.so
	$(ASSAY) run -b ./libmine.so --op $(OPS)

certificate: libmine.so
	$(ASSAY) run -b ./libmine.so --op $(OPS) -o mine.json
	$(ASSAY) report mine.json -o site

clean:
	rm -f libmine.so
