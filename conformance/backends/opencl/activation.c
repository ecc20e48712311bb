#include "assay/activation.h"

#include <math.h>

#include "conformance/backends/opencl/plan.h"

static void plan_limits(const assay_problem *problem, Plan *plan, float min, float max) {
    plan_kernel(plan, activation_program, sizeof(ActivationParams), "activation_limit");
    limits_for(&problem->in[0], (const float[]){min, max}, plan->params.activation.limits);
}

static void plan_relu(const assay_problem *problem, Plan *plan) {
    plan_limits(problem, plan, 0, INFINITY);
}

static void plan_relu6(const assay_problem *problem, Plan *plan) {
    plan_limits(problem, plan, 0, 6);
}

static void plan_brelu(const assay_problem *problem, Plan *plan) {
    const assay_activation_params *params = problem->params;
    plan_limits(problem, plan, 0, params->max);
}

static void plan_lu_brelu(const assay_problem *problem, Plan *plan) {
    const assay_activation_params *params = problem->params;
    plan_limits(problem, plan, params->min, params->max);
}

static void plan_leaky_relu(const assay_problem *problem, Plan *plan) {
    const assay_activation_params *params = problem->params;
    plan_kernel(plan, activation_program, sizeof(ActivationParams), "activation_leaky_relu");
    const Job *job = &plan->job;
    const float slope = job->in[0].scale / job->out.scale * params->alpha;
    const double exact = (double)job->in[0].scale / job->out.scale * params->alpha;
    plan->params.activation.slope = normal_or(slope, exact);
}

static void plan_function(const assay_problem *problem, Plan *plan) {
    const assay_activation_params *params = problem->params;
    plan_kernel(plan, activation_program, sizeof(ActivationParams), "activation_function");
    plan->params.activation = (ActivationParams){.alpha = params->alpha, .beta = params->beta};
    const int32_t last = problem->out.rank - 1;
    plan->job.tiles[last] = (problem->out.shape[last] + ACTIVATION_RUN - 1) / ACTIVATION_RUN;
}

#define TO_8_BITS "f32 qu8 qs8"
#define TO_16_BITS TO_8_BITS " qs16"

const assay_kernel activation_kernels[] = {
    ROW_OF("relu", TO_16_BITS, plan_relu),
    ROW_OF("relu6", TO_16_BITS, plan_relu6),
    ROW_OF("brelu", TO_16_BITS, plan_brelu),
    ROW_OF("lu_brelu", TO_16_BITS, plan_lu_brelu),
    ROW_OF("leaky_relu", TO_8_BITS, plan_leaky_relu),
    NAMED_ROW(logistic, TO_16_BITS, plan_function),
    NAMED_ROW(tanh, TO_16_BITS, plan_function),
    NAMED_ROW(hard_sigmoid, TO_8_BITS, plan_function),
    NAMED_ROW(hard_swish, TO_8_BITS, plan_function),
    NAMED_ROW(elu, "f32", plan_function),
    NAMED_ROW(soft_relu, "f32", plan_function),
    NAMED_ROW(swish, "f32", plan_function),
    NAMED_ROW(gelu, "f32", plan_function),
    NAMED_ROW(linear, "f32", plan_function),
    NAMED_ROW(abs, "f32", plan_function),
    NAMED_ROW(square, "f32", plan_function),
    NAMED_ROW(sqrt, "f32", plan_function),
    NAMED_ROW(rsqrt, "f32", plan_function),
    NAMED_ROW(exp, "f32", plan_function),
    NAMED_ROW(log, "f32", plan_function),
    {0},
};
