#include "conformance/backends/common/geometry.h"
#include "conformance/backends/opencl/plan.h"

static bool is_three_cells(const Slide *slide) {
    return slide->window == 3 && slide->dilation == 1;
}

static void plan_pooling(const assay_problem *problem, Plan *plan) {
    const assay_pooling_params *params = problem->params;
    Slide *slides = plan->params.pooling.slides;
    for (int32_t axis = 0; axis < 2; axis++) {
        slides[axis] = slide_of(axis, pooling_window(problem, axis), params->stride,
                                params->dilation, params->pad);
    }
    plan->params.pooling.exclude_pad = params->exclude_pad;
    limits_for(&problem->out, params->clamp, plan->job.limits);

    if (is_three_cells(&slides[0]) && is_three_cells(&slides[1]) && params->stride[1] <= 3) {
        plan_kernel(plan, pooling_program, sizeof(PoolingParams), "%s_3x3_stride%d", problem->op,
                    (int)params->stride[1]);
        plan_tiles(plan, POOLING_RUN, 1);
    } else {
        plan_kernel(plan, pooling_program, sizeof(PoolingParams), "%s_any", problem->op);
    }
}

const assay_kernel pooling_kernels[] = {
    ROW_OF("max_pool", "f32 qu8 qs8", plan_pooling),
    ROW_OF("avg_pool", "f32 qu8 qs8", plan_pooling),
    ROW_OF("l2_pool", "f32", plan_pooling),
    {0},
};
