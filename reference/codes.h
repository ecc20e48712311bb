/* The accuracy rules for quantized results (QUANT-1 to QUANT-3). */
#ifndef REFERENCE_CODES_H
#define REFERENCE_CODES_H

#include "assay/rounding.h"
#include "reference/bound.h"

/* QUANT-1: the relative error of a binary32 evaluation. */
#define FLOAT_EVALUATION gamma_of(8, 0x1p-24)

/* What takes an integer to output codes. */
typedef struct {
    double real;            /* the exact ratio of the scales */
    assay_multiplier fixed; /* sigma, which the schemes use */
    double second_rounding; /* the term of QUANT-3, or 0 if the operator does not list it */
} Rescale;

/* `sigma` is the ratio as the operator's clause computes it in binary32. */
Rescale assay_rescale(double real, float sigma, bool may_round_twice);

Rescale assay_rescale_fixed(assay_multiplier multiplier);

/* From the codes of one tensor to those of another. */
Rescale assay_rescale_between(const assay_tensor *from, const assay_tensor *to,
                              bool may_round_twice);

/* The output whose declared scheme gives `code`. `real` is the range of real results that `core`
 * rounds, in output steps from the zero point; `magnitude` is that of the intermediates. */
assay_interval assay_settle_code(const assay_oracle *oracle, double code, assay_interval real,
                                 double magnitude);

/* The output of the scale form. `offsets` is the magnitude of the zero points and biases that were
 * folded into the accumulator, which a float evaluation may scale separately. */
assay_interval assay_settle_scaled(const assay_oracle *oracle, double accumulator, double offsets,
                                   const Rescale *rescale, const char *clause);

/* Takes a real interval to the output, float or quantized; codes come from the quantize form. */
assay_interval assay_settle(const assay_oracle *oracle, assay_interval real);

/* Checks `multiplier` and `shift`, which are both 0 unless they take the place of the scales. */
bool assay_check_multiplier(const assay_problem *problem, assay_multiplier given,
                            assay_error *error);

/* ASSAY_CAN_ONE_VALUE if real limits may leave a tensor a single value, or else 0. */
uint32_t assay_one_value_need(const assay_tensor *tensor, double lo, double hi);

/* The quantization of a type whose codes span the reals from lo to hi, and 0. */
assay_quantization assay_spanning(int32_t type, double lo, double hi);

/* The least and the greatest code of a tensor, less its zero point. */
void assay_code_range(const assay_tensor *tensor, double *range);

/* ASSAY_CAN_RESCALE if `out` is quantized otherwise than `usual`, or else 0. */
uint32_t assay_rescale_need(const assay_tensor *out, assay_quantization usual);

/* ASSAY_CAN_WIDE_SCALE unless lo <= ratio < hi. */
static inline uint32_t wide_scale_need(double ratio, double lo, double hi) {
    return ratio >= lo && ratio < hi ? 0 : ASSAY_CAN_WIDE_SCALE;
}

#endif
