/* Changing the width of the numbers in a vector, which compilers do badly from plain expressions. */
#ifndef SIMD_WIDTHS_H
#define SIMD_WIDTHS_H

#include "conformance/backends/simd/kernels/vector.h"

#if defined(X86)
static ASSAY_INLINE X86_HALF half_register(Shorts shorts) {
    X86_HALF half = {0};
    memcpy(&half, &shorts, sizeof shorts);
    return half;
}
#endif

static ASSAY_INLINE Words widen_bytes(Bytes bytes, bool is_signed) {
#if defined(X86)
    __m128i low = {0};
    memcpy(&low, &bytes, sizeof bytes);
    return (Words)(is_signed ? X86(cvtepi8_epi32)(low) : X86(cvtepu8_epi32)(low));
#elif defined(SIMD_NEON)
    const uint32x2_t low = vdup_n_u32((uint32_t)bytes);
    return is_signed ? (Words)vmovl_s16(vget_low_s16(vmovl_s8((int8x8_t)low)))
                     : (Words)vmovl_u16(vget_low_u16(vmovl_u8((uint8x8_t)low)));
#else
    const Words words = __builtin_convertvector(bytes, Words);
    return is_signed ? (words ^ 128) - 128 : words;
#endif
}

static ASSAY_INLINE ShortPairs widen_byte_pairs(BytePairs bytes, bool is_signed) {
#if defined(X86)
    const X86_HALF half = half_register((Shorts)bytes);
    return (ShortPairs)(is_signed ? X86(cvtepi8_epi16)(half) : X86(cvtepu8_epi16)(half));
#elif defined(SIMD_NEON)
    return is_signed ? (ShortPairs)vmovl_s8((int8x8_t)bytes)
                     : (ShortPairs)vmovl_u8((uint8x8_t)bytes);
#else
    const ShortPairs shorts = __builtin_convertvector(bytes, ShortPairs);
    return is_signed ? (shorts ^ 128) - 128 : shorts;
#endif
}

/* Extends the sign. */
static ASSAY_INLINE Words widen_shorts(Shorts shorts) {
#if defined(X86)
    return (Words)X86(cvtepi16_epi32)(half_register(shorts));
#else
    return (Words) __builtin_convertvector(shorts, Ints);
#endif
}

/* Keeps the low half of each lane. */
static ASSAY_INLINE Shorts narrow_to_shorts(Words words) {
#if defined(SIMD_AVX512)
    return (Shorts)_mm512_cvtepi32_epi16((__m512i)words);
#else
    return __builtin_convertvector(words, Shorts);
#endif
}

/* Keeps the low byte of each lane. */
static ASSAY_INLINE Bytes narrow_to_bytes(Words words) {
#if defined(SIMD_AVX512)
    return (Bytes)_mm512_cvtepi32_epi8((__m512i)words);
#elif defined(X86)
    __m128i halves[2] = {{0}};
    words &= UINT8_MAX;
    memcpy(halves, &words, sizeof words);
    const __m128i shorts = _mm_packs_epi32(halves[0], halves[1]);
    const __m128i packed = _mm_packus_epi16(shorts, shorts);
    Bytes bytes;
    memcpy(&bytes, &packed, sizeof bytes);
    return bytes;
#else
    return __builtin_convertvector(narrow_to_shorts(words), Bytes);
#endif
}

#endif
