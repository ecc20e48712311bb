/* A backend that declares one rounding scheme, and follows another. */
#include "assay/assay.h"
#include "assay/backend.h"

static const char *describe(const assay_call *call, assay_description *description) {
    (void)call;
    description->declarations.rounding = ASSAY_ROUND_FP32;
    return NULL;
}

static const char *run(assay_call *call) {
    return assay_compute(&call->problem, NULL, NULL) ? NULL : "the reference refused it";
}

static const assay_steps steps = {.describe = describe, .run = run};

static const assay_kernel kernels[] = {{"requantize", "s32->qs8", 0, &steps, NULL}, {0}};

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "declaring",
    .tables = (const assay_kernel *const[]){kernels, NULL},
};
