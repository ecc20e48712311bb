/* Pooling and reductions. Both work on bare codes, and a linear post-operation rescales them. */
#include "conformance/backends/common/geometry.h"
#include "conformance/backends/onednn/adapter.h"

/* `zeros` is how many times the result holds the input's zero point. */
static void append_rescaling(Plan *plan, int64_t zeros) {
    const assay_tensor *x = &plan->problem->in[0];
    const assay_tensor *out = &plan->problem->out;
    const double ratio = scale_of(x, 0) / scale_of(out, 0);
    append_linear(plan, ratio,
                  assay_tensor_zero(out, 0) - ratio * (double)zeros * assay_tensor_zero(x, 0));
}

static const char *pooling(Plan *plan) {
    const assay_problem *problem = plan->problem;
    const assay_pooling_params *params = problem->params;
    dnnl_dims_t window = {0}, strides = {0}, gaps = {0}, before = {0}, after = {0};
    bool padded = false;
    bool overhangs = false;
    for (int32_t axis = 0; axis < 2; axis++) {
        const int32_t *pad = &params->pad[2 * (size_t)axis];
        window[axis] = pooling_window(problem, axis);
        strides[axis] = params->stride[axis];
        gaps[axis] = params->dilation[axis] - 1;
        before[axis] = pad[0];
        /* Ceiling mode is more padding, as far as the last window reaches. */
        const int64_t reached = (problem->out.shape[1 + axis] - 1) * strides[axis] +
                                (window[axis] - 1) * params->dilation[axis] + 1 - pad[0] -
                                problem->in[0].shape[1 + axis];
        after[axis] = reached > pad[1] ? reached : pad[1];
        padded |= pad[0] || pad[1];
        overhangs |= reached > pad[1];
    }
    if (plan->algorithm == dnnl_pooling_avg_include_padding) {
        if (params->exclude_pad || (overhangs && !padded)) {
            plan->algorithm = dnnl_pooling_avg_exclude_padding;
        } else if (overhangs) {
            return "oneDNN has no ceiling mode, and would count the cells beyond the padding";
        } else if (padded && assay_tensor_zero(&problem->in[0], 0)) {
            return "oneDNN's pooling has no zero points, and counts padding as code 0";
        }
    }
    append_rescaling(plan, 1);
    append_clamp(plan, params->clamp, assay_tensor_zero(&problem->out, 0));
    dnnl_pooling_v2_desc_t operation;
    const dnnl_status_t status = dnnl_pooling_v2_forward_desc_init(
        &operation, dnnl_forward_inference, plan->algorithm,
        add_argument(plan, DNNL_ARG_SRC, 0, channels_second(&problem->in[0])),
        add_argument(plan, DNNL_ARG_DST, OUTPUT, channels_second(&problem->out)), strides, window,
        gaps, before, after);
    return choose_primitive(plan, &operation, status);
}

static const char *reduction(Plan *plan) {
    const assay_problem *problem = plan->problem;
    const int64_t group = assay_tensor_count(&problem->in[0]) / assay_tensor_count(&problem->out);
    append_rescaling(plan, plan->algorithm == dnnl_reduction_sum ? group : 1);
    dnnl_reduction_desc_t operation;
    const dnnl_status_t status = dnnl_reduction_desc_init(
        &operation, plan->algorithm, add_argument(plan, DNNL_ARG_SRC, 0, problem->in[0]),
        add_argument(plan, DNNL_ARG_DST, OUTPUT, problem->out), 0, 0);
    return choose_primitive(plan, &operation, status);
}

#define REALS "f32 bf16 qu8 qs8"
#define SCALES (ASSAY_CAN_RESCALE | ASSAY_CAN_WIDE_SCALE)
#define WINDOWS                                                                                    \
    (LAYOUTS | SCALES | ASSAY_CAN_DILATION | ASSAY_CAN_CEIL | ASSAY_CAN_EXCLUDE_PAD |              \
     ASSAY_CAN_WIDE_PAD | ASSAY_CAN_UNIT_WINDOW | ASSAY_CAN_ONE_VALUE)
#define GROUPS (LAYOUTS | SCALES | ASSAY_CAN_OUTER_AXIS)

const assay_kernel pooling_kernels[] = {
    {"max_pool", REALS, WINDOWS, BOUND(pooling, dnnl_pooling_max)},
    {"avg_pool", REALS, WINDOWS, BOUND(pooling, dnnl_pooling_avg_include_padding)},
    {"reduce_sum", REALS, GROUPS, BOUND(reduction, dnnl_reduction_sum)},
    {"reduce_mean", REALS, GROUPS, BOUND(reduction, dnnl_reduction_mean)},
    {"reduce_max", REALS, GROUPS, BOUND(reduction, dnnl_reduction_max)},
    {0},
};
