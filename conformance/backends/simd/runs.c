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
        const int64_t step = t == WALK_Y && walk->period ? 0 : walk->strides[t] * walk->length;
        continues &= walk->views[t].strides[axis] == step;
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

static void lengthen_runs(Walk *walk) {
    assay_tensor *out = &walk->views[WALK_OUT];
    for (int32_t axis = innermost_axis(out); continues_run(walk, axis);
         axis = innermost_axis(out)) {
        walk->length *= out->shape[axis];
        out->shape[axis] = 1;
    }
}

int64_t whole_periods(int64_t period, int64_t room) {
    int64_t both = period;
    while (both % 16 != 0) {
        both *= 2;
    }
    return room / both * both;
}

Walk walk_of(const assay_problem *problem, int64_t room) {
    const assay_tensor *y = &problem->in[problem->in[1].type == ASSAY_ABSENT ? 0 : 1];
    Walk walk = {.views = {aligned_with(&problem->in[0], &problem->out),
                           aligned_with(y, &problem->out), problem->out},
                 .length = 1};
    assay_tensor *out = &walk.views[WALK_OUT];
    const int32_t axis = innermost_axis(out);
    for (int32_t t = 0; t < WALK_TENSORS; t++) {
        walk.strides[t] = walk.views[t].strides[axis];
    }
    lengthen_runs(&walk);
    const int64_t length = walk.length;
    if (walk.strides[WALK_Y] == 0) {
        walk.period = 1;
    } else if (whole_periods(length, room) > 0) {
        walk.period = length;
        lengthen_runs(&walk);
        walk.period = walk.length > length ? length : 0;
    }
    walk.count = assay_tensor_count(out);
    return walk;
}

Walk walk_of_rows(const assay_tensor *x, const assay_tensor *out) {
    const int32_t last = out->rank - 1;
    Walk walk = {.views = {*x, *x, *out},
                 .strides = {x->strides[last], x->strides[last], out->strides[last]},
                 .length = out->shape[last]};
    walk.views[WALK_OUT].shape[last] = 1;
    walk.count = assay_tensor_count(&walk.views[WALK_OUT]);
    return walk;
}

void next_runs(Walk *walk, Run runs[WALK_TENSORS]) {
    const assay_tensor *out = &walk->views[WALK_OUT];
    for (int32_t t = 0; t < WALK_TENSORS; t++) {
        runs[t] = (Run){(char *)walk->views[t].data + walk->offsets[t], walk->strides[t]};
    }
    walk->count--;
    for (int32_t axis = out->rank - 1; axis >= 0; axis--) {
        if (out->shape[axis] == 1) {
            continue;
        }
        const bool wraps = walk->at[axis] + 1 == out->shape[axis];
        const int64_t move = wraps ? -walk->at[axis] : 1;
        walk->at[axis] += move;
        for (int32_t t = 0; t < WALK_TENSORS; t++) {
            walk->offsets[t] += move * walk->views[t].strides[axis];
        }
        if (!wraps) {
            break;
        }
    }
}
