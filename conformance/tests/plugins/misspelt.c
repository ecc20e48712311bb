/* A backend whose table names a type that there is not. */
#include "assay/backend.h"

static const assay_kernel kernels[] = {{"relu", "f16 fp32", 0, NULL, NULL}, {0}};

const assay_backend assay_backend_table = {.abi = ASSAY_BACKEND_ABI,
                                           .name = "misspelt",
                                           .tables = (const assay_kernel *const[]){kernels, NULL}};
