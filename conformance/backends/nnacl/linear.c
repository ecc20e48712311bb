/* Matrix products. The library packs both matrices into a workspace in each call. */
#include "assay/linear.h"

#include <nnacl/errorcode.h>
#include <nnacl/fp32_grad/gemm.h>

#include "conformance/backends/nnacl/adapter.h"

static ActType activation_of(const assay_problem *problem) {
    return activation_with(((const assay_linear_params *)problem->params)->clamp);
}

static const char *check(const assay_problem *problem) {
    return activation_of(problem) == ActType_Unknown ? ONLY_RELUS : NULL;
}

static int call_product(const assay_problem *problem, const void *row) {
    (void)row;
    const assay_tensor *in = problem->in;
    const int rows = (int)problem->out.shape[0];
    const int columns = (int)problem->out.shape[1];
    const int depth = (int)in[0].shape[1];
    const bool transposed = strcmp(problem->op, "fully_connected") == 0;
    GemmCb fused = {.atype = activation_of(problem),
                    .bias = in[2].type == ASSAY_ABSENT ? NULL : in[2].data};
    float *workspace = calloc((size_t)MatSizeTotal(rows, columns, depth, 0), sizeof *workspace);
    if (!workspace) {
        return NNACL_NULL_PTR;
    }
    GemmMatmulPlus(0, transposed, rows, columns, depth, 1, in[0].data, depth, in[1].data,
                   (int)in[1].shape[1], 0, problem->out.data, columns, workspace, &fused);
    free(workspace);
    return 0;
}

/* The kernels load the bias in tiles of 16 columns. */
static const char *describe(const assay_call *call, assay_description *description) {
    const bool has_bias = call->problem.in[2].type != ASSAY_ABSENT;
    description->declarations.read_after = has_bias ? 15 * (int32_t)sizeof(float) : 0;
    return describe_function(call, description);
}

static const assay_steps product_steps = {.describe = describe, .run = run_function};
static const Function product = {"GemmMatmulPlus", check, call_product};

const assay_kernel linear_kernels[] = {
    {"fully_connected", "f32", 0, &product_steps, &product},
    {"matmul", "f32", 0, &product_steps, &product},
    {0},
};
