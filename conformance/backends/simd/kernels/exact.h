/* Integers of up to 65 bits without 64-bit multiplications or comparisons, which few instruction
 * sets have. A binary64 gives the size of each, and a wrapped 32-bit result the bits that it lacks. */
#ifndef SIMD_EXACT_H
#define SIMD_EXACT_H

#include "assay/elementwise.h"
#include "conformance/backends/simd/kernels/elements.h"

typedef struct {
    Doubles near; /* within 2^29 of the integer */
    Words low;    /* the integer modulo 2^32 */
} Exact;

static ASSAY_INLINE Doubles to_doubles(Words integers) {
    return __builtin_convertvector((Ints)integers, Doubles);
}

static ASSAY_INLINE Exact exact(Words integers) {
    return (Exact){to_doubles(integers), integers};
}

/* For a whole number of any size, or an infinity. */
static ASSAY_INLINE Exact exact_constant(double whole) {
    const int64_t low = isinf(whole) ? 0 : (int64_t)fmod(whole, 0x1p32);
    return (Exact){whole - (Doubles){0}, splat_word((uint32_t)low)};
}

/* For x below 2^51 in magnitude. `near` is that integer itself. */
static ASSAY_INLINE Exact exact_nearest(Doubles x) {
    const Doubles shifted = x + 0x1.8p52;
    return (Exact){shifted - 0x1.8p52, __builtin_convertvector((Longs)shifted, Words)};
}

static ASSAY_INLINE Exact exact_sum(Exact a, Exact b) {
    return (Exact){a.near + b.near, a.low + b.low};
}

static ASSAY_INLINE Exact exact_difference(Exact a, Exact b) {
    return (Exact){a.near - b.near, a.low - b.low};
}

/* For factors of up to 33 bits whose `near` has no error. */
static ASSAY_INLINE Exact exact_product(Exact a, Exact b) {
    return (Exact){a.near * b.near, a.low * b.low};
}

static ASSAY_INLINE Ints exceeds(Exact a, Exact b) {
    const Exact difference = exact_difference(a, b);
    const Floats gap = narrowed(difference.near);
    return (gap > 0x1p30F) | ((gap > -0x1p30F) & ((Ints)difference.low > 0));
}

/* The low bits of x, or of the limit that it is beyond. */
static ASSAY_INLINE Words exact_limited(Exact x, Exact lo, Exact hi) {
    return choose_words(exceeds(x, hi), hi.low, choose_words(exceeds(lo, x), lo.low, x.low));
}

/* A factor from 0 to 2^17. The numerator is a binary32, and the denominator a small integer. */
typedef struct {
    double numerator;
    double denominator;
    int32_t round; /* an assay_pixelwise_round */
} Scaling;

/* ELT-22. Adding a half turns rounding to the nearest into a floor. The product may have 55 bits,
 * so it only gives a candidate. The remainder is the sum of two exact terms, so its sign is right. */
static ASSAY_INLINE Exact exact_scaled(Words x, const Scaling *scaling) {
    const bool truncates =
        scaling->round != ASSAY_PIXELWISE_HALF_UP && scaling->round != ASSAY_PIXELWISE_HALF_EVEN;
    const double half = truncates ? 0 : 0.5;
    Exact result =
        exact_nearest(to_doubles(x) * (scaling->numerator / scaling->denominator) + half);
    const Doubles head = to_doubles(x & 0xFFFF0000U) * scaling->numerator;
    const Doubles tail = to_doubles(x & 0xFFFFU) * scaling->numerator;
    const Floats remainder = narrowed(head + (half - result.near) * scaling->denominator + tail);
    result.low -= (Words)(remainder < 0) & 1;
    if (truncates) {
        result.low += (Words)(((Ints)x < 0) & (remainder != 0)) & 1;
    } else if (scaling->round == ASSAY_PIXELWISE_HALF_EVEN) {
        result.low -= (Words)(remainder == 0) & result.low & 1;
    }
    return result;
}

#endif
