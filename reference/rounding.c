#include "assay/rounding.h"

#include "reference/arithmetic.h"

typedef enum {
    TIES_EVEN,
    TIES_AWAY,
    TIES_UP
} Ties;

typedef struct Scheme Scheme;
struct Scheme {
    const char *names[5];
    double (*scale)(const Scheme *scheme, int32_t accumulator, assay_multiplier m, int32_t zero);
    double (*add)(const Scheme *scheme, int32_t a, float ratio_a, int32_t b, float ratio_b,
                  int32_t zero);
    Ties ties;
    bool zero_first;
};

/* Rounds value + residue, where the residue is too small to matter except at a tie. */
static double round_sum(Ties ties, double value, double residue) {
    const double below = floor(value);
    if (value != below + 0.5 || value == below) {
        return rint(value);
    }
    if (residue != 0) {
        return below + (residue > 0);
    }
    return ties == TIES_EVEN ? rint(value) : below + (ties == TIES_UP || value > 0);
}

/* Rounds value / 2^shift, with ties away from zero or upward. */
static double round_shift(Ties ties, int64_t value, int64_t shift) {
    if (shift <= 0) {
        return ldexp((double)value, (int)lesser_count(-shift, 1024));
    }
    if (shift > 62) {
        return 0;
    }
    const bool tie_shrinks = value < 0 && ties == TIES_UP;
    const int64_t half = INT64_C(1) << (shift - 1);
    const int64_t magnitude = ((value < 0 ? -value : value) + half - tie_shrinks) >> shift;
    return (double)(value < 0 ? -magnitude : magnitude);
}

static double round_float(const Scheme *scheme, float value, int32_t zero) {
    return scheme->zero_first ? round_sum(scheme->ties, value + (float)zero, 0)
                              : round_sum(scheme->ties, value, 0) + zero;
}

static double scale_in_float(const Scheme *scheme, int32_t accumulator, assay_multiplier m,
                             int32_t zero) {
    return round_float(scheme, (float)accumulator * (float)assay_multiplier_value(m), zero);
}

static double scale_once(const Scheme *scheme, int32_t accumulator, assay_multiplier m,
                         int32_t zero) {
    return round_shift(scheme->ties, (int64_t)accumulator * m.multiplier, INT64_C(31) + m.shift) +
           zero;
}

static double scale_twice(const Scheme *scheme, int32_t accumulator, assay_multiplier m,
                          int32_t zero) {
    const int64_t product = (int64_t)accumulator * m.multiplier;
    if (m.shift < 0) {
        return round_shift(TIES_UP, product, INT64_C(31) + m.shift) + zero;
    }
    return round_shift(scheme->ties, (int64_t)round_shift(TIES_UP, product, 31), m.shift) + zero;
}

static double add_in_float(const Scheme *scheme, int32_t a, float ratio_a, int32_t b, float ratio_b,
                           int32_t zero) {
    return round_float(scheme, (float)a * ratio_a + (float)b * ratio_b, zero);
}

/* A number with the sign of the exact sum. Knuth's two-sum rewrites the terms in place, with the same
 * total, until they share no bits and the last one that is not zero outweighs the rest. */
static double sign_of_sum(double *terms, size_t count) {
    for (size_t i = 1; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            const double sum = terms[i] + terms[j];
            const double kept = sum - terms[i];
            terms[j] = (terms[i] - (sum - kept)) + (terms[j] - kept);
            terms[i] = sum;
        }
    }
    while (count > 1 && terms[count - 1] == 0) {
        count--;
    }
    return terms[count - 1];
}

/* Rounds a * ratio_a + b * ratio_b once. A product can have 55 bits, so it takes two doubles. */
static double round_products(Ties ties, double a, double ratio_a, double b, double ratio_b) {
    const double p = a * ratio_a;
    const double q = b * ratio_b;
    const double p_lost = fma(a, ratio_a, -p);
    const double q_lost = fma(b, ratio_b, -q);
    const double sum = isfinite(p + q) ? (p + q) + (p_lost + q_lost) : p + q;
    if (!(fabs(sum) < 0x1p52)) {
        return sum;
    }
    const double tie = floor(sum) + 0.5;
    double terms[] = {p, q, p_lost, q_lost, -tie};
    return round_sum(ties, tie, sign_of_sum(terms, ASSAY_COUNT_OF(terms)));
}

static double add_exactly(const Scheme *scheme, int32_t a, float ratio_a, int32_t b, float ratio_b,
                          int32_t zero) {
    return round_products(scheme->ties, a, ratio_a, b, ratio_b) + zero;
}

static double add_in_fixed_point(const Scheme *scheme, int32_t a, float ratio_a, int32_t b,
                                 float ratio_b, int32_t zero) {
    const double step = 0x1p-21 * greater(binade(ratio_a), binade(ratio_b));
    if (step == 0) {
        return zero;
    }
    const double fixed_a = rint(ratio_a / step) * step;
    const double fixed_b = rint(ratio_b / step) * step;
    return round_products(scheme->ties, a, fixed_a, b, fixed_b) + zero;
}

static const Scheme schemes[ASSAY_ROUNDING_COUNT] = {
    [ASSAY_ROUND_PRECISE] = {{"precise"}, scale_once, add_exactly, TIES_AWAY, false},
    [ASSAY_ROUND_FP32] = {{"fp32"}, scale_in_float, add_in_float, TIES_EVEN, false},
    [ASSAY_ROUND_FP32_AWAY] = {{"fp32_away"}, scale_in_float, add_in_float, TIES_AWAY, false},
    [ASSAY_ROUND_FP32_ZERO_FIRST] =
        {{"fp32_zero_first"}, scale_in_float, add_in_float, TIES_EVEN, true},
    [ASSAY_ROUND_DOUBLE] = {{"double", "q31", "gemmlowp", "tflite", "acl"},
                            scale_twice,
                            add_exactly,
                            TIES_AWAY,
                            false},
    [ASSAY_ROUND_RNDNU] = {{"rndnu", "single"}, scale_once, add_exactly, TIES_UP, false},
    [ASSAY_ROUND_QNNPACK_ADD] = {{"qnnpack_add"}, scale_once, add_in_fixed_point, TIES_AWAY, false},
};

static bool is_scheme(int32_t scheme) {
    return scheme >= 0 && scheme < ASSAY_ROUNDING_COUNT;
}

const char *assay_rounding_name(int32_t scheme) {
    return is_scheme(scheme) ? schemes[scheme].names[0] : NULL;
}

int32_t assay_rounding_named(const char *name) {
    for (int32_t scheme = 0; name && scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        for (size_t i = 0; i < ASSAY_COUNT_OF(schemes[scheme].names); i++) {
            if (schemes[scheme].names[i] && strcmp(schemes[scheme].names[i], name) == 0) {
                return scheme;
            }
        }
    }
    return -1;
}

assay_multiplier assay_multiplier_of(float scale) {
    if (!(scale > 0) || isinf(scale)) {
        return (assay_multiplier){0, 0};
    }
    int exponent;
    const double fraction = frexpf(scale, &exponent);
    return (assay_multiplier){(int32_t)(fraction * 0x1p31), -exponent};
}

double assay_multiplier_value(assay_multiplier multiplier) {
    return ldexp(multiplier.multiplier, -31 - (int)limit(multiplier.shift, -2048, 2048));
}

double assay_round_scale(int32_t scheme, int32_t accumulator, assay_multiplier multiplier,
                         int32_t zero) {
    if (!is_scheme(scheme)) {
        return NAN;
    }
    return schemes[scheme].scale(&schemes[scheme], accumulator, multiplier, zero);
}

double assay_round_add(int32_t scheme, int32_t a, float ratio_a, int32_t b, float ratio_b,
                       int32_t zero) {
    if (!is_scheme(scheme)) {
        return NAN;
    }
    return schemes[scheme].add(&schemes[scheme], a, ratio_a, b, ratio_b, zero);
}

double assay_round_quantize(int32_t scheme, double value, float scale, int32_t zero) {
    return is_scheme(scheme) ? round_float(&schemes[scheme], (float)(value / scale), zero) : NAN;
}
