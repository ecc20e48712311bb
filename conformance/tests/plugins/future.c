/* A plug-in for a later version of the interface. */
#include "assay/backend.h"

const assay_backend assay_backend_table = {.abi = ASSAY_BACKEND_ABI + 1, .name = "future"};
