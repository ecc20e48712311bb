/* The 16-bit floats, in the low half of each lane. Conversions round to the nearest, ties to even. */
#ifndef SIMD_HALVES_H
#define SIMD_HALVES_H

#include "conformance/backends/simd/kernels/functions.h"

#define F16_SIGN 0x8000U
#define F16_INFINITY 0x7C00U
/* What the biases of the exponents of f32 and f16 differ by, in the bits of an f32. */
#define F16_REBIAS (112U << 23)
/* A NaN in both formats. */
#define HALF_NAN 0x7FFFU

static ASSAY_INLINE Words drop_bits(Words bits, int32_t count) {
    return (bits + ((1U << (count - 1)) - 1) + (bits >> count & 1)) >> count;
}

static ASSAY_INLINE Floats from_bf16(Words bits) {
    return (Floats)(bits << 16);
}

static ASSAY_INLINE Words to_bf16(Floats x) {
    return choose_words(is_number(x), drop_bits((Words)x, 16), splat_word(HALF_NAN));
}

static ASSAY_INLINE Floats from_f16(Words bits) {
    const Words size = bits & (F16_SIGN - 1);
    const Words rebias = F16_REBIAS + ((Words)((Ints)size >= (int32_t)F16_INFINITY) & F16_REBIAS);
    const Floats value =
        choose((Ints)size < 1024, to_floats(size) * 0x1p-24F, (Floats)((size << 13) + rebias));
    return with_sign_of(value, (Floats)(bits << 16));
}

static ASSAY_INLINE Words to_f16(Floats x) {
    const Floats size = at_most(magnitude(x), splat(0x1p16F));
    const Words bits = choose_words(size < 0x1p-14F, nearest_integer(size * 0x1p24F),
                                    drop_bits((Words)size - F16_REBIAS, 13));
    return choose_words(is_number(x), bits | ((Words)x >> 16 & F16_SIGN), splat_word(HALF_NAN));
}

#endif
