/* Random bits as a pure function of a key and an index, the same on every platform. */
#ifndef VECTORS_RANDOM_H
#define VECTORS_RANDOM_H

#include <stdint.h>

/* SplitMix64's output at a position of the stream that starts at `key`. */
static inline uint64_t random_bits(uint64_t key, uint64_t index) {
    uint64_t bits = key + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* From 0 up to but not including 1, out of the high bits. */
static inline double random_fraction(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* From `lowest` to `highest`, both included, out of the high bits. */
static inline int64_t random_between(uint64_t bits, int64_t lowest, int64_t highest) {
    return lowest + (int64_t)(random_fraction(bits) * (double)(highest - lowest + 1));
}

#endif
