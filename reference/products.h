/* Sums of products: what the operators of the linear family share (LIN-3 to LIN-6, LIN-11, LIN-12). */
#ifndef REFERENCE_PRODUCTS_H
#define REFERENCE_PRODUCTS_H

#include "assay/linear.h"
#include "reference/codes.h"
#include "reference/sums.h"

/* The second input, repacked so that the output channel is the innermost axis. A float holds every
 * value of every input type. */
typedef struct {
    int64_t depth;    /* the terms of one sum */
    int64_t columns;  /* the output channels */
    int64_t pitch;    /* the columns of all the matrices */
    double *profiles; /* PROFILE_ROWS of [matrix][column] */
    float *values;    /* [matrix][depth][column] */
} Weights;

/* `view` is the second input with its axes ordered matrices..., terms..., column. The result is one
 * allocation. */
Weights *assay_pack_weights(const assay_oracle *oracle, const assay_tensor *view, int64_t depth);

/* The sums of products of a batch. Those of one run of outputs start at the run's `done`. */
typedef struct {
    PER_OUTPUT(double, value);
    PER_OUTPUT(double, magnitude);
    PER_OUTPUT(double, bias);
    PER_OUTPUT(double, w_scale);
    PER_OUTPUT(const char *, clause);
    ASSAY_ALIGN(64) double x[PROFILE_ROWS * BATCH]; /* the profiles of the factors */
    ASSAY_ALIGN(64) double w[PROFILE_ROWS * BATCH];
} Dots;

/* Starts the sums of a run of outputs, which use one matrix of the weights. `situation` is the clause to
 * cite, or NULL for that of the sum's type. */
void assay_dots_start(const assay_oracle *oracle, Dots *dots, const Run *run, int64_t matrix,
                      const char *situation);

/* Neighbouring outputs whose sums share their first factors, which are gathered into long stretches. */
typedef struct {
    Dots *dots;
    int64_t start; /* of the outputs in the batch */
    int64_t count;
    Profile profile;
    const float *rows; /* the weights of the first waiting factor */
    int64_t waiting;
    PER_OUTPUT(double, x);
} Terms;

void assay_terms_start(Terms *terms, Dots *dots, int64_t start, int64_t count);

/* Adds the `depth` elements of x from an address along its last axis, times as many rows of the weights. */
void assay_terms_add(const assay_oracle *oracle, Terms *terms, const assay_tensor *x,
                     const char *elements, int64_t depth, const float *rows);

/* Completes the sums, and gives them the profile of the first factors. */
void assay_terms_finish(const assay_oracle *oracle, Terms *terms);

/* Sum i without its bias. */
static inline Sum dot_at(const assay_oracle *oracle, const Dots *dots, int64_t i) {
    const Profile x = profile_at(dots->x, BATCH, i);
    const Profile w = profile_at(dots->w, BATCH, i);
    return sum_of_products(oracle, dots->value[i], dots->magnitude[i], &x, &w);
}

/* Adds the biases and takes the sums to the output. */
void assay_dots_settle(const assay_oracle *oracle, const Dots *dots, int64_t count,
                       Intervals *intervals);

/* Checks the bias's shape, `multiplier`, `shift` and `clamp`. */
bool assay_check_output_stage(const assay_problem *problem, int64_t channels, assay_error *error);

/* The `quantization` of an assay_method whose `describe` sets `terms`. */
assay_quantization assay_sum_quantization(const assay_operator *op, const assay_problem *problem);

/* The capabilities that the scales need. */
uint32_t assay_output_stage_needs(const assay_problem *problem);

extern const assay_method assay_conv2d_method;
extern const assay_method assay_depthwise_method;
extern const assay_method assay_deconv2d_method;
extern const assay_method assay_fully_connected_method;
extern const assay_method assay_matmul_method;

#endif
