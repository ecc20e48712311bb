/* Runs of elements in memory. Nothing here depends on the instruction set. */
#ifndef SIMD_RUNS_H
#define SIMD_RUNS_H

#include "assay/problem.h"

/* Elements that lie a number of bytes apart. */
typedef struct {
    char *data;
    int64_t stride;
} Run;

static inline int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

static inline Run run_from(Run run, int64_t first) {
    return (Run){run.data + first * run.stride, run.stride};
}

/* The channels of one pixel of an image tensor. */
static inline Run pixel_run(const assay_tensor *tensor, int64_t image, int64_t row,
                            int64_t column) {
    const int64_t *strides = tensor->strides;
    return (Run){(char *)tensor->data + image * strides[0] + row * strides[1] + column * strides[2],
                 strides[3]};
}

/* Copies `count` elements of 1, 2 or 4 bytes. */
void copy_run(Run to, Run from, int32_t size, int64_t count);

enum {
    WALK_X,
    WALK_Y,
    WALK_OUT,
    WALK_TENSORS
};

/* The elements of an output and of its broadcast inputs, as runs that are as long as possible. */
typedef struct {
    assay_tensor views[WALK_TENSORS]; /* the first element of each run */
    int64_t at[ASSAY_MAX_RANK];       /* of the next run */
    int64_t offsets[WALK_TENSORS];    /* in bytes, of the next run */
    int64_t strides[WALK_TENSORS];    /* within a run */
    int64_t period;                   /* after which y repeats within a run, or 0 */
    int64_t length;                   /* of each run */
    int64_t count;                    /* of the runs that are left */
} Walk;

/* With one input, y is x again. Runs go on where y starts over, if 16 lanes and a whole number of
 * its periods end together within `room` elements. */
Walk walk_of(const assay_problem *problem, int64_t room);

/* The most elements, up to `room`, that are a multiple of both 16 and the period. */
int64_t whole_periods(int64_t period, int64_t room);

/* The runs are the rows along the last axis of two tensors of one shape. */
Walk walk_of_rows(const assay_tensor *x, const assay_tensor *out);

/* Gives the next run of each tensor, of which there must be one. */
void next_runs(Walk *walk, Run runs[WALK_TENSORS]);

#endif
