/** @file
 * Element types and their number formats.
 */
#ifndef ASSAY_NUMBER_H
#define ASSAY_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#include "portability.h"

/** @defgroup numbers Number formats
 * @ingroup api
 * A `double` holds every value of every type exactly, so values cross this interface as `double`.
 * A quantized element is a *code* q that stands for the real number scale * (q - zero).
 * @{
 */

/** The type of a tensor's elements. */
typedef enum assay_type {
    ASSAY_ABSENT,    /**< No tensor: an optional input that was not given. */
    ASSAY_F32,       /**< IEEE 754 binary32. */
    ASSAY_F16,       /**< IEEE 754 binary16. */
    ASSAY_BF16,      /**< The upper 16 bits of a binary32. */
    ASSAY_U8,        /**< Integers 0 to 255. */
    ASSAY_S8,        /**< Integers -128 to 127. */
    ASSAY_S16,       /**< Signed 16-bit integers. */
    ASSAY_S32,       /**< Signed 32-bit integers. */
    ASSAY_QU8,       /**< Codes 0 to 255. */
    ASSAY_QS8,       /**< Codes -128 to 127. */
    ASSAY_QS16,      /**< Codes -32768 to 32767. */
    ASSAY_TYPE_COUNT /**< One more than the last type. */
} assay_type;

/** Whether a value is a type other than #ASSAY_ABSENT. */
static inline bool assay_type_is_valid(int32_t type) {
    return type > ASSAY_ABSENT && type < ASSAY_TYPE_COUNT;
}

/** The bytes of one element. It is 1 for a value that is no type, so it is safe to divide by. */
static inline int32_t assay_type_size(int32_t type) {
    static const int32_t sizes[ASSAY_TYPE_COUNT] = {1, 4, 2, 2, 1, 1, 2, 4, 1, 1, 2};
    return sizes[assay_type_is_valid(type) ? type : 0];
}

/** Whether a type is f32, f16 or bf16. */
static inline bool assay_type_is_float(int32_t type) {
    return type >= ASSAY_F32 && type <= ASSAY_BF16;
}

/** Whether a type's elements are codes with a scale and a zero point. */
static inline bool assay_type_is_quantized(int32_t type) {
    return type >= ASSAY_QU8 && type <= ASSAY_QS16;
}

/** The parameter `overflow`: what becomes of an integer that its type cannot hold. */
typedef enum assay_overflow {
    ASSAY_SATURATE, /**< `saturate`: the nearest end of the range. */
    ASSAY_WRAP      /**< `wrap`: the low bits, in two's complement. */
} assay_overflow;

/** The constants of a type. */
typedef struct assay_format {
    const char *name;  /**< As case lines write it. */
    double lowest;     /**< The most negative finite value. */
    double highest;    /**< The largest finite value. */
    double unit;       /**< The unit roundoff u = eps / 2; 0 for integers and codes. */
    double min_normal; /**< The smallest positive normal number; 0 for integers and codes. */
} assay_format;

/** The constants of a type. A value that is no type gives those of "absent", all zero. */
ASSAY_API const assay_format *assay_format_of(int32_t type);

/** The type with a name, or #ASSAY_ABSENT. */
ASSAY_API int32_t assay_type_named(const char *name);

/** The value of a type nearest to a real number, with ties to even.
 * Floats overflow to infinity. Integers and codes saturate, and take NaN to 0.
 */
ASSAY_API double assay_round_to(int32_t type, double value);

/** The distance between neighbouring values of a type at the magnitude of a real number. */
ASSAY_API double assay_ulp(int32_t type, double value);

/** Reads `count` elements that lie `stride` bytes apart, at any alignment. */
ASSAY_API void assay_load(int32_t type, const void *elements, int64_t stride, int64_t count,
                          double *values);

/** Writes `count` elements that lie `stride` bytes apart, rounding as assay_round_to() does. */
ASSAY_API void assay_store(int32_t type, void *elements, int64_t stride, int64_t count,
                           const double *values);

/** @} */
#endif
