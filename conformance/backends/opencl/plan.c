#include "conformance/backends/opencl/plan.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "conformance/backends/common/geometry.h"
#include "conformance/backends/common/opencl.h"

_Static_assert(MOST_AXES == ASSAY_MAX_RANK, "a view holds any tensor");
_Static_assert(sizeof(Job) + sizeof((Plan *)0)->params + (MOST_INPUTS + 3) * sizeof(cl_ulong) <=
                   1024,
               "OpenCL 1.2 promises 1024 bytes of arguments");

static bool is_signed(int32_t type) {
    return type != ASSAY_U8 && type != ASSAY_QU8;
}

View view_of(const assay_tensor *tensor) {
    View view = {
        .start = OPENCL_MARGIN / assay_type_size(tensor->type),
        .scale = assay_type_is_quantized(tensor->type) ? tensor->quantization.scale : 1,
        .zero = assay_tensor_zero(tensor, 0),
        .size = assay_type_size(tensor->type),
        .is_signed = is_signed(tensor->type),
    };
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        view.shape[axis] = tensor->shape[axis];
        view.strides[axis] = element_stride(tensor, axis);
    }
    return view;
}

Slide slide_of(int32_t axis, Index window, const int32_t *strides, const int32_t *dilations,
               const int32_t *pads) {
    const int32_t *pad = axis == 0 ? pads : pads + 2;
    return (Slide){window, strides[axis], dilations[axis], {pad[0], pad[1]}};
}

void limits_for(const assay_tensor *tensor, const float *reals, float *limits) {
    const View view = view_of(tensor);
    const float codes = ldexpf(1, 8 * view.size);
    const float lowest = (view.is_signed ? -codes / 2 : 0) - (float)view.zero;
    for (int32_t end = 0; end < 2; end++) {
        limits[end] =
            assay_type_is_float(tensor->type) ? reals[end] : rintf(reals[end] / view.scale);
        if (assay_type_is_quantized(tensor->type)) {
            limits[end] = fminf(fmaxf(limits[end], lowest), lowest + codes - 1);
        }
    }
}

float normal_or(float multiplier, double exact) {
    return isnormal(multiplier) ? multiplier : (float)fmax(fmin(exact, FLT_MAX), -FLT_MAX);
}

float multiplier_of(float a, float b, float divisor) {
    return normal_or(a * b / divisor, (double)a * b / divisor);
}

float fixed_multiplier(int32_t multiplier, int32_t shift) {
    return (float)fmin(ldexp(multiplier, -31 - shift), FLT_MAX);
}

float product_multiplier(const Job *job) {
    return multiplier_of(job->in[0].scale, job->in[1].scale, job->out.scale);
}

void plan_kernel(Plan *plan, const char *program, size_t params_size, const char *format, ...) {
    plan->program = program;
    plan->params_size = params_size;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(plan->kernel, sizeof plan->kernel, format, arguments);
    va_end(arguments);
}

void plan_tiles(Plan *plan, Index width, Index height) {
    plan->job.tiles[ROW] = (plan->job.out.shape[ROW] + height - 1) / height;
    plan->job.tiles[COLUMN] = (plan->job.out.shape[COLUMN] + width - 1) / width;
}

void plan_broadcast(Plan *plan, const assay_problem *problem) {
    for (int32_t i = 0; i < 2; i++) {
        const assay_tensor aligned = aligned_with(&problem->in[i], &problem->out);
        plan->job.in[i] = view_of(&aligned);
    }
}

Plan plan_for(const assay_call *call) {
    const assay_problem *problem = &call->problem;
    Plan plan = {.job = {.out = view_of(&problem->out), .rank = problem->out.rank, .items = 1}};
    Job *job = &plan.job;
    for (int32_t i = 0; i < MOST_INPUTS; i++) {
        job->in[i] = view_of(&problem->in[i]);
    }
    for (int32_t axis = 0; axis < job->rank; axis++) {
        job->tiles[axis] = job->out.shape[axis];
    }
    limits_for(&problem->out, (const float[]){-INFINITY, INFINITY}, job->limits);
    job->multiplier = multiplier_of(job->in[0].scale, 1, job->out.scale);

    const Planner *planner = call->data;
    job->function = planner->function;
    planner->plan(problem, &plan);
    for (int32_t axis = 0; axis < job->rank; axis++) {
        job->items *= job->tiles[axis];
    }
    return plan;
}
