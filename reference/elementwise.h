/* What sets each elementwise operator apart, and what they share. */
#ifndef REFERENCE_ELEMENTWISE_H
#define REFERENCE_ELEMENTWISE_H

#include "assay/elementwise.h"
#include "reference/codes.h"

/* A member is NULL if the operator has no such types. */
typedef struct {
    Formula of_floats; /* gives real intervals */
    Formula of_codes;  /* gives the outputs for codes less their zero points */
    Formula of_integers;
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
    return oracle->accumulator.min_normal * oracle->accumulator.unit;
}

/* Limits an integer to a range whose ends are whole numbers or infinite. */
static inline int64_t limit_integer(int64_t value, double lo, double hi) {
    const double largest = 0x1.fffffffffffffp62; /* the last double that an int64_t holds */
    const int64_t least = (int64_t)limit(lo, -largest, largest);
    const int64_t most = (int64_t)limit(hi, -largest, largest);
    return value < least ? least : value > most ? most : value;
}

static inline int64_t wrapped(int64_t value, const assay_format *format) {
    const int64_t lowest = (int64_t)format->lowest;
    const uint64_t mask = (uint64_t)((int64_t)format->highest - lowest);
    return lowest + (int64_t)(((uint64_t)value - (uint64_t)lowest) & mask);
}

/* Takes an exact integer result to the output, under ELT-5 and ELT-6. */
static inline Interval settle_integer(const assay_oracle *oracle, int64_t exact,
                                      const char *clause) {
    const assay_format *format = &oracle->output;
    const int64_t clamped = limit_integer(exact, rint(oracle->clamp[0]), rint(oracle->clamp[1]));
    const bool wraps = oracle->params.elementwise.overflow == ASSAY_WRAP;
    const int64_t result =
        wraps ? wrapped(clamped, format) : limit_integer(clamped, format->lowest, format->highest);
    return exactly((double)result, result != clamped  ? "ELT-5"
                                   : clamped != exact ? "ELT-6"
                                                      : clause);
}

static inline float scale_of(const assay_problem *problem, int32_t side) {
    return problem->in[side].quantization.scale;
}

static inline float product_sigma(const assay_problem *problem, float factor) {
    return scale_of(problem, 0) * scale_of(problem, 1) * factor / problem->out.quantization.scale;
}

/* What takes a product of codes, times a factor, to the output (ELT-4, ELT-24). */
static inline Rescale product_rescale(const assay_problem *problem, float factor) {
    const double real = (double)scale_of(problem, 0) * scale_of(problem, 1) * factor /
                        problem->out.quantization.scale;
    return rescale_by(real, product_sigma(problem, factor), true);
}

/* The capability that such a product needs. */
uint32_t assay_product_needs(const assay_problem *problem, float factor);

/* The quantization that spans every such product. */
assay_quantization assay_product_span(const assay_problem *problem, float factor);

#endif
