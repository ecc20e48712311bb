/** @file
 * Integer helpers that are defined for every pair of operands.
 */
#ifndef ASSAY_INTEGER_H
#define ASSAY_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

/** @defgroup integers Integer helpers
 * @ingroup api
 * These are inline and need no library, so backends may call them. The overflow tests form the exact
 * result in 64 bits. A test that inspects a 32-bit result has already overflowed, which C leaves
 * undefined, and optimizers remove it.
 * @{
 */

/** The lesser of two signed bytes. */
static inline int8_t assay_min_s8(int8_t x, int8_t y) {
    return (int8_t)(y < x ? y : x);
}

/** The greater of two signed bytes. */
static inline int8_t assay_max_s8(int8_t x, int8_t y) {
    return (int8_t)(y > x ? y : x);
}

/** Whether an `int32_t` can hold a value. */
static inline bool assay_fits_s32(int64_t value) {
    return value >= INT32_MIN && value <= INT32_MAX;
}

/** Whether x + y lies outside the range of `int32_t`. */
static inline bool assay_add_overflows(int32_t x, int32_t y) {
    return !assay_fits_s32((int64_t)x + y);
}

/** Whether x * y lies outside the range of `int32_t`. */
static inline bool assay_mul_overflows(int32_t x, int32_t y) {
    return !assay_fits_s32((int64_t)x * y);
}

/** @} */
#endif
