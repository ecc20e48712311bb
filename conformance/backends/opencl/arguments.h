/* The structs that the host passes to kernels. This file is both C and OpenCL C. Wide members come
 * first and sizes are multiples of their alignment, so that both compilers lay them out alike. */
#ifndef BACKENDS_OPENCL_ARGUMENTS_H
#define BACKENDS_OPENCL_ARGUMENTS_H

#ifdef __OPENCL_C_VERSION__
typedef long Index;
#else
#include <stdint.h>
typedef int64_t Index;
#endif

#define MOST_AXES 6
#define MOST_INPUTS 3
/* The neighbouring outputs that one work-item of a 3x3 pooling kernel computes. */
#define POOLING_RUN 4

/* The axes of an image. */
enum {
    BATCH,
    ROW,
    COLUMN,
    CHANNEL
};

/* A tensor in its buffer. Distances are in elements. */
typedef struct {
    Index start;
    Index shape[MOST_AXES];
    Index strides[MOST_AXES];
    float scale;
    int zero;
} View;

/* What every kernel gets. */
typedef struct {
    View in[MOST_INPUTS];
    View out;
    Index tiles[MOST_AXES]; /* the work-items along each axis of the output */
    Index items;            /* their product */
    float limits[2];        /* of the output: reals, or codes less the zero point */
    float multiplier;       /* from an accumulator to the output's codes */
    int rank;
} Job;

/* How a window moves along one axis of an image. */
typedef struct {
    Index window;
    Index stride;
    Index dilation;
    Index pad[2];
} Slide;

typedef struct {
    float alpha;
    float beta;
    float limits[2]; /* of the input: reals, or codes less the zero point */
} ActivationParams;

typedef struct {
    float ratios[2]; /* each input's scale over the output's */
} ElementwiseParams;

typedef struct {
    Slide slides[2];
    Index exclude_pad;
} PoolingParams;

typedef struct {
    Slide slides[2];
    Index outputs_per_group;
} LinearParams;

#endif
