/* Convolutions and matrix products. The library chooses the layout of weights and biases. */
#include "assay/linear.h"

#include "conformance/backends/onednn/adapter.h"

static float output_scale(const assay_problem *problem, int64_t channel) {
    const assay_linear_params *params = problem->params;
    return params->multiplier ? fixed_point_value(params->multiplier, params->shift)
                              : scale_of(&problem->in[0], 0) * scale_of(&problem->in[1], channel) /
                                    scale_of(&problem->out, 0);
}

/* `axis` is that of the output's channels. Returns whether the library has a form for everything. */
static bool set_attributes(Plan *plan, int32_t axis) {
    const assay_problem *problem = plan->problem;
    const assay_linear_params *params = problem->params;
    if (assay_type_is_quantized(problem->out.type)) {
        set_output_scales(plan, &problem->in[1], axis, output_scale);
    }
    /* The output's zero point is added after the post-operations. */
    append_clamp(plan, params->clamp, 0);
    return set_zero_point(plan, DNNL_ARG_SRC, &problem->in[0]) &&
           set_zero_point(plan, DNNL_ARG_WEIGHTS, &problem->in[1]) &&
           set_zero_point(plan, DNNL_ARG_DST, &problem->out);
}

static const dnnl_memory_desc_t *add_weights(Plan *plan, assay_tensor view) {
    return add_constant(plan, DNNL_ARG_WEIGHTS, 1, view, view.type, dnnl_format_tag_any);
}

static const dnnl_memory_desc_t *add_bias(Plan *plan, int32_t rank) {
    const assay_tensor *bias = &plan->problem->in[2];
    return bias->type == ASSAY_ABSENT ? NULL
                                      : add_constant(plan, DNNL_ARG_BIAS, 2, with_rank(bias, rank),
                                                     bias->type, dnnl_format_tag_any);
}

/* `w` is O x KH x KW x I. The descriptors of convolution and deconvolution are one type. */
static const char *convolve(Plan *plan, const assay_tensor *w, int64_t groups) {
    const assay_problem *problem = plan->problem;
    const assay_linear_params *params = problem->params;
    if (!set_attributes(plan, 1)) {
        return ONE_ZERO_POINT;
    }
    const assay_tensor weights = channels_second(w);
    const dnnl_dims_t strides = {params->stride[0], params->stride[1]};
    const dnnl_dims_t gaps = {params->dilation[0] - 1, params->dilation[1] - 1};
    const dnnl_dims_t before = {params->pad[0], params->pad[2]};
    const dnnl_dims_t after = {params->pad[1] - params->adjust[0],
                               params->pad[3] - params->adjust[1]};
    dnnl_convolution_desc_t operation;
    const dnnl_status_t status = (plan->algorithm == dnnl_deconvolution_direct
                                      ? dnnl_dilated_deconvolution_forward_desc_init
                                      : dnnl_dilated_convolution_forward_desc_init)(
        &operation, dnnl_forward_inference, plan->algorithm,
        add_argument(plan, DNNL_ARG_SRC, 0, channels_second(&problem->in[0])),
        add_weights(plan, groups > 1 ? split_first_axis(&weights, groups) : weights),
        add_bias(plan, 1), add_argument(plan, DNNL_ARG_DST, OUTPUT, channels_second(&problem->out)),
        strides, gaps, before, after);
    return choose_primitive(plan, &operation, status);
}

static const char *convolution(Plan *plan) {
    const assay_linear_params *params = plan->problem->params;
    return convolve(plan, &plan->problem->in[1], params->groups);
}

static const char *depthwise(Plan *plan) {
    const assay_tensor ihwo = with_rank(&plan->problem->in[1], 4);
    const assay_tensor ohwi = permuted(&ihwo, (const int32_t[]){3, 1, 2, 0});
    return convolve(plan, &ohwi, plan->problem->in[0].shape[3]);
}

static const char *multiply(Plan *plan, const dnnl_memory_desc_t *weights) {
    const assay_problem *problem = plan->problem;
    const int32_t rank = problem->out.rank;
    if (!set_attributes(plan, rank - 1)) {
        return ONE_ZERO_POINT;
    }
    dnnl_matmul_desc_t operation;
    const dnnl_status_t status = dnnl_matmul_desc_init(
        &operation, add_argument(plan, DNNL_ARG_SRC, 0, with_rank(&problem->in[0], rank)), weights,
        add_bias(plan, rank), add_argument(plan, DNNL_ARG_DST, OUTPUT, problem->out));
    return choose_primitive(plan, &operation, status);
}

static const char *matmul(Plan *plan) {
    const assay_tensor y = with_rank(&plan->problem->in[1], plan->problem->out.rank);
    return multiply(plan, add_argument(plan, DNNL_ARG_WEIGHTS, 1, y));
}

/* Of the library's two forms of a layer, only matmul has zero points. */
static const char *fully_connected(Plan *plan) {
    const assay_problem *problem = plan->problem;
    const assay_tensor *w = &problem->in[1];
    if (assay_tensor_zero(&problem->in[0], 0) || assay_tensor_zero(w, 0) ||
        assay_tensor_zero(&problem->out, 0)) {
        return multiply(plan, add_weights(plan, permuted(w, (const int32_t[]){1, 0})));
    }
    if (!set_attributes(plan, 1)) {
        return ONE_ZERO_POINT;
    }
    dnnl_inner_product_desc_t operation;
    const dnnl_status_t status = dnnl_inner_product_forward_desc_init(
        &operation, dnnl_forward_inference, add_argument(plan, DNNL_ARG_SRC, 0, problem->in[0]),
        add_weights(plan, *w), add_bias(plan, 1),
        add_argument(plan, DNNL_ARG_DST, OUTPUT, problem->out));
    return choose_primitive(plan, &operation, status);
}

/* The library's 8-bit weights are signed. */
#define SIGNATURES "f32 bf16 qs8 qu8,qs8->qu8 qs8,qs8->s32 qu8,qs8->s32"
#define USUAL                                                                                      \
    (LAYOUTS | ASSAY_CAN_DILATION | ASSAY_CAN_GROUPS | ASSAY_CAN_WIDE_PAD | ASSAY_CAN_BATCH |      \
     ASSAY_CAN_WIDE_SCALE | ASSAY_CAN_FIXED_POINT | ASSAY_CAN_PER_CHANNEL | ASSAY_CAN_ONE_VALUE |  \
     ASSAY_CAN_OFFSET_WEIGHTS)

const assay_kernel linear_kernels[] = {
    {"conv2d", SIGNATURES, USUAL, BOUND(convolution, dnnl_convolution_direct)},
    {"depthwise_conv2d", SIGNATURES, USUAL, BOUND(depthwise, dnnl_convolution_direct)},
    {"deconv2d", SIGNATURES, USUAL, BOUND(convolution, dnnl_deconvolution_direct)},
    {"fully_connected", SIGNATURES, USUAL, BOUND(fully_connected, dnnl_alg_kind_undef)},
    {"matmul", SIGNATURES, USUAL, BOUND(matmul, dnnl_alg_kind_undef)},
    {0},
};
