/* A backend that runs the reference itself on whatever memory it is handed, for every operator. */
#include <stdlib.h>

#include "assay/assay.h"
#include "assay/backend.h"

#define MOST_OPERATORS 128

/* The result goes through a buffer, because the output may be the first input. */
static const char *run(assay_call *call) {
    static assay_error error;
    assay_problem problem = call->problem;
    assay_tensor_init(&problem.out, problem.out.type, problem.out.rank, problem.out.shape, NULL,
                      NULL);
    problem.out.quantization = call->problem.out.quantization;
    problem.out.data = malloc((size_t)assay_tensor_span(&problem.out));
    const bool done = assay_tensor_copy(&problem.out, &call->problem.out, &error) &&
                      assay_compute(&problem, NULL, &error) &&
                      assay_tensor_copy(&call->problem.out, &problem.out, &error);
    free(problem.out.data);
    return done ? NULL : error.message;
}

static assay_kernel kernels[MOST_OPERATORS + 1];

static const char *open_mirror(const assay_option *options, assay_identity *identity) {
    static const assay_steps steps = {.run = run};
    (void)options;
    (void)identity;
    for (int32_t i = 0; i < MOST_OPERATORS && assay_operator_at(i); i++) {
        const assay_operator *op = assay_operator_at(i);
        kernels[i] = (assay_kernel){op->name, op->signatures, UINT32_MAX, &steps, NULL};
    }
    return NULL;
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "mirror",
    .tables = (const assay_kernel *const[]){kernels, NULL},
    .open = open_mirror,
};
