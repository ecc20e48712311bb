/* What sets each elementwise operator apart, and what they share. */
#ifndef REFERENCE_ELEMENTWISE_H
#define REFERENCE_ELEMENTWISE_H

#include "assay/elementwise.h"
#include "reference/codes.h"

/* A member is NULL if the operator has no such types. */
typedef struct {
    RealFunction of_floats;
    /* The output for two codes less their zero points. */
    assay_interval (*of_codes)(const assay_oracle *oracle, double a, double b);
    assay_interval (*of_integers)(const assay_oracle *oracle, int64_t x, int64_t y);
    /* The default quantization of the output. */
    assay_quantization (*quantization)(const assay_problem *problem);
    /* Optional. The capabilities that the problem's scales need. */
    uint32_t (*needs)(const assay_problem *problem);
    bool multiplies_codes;
} Binary;

extern const Binary assay_binary_add, assay_binary_sub, assay_binary_mul, assay_binary_div,
    assay_binary_min, assay_binary_max, assay_binary_squared_diff, assay_binary_power,
    assay_binary_prelu, assay_binary_add_overflows, assay_binary_mul_overflows,
    assay_binary_pixelwise_mul, assay_binary_magnitude, assay_binary_phase;

static inline const assay_elementwise_params *elementwise_params(const assay_problem *problem) {
    return problem->params;
}

/* The most that rounding to a subnormal can lose, at either level. */
static inline double subnormal_rounding(const assay_oracle *oracle) {
    return oracle->accumulator->min_normal * oracle->accumulator->unit;
}

/* Takes an exact integer result to the output, under ELT-5 and ELT-6. */
assay_interval assay_binary_settle_integer(const assay_oracle *oracle, int64_t exact,
                                           const char *clause);

/* What takes a product of codes, times a factor, to the output (ELT-4, ELT-24). */
Rescale assay_product_rescale(const assay_problem *problem, float factor);

/* The capability that such a product needs. */
uint32_t assay_product_needs(const assay_problem *problem, float factor);

/* The quantization that spans every such product. */
assay_quantization assay_product_span(const assay_problem *problem, float factor);

#endif
