/* What the honest implementations share. Each is a Style: a set of choices within common loops. */
#ifndef FAULTS_HONEST_KERNEL_H
#define FAULTS_HONEST_KERNEL_H

#include <float.h>
#include <math.h>
#include <string.h>

#include "assay/assay.h"
#include "assay/backend.h"

typedef enum {
    SUM_FORWARD,
    SUM_REVERSED,
    SUM_PAIRWISE,
    SUM_BLOCKED
} SumOrder;

typedef struct {
    assay_declarations declared;
    SumOrder order;
    int32_t tile;    /* the outputs along one side of a Winograd tile */
    bool fused;      /* a product is not rounded before it is added */
    bool im2col;     /* padding is written out as zeros and multiplied */
    bool reciprocal; /* a division is a multiplication, and a norm is one factor and one offset */
    bool prescaled;  /* the terms of a mean are scaled before they are summed */
    bool through_float; /* codes become reals, and the result is quantized again */
    bool flushes;       /* subnormal operands and results are zero */
    bool other_forms;   /* functions are built from each other */
    bool online;        /* a row's statistics take one pass */
    bool tables;        /* a function of 8-bit codes is looked up */
} Style;

/* One run. The arrays are dense. Inputs hold codes less their zero point, and `out` whole codes. */
typedef struct {
    const Style *style;
    const assay_problem *problem;
    double *in[ASSAY_MAX_INPUTS]; /* NULL if absent */
    double *out;
    int64_t count; /* of `out` */
    bool real;     /* the output is a float */
    float clamp[2];
} Job;

/* Returns false if memory is short. */
typedef bool Compute(Job *job);

/* The `data` of a row. */
typedef struct {
    const Style *style;
    Compute *compute;
} Recipe;

Compute honest_convolution, honest_product, honest_winograd, honest_pooling, honest_reduction,
    honest_activation, honest_elementwise, honest_conversion, honest_softmax, honest_norm,
    honest_lrn, honest_movement;

/* The first reads everything on each run. The second keeps its constants, and can be reshaped. */
extern const assay_steps honest_direct_steps;
extern const assay_steps honest_packing_steps;

static inline bool is_op(const Job *job, const char *name) {
    return strcmp(job->problem->op, name) == 0;
}

static inline void fuse_clamp(Job *job, const float *clamp) {
    memcpy(job->clamp, clamp, sizeof job->clamp);
}

static inline float input_scale(const Job *job, int32_t input) {
    const assay_tensor *tensor = &job->problem->in[input];
    return assay_type_is_quantized(tensor->type) ? tensor->quantization.scale : 1;
}

static inline float output_scale(const Job *job) {
    return job->problem->out.quantization.scale;
}

/* Both pass a NaN on. */
static inline float larger(float a, float b) {
    return a > b || isnan(a) ? a : b;
}

static inline float smaller(float a, float b) {
    return a < b || isnan(a) ? a : b;
}

float honest_narrow(int32_t type, float value);

/* A value as the style's registers hold it. */
static inline float held(const Style *style, float value) {
    if (style->declared.accumulator) {
        return honest_narrow(style->declared.accumulator, value);
    }
    return style->flushes && fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

static inline float multiply_add(const Style *style, float a, float b, float c) {
    return held(style, style->fused ? fmaf(a, b, c) : held(style, a * b) + c);
}

static inline float divide(const Style *style, float a, float b) {
    return held(style, style->reciprocal && isnormal(1 / b) ? a * (1 / b) : a / b);
}

static inline float exponential(const Style *style, float x) {
    return held(style, style->other_forms ? exp2f(x * 1.44269504F) : expf(x));
}

/* `start` plus the sum of a[i] * b[i], in the style's order. Without `b`, that of a[i]. */
float honest_sum(const Style *style, float start, const double *a, const double *b, int64_t count);

/* The same for integers, which no order rounds. */
int64_t honest_integer_sum(const double *a, const double *b, int64_t count);

/* The sum of the terms over a divisor. It may overwrite them. */
float honest_mean(const Style *style, double *terms, int64_t count, float divisor);

/* A ratio of scales from its binary32 value, or from the exact one if that is not normal. */
assay_multiplier honest_ratio(float computed, double exact);

/* The three forms of the declared rounding scheme. Each gives a code before saturation. */
double honest_scale(const Job *job, int64_t integer, assay_multiplier ratio);
double honest_add(const Job *job, double a, double b);
double honest_quantize(const Style *style, const assay_quantization *to, float value);

/* An integer in the units of an input, and a real result, as the output holds them. */
double honest_rescale(const Job *job, int32_t input, double integer);
double honest_result(const Job *job, float value);

/* An exact integer as the output holds it under an assay_overflow. */
double honest_fit(const Job *job, long double integer, int32_t overflow);

/* The index in `tensor` of what broadcasts to the element `index` of `whole`. The last `kept` axes
 * of both are left out. */
int64_t honest_broadcast(const assay_tensor *tensor, const assay_tensor *whole, int32_t kept,
                         int64_t index);

#endif
