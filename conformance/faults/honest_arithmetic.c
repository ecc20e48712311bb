/* Narrow floats, orders of summation and rounding schemes, written from the specification alone. */
#include "conformance/faults/honest_kernel.h"

#define LANES 8

float honest_narrow(int32_t type, float value) {
    if (!isfinite(value)) {
        return value;
    }
    if (type == ASSAY_F16 && fabsf(value) < 0x1p-14F) {
        /* Neighbours of 0.75 are as far apart as the subnormals of binary16. */
        return copysignf(value + 0.75F - 0.75F, value);
    }
    const uint32_t step = type == ASSAY_F16 ? 1U << 13 : 1U << 16;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + step / 2 - !(bits & step)) & ~(step - 1);
    memcpy(&value, &bits, sizeof bits);
    return type == ASSAY_F16 && fabsf(value) > 65504 ? copysignf(INFINITY, value) : value;
}

static inline float add_term(const Style *style, float sum, const double *a, const double *b,
                             int64_t i) {
    return multiply_add(style, (float)a[i], b ? (float)b[i] : 1, sum);
}

/* A binary counter of partial sums: level k holds that of 2^k terms. */
static float pairwise_sum(const Style *style, const double *a, const double *b, int64_t count) {
    float pending[64];
    int32_t depth = 0;
    for (int64_t i = 0; i < count; i++) {
        float sum = add_term(style, 0, a, b, i);
        for (int64_t carry = i; carry & 1 && depth; carry >>= 1) {
            sum = held(style, pending[--depth] + sum);
        }
        pending[depth++] = sum;
    }
    float total = 0;
    while (depth) {
        total = held(style, pending[--depth] + total);
    }
    return total;
}

static float blocked_sum(const Style *style, const double *a, const double *b, int64_t count) {
    float lanes[LANES] = {0};
    for (int64_t i = 0; i < count; i++) {
        lanes[i % LANES] = add_term(style, lanes[i % LANES], a, b, i);
    }
    for (int32_t i = LANES - 1; i > 0; i--) {
        lanes[i / 2] = held(style, lanes[i / 2] + lanes[i]);
    }
    return lanes[0];
}

float honest_sum(const Style *style, float start, const double *a, const double *b, int64_t count) {
    if (style->order == SUM_PAIRWISE || style->order == SUM_BLOCKED) {
        return held(style, start + (style->order == SUM_PAIRWISE ? pairwise_sum : blocked_sum)(
                                       style, a, b, count));
    }
    for (int64_t i = 0; i < count; i++) {
        start = add_term(style, start, a, b, style->order == SUM_REVERSED ? count - 1 - i : i);
    }
    return start;
}

int64_t honest_integer_sum(const double *a, const double *b, int64_t count) {
    int64_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += (int64_t)a[i] * (b ? (int64_t)b[i] : 1);
    }
    return sum;
}

float honest_mean(const Style *style, double *terms, int64_t count, float divisor) {
    for (int64_t i = 0; style->prescaled && i < count; i++) {
        terms[i] = divide(style, (float)terms[i], divisor);
    }
    const float sum = honest_sum(style, 0, terms, NULL, count);
    return style->prescaled ? sum : divide(style, sum, divisor);
}

typedef enum {
    TIES_AWAY,
    TIES_EVEN,
    TIES_UP
} Ties;

static const struct {
    Ties ties;
    bool in_float;
} schemes[ASSAY_ROUNDING_COUNT] = {
    [ASSAY_ROUND_FP32] = {TIES_EVEN, true},
    [ASSAY_ROUND_FP32_AWAY] = {TIES_AWAY, true},
    [ASSAY_ROUND_FP32_ZERO_FIRST] = {TIES_EVEN, true},
    [ASSAY_ROUND_RNDNU] = {TIES_UP, false},
};

static double nearest(Ties ties, double value) {
    if (ties == TIES_UP) {
        return floor(value) + (value - floor(value) >= 0.5);
    }
    return ties == TIES_EVEN ? rint(value) : round(value);
}

static double float_to_code(const Style *style, float value, int32_t zero) {
    const int32_t scheme = style->declared.rounding;
    return scheme == ASSAY_ROUND_FP32_ZERO_FIRST ? rintf(value + (float)zero)
                                                 : nearest(schemes[scheme].ties, value) + zero;
}

/* `value` is below 2^62 in magnitude, and `ties` is not TIES_EVEN. */
static double shift_right(Ties ties, int64_t value, int32_t bits) {
    if (bits <= 0 || bits > 62) {
        return bits <= 0 ? ldexp((double)value, -bits) : 0;
    }
    return (double)((value + (INT64_C(1) << (bits - 1)) - (ties == TIES_AWAY && value < 0)) >>
                    bits);
}

static float normal_ratio(float computed, double exact) {
    return isnormal(computed) ? computed : (float)fmin(fmax(exact, FLT_MIN), FLT_MAX);
}

assay_multiplier honest_ratio(float computed, double exact) {
    int exponent;
    const float fraction = frexpf(normal_ratio(computed, exact), &exponent);
    return (assay_multiplier){(int32_t)(fraction * 0x1p31F), -exponent};
}

double honest_scale(const Job *job, int64_t integer, assay_multiplier ratio) {
    const int32_t scheme = job->style->declared.rounding;
    const int32_t zero = job->problem->out.quantization.zero;
    if (schemes[scheme].in_float) {
        const float factor = ldexpf((float)ratio.multiplier, -31 - ratio.shift);
        return float_to_code(job->style, (float)integer * factor, zero);
    }
    const int64_t product = (int64_t)(int32_t)integer * ratio.multiplier;
    if (scheme != ASSAY_ROUND_DOUBLE) {
        return shift_right(schemes[scheme].ties, product, 31 + ratio.shift) + zero;
    }
    if (ratio.shift < 0) {
        return shift_right(TIES_UP, product, 31 + ratio.shift) + zero;
    }
    return shift_right(TIES_AWAY, (int64_t)shift_right(TIES_UP, product, 31), ratio.shift) + zero;
}

static float ratio_to_output(const Job *job, int32_t input) {
    const float from = input_scale(job, input);
    return normal_ratio(from / output_scale(job), (double)from / output_scale(job));
}

double honest_add(const Job *job, double a, double b) {
    const int32_t scheme = job->style->declared.rounding;
    const int32_t zero = job->problem->out.quantization.zero;
    const float ra = ratio_to_output(job, 0);
    const float rb = ratio_to_output(job, 1);
    if (schemes[scheme].in_float) {
        return float_to_code(job->style, (float)a * ra + (float)b * rb, zero);
    }
    if (scheme == ASSAY_ROUND_QNNPACK_ADD) {
        const int32_t bits = 21 - ilogbf(fmaxf(ra, rb));
        const double sum = a * rint(ldexp(ra, bits)) + b * rint(ldexp(rb, bits));
        return shift_right(TIES_AWAY, (int64_t)sum, bits) + zero;
    }
    /* The products are exact. What their sum loses decides an apparent tie. */
    const double sum = a * ra + b * rb;
    const double lost = fabs(a * ra) > fabs(b * rb) ? a * ra - sum + b * rb : b * rb - sum + a * ra;
    const bool false_tie = lost != 0 && sum - floor(sum) == 0.5;
    return (false_tie ? floor(sum) + (lost > 0) : nearest(schemes[scheme].ties, sum)) + zero;
}

double honest_quantize(const Style *style, const assay_quantization *to, float value) {
    return isnan(value) ? to->zero
                        : float_to_code(style, divide(style, value, to->scale), to->zero);
}

double honest_result(const Job *job, float value) {
    return job->real ? held(job->style, value)
                     : honest_quantize(job->style, &job->problem->out.quantization, value);
}

double honest_rescale(const Job *job, int32_t input, double integer) {
    if (job->style->through_float) {
        return honest_result(job, (float)integer * input_scale(job, input));
    }
    return honest_scale(job, (int64_t)integer, honest_ratio(ratio_to_output(job, input), 0));
}

double honest_fit(const Job *job, long double integer, int32_t overflow) {
    if (overflow == ASSAY_SATURATE) {
        return (double)integer;
    }
    const assay_format *format = assay_format_of(job->problem->out.type);
    const long double modulus = format->highest - format->lowest + 1;
    const long double rest = fmodl(integer, modulus);
    return (double)(rest + (rest < format->lowest    ? modulus
                            : rest > format->highest ? -modulus
                                                     : 0));
}
