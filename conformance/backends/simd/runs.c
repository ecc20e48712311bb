#include "conformance/backends/simd/runs.h"

#include <string.h>

#include "conformance/backends/common/geometry.h"

static ASSAY_INLINE void copy_each(Run to, Run from, size_t size, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        memcpy(run_from(to, i).data, run_from(from, i).data, size);
    }
}

void copy_run(Run to, Run from, int32_t size, int64_t count) {
    if (to.stride == size && from.stride == size) {
        memcpy(to.data, from.data, (size_t)(size * count));
    } else if (size == sizeof(float)) {
        copy_each(to, from, sizeof(float), count);
    } else if (size == sizeof(int16_t)) {
        copy_each(to, from, sizeof(int16_t), count);
    } else {
        copy_each(to, from, 1, count);
    }
}

/* Whether one step on an axis leads to the end of the run in every tensor. */
static bool continues_run(const Walk *walk, int32_t axis) {
    bool continues = walk->views[WALK_OUT].shape[axis] > 1;
    for (int32_t t = 0; t < WALK_TENSORS; t++) {
        continues &= walk->views[t].strides[axis] == walk->strides[t] * walk->length;
    }
    return continues;
}

/* The axis along which the output's elements are nearest. */
static int32_t innermost_axis(const assay_tensor *out) {
    int32_t best = 0;
    for (int32_t axis = 1; axis < out->rank; axis++) {
        if (out->shape[best] == 1 ||
            (out->shape[axis] > 1 && out->strides[axis] < out->strides[best])) {
            best = axis;
        }
    }
    return best;
}

Walk walk_of(const assay_problem *problem) {
    const assay_tensor *y = &problem->in[problem->in[1].type == ASSAY_ABSENT ? 0 : 1];
    Walk walk = {.views = {aligned_with(&problem->in[0], &problem->out),
                           aligned_with(y, &problem->out), problem->out},
                 .length = 1};
    assay_tensor *out = &walk.views[WALK_OUT];
    int32_t axis = innermost_axis(out);
    for (int32_t t = 0; t < WALK_TENSORS; t++) {
        walk.strides[t] = walk.views[t].strides[axis];
    }
    while (continues_run(&walk, axis)) {
        walk.length *= out->shape[axis];
        out->shape[axis] = 1;
        axis = innermost_axis(out);
    }
    walk.count = assay_tensor_count(out);
    return walk;
}

void walk_runs(const Walk *walk, int64_t index, Run runs[WALK_TENSORS]) {
    int64_t at[ASSAY_MAX_RANK] = {0};
    assay_tensor_coordinates(&walk->views[WALK_OUT], index, at);
    for (int32_t t = 0; t < WALK_TENSORS; t++) {
        runs[t] = (Run){assay_tensor_at(&walk->views[t], at), walk->strides[t]};
    }
}
