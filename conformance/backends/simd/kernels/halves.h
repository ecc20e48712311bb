/* The 16-bit floats. Conversions round to the nearest, ties to even. */
#ifndef SIMD_HALVES_H
#define SIMD_HALVES_H

#include "conformance/backends/simd/kernels/functions.h"
#include "conformance/backends/simd/kernels/widths.h"

#define F16_SIGN 0x8000U
#define F16_INFINITY 0x7C00U
/* What the biases of the exponents of f32 and f16 differ by, in the bits of an f32. */
#define F16_REBIAS (112U << 23)
/* A NaN in both formats. */
#define HALF_NAN 0x7FFFU

static ASSAY_INLINE Words drop_bits(Words bits, int32_t count) {
    return (bits + ((1U << (count - 1)) - 1) + (bits >> count & 1)) >> count;
}

static ASSAY_INLINE Floats from_bf16(Shorts halves) {
    return (Floats)(widen_shorts(halves) << 16);
}

static ASSAY_INLINE Shorts to_bf16(Floats x) {
    return narrow_to_shorts(
        choose_words(is_number(x), drop_bits((Words)x, 16), splat_word(HALF_NAN)));
}

static ASSAY_INLINE Floats from_f16(Shorts halves) {
#if defined(SIMD_AVX512) || defined(SIMD_AVX2)
    return X86(cvtph_ps)(half_register(halves));
#elif defined(SIMD_NEON) && defined(__aarch64__)
    return (Floats)vcvt_f32_f16((float16x4_t)halves);
#else
    const Words bits = widen_shorts(halves);
    const Words size = bits & (F16_SIGN - 1);
    const Words rebias = F16_REBIAS + ((Words)((Ints)size >= (int32_t)F16_INFINITY) & F16_REBIAS);
    const Floats value =
        choose((Ints)size < 1024, to_floats(size) * 0x1p-24F, (Floats)((size << 13) + rebias));
    return with_sign_of(value, (Floats)(bits << 16));
#endif
}

static ASSAY_INLINE Shorts to_f16(Floats x) {
#if defined(SIMD_AVX512)
    return (Shorts)_mm512_maskz_cvtps_ph(UINT16_MAX, x, _MM_FROUND_TO_NEAREST_INT);
#elif defined(SIMD_AVX2)
    return (Shorts)_mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT);
#elif defined(SIMD_NEON) && defined(__aarch64__)
    return (Shorts)vcvt_f16_f32((float32x4_t)x);
#else
    const Floats size = at_most(magnitude(x), splat(0x1p16F));
    const Words bits = choose_words(size < 0x1p-14F, nearest_integer(size * 0x1p24F),
                                    drop_bits((Words)size - F16_REBIAS, 13));
    return narrow_to_shorts(
        choose_words(is_number(x), bits | ((Words)x >> 16 & F16_SIGN), splat_word(HALF_NAN)));
#endif
}

#endif
