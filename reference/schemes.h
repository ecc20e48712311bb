/* The arithmetic of the rounding schemes, inline for the loops that apply it to every element. */
#ifndef REFERENCE_SCHEMES_H
#define REFERENCE_SCHEMES_H

#include <stdlib.h>

#include "assay/rounding.h"
#include "reference/arithmetic.h"

enum {
    TIES_EVEN,
    TIES_AWAY,
    TIES_UP
};
enum {
    SCALE_IN_FLOAT,
    SCALE_ONCE,
    SCALE_TWICE
};
enum {
    ADD_IN_FLOAT,
    ADD_EXACTLY,
    ADD_IN_FIXED_POINT
};

typedef struct {
    int64_t scale;
    int64_t add;
    int64_t ties;
    Flag zero_first;
} Scheme;

/* Of a valid assay_rounding. */
Scheme assay_scheme(int32_t scheme);

/* Of a positive, finite scale. */
static inline assay_multiplier multiplier_of(float scale) {
    const uint64_t bits = bits_of(scale);
    return (assay_multiplier){(int32_t)((bits >> 22 & 0x3fffffff) | 0x40000000),
                              1022 - (int32_t)(bits >> 52)};
}

static inline double multiplier_value(assay_multiplier m) {
    return times_power_of_two(m.multiplier, INT64_C(-31) - m.shift);
}

/* Rounds value + residue, where the residue is too small to matter except at a tie. */
static inline double round_sum(int64_t ties, double value, double residue) {
    const double below = floor(value);
    /* Its sign says which way the scheme sends a tie. */
    const double lean =
        pick(ties == TIES_UP, 1, pick(ties == TIES_AWAY, value, rint(value) - value));
    const double tied = below + (pick(residue != 0, residue, lean) > 0 ? 1.0 : 0.0);
    return ((value == below + 0.5) & (value != below)) ? tied : rint(value);
}

/* Rounds value / 2^shift, for a shift from 1 to 62, with ties away from zero or upward. */
static inline int64_t shift_right(int64_t ties, int64_t value, int64_t shift) {
    const int64_t tie_shrinks = (value < 0) & (ties == TIES_UP);
    const int64_t magnitude = (((llabs(value) - tie_shrinks) >> (shift - 1)) + 1) >> 1;
    return value < 0 ? -magnitude : magnitude;
}

/* The same for any shift. */
static inline double round_shift(int64_t ties, int64_t value, int64_t shift) {
    const int64_t right = shift_right(ties, value, lesser_count(greater_count(shift, 1), 62));
    return pick(shift <= 0, times_power_of_two((double)value, -shift),
                pick(shift > 62, 0, (double)right));
}

static inline double round_float(const Scheme *scheme, float value, int32_t zero) {
    const float early = (float)(scheme->zero_first * zero);
    return round_sum(scheme->ties, value + early, 0) + (double)((1 - scheme->zero_first) * zero);
}

static inline double quantize_form(const Scheme *scheme, double value, float scale, int32_t zero) {
    return round_float(scheme, (float)(value / scale), zero);
}

static inline double scale_form(const Scheme *scheme, int32_t accumulator, assay_multiplier m,
                                int32_t zero) {
    const double in_float =
        round_float(scheme, (float)accumulator * (float)multiplier_value(m), zero);
    const int64_t product = (int64_t)accumulator * m.multiplier;
    const bool doubles = scheme->scale == SCALE_TWICE;
    const double once =
        round_shift(doubles ? TIES_UP : scheme->ties, product, INT64_C(31) + m.shift);
    const double twice = round_shift(scheme->ties, shift_right(TIES_UP, product, 31), m.shift);
    return pick(scheme->scale == SCALE_IN_FLOAT, in_float,
                pick(doubles & (m.shift >= 0), twice, once) + zero);
}

/* Knuth's two-sum: leaves the rounded sum in `high`, and what the rounding lost in `low`. */
static inline void two_sum(double *high, double *low) {
    const double sum = *high + *low;
    const double kept = sum - *high;
    *low = (*high - (sum - kept)) + (*low - kept);
    *high = sum;
}

/* A number with the sign of the exact sum. Each term takes in all those before it, with the same total,
 * until they share no bits and the last one that is not zero outweighs the rest. */
static inline double sign_of_sum(double a, double b, double c, double d, double e) {
    two_sum(&b, &a);
    two_sum(&c, &a);
    two_sum(&c, &b);
    two_sum(&d, &a);
    two_sum(&d, &b);
    two_sum(&d, &c);
    two_sum(&e, &a);
    two_sum(&e, &b);
    two_sum(&e, &c);
    two_sum(&e, &d);
    return pick(e != 0, e, pick(d != 0, d, pick(c != 0, c, pick(b != 0, b, a))));
}

/* Rounds a * ratio_a + b * ratio_b once. A product can have 55 bits, so it takes two doubles. */
static inline double round_products(int64_t ties, double a, double ratio_a, double b,
                                    double ratio_b) {
    const double p = a * ratio_a;
    const double q = b * ratio_b;
    const double p_lost = fma(a, ratio_a, -p);
    const double q_lost = fma(b, ratio_b, -q);
    const double sum = (p + q) + pick(fabs(p + q) < INFINITY, p_lost + q_lost, 0);
    const double tie = floor(sum) + 0.5;
    const double rounded = round_sum(ties, tie, sign_of_sum(p, q, p_lost, q_lost, -tie));
    return pick(fabs(sum) < 0x1p52, rounded, sum);
}

static inline double add_form(const Scheme *scheme, int32_t a, float ratio_a, int32_t b,
                              float ratio_b, int32_t zero) {
    const double in_float = round_float(scheme, (float)a * ratio_a + (float)b * ratio_b, zero);
    const double step = 0x1p-21 * greater(binade(ratio_a), binade(ratio_b));
    const bool fixed = (scheme->add == ADD_IN_FIXED_POINT) & (step != 0);
    const double held_a = pick(fixed, rint(ratio_a / step) * step, ratio_a);
    const double held_b = pick(fixed, rint(ratio_b / step) * step, ratio_b);
    return pick(scheme->add == ADD_IN_FLOAT, in_float,
                round_products(scheme->ties, a, held_a, b, held_b) + zero);
}

#endif
