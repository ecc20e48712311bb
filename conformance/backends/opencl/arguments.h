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
/* Likewise of an activation function. */
#define ACTIVATION_RUN 16

/* The axes of an image. */
enum {
    BATCH,
    ROW,
    COLUMN,
    CHANNEL
};

/* Compiling a kernel takes far longer than running it, so the operators of each list share a kernel
 * and the job says which is meant. NAME is FUNCTION_NAME to the host, and NAME_of() to the kernel. */
/* clang-format off */
#define ACTIVATIONS(X) \
    X(logistic) X(tanh) X(elu) X(soft_relu) X(hard_sigmoid) X(hard_swish) X(swish) X(gelu) \
    X(linear) X(abs) X(square) X(sqrt) X(rsqrt) X(exp) X(log)
#define ARITHMETIC(X) \
    X(add) X(sub) X(mul) X(min) X(max) X(squared_diff) X(prelu) X(pixelwise_mul)
#define REAL_ARITHMETIC(X) X(div) X(power)
#define INTEGER_ARITHMETIC(X) \
    X(l1_norm) X(l2_norm) X(signed_phase) X(unsigned_phase) X(add_overflows) X(mul_overflows)

#define ENUMERATOR(name) FUNCTION_##name,
typedef enum {
    NO_FUNCTION,
    ACTIVATIONS(ENUMERATOR)
    ARITHMETIC(ENUMERATOR)
    REAL_ARITHMETIC(ENUMERATOR)
    INTEGER_ARITHMETIC(ENUMERATOR)
} Function;
/* clang-format on */

/* How a quotient of integers is rounded. */
enum {
    BY_SCHEME, /* not as a Fraction, but as the scheme fp32 does */
    TOWARD_ZERO,
    HALF_UP,
    HALF_EVEN
};

/* A tensor in its buffer. Distances are in elements. */
typedef struct {
    Index start;
    Index shape[MOST_AXES];
    Index strides[MOST_AXES];
    float scale;
    int zero;
    int size; /* of an element, in bytes */
    int is_signed;
} View;

/* What every kernel gets. */
typedef struct {
    View in[MOST_INPUTS];
    View out;
    Index tiles[MOST_AXES]; /* the work-items along each axis of the output */
    Index items;            /* their product */
    Index function;         /* a Function, for a kernel that has several */
    Index wraps;            /* whether an integer output wraps, in place of saturating */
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
    float slope;     /* the multiplier of leaky_relu for inputs that are not positive */
    float limits[2]; /* of the input: reals, or codes less the zero point */
} ActivationParams;

/* An exact factor. */
typedef struct {
    Index numerator;
    Index denominator;
    Index rounding;
} Fraction;

typedef struct {
    Fraction fraction; /* of pixelwise_mul */
    float ratios[2];   /* each input's scale over the output's */
} ElementwiseParams;

typedef struct {
    Slide slides[2];
    Index exclude_pad;
} PoolingParams;

typedef struct {
    Slide slides[2];
    Index outputs_per_group;
} LinearParams;

/* A struct may not be empty. */
typedef struct {
    int unused;
} ConversionParams;

typedef struct {
    Index reach[4]; /* how far the window of lrn extends each way, on each axis */
    float factor;   /* of its sum of squares */
    float kappa;
    float beta;
    int axis; /* of the rows of softmax */
} NormalizationParams;

#endif
