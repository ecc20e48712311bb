/* A shared library that is no plug-in. */
#include "assay/portability.h"

ASSAY_PUBLIC const int assay_backend_tabel = 1;
