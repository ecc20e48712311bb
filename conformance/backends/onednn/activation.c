/* Activations: the eltwise primitive. It takes codes only for relu with or without a slope. */
#include "assay/activation.h"

#include "conformance/backends/onednn/adapter.h"

static const char *eltwise(Plan *plan, float alpha, float beta) {
    const assay_problem *problem = plan->problem;
    const dnnl_memory_desc_t *data =
        add_data(plan, like_output(problem, &problem->in[0]), like_output(problem, &problem->out));
    if (!data) {
        return ONE_LAYOUT;
    }
    dnnl_eltwise_desc_t operation;
    return choose_primitive(plan, &operation,
                            dnnl_eltwise_forward_desc_init(&operation, dnnl_forward_inference,
                                                           plan->algorithm, data, alpha, beta));
}

static const assay_activation_params *params_of(const Plan *plan) {
    return plan->problem->params;
}

/* Only swish reads the 1, as the factor inside its exponential. */
static const char *plain(Plan *plan) {
    return eltwise(plan, 1, 0);
}

static const char *with_factors(Plan *plan) {
    return eltwise(plan, params_of(plan)->alpha, params_of(plan)->beta);
}

static const char *rsqrt(Plan *plan) {
    return eltwise(plan, 1, -0.5F);
}

static const char *sloped(Plan *plan, float slope) {
    const assay_tensor *x = &plan->problem->in[0];
    const assay_tensor *out = &plan->problem->out;
    if (assay_tensor_zero(x, 0) || assay_tensor_zero(out, 0) ||
        scale_of(x, 0) != scale_of(out, 0)) {
        return "oneDNN's eltwise has no scales or zero points";
    }
    return eltwise(plan, slope, 0);
}

static const char *relu(Plan *plan) {
    return sloped(plan, 0);
}

static const char *leaky_relu(Plan *plan) {
    return sloped(plan, params_of(plan)->alpha);
}

static const char *relu6(Plan *plan) {
    return eltwise(plan, 6, 0);
}

static const char *brelu(Plan *plan) {
    return eltwise(plan, params_of(plan)->max, 0);
}

static const char *lu_brelu(Plan *plan) {
    return eltwise(plan, params_of(plan)->min, params_of(plan)->max);
}

#define FLOATS "f32 bf16"
#define REALS FLOATS " qu8 qs8"
#define USUAL (LAYOUTS | ASSAY_CAN_INPLACE | ASSAY_CAN_ONE_VALUE)

const assay_kernel activation_kernels[] = {
    {"relu", REALS, USUAL, BOUND(relu, dnnl_eltwise_relu)},
    {"relu6", FLOATS, USUAL, BOUND(relu6, dnnl_eltwise_bounded_relu)},
    {"brelu", FLOATS, USUAL, BOUND(brelu, dnnl_eltwise_bounded_relu)},
    {"lu_brelu", FLOATS, USUAL, BOUND(lu_brelu, dnnl_eltwise_clip)},
    {"leaky_relu", REALS, USUAL | ASSAY_CAN_COEFFICIENTS, BOUND(leaky_relu, dnnl_eltwise_relu)},
    {"elu", FLOATS, USUAL | ASSAY_CAN_COEFFICIENTS, BOUND(with_factors, dnnl_eltwise_elu)},
    {"linear", FLOATS, USUAL | ASSAY_CAN_COEFFICIENTS, BOUND(with_factors, dnnl_eltwise_linear)},
    {"logistic", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_logistic)},
    {"tanh", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_tanh)},
    {"soft_relu", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_soft_relu)},
    {"hard_swish", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_hardswish)},
    {"swish", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_swish)},
    {"gelu", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_gelu_erf)},
    {"abs", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_abs)},
    {"square", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_square)},
    {"sqrt", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_sqrt)},
    {"rsqrt", FLOATS, USUAL, BOUND(rsqrt, dnnl_eltwise_pow)},
    {"exp", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_exp)},
    {"log", FLOATS, USUAL, BOUND(plain, dnnl_eltwise_log)},
    {0},
};
