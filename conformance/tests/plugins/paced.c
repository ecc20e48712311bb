/* relu with a known cost or a late fault. pace=sleep waits 2 ms in each run, as for a device;
 * pace=abort and pace=error end the fifth run, which only timing reaches. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assay/assay.h"
#include "assay/backend.h"

static const char *pace = "";
static int32_t runs;

static const char *prepare(assay_call *call) {
    (void)call;
    runs = 0;
    return NULL;
}

static const char *run(assay_call *call) {
    assay_compute(&call->problem, NULL, NULL);
    if (strcmp(pace, "sleep") == 0) {
        usleep(2000);
    }
    if (++runs == 5 && strcmp(pace, "abort") == 0) {
        abort();
    }
    return runs == 5 && strcmp(pace, "error") == 0 ? "worn out" : NULL;
}

static const char *open_paced(const assay_option *options, assay_identity *identity) {
    pace = options->key ? options->value : "";
    identity->device = "<b>*/ @endhtmlonly";
    return NULL;
}

static const assay_steps steps = {.prepare = prepare, .run = run};
static const assay_kernel kernels[] = {{"relu", "f32", 0, &steps, NULL}, {0}};

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "paced",
    .tables = (const assay_kernel *const[]){kernels, NULL},
    .option_keys = "pace",
    .open = open_paced,
};
