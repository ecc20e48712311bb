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

static void plan_brelu(const assay_problem *problem, Plan *plan) {
    const assay_activation_params *params = problem->params;
    plan_limits(problem, plan, 0, params->max);
}

static void plan_lu_brelu(const assay_problem *problem, Plan *plan) {
    const assay_activation_params *params = problem->params;
    plan_limits(problem, plan, params->min, params->max);
}

static void plan_function(const assay_problem *problem, Plan *plan) {
    const assay_activation_params *params = problem->params;
    plan_kernel(plan, activation_program, sizeof(ActivationParams), "activation_%s", problem->op);
    plan->params.activation = (ActivationParams){.alpha = params->alpha, .beta = params->beta};
}

#define ACCEPTS (ASSAY_CAN_INPLACE | ASSAY_CAN_RESCALE | ASSAY_CAN_COEFFICIENTS)

const assay_kernel activation_kernels[] = {
    ROW_OF("relu", "f32 qu8", ACCEPTS, plan_relu),
    ROW_OF("brelu", "f32 qu8", ACCEPTS, plan_brelu),
    ROW_OF("lu_brelu", "f32 qu8", ACCEPTS, plan_lu_brelu),
    ROW_OF("logistic", "f32 qu8", ACCEPTS, plan_function),
    ROW_OF("tanh", "f32 qu8", ACCEPTS, plan_function),
    {0},
};
