/* Vector types, and what differs between instruction sets: the width, the number of registers, and the
 * arithmetic that compilers do not find from plain vector expressions. */
#ifndef SIMD_VECTOR_H
#define SIMD_VECTOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "assay/portability.h"

#if defined(SIMD_AVX512)
#define LANES INT64_C(16)
#define X86(name) _mm512_##name
#define X86_INTEGERS __m512i
#define X86_HALF __m256i
#define X86_REPEAT _mm512_broadcast_i32x4
#elif defined(SIMD_AVX2)
#define LANES INT64_C(8)
#define X86(name) _mm256_##name
#define X86_INTEGERS __m256i
#define X86_HALF __m128i
#define X86_REPEAT _mm256_broadcastsi128_si256
#elif defined(SIMD_SSE41)
#define LANES INT64_C(4)
#define X86(name) _mm_##name
#define X86_INTEGERS __m128i
#define X86_HALF __m128i
#define X86_REPEAT
#else
#define LANES INT64_C(4)
#endif

#if defined(SIMD_AVX512) || defined(__aarch64__)
#define REGISTERS 32
#else
#define REGISTERS 16
#endif

#if defined(X86)
#include <immintrin.h>
#elif defined(SIMD_NEON)
#include <arm_neon.h>
#endif

/* Precedes a loop of at most 16 iterations, whose number is a constant after inlining. */
#if defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES))); /* their arithmetic wraps */
/* Twice as wide as a register. GCC splits their arithmetic in two, but compares lane by lane. */
typedef double Doubles __attribute__((vector_size(8 * LANES)));
typedef uint64_t Longs __attribute__((vector_size(8 * LANES)));
typedef int16_t Shorts __attribute__((vector_size(2 * LANES)));
typedef uint8_t Bytes __attribute__((vector_size(LANES)));
/* Two numbers for each lane. */
typedef int16_t ShortPairs __attribute__((vector_size(4 * LANES)));
typedef uint8_t BytePairs __attribute__((vector_size(2 * LANES)));

static ASSAY_INLINE Floats splat(float value) {
    return value - (Floats){0};
}

static ASSAY_INLINE Words splat_word(uint32_t value) {
    return value + (Words){0};
}

/* Takes each lane from `yes` where a comparison held, and otherwise from `no`. */
static ASSAY_INLINE Words choose_words(Ints held, Words yes, Words no) {
#if defined(SIMD_AVX512)
    /* Clang 14 turns the plain form into a masked vpternlog that gives wrong powers. */
    return (Words)_mm512_mask_blend_epi32(_mm512_movepi32_mask((__m512i)held), (__m512i)no,
                                          (__m512i)yes);
#else
    return ((Words)held & yes) | (~(Words)held & no);
#endif
}

static ASSAY_INLINE Floats choose(Ints held, Floats yes, Floats no) {
    return (Floats)choose_words(held, (Words)yes, (Words)no);
}

/* Correctly rounded. */
static ASSAY_INLINE Floats square_root(Floats x) {
#if defined(X86)
    return X86(sqrt_ps)(x);
#elif defined(SIMD_NEON) && defined(__aarch64__)
    return (Floats)vsqrtq_f32((float32x4_t)x);
#else
    for (int64_t lane = 0; lane < LANES; lane++) {
        x[lane] = __builtin_sqrtf(x[lane]);
    }
    return x;
#endif
}

/* a * b + c, with one rounding or two. */
static ASSAY_INLINE Floats multiply_add(Floats a, Floats b, Floats c) {
#if defined(SIMD_AVX512) || defined(SIMD_AVX2)
    return X86(fmadd_ps)(a, b, c);
#elif defined(SIMD_NEON) && defined(__aarch64__)
    return (Floats)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
#else
    return a * b + c;
#endif
}

/* The larger of x and a bound. A NaN in x stays. */
static ASSAY_INLINE Floats at_least(Floats x, Floats bound) {
#if defined(X86)
    return X86(max_ps)(bound, x);
#else
    return choose(x < bound, bound, x);
#endif
}

/* The smaller of x and a bound. A NaN in x stays. */
static ASSAY_INLINE Floats at_most(Floats x, Floats bound) {
#if defined(X86)
    return X86(min_ps)(bound, x);
#else
    return choose(x > bound, bound, x);
#endif
}

/* Each lane of a and b holds two signed 16-bit numbers. Adds both their products to c. */
static ASSAY_INLINE Words multiply_add_pairs(Words a, Words b, Words c) {
#if defined(X86)
    return c + (Words)X86(madd_epi16)((X86_INTEGERS)a, (X86_INTEGERS)b);
#elif defined(SIMD_NEON)
    const int32x4_t low = vmlal_s16((int32x4_t)c, vmovn_s32((int32x4_t)a), vmovn_s32((int32x4_t)b));
    return (Words)vmlal_s16(low, vshrn_n_s32((int32x4_t)a, 16), vshrn_n_s32((int32x4_t)b, 16));
#else
    return c + (Words)(((Ints)(a << 16) >> 16) * ((Ints)(b << 16) >> 16)) +
           (Words)(((Ints)a >> 16) * ((Ints)b >> 16));
#endif
}

#endif
