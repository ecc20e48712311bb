/* Elementary functions of vectors. They pass NaN on and keep subnormals. */
#ifndef SIMD_FUNCTIONS_H
#define SIMD_FUNCTIONS_H

#include <float.h>
#include <math.h>

#include "conformance/backends/simd/kernels/vector.h"

#define SIGN_BIT 0x80000000U

/* Adding this to a number below 2^22 rounds it to an integer, with ties to even, and leaves that
 * integer in the low bits of the sum. */
#define ROUNDER 0x1.8p23F

/* ln 2 in two parts. The head has 15 bits, so its product with an exponent is exact. */
#define LN2_HEAD 0x1.62e4p-1F
#define LN2_TAIL 0x1.7f7d1cp-20F

static ASSAY_INLINE Floats limited(Floats x, float lo, float hi) {
    return at_most(at_least(x, splat(lo)), splat(hi));
}

static ASSAY_INLINE Words larger_integers(Words a, Words b) {
#if defined(X86)
    return (Words)X86(max_epi32)((X86_INTEGERS)a, (X86_INTEGERS)b);
#else
    return choose_words((Ints)a < (Ints)b, b, a);
#endif
}

static ASSAY_INLINE Words limited_integers(Words x, int32_t lo, int32_t hi) {
    /* The complement reverses the order. */
    return ~larger_integers(~larger_integers(x, splat_word((uint32_t)lo)),
                            ~splat_word((uint32_t)hi));
}

static ASSAY_INLINE Floats magnitude(Floats x) {
    return (Floats)((Words)x & ~SIGN_BIT);
}

static ASSAY_INLINE Floats with_sign_of(Floats x, Floats sign) {
    return (Floats)((Words)magnitude(x) | ((Words)sign & SIGN_BIT));
}

static ASSAY_INLINE Ints is_number(Floats x) {
    return x >= -INFINITY;
}

/* The larger of two values, or NaN if either is one. A lane of all ones is a NaN. */
static ASSAY_INLINE Floats maximum(Floats a, Floats b) {
    return (Floats)((Ints)at_least(a, b) | ~is_number(b));
}

static ASSAY_INLINE Floats minimum(Floats a, Floats b) {
    return (Floats)((Ints)at_most(a, b) | ~is_number(b));
}

/* The sum of the lanes or the largest, in a tree of pairs. The largest may pass over a NaN. */
static ASSAY_INLINE float join_lanes(Floats x, bool takes_largest) {
    float lanes[LANES];
    UNROLLED for (int64_t i = 0; i < LANES; i++) {
        lanes[i] = x[i];
    }
    UNROLLED for (int64_t i = LANES - 1; i > 0; i--) {
        float *own = &lanes[(i - 1) / 2];
        *own = !takes_largest ? *own + lanes[i] : lanes[i] > *own ? lanes[i] : *own;
    }
    return lanes[0];
}

/* For x below 2^22 in magnitude. */
static ASSAY_INLINE Words nearest_integer(Floats x) {
    return (Words)(x + ROUNDER) - (Words)splat(ROUNDER);
}

/* For x within the range of s32. */
static ASSAY_INLINE Words truncated(Floats x) {
    return (Words) __builtin_convertvector(x, Ints);
}

static ASSAY_INLINE Floats to_floats(Words integers) {
    return __builtin_convertvector((Ints)integers, Floats);
}

static ASSAY_INLINE Doubles widened(Floats x) {
    return __builtin_convertvector(x, Doubles);
}

static ASSAY_INLINE Floats narrowed(Doubles x) {
    return __builtin_convertvector(x, Floats);
}

/* The coefficient of the highest power comes first. */
static ASSAY_INLINE Floats polynomial(Floats x, const float *coefficients, size_t count) {
    Floats sum = splat(coefficients[0]);
    UNROLLED for (size_t i = 1; i < count; i++) {
        sum = multiply_add(x, sum, splat(coefficients[i]));
    }
    return sum;
}

#define POLYNOMIAL(x, coefficients) polynomial(x, coefficients, ASSAY_COUNT_OF(coefficients))

/* For n from -126 to 127. */
static ASSAY_INLINE Floats power_of_two(Words n) {
    return (Floats)((n + 127) << 23);
}

/* e^x as 2^n (1 + excess). */
typedef struct {
    Words n;
    Floats excess;
} Exponential;

/* With r = x - n ln 2 within 0.35 of 0, the Taylor series of e^r - 1 up to r^7 is off by less than
 * 2^-27. */
static ASSAY_INLINE Exponential split_exponential(Floats x) {
    static const float series[] = {1.0F / 5040, 1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F};
    const Words n = nearest_integer(x * 0x1.715476p0F);
    Floats r = multiply_add(to_floats(n), splat(-LN2_HEAD), x);
    r = multiply_add(to_floats(n), splat(-LN2_TAIL), r);
    return (Exponential){n, multiply_add(r * r, POLYNOMIAL(r, series), r)};
}

/* 2^n may not be a normal number, so it is applied in two halves. */
static ASSAY_INLINE Floats joined(Exponential e) {
#if defined(SIMD_AVX512)
    return _mm512_scalef_ps(1 + e.excess, to_floats(e.n));
#else
    const Words half = (Words)((Ints)e.n >> 1);
    return (1 + e.excess) * power_of_two(half) * power_of_two(e.n - half);
#endif
}

/* Beyond these limits an exponential rounds to 0 or overflows. */
static ASSAY_INLINE Floats limited_exponent(Floats x) {
    return limited(x, -104, 89);
}

static ASSAY_INLINE Floats exponential(Floats x) {
    return joined(split_exponential(limited_exponent(x)));
}

/* e^x - 1 for x <= 0, without cancellation near 0. Below the limit it rounds to -1. */
static ASSAY_INLINE Floats exponential_minus_one(Floats x) {
    const Exponential e = split_exponential(at_least(x, splat(-20)));
    const Floats power = power_of_two(e.n);
    return multiply_add(power, e.excess, power - 1);
}

/* x as 2^exponent times a fraction from the root of 1/2 to that of 2. The exponent of 0, of
 * infinity, of NaN and of a negative number is that number's logarithm. */
typedef struct {
    Floats exponent;
    Floats fraction;
} Scientific;

static ASSAY_INLINE Scientific scientific(Floats x) {
    const Ints is_tiny = x < FLT_MIN;
    const Words bits = (Words)choose(is_tiny, x * 0x1p23F, x);
    const Words n = (Words)((Ints)(bits - (Words)splat(0x1.6a09e6p-1F)) >> 23);
    const Floats special = choose(x == 0, splat(-INFINITY), choose(x < 0, splat(NAN), x));
    return (Scientific){
        choose((x > 0) & (x < INFINITY), to_floats(n - ((Words)is_tiny & 23)), special),
        (Floats)(bits - (n << 23))};
}

/* With s = f / (2 + f), ln(1 + f) = 2 (s + s^3 / 3 + ...). Since 2s = f - s f, the exact f can lead
 * the sum, and the roundings fall on a small correction. */
static ASSAY_INLINE Floats logarithm(Floats x) {
    static const float series[] = {2.0F / 9, 2.0F / 7, 2.0F / 5, 2.0F / 3};
    const Scientific parts = scientific(x);
    const Floats f = parts.fraction - 1;
    const Floats s = f / (2 + f);
    const Floats correction = s * (f - s * s * POLYNOMIAL(s * s, series));
    return parts.exponent * LN2_HEAD + (f + (parts.exponent * LN2_TAIL - correction));
}

/* ln(1 + x) for x from 0 to 1. The second term restores what the sum rounded away. */
static ASSAY_INLINE Floats logarithm_of_one_plus(Floats x) {
    const Floats sum = 1 + x;
    return logarithm(sum) + (x - (sum - 1)) / sum;
}

/* The same series to s^13, which is off by less than 2^-39 of the result. */
static ASSAY_INLINE Doubles precise_logarithm(Floats x) {
    const Scientific parts = scientific(x);
    const Doubles s = (widened(parts.fraction) - 1) / (widened(parts.fraction) + 1);
    Doubles series = {0};
    UNROLLED for (int32_t power = 13; power > 0; power -= 2) {
        series = series * (s * s) + 2.0 / power;
    }
    return widened(parts.exponent) * 0x1.62e42fefa39efp-1 + s * series;
}

/* Infinities count as whole. */
static ASSAY_INLINE Ints is_whole(Floats x) {
    const Floats size = magnitude(x);
    return (size >= 0x1p23F) | (size + 0x1p23F - 0x1p23F == size);
}

/* `pow` of IEEE 754. What binary32 loses of y ln |x| returns as a factor 1 + lost. */
static ASSAY_INLINE Floats raised(Floats x, Floats y) {
    const Doubles exponent = widened(y) * precise_logarithm(magnitude(x));
    const Floats rounded = narrowed(exponent);
    const Floats head = limited_exponent(rounded);
    const Floats lost = choose(head == rounded, narrowed(exponent - widened(head)), splat(0));
    Exponential e = split_exponential(head);
    e.excess = multiply_add(lost, 1 + e.excess, e.excess);
    const Floats size = choose((y == 0) | (magnitude(x) == 1), splat(1), joined(e));
    const Floats result = choose(is_whole(y) & ~is_whole(y * 0.5F), with_sign_of(size, x), size);
    return choose((x < 0) & (x > -INFINITY) & ~is_whole(y), splat(NAN), result);
}

/* e^(x^2 / 2) times the normal distribution's tail beyond x, for x from 0 to 15. The polynomial
 * interpolates x + 4 times that at the Chebyshev nodes of this range. */
static ASSAY_INLINE Floats scaled_normal_tail(Floats x) {
    static const float fit[] = {-0.000125558392F, 0.000188996521F, 0.00156688166F, -0.00352097279F,
                                -0.00752540259F,  0.0604061857F,   -0.186523303F,  0.387136698F,
                                -0.607896566F,    0.755285144F};
    return POLYNOMIAL((x - 4) / (x + 4), fit) / (x + 4);
}

/* The angle of (x, y) in degrees, for x and y from 0. It is exact on the axes and the diagonal,
 * because it is measured from the nearest of them. That leaves a tangent below 0.42, where the
 * Taylor series up to t^13 is off by less than 10^-5 degree. */
static ASSAY_INLINE Floats quadrant_angle(Floats x, Floats y) {
    static const float series[] = {1.0F / 13, -1.0F / 11, 1.0F / 9, -1.0F / 7,
                                   1.0F / 5,  -1.0F / 3,  1};
    const Floats low = at_most(x, y);
    const Floats high = at_least(at_least(x, y), splat(FLT_MIN));
    const Ints is_diagonal = low > high * 0.41421356F;
    const Floats t = choose(is_diagonal, low - high, low) / choose(is_diagonal, low + high, high);
    const Floats angle =
        choose(is_diagonal, splat(45), splat(0)) + t * POLYNOMIAL(t * t, series) * 57.29578F;
    return choose(y > x, 90 - angle, angle);
}

#endif
