/* The functions that work along axes: softmax, reductions and transposes. */
#include <nnacl/errorcode.h>
#include <nnacl/fp32/pack_fp32.h>
#include <nnacl/fp32/reduce_fp32.h>
#include <nnacl/fp32/softmax_fp32.h>

#include "assay/movement.h"
#include "assay/normalization.h"
#include "conformance/backends/nnacl/adapter.h"

static int call_softmax_rows(const assay_problem *problem, const void *row) {
    (void)row;
    const assay_tensor *x = &problem->in[0];
    const int length = (int)x->shape[x->rank - 1];
    return SoftmaxLastAxis(x->data, problem->out.data, count_of(x) / length, length);
}

static int call_softmax(const assay_problem *problem, const void *row) {
    (void)row;
    const assay_normalization_params *params = problem->params;
    const assay_tensor *x = &problem->in[0];
    const int axis = (params->axis + x->rank) % x->rank;
    int extents[ASSAY_MAX_RANK];
    list_extents(x, extents);
    float *sums = calloc((size_t)(count_of(x) / x->shape[axis]), sizeof *sums);
    if (!sums) {
        return NNACL_NULL_PTR;
    }
    Softmax(x->data, problem->out.data, sums, axis, x->rank, extents);
    free(sums);
    return 0;
}

typedef struct {
    Function function;
    int (*of_floats)(int outer, int inner, int length, const float *x, float *out, int thread,
                     int threads);
    int (*of_integers)(int outer, int inner, int length, const int32_t *x, int32_t *out, int thread,
                       int threads);
} Reduction;

static const char *check_run(const assay_problem *problem) {
    AxisRun run;
    return find_reduced_run(problem, &run) ? NULL : "nnacl reduces neighbouring axes only";
}

static int call_reduction(const assay_problem *problem, const void *row) {
    const Reduction *reduction = row;
    const assay_tensor *x = &problem->in[0];
    AxisRun run;
    find_reduced_run(problem, &run);
    const int outer = (int)extent_of_axes(x, 0, run.first);
    const int length = (int)extent_of_axes(x, run.first, run.end);
    const int inner = (int)extent_of_axes(x, run.end, x->rank);
    return reduction->of_floats
               ? reduction->of_floats(outer, inner, length, x->data, problem->out.data, 0, 1)
               : reduction->of_integers(outer, inner, length, x->data, problem->out.data, 0, 1);
}

/* The axis of `x` that an axis of `out` is. */
static int32_t source_axis(const assay_problem *problem, int32_t axis) {
    const assay_axis_list *perm = &((const assay_movement_params *)problem->params)->perm;
    return perm->length ? perm->values[axis] : problem->out.rank - 1 - axis;
}

/* Sees `x` as a batch of matrices to transpose, and finds the axes of their rows. */
static bool find_matrix_rows(const assay_problem *problem, AxisRun *rows) {
    const int32_t rank = problem->out.rank;
    int32_t first = 0;
    while (first < rank - 1 && source_axis(problem, first) == first) {
        first++;
    }
    *rows = (AxisRun){first, source_axis(problem, first)};
    for (int32_t axis = first; axis < rank; axis++) {
        if (source_axis(problem, axis) != first + (axis + rows->end - 2 * first) % (rank - first)) {
            return false;
        }
    }
    return true;
}

static const char *check_transpose(const assay_problem *problem) {
    AxisRun rows;
    return find_matrix_rows(problem, &rows) ? NULL : "nnacl transposes a batch of matrices only";
}

static int call_transpose(const assay_problem *problem, const void *row) {
    (void)row;
    const assay_tensor *x = &problem->in[0];
    AxisRun rows;
    find_matrix_rows(problem, &rows);
    PackNHWCToNCHWFp32(x->data, problem->out.data, (int)extent_of_axes(x, 0, rows.first),
                       (int)extent_of_axes(x, rows.first, rows.end),
                       (int)extent_of_axes(x, rows.end, x->rank), 0, 0);
    return 0;
}

#define REDUCTION(form, name)                                                                      \
    &function_steps, &(const Reduction) {                                                          \
        {#name, check_run, call_reduction}, .form = (name)                                         \
    }

/* A row without `outer_axis` takes the last axis, and leaves the others to the next row. */
const assay_kernel axis_kernels[] = {
    {"softmax", "f32", ASSAY_CAN_INPLACE, &function_steps,
     &(const Function){"SoftmaxLastAxis", NULL, call_softmax_rows}},
    {"softmax", "f32", ASSAY_CAN_INPLACE | ASSAY_CAN_OUTER_AXIS, &function_steps,
     &(const Function){"Softmax", NULL, call_softmax}},
    {"reduce_sum", "f32", 0, REDUCTION(of_floats, ReduceSumByLastAxis)},
    {"reduce_sum", "f32", ASSAY_CAN_OUTER_AXIS, REDUCTION(of_floats, ReduceSum)},
    {"reduce_sum", "s32", ASSAY_CAN_OUTER_AXIS, REDUCTION(of_integers, IntReduceSum)},
    {"reduce_mean", "f32", ASSAY_CAN_OUTER_AXIS, REDUCTION(of_floats, ReduceMean)},
    {"reduce_max", "f32", 0, REDUCTION(of_floats, ReduceMaxByLastAxis)},
    {"reduce_max", "f32", ASSAY_CAN_OUTER_AXIS, REDUCTION(of_floats, ReduceMax)},
    {"reduce_max", "s32", ASSAY_CAN_OUTER_AXIS, REDUCTION(of_integers, IntReduceMax)},
    {"transpose", "f32", 0, &function_steps,
     &(const Function){"PackNHWCToNCHWFp32", check_transpose, call_transpose}},
    {0},
};
