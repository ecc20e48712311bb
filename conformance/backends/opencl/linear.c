#include "assay/linear.h"

#include "conformance/backends/opencl/plan.h"

typedef struct {
    int width;
    int height;
} Tile;

/* Those of linear.cl, largest first. */
static const Tile tiles[] = {{8, 2}, {4, 3}, {4, 1}, {1, 1}};

static const Tile *largest_tile_in(const View *out) {
    const Tile *tile = tiles;
    while (tile->width > out->shape[COLUMN] || tile->height > out->shape[ROW]) {
        tile++;
    }
    return tile;
}

static void plan_sums(const assay_problem *problem, Plan *plan) {
    const assay_linear_params *params = problem->params;
    plan->job.multiplier = params->multiplier ? fixed_multiplier(params->multiplier, params->shift)
                                              : product_multiplier(&plan->job);
    limits_for(&problem->out, params->clamp, plan->job.limits);
}

/* The plan's view of the weights is O x KH x KW x I, which also gives the number of groups. */
static void plan_windows(const assay_problem *problem, Plan *plan) {
    const assay_linear_params *params = problem->params;
    const Job *job = &plan->job;
    const View *weights = &job->in[1];
    plan_sums(problem, plan);
    for (int32_t axis = 0; axis < 2; axis++) {
        plan->params.linear.slides[axis] = slide_of(axis, weights->shape[ROW + axis],
                                                    params->stride, params->dilation, params->pad);
    }
    const Index groups = job->in[0].shape[CHANNEL] / weights->shape[CHANNEL];
    plan->params.linear.outputs_per_group = job->out.shape[CHANNEL] / groups;
}

static void plan_convolution(const assay_problem *problem, Plan *plan) {
    plan_windows(problem, plan);
    const Tile *tile = largest_tile_in(&plan->job.out);
    plan_kernel(plan, linear_program, sizeof(LinearParams), "%s_%dx%d", problem->op, tile->width,
                tile->height);
    plan_tiles(plan, tile->width, tile->height);
}

/* KH x KW x O is O x KH x KW x 1 with other strides. */
static void plan_depthwise(const assay_problem *problem, Plan *plan) {
    const View given = plan->job.in[1];
    View *weights = &plan->job.in[1];
    for (int32_t axis = 0; axis < 3; axis++) {
        weights->shape[(axis + 1) % 3] = given.shape[axis];
        weights->strides[(axis + 1) % 3] = given.strides[axis];
    }
    weights->shape[CHANNEL] = 1;
    plan_convolution(problem, plan);
}

static void plan_deconvolution(const assay_problem *problem, Plan *plan) {
    plan_windows(problem, plan);
    plan_kernel(plan, linear_program, sizeof(LinearParams), "deconv2d");
}

static void plan_matmul(const assay_problem *problem, Plan *plan) {
    plan_kernel(plan, linear_program, sizeof(LinearParams), "matmul");
    plan_broadcast(plan, problem);
    plan_sums(problem, plan);
}

/* N x K weights are a K x N matrix with other strides. */
static void plan_fully_connected(const assay_problem *problem, Plan *plan) {
    plan_matmul(problem, plan);
    const View given = plan->job.in[1];
    for (int32_t axis = 0; axis < 2; axis++) {
        plan->job.in[1].shape[axis] = given.shape[1 - axis];
        plan->job.in[1].strides[axis] = given.strides[1 - axis];
    }
}

#define SIGNATURES "f32 qu8 qs8 qu8,qs8->qu8 qu8,qu8->s32 qs8,qs8->s32 qu8,qs8->s32"

const assay_kernel linear_kernels[] = {
    ROW_OF("conv2d", SIGNATURES, plan_convolution),
    ROW_OF("depthwise_conv2d", SIGNATURES, plan_depthwise),
    ROW_OF("deconv2d", SIGNATURES, plan_deconvolution),
    ROW_OF("fully_connected", SIGNATURES, plan_fully_connected),
    ROW_OF("matmul", SIGNATURES, plan_matmul),
    {0},
};
