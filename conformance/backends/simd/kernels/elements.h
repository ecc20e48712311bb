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

/* For code that is the same for all floats and for all codes: the constant is f32 or qu8. */
#define WITH_KIND(type, function, ...)                                                             \
    (assay_type_is_float(type) ? function(ASSAY_F32, __VA_ARGS__)                                  \
                               : function(ASSAY_QU8, __VA_ARGS__))

/* Float types use `reals`, and the others `codes`. */
typedef union {
    Floats reals;
    Words codes;
} Vector;

/* Elements from their bits. Those of a 16-bit type come with their sign extended. */
static ASSAY_INLINE Vector decoded(int32_t type, Words bits) {
    if (type == ASSAY_F16 || type == ASSAY_BF16) {
        return (Vector){.reals = type == ASSAY_F16 ? from_f16(bits) : from_bf16(bits)};
    }
    const bool is_signed_byte = type == ASSAY_S8 || type == ASSAY_QS8;
    return (Vector){.codes = is_signed_byte ? (bits ^ 128) - 128 : bits};
}

static ASSAY_INLINE Vector unpack(int32_t type, const void *elements) {
    Words bits;
    if (assay_type_size(type) == 1) {
        Bytes bytes;
        memcpy(&bytes, elements, sizeof bytes);
        bits = widen_bytes(bytes);
    } else if (assay_type_size(type) == sizeof(int16_t)) {
        Shorts shorts;
        memcpy(&shorts, elements, sizeof shorts);
        bits = (Words) __builtin_convertvector(shorts, Ints);
    } else {
        memcpy(&bits, elements, sizeof bits);
    }
    return decoded(type, bits);
}

static ASSAY_INLINE Vector repeated(int32_t type, const void *element) {
    uint32_t bits = *(const uint8_t *)element;
    if (assay_type_size(type) == sizeof(int16_t)) {
        int16_t value;
        memcpy(&value, element, sizeof value);
        bits = (uint32_t)value;
    } else if (assay_type_size(type) == sizeof bits) {
        memcpy(&bits, element, sizeof bits);
    }
    return decoded(type, splat_word(bits));
}

/* Floats are rounded to the nearest, and integers wrap. */
static ASSAY_INLINE void pack(int32_t type, void *elements, Vector vector) {
    const Words bits = type == ASSAY_F16    ? to_f16(vector.reals)
                       : type == ASSAY_BF16 ? to_bf16(vector.reals)
                                            : vector.codes;
    if (assay_type_size(type) == 1) {
        const Bytes bytes = narrow_to_bytes(bits & UINT8_MAX);
        memcpy(elements, &bytes, sizeof bytes);
    } else if (assay_type_size(type) == sizeof(int16_t)) {
        const Shorts shorts = __builtin_convertvector(bits, Shorts);
        memcpy(elements, &shorts, sizeof shorts);
    } else {
        memcpy(elements, &bits, sizeof bits);
    }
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
    Words gathered = {0};
    copy_run((Run){(char *)&gathered, size}, run, size, lesser(count, LANES));
    return unpack(type, &gathered);
}

static ASSAY_INLINE void store(int32_t type, Run run, int64_t count, Vector vector) {
    const int32_t size = assay_type_size(type);
    if (ASSAY_LIKELY(count >= LANES && run.stride == size)) {
        pack(type, run.data, vector);
        return;
    }
    Words packed;
    pack(type, &packed, vector);
    copy_run(run, (Run){(char *)&packed, size}, size, lesser(count, LANES));
}

/* Reals, or codes less their zero point. */
static ASSAY_INLINE Vector load_centered(int32_t type, Run run, int64_t count, int32_t zero) {
    Vector vector = load(type, run, count);
    if (assay_type_is_quantized(type)) {
        vector.codes -= (uint32_t)zero;
    }
    return vector;
}

static ASSAY_INLINE Floats as_floats(int32_t type, Vector vector) {
    return assay_type_is_float(type) ? vector.reals : to_floats(vector.codes);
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
