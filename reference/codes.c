#include "reference/codes.h"

static double quantize(const assay_oracle *oracle, double value) {
    const assay_quantization *q = &oracle->problem.out.quantization;
    return quantize_form(&oracle->scheme, value, q->scale, q->zero);
}

static Interval settle_real(const assay_oracle *oracle, Interval real) {
    const double scale = oracle->problem.out.quantization.scale;
    Interval steps = real;
    steps.lo /= scale;
    steps.hi /= scale;
    Interval settled = settle_code(oracle, quantize(oracle, real.expected), steps, 0);
    if (oracle->strict && settled.rule == ASSAY_RULE_WITHIN) {
        settled.lo = limit(quantize(oracle, real.lo), oracle->code_limits[0], settled.expected);
        settled.hi = limit(quantize(oracle, real.hi), settled.expected, oracle->code_limits[1]);
    }
    return settled;
}

static STAGE void settle_codes(const assay_oracle *shared, int64_t count, Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    FOR_EACH(i, count) {
        put(intervals, i, settle_real(oracle, interval_at(intervals, i)));
    }
}

void assay_settle(const assay_oracle *oracle, int64_t count, Intervals *intervals) {
    (oracle->quantized ? settle_codes : assay_settle_floats)(oracle, count, intervals);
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
