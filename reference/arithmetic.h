/* Small operations on doubles that the whole reference uses. */
#ifndef REFERENCE_ARITHMETIC_H
#define REFERENCE_ARITHMETIC_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A truth value as wide as a double. GCC makes no vector code of a loop that reads a bool. */
typedef int64_t Flag;

static inline uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* `condition ? a : b`, for a condition that is the same for a whole batch. GCC 12 makes no vector code of
 * a loop in which such a branch is nested with another. */
static inline double pick(bool condition, double a, double b) {
#ifdef ASSAY_TUNED
    const uint64_t mask = -(uint64_t)condition;
    return from_bits((bits_of(a) & mask) | (bits_of(b) & ~mask));
#else
    return condition ? a : b;
#endif
}

/* Unlike fmin and fmax, these keep a NaN in `a`, and compile to one instruction. */
static inline double lesser(double a, double b) {
    return b < a ? b : a;
}

static inline double greater(double a, double b) {
    return b > a ? b : a;
}

static inline double limit(double value, double lo, double hi) {
    return lesser(greater(value, lo), hi);
}

/* The largest power of two not above the magnitude. */
static inline double binade(double value) {
    return from_bits(bits_of(value) & UINT64_C(0x7ff0000000000000));
}

/* The largest power of two that divides a finite value; infinite for 0, which all divide. */
static inline double grain_of(double value) {
    const double magnitude = fabs(value);
    const uint64_t bits = bits_of(magnitude);
    const double lowest_bit = magnitude - from_bits(bits & (bits - 1));
    const double grain = magnitude == binade(value) ? magnitude : lowest_bit;
    return value == 0 ? INFINITY : grain;
}

static inline int64_t lesser_count(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t greater_count(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* ldexp for a whole number of up to 64 bits. Only the second product can round. */
static inline double times_power_of_two(double whole, int64_t exponent) {
    const int64_t biased = lesser_count(greater_count(exponent, -2044), 2046) + 2046;
    const uint64_t half = (uint64_t)biased >> 1;
    return whole * from_bits(half << 52) * from_bits(((uint64_t)biased - half) << 52);
}

/* sum + a * b, where a double holds the product, so that fusing changes nothing but the speed. */
static inline double add_product(double sum, double a, double b) {
#ifdef FP_FAST_FMA
    return fma(a, b, sum);
#else
    return sum + a * b;
#endif
}

#endif
