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
    int64_t strides[WALK_TENSORS];    /* within a run */
    int64_t length;                   /* of each run */
    int64_t count;                    /* of runs */
} Walk;

/* With one input, y is x again. */
Walk walk_of(const assay_problem *problem);

/* Finds the run with an index in each tensor. */
void walk_runs(const Walk *walk, int64_t index, Run runs[WALK_TENSORS]);

#endif
