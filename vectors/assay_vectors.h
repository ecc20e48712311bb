/* Test vectors from Assay, and their checker. It needs no heap, no C library and no floating point.
 *
 * Compile assay_vectors.c, write an assay_vector_kernel, and call assay_vectors_run(). */
#ifndef ASSAY_VECTORS_H
#define ASSAY_VECTORS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    ASSAY_VECTOR_F32 = 1,
    ASSAY_VECTOR_F16, /* this and bf16 are the bits, in a uint16_t */
    ASSAY_VECTOR_BF16,
    ASSAY_VECTOR_U8,
    ASSAY_VECTOR_S8,
    ASSAY_VECTOR_S16,
    ASSAY_VECTOR_S32,
    ASSAY_VECTOR_QU8,
    ASSAY_VECTOR_QS8,
    ASSAY_VECTOR_QS16
} assay_vector_type;

/* A parameter, or the quantization of a tensor. At most one of the last three is not null. */
typedef struct {
    const char *key;
    uint32_t count;
    const int32_t *integers;
    const float *reals;
    const char *choice;
} assay_vector_param;

typedef struct {
    const char *name;
    const void *data; /* dense, outermost axis first; for the output, the expected values */
    int32_t type;     /* an assay_vector_type */
    uint32_t count;
    uint32_t rank;
    uint32_t shape[6];
    assay_vector_param scale; /* one real, or one for each channel; none unless it is quantized */
    assay_vector_param zero;  /* likewise, integers */
} assay_vector_tensor;

typedef struct {
    const char *id;
    const char *line; /* for 'assay run --case' */
    const char *op;
    const char *signature;
    const char *needs; /* the capabilities that it needs; empty if it is mandatory */
    const assay_vector_tensor *inputs;
    uint32_t input_count;
    const assay_vector_param *params;
    uint32_t param_count;
    assay_vector_tensor out;
    const void *lo; /* of the output's type, but f32 for bf16 */
    const void *hi;
    const uint8_t
        *rule;  /* 0 lo to hi, 1 a NaN, 2 anything, 3 not between hi and lo; null is all 0 */
    bool keeps; /* the output has elements that must stay as they were */
} assay_vector;

extern const assay_vector *const assay_vectors[];
extern const uint32_t assay_vector_count;
/* The selected cases that did not fit, which left-out.cases lists. */
extern const uint32_t assay_vectors_left_out;
/* The specification's version, the level and the declarations. */
extern const char assay_vectors_policy[];
/* Room for the largest output. */
extern void *const assay_vectors_out;

/* Writes the output, or returns false to decline the case. It is called twice for a case. */
typedef bool (*assay_vector_kernel)(const assay_vector *vector, void *out);

/* Is told how many elements are wrong, and the index of the first. */
typedef void (*assay_vector_report)(const assay_vector *vector, uint32_t wrong, uint32_t first);

typedef struct {
    uint32_t passed;
    uint32_t failed;
    uint32_t declined;
    uint32_t unjudged; /* every element was free to be anything */
} assay_vector_totals;

static inline bool assay_vector_same(const char *a, const char *b) {
    for (; *a && *a == *b; a++) {
        b++;
    }
    return *a == *b;
}

/* Null if the case has none of that name. */
static inline const assay_vector_param *assay_vector_find(const assay_vector *vector,
                                                          const char *key) {
    for (uint32_t i = 0; i < vector->param_count; i++) {
        if (assay_vector_same(vector->params[i].key, key)) {
            return &vector->params[i];
        }
    }
    return 0;
}

static inline uint32_t assay_vector_size(int32_t type) {
    static const uint8_t sizes[] = {0, 4, 2, 2, 1, 1, 2, 4, 1, 1, 2};
    return sizes[type];
}

/* An element as an integer of the same order, so that no mode of the processor affects a verdict.
 * A NaN of a float type is INT32_MIN. */
static inline int32_t assay_vector_rank(int32_t type, const void *elements, uint32_t index) {
    union {
        uint32_t u32;
        int32_t s32;
        uint16_t u16;
        int16_t s16;
        int8_t s8;
        unsigned char bytes[4];
    } element = {0};
    const uint32_t size = assay_vector_size(type);
    for (uint32_t i = 0; i < size; i++) {
        element.bytes[i] = ((const volatile unsigned char *)elements)[index * size + i];
    }
    if (type <= ASSAY_VECTOR_BF16) {
        const uint32_t bits = size == 4 ? element.u32 : (uint32_t)element.u16 << 16;
        const int32_t magnitude = (int32_t)(bits & 0x7fffffff);
        const int32_t infinity = type == ASSAY_VECTOR_F16 ? 0x7c000000 : 0x7f800000;
        return magnitude > infinity ? INT32_MIN : bits >> 31 ? -magnitude : magnitude;
    }
    if (type == ASSAY_VECTOR_U8 || type == ASSAY_VECTOR_QU8) {
        return element.bytes[0];
    }
    return size == 4 ? element.s32 : size == 2 ? element.s16 : element.s8;
}

static inline bool assay_vector_accepts(const assay_vector *vector, const void *out,
                                        uint32_t index) {
    const int32_t type = vector->out.type;
    const int32_t bound_type = type == ASSAY_VECTOR_BF16 ? (int32_t)ASSAY_VECTOR_F32 : type;
    const int32_t got = assay_vector_rank(type, out, index);
    const bool nan = type <= ASSAY_VECTOR_BF16 && got == INT32_MIN;
    const bool above = got >= assay_vector_rank(bound_type, vector->lo, index);
    const bool below = got <= assay_vector_rank(bound_type, vector->hi, index);
    switch (vector->rule ? vector->rule[index] : 0) {
    case 0:
        return !nan && above && below;
    case 1:
        return nan;
    case 2:
        return true;
    default:
        return !nan && (above || below);
    }
}

/* Returns how many elements of an output are wrong, and sets `first` if there is one. */
static inline uint32_t assay_vector_check(const assay_vector *vector, const void *out,
                                          uint32_t *first) {
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < vector->out.count; i++) {
        if (!assay_vector_accepts(vector, out, i) && wrong++ == 0) {
            *first = i;
        }
    }
    return wrong;
}

/* Fills an output before the kernel runs. No element that it leaves unwritten is right after both
 * 0x5a and 0xa5. An output that keeps elements gets its last, which is one of those. */
static inline void assay_vector_fill(const assay_vector *vector, void *out, unsigned char byte) {
    const uint32_t size = assay_vector_size(vector->out.type);
    const unsigned char *last =
        (const unsigned char *)vector->out.data + (uintptr_t)(vector->out.count - 1) * size;
    for (uint32_t i = 0; i < vector->out.count * size; i++) {
        ((volatile unsigned char *)out)[i] = vector->keeps ? last[i & (size - 1)] : byte;
    }
}

static inline bool assay_vector_is_free(const assay_vector *vector) {
    bool all = vector->rule != 0;
    for (uint32_t i = 0; all && i < vector->out.count; i++) {
        all = vector->rule[i] == 2;
    }
    return all;
}

/* Runs one case, and adds it to the totals. `report` may be null. A case that is declined only the
 * second time fails with no wrong element. */
static inline void assay_vector_run(const assay_vector *vector, assay_vector_kernel kernel,
                                    assay_vector_report report, assay_vector_totals *totals) {
    uint32_t wrong = 0;
    uint32_t first = 0;
    uint32_t runs = 0;
    for (; runs < 2 && !wrong; runs++) {
        assay_vector_fill(vector, assay_vectors_out, runs ? 0xa5 : 0x5a);
        if (!kernel(vector, assay_vectors_out)) {
            break;
        }
        wrong = assay_vector_check(vector, assay_vectors_out, &first);
    }
    if (wrong || runs == 1) {
        totals->failed++;
        if (report) {
            report(vector, wrong, first);
        }
    } else if (runs == 0) {
        totals->declined++;
    } else if (assay_vector_is_free(vector)) {
        totals->unjudged++;
    } else {
        totals->passed++;
    }
}

/* Runs every case. Returns 0 if none failed, 1 if one did, or 2 if none was judged. */
static inline int32_t assay_vectors_run(assay_vector_kernel kernel, assay_vector_report report,
                                        assay_vector_totals *totals) {
    totals->passed = totals->failed = totals->declined = totals->unjudged = 0;
    for (uint32_t i = 0; i < assay_vector_count; i++) {
        assay_vector_run(assay_vectors[i], kernel, report, totals);
    }
    return totals->failed ? 1 : totals->passed ? 0 : 2;
}

#ifdef __cplusplus
}
#endif
#endif
