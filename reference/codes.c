#include "reference/codes.h"

#include <float.h>

static double second_rounding(double ratio) {
    return ratio < 0.5 ? binade(ratio) : 0;
}

Rescale assay_rescale(double real, float sigma, bool may_round_twice) {
    /* A sigma that left the range of binary32 on the way is replaced by the nearest one inside. */
    const float usable = isnormal(sigma) ? sigma : (float)limit(real, FLT_MIN, FLT_MAX);
    const double term = greater(second_rounding(real), second_rounding(usable));
    return (Rescale){real, assay_multiplier_of(usable), may_round_twice ? term : 0};
}

Rescale assay_rescale_fixed(assay_multiplier multiplier) {
    const double real = assay_multiplier_value(multiplier);
    return (Rescale){real, multiplier, second_rounding(real)};
}

Rescale assay_rescale_between(const assay_tensor *from, const assay_tensor *to,
                              bool may_round_twice) {
    const float from_scale = from->quantization.scale;
    const float to_scale = to->quantization.scale;
    return assay_rescale((double)from_scale / to_scale, from_scale / to_scale, may_round_twice);
}

/* The lowest code within half a step of `steps` when `side` is -1, or the highest when it is 1. */
static double furthest_code(const assay_oracle *oracle, double steps, double magnitude,
                            double side) {
    const assay_quantization *q = &oracle->problem.out.quantization;
    const double error = FLOAT_EVALUATION * magnitude;
    const double clamped =
        limit(steps + side * error, oracle->clamp[0] / q->scale, oracle->clamp[1] / q->scale);
    const double held = limit(clamped + q->zero, oracle->output->lowest, oracle->output->highest);
    const double reach = 0.5 + FLOAT_EVALUATION * (fabs(held - q->zero) + fabs((double)q->zero));
    return side * floor(side * held + reach) + 0.0;
}

assay_interval assay_settle_code(const assay_oracle *oracle, double code, assay_interval real,
                                 double magnitude) {
    const double expected = isnan(code)
                                ? oracle->problem.out.quantization.zero
                                : limit(code, oracle->code_limits[0], oracle->code_limits[1]) + 0.0;
    if (real.rule == ASSAY_RULE_ANY || isnan(code)) {
        return anything(expected, real.clause);
    }
    const bool clamped = expected != code && expected != oracle->output->lowest &&
                         expected != oracle->output->highest;
    assay_interval settled = exactly(expected, clamped ? "NUM-7" : real.clause);
    if (!oracle->strict) {
        settled.lo = lesser(expected, furthest_code(oracle, real.lo, magnitude, -1));
        settled.hi = greater(expected, furthest_code(oracle, real.hi, magnitude, 1));
    }
    return settled;
}

assay_interval assay_settle_scaled(const assay_oracle *oracle, double accumulator, double offsets,
                                   const Rescale *rescale, const char *clause) {
    const double code = assay_round_scale(oracle->declarations.rounding,
                                          (int32_t)limit(accumulator, INT32_MIN, INT32_MAX),
                                          rescale->fixed, oracle->problem.out.quantization.zero);
    assay_interval real = exactly(accumulator * rescale->real, clause);
    real.hi += rescale->second_rounding;
    real.lo -= accumulator < 0 ? rescale->second_rounding : 0;
    return assay_settle_code(oracle, code, real, offsets * rescale->real);
}

static double quantize(const assay_oracle *oracle, double value) {
    const assay_quantization *q = &oracle->problem.out.quantization;
    return assay_round_quantize(oracle->declarations.rounding, value, q->scale, q->zero);
}

assay_interval assay_settle(const assay_oracle *oracle, assay_interval real) {
    if (!oracle->quantized) {
        return assay_settle_float(oracle, real);
    }
    const double scale = oracle->problem.out.quantization.scale;
    assay_interval steps = real;
    steps.lo /= scale;
    steps.hi /= scale;
    assay_interval settled = assay_settle_code(oracle, quantize(oracle, real.expected), steps, 0);
    if (oracle->strict && settled.rule == ASSAY_RULE_WITHIN) {
        settled.lo = limit(quantize(oracle, real.lo), oracle->code_limits[0], settled.expected);
        settled.hi = limit(quantize(oracle, real.hi), settled.expected, oracle->code_limits[1]);
    }
    return settled;
}

bool assay_check_multiplier(const assay_problem *problem, assay_multiplier given,
                            assay_error *error) {
    if (!given.multiplier) {
        return !given.shift || FAIL(error, "shift needs a multiplier");
    }
    if (given.multiplier < 1 << 30) {
        return FAIL(error, "multiplier is from 2^30 to 2^31 - 1, not %" PRId32, given.multiplier);
    }
    if (!assay_type_is_quantized(problem->out.type)) {
        return FAIL(error, "multiplier needs a quantized output");
    }
    bool unscaled = problem->out.quantization.scale == 0 || problem->out.quantization.scale == 1;
    for (int32_t i = 0; i < ASSAY_MAX_INPUTS; i++) {
        const assay_quantization *q = &problem->in[i].quantization;
        unscaled = unscaled && (!assay_type_is_quantized(problem->in[i].type) ||
                                (!q->channel_scales && q->scale == 1));
    }
    return unscaled ||
           FAIL(error, "multiplier and shift take the place of scales: give one or the other");
}

uint32_t assay_one_value_need(const assay_tensor *tensor, double lo, double hi) {
    if (!assay_type_is_quantized(tensor->type)) {
        return lo == hi ? ASSAY_CAN_ONE_VALUE : 0;
    }
    /* Limits less than a step apart may round to one code. */
    double range[2];
    assay_code_range(tensor, range);
    const double scale = tensor->quantization.scale;
    const double steps = lesser(hi / scale, range[1]) - greater(lo / scale, range[0]);
    return steps <= 1 ? ASSAY_CAN_ONE_VALUE : 0;
}

assay_quantization assay_spanning(int32_t type, double lo, double hi) {
    if (!assay_type_is_quantized(type)) {
        return (assay_quantization){.scale = 1};
    }
    const assay_format *format = assay_format_of(type);
    /* qs16 is symmetric in the libraries that have it. */
    const double bottom = type == ASSAY_QS16 ? -greater(-lo, hi) : lesser(lo, 0);
    const double top = type == ASSAY_QS16 ? -bottom : greater(hi, 0);
    const double step = (top - bottom) / (format->highest - format->lowest + 1);
    const float scale = (float)limit(step, FLT_MIN, FLT_MAX);
    const double zero = assay_round_to(type, format->lowest - bottom / scale);
    return (assay_quantization){.scale = scale, .zero = type == ASSAY_QS16 ? 0 : (int32_t)zero};
}

void assay_code_range(const assay_tensor *tensor, double *range) {
    range[0] = assay_format_of(tensor->type)->lowest - assay_tensor_zero(tensor, 0);
    range[1] = assay_format_of(tensor->type)->highest - assay_tensor_zero(tensor, 0);
}

uint32_t assay_rescale_need(const assay_tensor *out, assay_quantization usual) {
    const bool same =
        out->quantization.scale == usual.scale && out->quantization.zero == usual.zero;
    return same || !assay_type_is_quantized(out->type) ? 0 : ASSAY_CAN_RESCALE;
}
