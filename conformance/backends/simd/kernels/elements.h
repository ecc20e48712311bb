/* Moving elements between tensors and vectors. `type` is a constant wherever speed matters, so each
 * call compiles to one type's code. No access goes beyond the `count` elements that it is given. */
#ifndef SIMD_ELEMENTS_H
#define SIMD_ELEMENTS_H

#include <float.h>
#include <math.h>

#include "conformance/backends/simd/kernels/functions.h"
#include "conformance/backends/simd/runs.h"

/* Calls an inline function with the type as a constant first argument. */
#define WITH_TYPE(type, function, ...)                                                             \
    ((type) == ASSAY_F32 ? function(ASSAY_F32, __VA_ARGS__) : function(ASSAY_QU8, __VA_ARGS__))

/* Float types use `reals`, and the others `codes`. */
typedef union {
    Floats reals;
    Words codes;
} Vector;

static ASSAY_INLINE Vector unpack(int32_t type, const void *elements) {
    Vector vector;
    if (type == ASSAY_QU8) {
        Bytes bytes;
        memcpy(&bytes, elements, sizeof bytes);
        vector.codes = widen_bytes(bytes);
    } else {
        memcpy(&vector.codes, elements, sizeof vector.codes);
    }
    return vector;
}

static ASSAY_INLINE void pack(int32_t type, void *elements, Vector vector) {
    if (type == ASSAY_QU8) {
        const Bytes bytes = narrow_to_bytes(vector.codes);
        memcpy(elements, &bytes, sizeof bytes);
    } else {
        memcpy(elements, &vector.codes, sizeof vector.codes);
    }
}

/* The first `count` elements of a run, or as many as there are lanes. Codes stay as they are. */
static ASSAY_INLINE Vector load(int32_t type, Run run, int64_t count) {
    const int32_t size = assay_type_size(type);
    if (ASSAY_LIKELY(count >= LANES && run.stride == size)) {
        return unpack(type, run.data);
    }
    if (run.stride == 0) {
        uint32_t element = *(const uint8_t *)run.data;
        if (size == sizeof element) {
            memcpy(&element, run.data, sizeof element);
        }
        return (Vector){.codes = splat_word(element)};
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

/* The code nearest to a real number, less the zero point. */
static inline float quantized_steps(const assay_tensor *tensor, float real) {
    const float zero = (float)tensor->quantization.zero;
    return fminf(fmaxf(rintf(real / tensor->quantization.scale), -zero), UINT8_MAX - zero);
}

static inline Limits limits_of(const assay_tensor *tensor, float lo, float hi) {
    if (!assay_type_is_quantized(tensor->type)) {
        return (Limits){lo, hi, 0};
    }
    return (Limits){quantized_steps(tensor, lo), quantized_steps(tensor, hi),
                    tensor->quantization.zero};
}

/* Limits a result, rounds it by the scheme `fp32` if the type has codes, and stores it. */
static ASSAY_INLINE void store_result(int32_t type, Run run, int64_t count, Floats result,
                                      Limits limits) {
    Vector vector = {.reals = limited(result, limits.lo, limits.hi)};
    if (assay_type_is_quantized(type)) {
        vector.codes = nearest_integer(vector.reals) + (uint32_t)limits.zero;
    }
    store(type, run, count, vector);
}

/* The multiplier fl(fl(a b) / fl(c d)). Where that leaves the normal numbers, it is the nearest
 * normal one to the exact ratio, so that a zero accumulator never meets an infinity. */
static inline float scale_ratio(float a, float b, float c, float d) {
    const float ratio = (a * b) / (c * d);
    const double exact = ((double)a * b) / ((double)c * d);
    return isnormal(ratio) ? ratio : (float)fmin(fmax(exact, FLT_MIN), FLT_MAX);
}

/* The multiplier from the codes of one tensor to those of another. */
static inline float scale_between(const assay_tensor *from, const assay_tensor *to) {
    return scale_ratio(from->quantization.scale, 1, to->quantization.scale, 1);
}

#endif
