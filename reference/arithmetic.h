/* Small operations on doubles that the whole reference uses. */
#ifndef REFERENCE_ARITHMETIC_H
#define REFERENCE_ARITHMETIC_H

#include <math.h>
#include <stdint.h>
#include <string.h>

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
    return value == 0 ? INFINITY : magnitude == binade(value) ? magnitude : lowest_bit;
}

static inline int64_t lesser_count(int64_t a, int64_t b) {
    return a < b ? a : b;
}

#endif
