/* Elementary functions of vectors. They pass NaN on and keep subnormals. */
#ifndef SIMD_FUNCTIONS_H
#define SIMD_FUNCTIONS_H

#include "conformance/backends/simd/kernels/vector.h"

#define SIGN_BIT 0x80000000U

/* Adding this to a number below 2^22 rounds it to an integer, with ties to even, and leaves that
 * integer in the low bits of the sum. */
#define ROUNDER 0x1.8p23F

static ASSAY_INLINE Floats limited(Floats x, float lo, float hi) {
    return at_most(at_least(x, splat(lo)), splat(hi));
}

static ASSAY_INLINE Floats magnitude(Floats x) {
    return (Floats)((Words)x & ~SIGN_BIT);
}

static ASSAY_INLINE Floats with_sign_of(Floats x, Floats sign) {
    return (Floats)((Words)magnitude(x) | ((Words)sign & SIGN_BIT));
}

/* The larger of two values, or NaN if either is one. */
static ASSAY_INLINE Floats maximum(Floats a, Floats b) {
    return choose(b >= -__builtin_inff(), at_least(a, b), b);
}

/* For x below 2^22 in magnitude. */
static ASSAY_INLINE Words nearest_integer(Floats x) {
    return (Words)(x + ROUNDER) - (Words)splat(ROUNDER);
}

static ASSAY_INLINE Floats to_floats(Words integers) {
    return __builtin_convertvector((Ints)integers, Floats);
}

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
 * 2^-27. The head of ln 2 has 15 bits, so its product with n is exact even without FMA. */
static ASSAY_INLINE Exponential split_exponential(Floats x) {
    const Words n = nearest_integer(x * 0x1.715476p0F);
    Floats r = multiply_add(to_floats(n), splat(-0x1.62e4p-1F), x);
    r = multiply_add(to_floats(n), splat(-0x1.7f7d1cp-20F), r);
    Floats series = multiply_add(r, splat(1.0F / 5040), splat(1.0F / 720));
    series = multiply_add(r, series, splat(1.0F / 120));
    series = multiply_add(r, series, splat(1.0F / 24));
    series = multiply_add(r, series, splat(1.0F / 6));
    series = multiply_add(r, series, splat(1.0F / 2));
    return (Exponential){n, multiply_add(r * r, series, r)};
}

/* Beyond the limits the result rounds to 0 or overflows. Between them 2^n may not be a normal
 * number, so it is applied in two halves. */
static ASSAY_INLINE Floats exponential(Floats x) {
    const Exponential e = split_exponential(limited(x, -104, 89));
    const Words half = (Words)((Ints)e.n >> 1);
    return (1 + e.excess) * power_of_two(half) * power_of_two(e.n - half);
}

/* e^x - 1 for x <= 0, without cancellation near 0. Below the limit it rounds to -1. */
static ASSAY_INLINE Floats exponential_minus_one(Floats x) {
    const Exponential e = split_exponential(at_least(x, splat(-20)));
    const Floats power = power_of_two(e.n);
    return multiply_add(power, e.excess, power - 1);
}

#endif
