/* Elementwise operators: the binary and prelu primitives. binary has a scale for each input and no
 * zero points, so it takes those that one offset after the operation can stand for. */
#include "assay/elementwise.h"

#include "conformance/backends/onednn/adapter.h"

static bool wraps(const assay_problem *problem) {
    const assay_elementwise_params *params = problem->params;
    const int32_t type = problem->out.type;
    return params->overflow == ASSAY_WRAP && !assay_type_is_float(type) &&
           !assay_type_is_quantized(type);
}

static void set_scale(Plan *plan, int id, float scale) {
    if (scale != 1) {
        check(plan, "scales", dnnl_primitive_attr_set_scales(plan->attributes, id, 1, 0, &scale));
    }
}

/* `origin` is the result when both inputs are real 0. */
static const char *binary(Plan *plan, assay_tensor y, float x_scale, float y_scale, double origin) {
    const assay_problem *problem = plan->problem;
    const assay_elementwise_params *params = problem->params;
    const int32_t zero = assay_tensor_zero(&problem->out, 0);
    set_scale(plan, DNNL_ARG_SRC_0, x_scale);
    set_scale(plan, DNNL_ARG_SRC_1, y_scale);
    append_linear(plan, 1, zero - origin);
    append_clamp(plan, params->clamp, zero);
    dnnl_binary_desc_t operation;
    const dnnl_status_t status = dnnl_binary_desc_init(
        &operation, plan->algorithm,
        add_argument(plan, DNNL_ARG_SRC_0, 0, like_output(problem, &problem->in[0])),
        add_argument(plan, DNNL_ARG_SRC_1, 1, like_output(problem, &y)),
        add_argument(plan, DNNL_ARG_DST, OUTPUT, like_output(problem, &problem->out)));
    return choose_primitive(plan, &operation, status);
}

static float ratio(const Plan *plan, int32_t input) {
    return scale_of(&plan->problem->in[input], 0) / scale_of(&plan->problem->out, 0);
}

static double scaled_zero(const Plan *plan, int32_t input) {
    return (double)ratio(plan, input) * assay_tensor_zero(&plan->problem->in[input], 0);
}

static const char *in_output_units(Plan *plan, double origin) {
    return binary(plan, plan->problem->in[1], ratio(plan, 0), ratio(plan, 1), origin);
}

static const char *sum(Plan *plan) {
    const double sign = plan->algorithm == dnnl_binary_sub ? -1 : 1;
    return wraps(plan->problem)
               ? NO_WRAP
               : in_output_units(plan, scaled_zero(plan, 0) + sign * scaled_zero(plan, 1));
}

#define NO_ZERO_POINTS "oneDNN's binary has no zero points"

static const char *selection(Plan *plan) {
    if (scaled_zero(plan, 0) != scaled_zero(plan, 1)) {
        return NO_ZERO_POINTS;
    }
    return wraps(plan->problem) ? NO_WRAP : in_output_units(plan, scaled_zero(plan, 0));
}

static const char *product(Plan *plan) {
    const assay_tensor *in = plan->problem->in;
    if (assay_tensor_zero(&in[0], 0) || assay_tensor_zero(&in[1], 0)) {
        return NO_ZERO_POINTS;
    }
    const float scale =
        scale_of(&in[0], 0) * scale_of(&in[1], 0) / scale_of(&plan->problem->out, 0);
    return wraps(plan->problem) ? NO_WRAP : binary(plan, in[1], scale, 1, 0);
}

static const char *bias_add(Plan *plan) {
    const assay_elementwise_params *params = plan->problem->params;
    assay_tensor bias = plan->problem->in[1];
    if (params->block) {
        bias = split_first_axis(&bias, bias.shape[0] / params->block);
        bias = split_first_axis(&bias, bias.shape[0]);
    }
    return binary(plan, bias, 1, 1, 0);
}

static const char *prelu(Plan *plan) {
    const assay_problem *problem = plan->problem;
    const assay_elementwise_params *params = problem->params;
    if (wraps(problem)) {
        return NO_WRAP;
    }
    const dnnl_memory_desc_t *data =
        add_data(plan, like_output(problem, &problem->in[0]), like_output(problem, &problem->out));
    if (!data) {
        return ONE_LAYOUT;
    }
    append_clamp(plan, params->clamp, 0);
    dnnl_prelu_desc_t operation;
    const dnnl_status_t status = dnnl_prelu_forward_desc_init(
        &operation, dnnl_forward_inference, data,
        add_argument(plan, DNNL_ARG_WEIGHTS, 1, like_output(problem, &problem->in[1])));
    return choose_primitive(plan, &operation, status);
}

#define FLOATS "f32 bf16"
#define NUMBERS FLOATS " qu8 qs8 u8"
#define APART (LAYOUTS | ASSAY_CAN_ONE_VALUE | ASSAY_CAN_RESCALE | ASSAY_CAN_WIDE_SCALE)
#define USUAL (APART | ASSAY_CAN_INPLACE)

const assay_kernel elementwise_kernels[] = {
    {"add", NUMBERS, USUAL, BOUND(sum, dnnl_binary_add)},
    {"sub", NUMBERS, USUAL, BOUND(sum, dnnl_binary_sub)},
    {"mul", NUMBERS, USUAL, BOUND(product, dnnl_binary_mul)},
    {"div", FLOATS, USUAL, BOUND(product, dnnl_binary_div)},
    {"min", NUMBERS " s8", USUAL, BOUND(selection, dnnl_binary_min)},
    {"max", NUMBERS " s8", USUAL, BOUND(selection, dnnl_binary_max)},
    {"bias_add", FLOATS, USUAL, BOUND(bias_add, dnnl_binary_add)},
    {"prelu", FLOATS " u8 s32", APART, BOUND(prelu, dnnl_alg_kind_undef)},
    {0},
};
