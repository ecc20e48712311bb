#include "assay/elementwise.h"

#include "conformance/backends/opencl/plan.h"

static void plan_binary(const assay_problem *problem, Plan *plan) {
    const assay_elementwise_params *params = problem->params;
    Job *job = &plan->job;
    plan_kernel(plan, elementwise_program, sizeof(ElementwiseParams), "elementwise_%s",
                problem->op);
    plan_broadcast(plan, problem);
    limits_for(&problem->out, params->clamp, job->limits);
    job->multiplier = product_multiplier(job);
    for (int32_t i = 0; i < 2; i++) {
        plan->params.elementwise.ratios[i] = multiplier_of(job->in[i].scale, 1, job->out.scale);
    }
}

#define ACCEPTS (ASSAY_CAN_INPLACE | ASSAY_CAN_WIDE_SCALE)

const assay_kernel elementwise_kernels[] = {
    ROW_OF("add", "f32 qu8", ACCEPTS, plan_binary),
    ROW_OF("mul", "f32 qu8", ACCEPTS, plan_binary),
    {0},
};
