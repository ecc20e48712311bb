/* What the methods of the normalization family share. */
#ifndef REFERENCE_NORMALIZATION_H
#define REFERENCE_NORMALIZATION_H

#include "assay/normalization.h"
#include "reference/bound.h"

typedef assay_normalization_params Params;

/* NORM-1: the relative error of each step. */
typedef struct {
    double rounding;
    double division; /* or a reciprocal and a multiplication */
    double root;
    double exponential;
    double logarithm; /* relative to the greater of 1 and the result */
    double power;
} Steps;

static inline Steps steps_of(const assay_oracle *oracle) {
    /* k roundings stay within a factor of exp(k u), with room for the reference's own error. */
    const double u = gamma_of(1, oracle->accumulator.unit) + LIBM_ERROR;
    return oracle->strict ? (Steps){u, 2 * u, u, 4 * u, 4 * u, 4 * u}
                          : (Steps){u, 6 * u, 6 * u, 8 * u, 64 * u, 32 * u};
}

/* The most that NUM-5 and NUM-8 let an input move. */
static inline double input_error(const assay_oracle *oracle, double input) {
    const double rounding = fabs(held_input(oracle, input) - input);
    const double finite = isfinite(rounding) ? rounding : 0;
    return is_flushable(oracle, input) ? oracle->subnormal_below : finite;
}

static inline double finite_magnitude(double value) {
    return isfinite(value) ? fabs(value) : 0;
}

static inline bool overflows(const assay_oracle *oracle, double intermediate) {
    return !(intermediate <= oracle->accumulator.highest);
}

extern const assay_method assay_lrn_method;
extern const assay_method assay_softmax_method;
extern const assay_method assay_log_softmax_method;
extern const assay_method assay_layer_norm_method;
extern const assay_method assay_rms_norm_method;
extern const assay_method assay_batch_norm_method;

#endif
