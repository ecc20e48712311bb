/* Hands Assay's tensors to the kernel. `assay list ops` gives each operator's types and tensors. */
#include "assay/backend.h"
#include "kernel.h"

/* A step returns NULL, or a message that says what went wrong. */
static const char *run_relu(assay_call *call) {
    const assay_problem *problem = &call->problem;
    relu_f32(problem->in[0].data, problem->out.data, (size_t)assay_tensor_count(&problem->out));
    return NULL;
}

static const assay_steps relu_steps = {.run = run_relu};

/* A row gives an operator, its types, and the optional cases that it takes. Assay declines the
 * rest, so these tensors are always dense. */
static const assay_kernel kernels[] = {
    {"relu", "f32", ASSAY_CAN_INPLACE, &relu_steps, NULL},
    {0},
};

static const assay_kernel *const tables[] = {kernels, NULL};

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "mine",
    .tables = tables,
};
