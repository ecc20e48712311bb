/* The accuracy rules for quantized results (QUANT-1 to QUANT-3). */
#ifndef REFERENCE_CODES_H
#define REFERENCE_CODES_H

#include "reference/bound.h"

/* QUANT-1: the relative error of a binary32 evaluation. */
#define FLOAT_EVALUATION gamma_of(8, 0x1p-24)

/* What takes an integer to output codes. */
typedef struct {
    double real;            /* the exact ratio of the scales */
    assay_multiplier fixed; /* sigma, which the schemes use */
    double second_rounding; /* the term of QUANT-3, or 0 if the operator does not list it */
} Rescale;

static inline double second_rounding(double ratio) {
    return pick(ratio < 0.5, binade(ratio), 0);
}

/* `sigma` is the ratio as the operator's clause computes it in binary32. */
static inline Rescale rescale_by(double real, float sigma, bool may_round_twice) {
    /* A sigma that left the range of binary32 on the way is replaced by the nearest one inside. */
    const double inside = pick(real < FLT_MIN, FLT_MIN, pick(real > FLT_MAX, FLT_MAX, real));
    const float usable = (float)pick((sigma >= FLT_MIN) & (sigma <= FLT_MAX), sigma, inside);
    const double term = greater(second_rounding(real), second_rounding(usable));
    return (Rescale){real, multiplier_of(usable), may_round_twice ? term : 0};
}

static inline Rescale rescale_fixed(assay_multiplier multiplier) {
    const double real = multiplier_value(multiplier);
    return (Rescale){real, multiplier, second_rounding(real)};
}

/* From the codes of one tensor to those of another. */
static inline Rescale rescale_between(const assay_tensor *from, const assay_tensor *to,
                                      bool may_round_twice) {
    const float from_scale = from->quantization.scale;
    const float to_scale = to->quantization.scale;
    return rescale_by((double)from_scale / to_scale, from_scale / to_scale, may_round_twice);
}

/* The lowest code within half a step of `steps` when `side` is -1, or the highest when it is 1. */
static inline double furthest_code(const assay_oracle *oracle, double steps, double magnitude,
                                   double side) {
    const assay_quantization *q = &oracle->problem.out.quantization;
    const double error = FLOAT_EVALUATION * magnitude;
    const double clamped =
        limit(steps + side * error, oracle->clamp[0] / q->scale, oracle->clamp[1] / q->scale);
    const double held = limit(clamped + q->zero, oracle->output.lowest, oracle->output.highest);
    const double reach = 0.5 + FLOAT_EVALUATION * (fabs(held - q->zero) + fabs((double)q->zero));
    return side * floor(side * held + reach) + 0.0;
}

/* The output whose declared scheme gives `code`. `real` is the range of real results that `core`
 * rounds, in output steps from the zero point; `magnitude` is that of the intermediates. */
static inline Interval settle_code(const assay_oracle *oracle, double code, Interval real,
                                   double magnitude) {
    const double expected = isnan(code)
                                ? oracle->problem.out.quantization.zero
                                : limit(code, oracle->code_limits[0], oracle->code_limits[1]) + 0.0;
    if (real.rule == ASSAY_RULE_ANY || isnan(code)) {
        return anything(expected, real.clause);
    }
    const bool clamped =
        expected != code && expected != oracle->output.lowest && expected != oracle->output.highest;
    Interval settled = exactly(expected, clamped ? "NUM-7" : real.clause);
    if (!oracle->strict) {
        settled.lo = lesser(expected, furthest_code(oracle, real.lo, magnitude, -1));
        settled.hi = greater(expected, furthest_code(oracle, real.hi, magnitude, 1));
    }
    return settled;
}

/* The output of the scale form. `offsets` is the magnitude of the zero points and biases that were
 * folded into the accumulator, which a float evaluation may scale separately. */
static inline Interval settle_scaled(const assay_oracle *oracle, double accumulator, double offsets,
                                     Rescale rescale, const char *clause) {
    const double code =
        scale_form(&oracle->scheme, (int32_t)limit(accumulator, INT32_MIN, INT32_MAX),
                   rescale.fixed, oracle->problem.out.quantization.zero);
    Interval real = exactly(accumulator * rescale.real, clause);
    real.hi += rescale.second_rounding;
    real.lo -= accumulator < 0 ? rescale.second_rounding : 0;
    return settle_code(oracle, code, real, offsets * rescale.real);
}

/* Takes real intervals to the output, float or quantized; codes come from the quantize form. */
void assay_settle(const assay_oracle *oracle, int64_t count, Intervals *intervals);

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

static inline bool is_per_channel(const assay_tensor *w) {
    return assay_type_is_quantized(w->type) &&
           (w->quantization.channel_scales || w->quantization.channel_zeros);
}

/* ASSAY_CAN_WIDE_SCALE unless lo <= ratio < hi. */
static inline uint32_t wide_scale_need(double ratio, double lo, double hi) {
    return ratio >= lo && ratio < hi ? 0 : ASSAY_CAN_WIDE_SCALE;
}

#endif
