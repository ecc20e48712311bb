/* Moving elements between tensors and vectors. `type` is a constant wherever speed matters, so each
 * call compiles to one type's code. No access goes beyond the `count` elements that it is given. */
#ifndef SIMD_ELEMENTS_H
#define SIMD_ELEMENTS_H

#include "conformance/backends/simd/kernels/halves.h"
#include "conformance/backends/simd/runs.h"

/* Calls an inline function with a float type as a constant first argument. */
#define WITH_FLOAT_TYPE(type, function, ...)                                                       \
    ((type) == ASSAY_F32   ? function(ASSAY_F32, __VA_ARGS__)                                      \
     : (type) == ASSAY_F16 ? function(ASSAY_F16, __VA_ARGS__)                                      \
                           : function(ASSAY_BF16, __VA_ARGS__))

/* The same for a float type or one of 8-bit codes. */
#define WITH_TYPE(type, function, ...)                                                             \
    ((type) == ASSAY_QU8   ? function(ASSAY_QU8, __VA_ARGS__)                                      \
     : (type) == ASSAY_QS8 ? function(ASSAY_QS8, __VA_ARGS__)                                      \
                           : WITH_FLOAT_TYPE(type, function, __VA_ARGS__))

/* Float types use `reals`, and the others `codes`. */
typedef union {
    Floats reals;
    Words codes;
} Vector;

static ASSAY_INLINE bool is_signed_byte(int32_t type) {
    return type == ASSAY_S8 || type == ASSAY_QS8;
}

static ASSAY_INLINE Vector unpack(int32_t type, const void *elements) {
    Vector vector;
    if (assay_type_size(type) == 1) {
        Bytes bytes;
        memcpy(&bytes, elements, sizeof bytes);
        vector.codes = widen_bytes(bytes, is_signed_byte(type));
    } else if (assay_type_size(type) == sizeof(int16_t)) {
        Shorts shorts;
        memcpy(&shorts, elements, sizeof shorts);
        vector.codes = type == ASSAY_F16    ? (Words)from_f16(shorts)
                       : type == ASSAY_BF16 ? (Words)from_bf16(shorts)
                                            : widen_shorts(shorts);
    } else {
        memcpy(&vector.codes, elements, sizeof vector);
    }
    return vector;
}

static ASSAY_INLINE Vector repeated(int32_t type, const void *element) {
    uint32_t bits = *(const uint8_t *)element * 0x01010101U;
    if (assay_type_size(type) == sizeof(int16_t)) {
        uint16_t value;
        memcpy(&value, element, sizeof value);
        bits = value * 0x00010001U;
    } else if (assay_type_size(type) == sizeof bits) {
        memcpy(&bits, element, sizeof bits);
    }
    const Words elements = splat_word(bits);
    return unpack(type, &elements);
}

/* Floats are rounded to the nearest, and integers wrap. */
static ASSAY_INLINE void pack(int32_t type, void *elements, Vector vector) {
    if (assay_type_size(type) == 1) {
        const Bytes bytes = narrow_to_bytes(vector.codes);
        memcpy(elements, &bytes, sizeof bytes);
    } else if (assay_type_size(type) == sizeof(int16_t)) {
        const Shorts shorts = type == ASSAY_F16    ? to_f16(vector.reals)
                              : type == ASSAY_BF16 ? to_bf16(vector.reals)
                                                   : narrow_to_shorts(vector.codes);
        memcpy(elements, &shorts, sizeof shorts);
    } else {
        memcpy(elements, &vector.codes, sizeof vector);
    }
}

/* The bytes of a run's first `count` elements, side by side. Adjacent ones do not fill a vector. */
static ASSAY_INLINE Words gather(int32_t size, Run run, int64_t count) {
#if defined(SIMD_AVX512)
    if (run.stride == size) {
        return (Words)_mm512_maskz_loadu_epi8((UINT64_C(1) << count * size) - 1, run.data);
    }
#endif
    Words gathered = {0};
    copy_run((Run){(char *)&gathered, size}, run, size, count);
    return gathered;
}

static ASSAY_INLINE void scatter(int32_t size, Run run, int64_t count, Words bytes) {
#if defined(SIMD_AVX512)
    if (run.stride == size) {
        _mm512_mask_storeu_epi8(run.data, (UINT64_C(1) << count * size) - 1, (__m512i)bytes);
        return;
    }
#endif
    const Words copy = bytes;
    copy_run(run, (Run){(char *)&copy, size}, size, count);
}

/* The first `count` elements of a run, or as many as there are lanes. Codes stay as they are. */
static ASSAY_INLINE Vector load(int32_t type, Run run, int64_t count) {
    const int32_t size = assay_type_size(type);
    if (ASSAY_LIKELY(count >= LANES && run.stride == size)) {
        return unpack(type, run.data);
    }
    if (run.stride == 0) {
        return repeated(type, run.data);
    }
    const Words gathered = gather(size, run, lesser(count, LANES));
    return unpack(type, &gathered);
}

static ASSAY_INLINE void store(int32_t type, Run run, int64_t count, Vector vector) {
    const int32_t size = assay_type_size(type);
    if (ASSAY_LIKELY(count >= LANES && run.stride == size)) {
        pack(type, run.data, vector);
        return;
    }
    Words packed = {0};
    pack(type, &packed, vector);
    scatter(size, run, lesser(count, LANES), packed);
}

/* Like load(), but for 8-bit codes, two to a lane. */
static ASSAY_INLINE ShortPairs load_pairs(int32_t type, Run run, int64_t count) {
    BytePairs bytes;
    if (ASSAY_LIKELY(count >= 2 * LANES && run.stride == 1)) {
        memcpy(&bytes, run.data, sizeof bytes);
    } else {
        const Words gathered = gather(1, run, lesser(count, 2 * LANES));
        memcpy(&bytes, &gathered, sizeof bytes);
    }
    return widen_byte_pairs(bytes, is_signed_byte(type));
}

/* Reals, or codes less their zero point. */
static ASSAY_INLINE Vector centered(int32_t type, Vector vector, int32_t zero) {
    if (assay_type_is_quantized(type)) {
        vector.codes -= (uint32_t)zero;
    }
    return vector;
}

static ASSAY_INLINE Floats as_floats(int32_t type, Vector vector) {
    return assay_type_is_float(type) ? vector.reals : to_floats(vector.codes);
}

/* Puts `filler` in the lanes from `count` on. */
static ASSAY_INLINE Floats first_lanes(Floats x, int64_t count, float filler) {
    static const float positions[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return ASSAY_LIKELY(count >= LANES)
               ? x
               : choose(unpack(ASSAY_F32, positions).reals < (float)count, x, splat(filler));
}

/* The range of a result: in real units for a float, and otherwise in codes from the zero point. */
typedef struct {
    float lo;
    float hi;
    int32_t zero;
} Limits;

/* The ends of a type of integers or codes. */
static inline int32_t highest_of(int32_t type) {
    const bool is_unsigned = type == ASSAY_U8 || type == ASSAY_QU8;
    return is_unsigned ? UINT8_MAX : INT32_MAX >> (32 - 8 * assay_type_size(type));
}

static inline int32_t lowest_of(int32_t type) {
    return highest_of(type) == UINT8_MAX ? 0 : -highest_of(type) - 1;
}

/* The code nearest to a real number, less the zero point. */
static inline float quantized_steps(const assay_tensor *tensor, float real) {
    const int32_t zero = tensor->quantization.zero;
    const float steps = rintf(real / tensor->quantization.scale);
    return fminf(fmaxf(steps, (float)(lowest_of(tensor->type) - zero)),
                 (float)(highest_of(tensor->type) - zero));
}

static inline Limits limits_of(const assay_tensor *tensor, float lo, float hi) {
    if (!assay_type_is_quantized(tensor->type)) {
        return (Limits){lo, hi, 0};
    }
    return (Limits){quantized_steps(tensor, lo), quantized_steps(tensor, hi),
                    tensor->quantization.zero};
}

/* Limits a result, and rounds it by the scheme `fp32` if the type has codes. */
static ASSAY_INLINE Vector finished(int32_t type, Floats result, Limits limits) {
    Vector vector = {.reals = limited(result, limits.lo, limits.hi)};
    if (assay_type_is_quantized(type)) {
        vector.codes = nearest_integer(vector.reals) + (uint32_t)limits.zero;
    }
    return vector;
}

/* QUANT-2: a multiplier as computed in binary32 or, where that leaves the normal numbers, the
 * nearest normal one to its exact value. So a zero accumulator never meets an infinity. */
static inline float normal_multiplier(float computed, double exact) {
    return isnormal(computed) ? computed : (float)fmin(fmax(exact, FLT_MIN), FLT_MAX);
}

/* The multiplier fl(fl(a b) / fl(c d)). */
static inline float scale_ratio(float a, float b, float c, float d) {
    return normal_multiplier((a * b) / (c * d), ((double)a * b) / ((double)c * d));
}

/* LIN-6 and CVT-7 */
static inline float fixed_point_scale(int32_t multiplier, int32_t shift) {
    return ldexpf((float)multiplier, -31 - shift);
}

/* The multiplier from the codes of one tensor to those of another. */
static inline float scale_between(const assay_tensor *from, const assay_tensor *to) {
    return scale_ratio(from->quantization.scale, 1, to->quantization.scale, 1);
}

/* ELT-4 and ELT-24: the multiplier of a product of codes and a factor. */
static inline float product_scale(const assay_problem *problem, float factor) {
    const float x = problem->in[0].quantization.scale;
    const float y = problem->in[1].quantization.scale;
    const float out = problem->out.quantization.scale;
    return normal_multiplier(x * y * factor / out, (double)x * y * factor / out);
}

#endif
