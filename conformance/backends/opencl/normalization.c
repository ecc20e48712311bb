#include "assay/normalization.h"

#include "conformance/backends/opencl/plan.h"

/* For each region, the axes that the window extends along. */
static const bool window_axes[][4] = {
    [ASSAY_LRN_CROSS_MAP] = {[CHANNEL] = true},
    [ASSAY_LRN_IN_MAP_1D] = {[COLUMN] = true},
    [ASSAY_LRN_IN_MAP_2D] = {[ROW] = true, [COLUMN] = true},
};

static void plan_lrn(const assay_problem *problem, Plan *plan) {
    const assay_normalization_params *params = problem->params;
    NormalizationParams *lrn = &plan->params.normalization;
    plan_kernel(plan, normalization_program, sizeof *lrn, "lrn");
    *lrn = (NormalizationParams){.kappa = params->kappa, .beta = params->beta};
    double cells = 1;
    for (int32_t axis = 0; axis < 4; axis++) {
        if (window_axes[params->region][axis]) {
            lrn->reach[axis] = params->size / 2;
            cells *= params->size;
        }
    }
    lrn->factor = params->scaled ? (float)(params->alpha / cells) : params->alpha;
}

/* A work-item takes a whole row, so the output may be the input. */
static void plan_softmax(const assay_problem *problem, Plan *plan) {
    const assay_normalization_params *params = problem->params;
    const int32_t axis = params->axis < 0 ? params->axis + problem->out.rank : params->axis;
    plan_kernel(plan, normalization_program, sizeof(NormalizationParams), "%s", problem->op);
    plan->params.normalization = (NormalizationParams){.beta = params->beta, .axis = axis};
    plan->job.tiles[axis] = 1;
}

const assay_kernel normalization_kernels[] = {
    ROW_OF("lrn", "f32", plan_lrn),
    ROW_OF("softmax", "f32 qu8 qs8", plan_softmax),
    ROW_OF("log_softmax", "f32", plan_softmax),
    {0},
};
