/* A relu that is far off for 1 channel and from 30, and has a second fault=NAME from 5. */
#include <string.h>

#include "assay/assay.h"
#include "assay/backend.h"

static const char *second = "";

static double error_of(const assay_problem *problem) {
    const int64_t channels = problem->out.shape[problem->out.rank - 1];
    const bool nchw = problem->needs & ASSAY_CAN_NCHW;
    if (channels == 1 || channels >= 30 || (strcmp(second, "nchw") == 0 && nchw && channels >= 5)) {
        return 100;
    }
    const double slight = problem->out.type == ASSAY_F32 ? 0x1p-16 : 1;
    return strcmp(second, "rounding") == 0 && channels >= 5 ? slight : 0;
}

static const char *run(assay_call *call) {
    const assay_problem *problem = &call->problem;
    double value;
    assay_compute(problem, &(assay_policy){0}, NULL);
    assay_tensor_read(&problem->out, 0, 1, &value, NULL);
    value += value < 128 ? error_of(problem) : -error_of(problem);
    assay_tensor_write(&problem->out, 0, 1, &value, NULL);
    return NULL;
}

static const char *open_twofold(const assay_option *options, assay_identity *identity) {
    (void)identity;
    second = options->key ? options->value : "";
    return NULL;
}

static const assay_steps steps = {.run = run};

static const assay_kernel kernels[] = {{"relu", "f32 qu8", ASSAY_CAN_NCHW, &steps, NULL}, {0}};

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "twofold",
    .tables = (const assay_kernel *const[]){kernels, NULL},
    .option_keys = "fault",
    .open = open_twofold,
};
