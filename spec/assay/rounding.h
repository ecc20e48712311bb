/** @file
 * The named rounding schemes of quantized arithmetic.
 */
#ifndef ASSAY_ROUNDING_H
#define ASSAY_ROUNDING_H

#include <stdbool.h>
#include <stdint.h>

#include "portability.h"

/** @defgroup rounding Rounding schemes
 * @ingroup spec
 * Libraries turn a real result into a code in different ways, and each is legitimate. A kernel
 * declares its scheme, and at level `strict` must match it bit for bit.
 *
 * Write fl for rounding to binary32, and rne, rna and rnu for rounding to the nearest integer with
 * ties to even, away from zero and upward. A scheme has three forms:
 *
 * - **scale**, for an integer A and a multiplier @f$\sigma = M \cdot 2^{-(31+n)}@f$;
 * - **add**, for integers a and b with binary32 multipliers @f$\rho_a@f$ and @f$\rho_b@f$, where
 *   @f$S = a\rho_a + b\rho_b@f$;
 * - **quantize**, for a real x and a scale s, where @f$v = \mathrm{fl}(x / s)@f$.
 *
 * | scheme | scale | add | quantize |
 * |---|---|---|---|
 * | `precise` | rna(Aσ) | rna(S) | rna(v) |
 * | `fp32` | rne(fl(fl(A) fl(σ))) | rne(S in binary32) | rne(v) |
 * | `fp32_away` | as `fp32`, with rna | as `fp32`, with rna | rna(v) |
 * | `fp32_zero_first` | as `fp32` | as `fp32` | rne(v) |
 * | `double` | rna(rnu(AM / 2³¹) / 2ⁿ); for n < 0, rnu(Aσ) | rna(S) | rna(v) |
 * | `rndnu` | rnu(Aσ) | rnu(S) | rnu(v) |
 * | `qnnpack_add` | rna(Aσ) | rna((a rne(2ᵏρa) + b rne(2ᵏρb)) / 2ᵏ) | rna(v) |
 *
 * "S in binary32" rounds both products and their sum. In `qnnpack_add`,
 * @f$k = 21 - \lfloor \log_2 \max(|\rho_a|, |\rho_b|) \rfloor@f$. The zero point is added after the
 * rounding, except that `fp32_zero_first` adds it in binary32 just before.
 * @{
 */

/** A named scheme. */
typedef enum assay_rounding {
    ASSAY_ROUND_PRECISE,         /**< `precise`: the default. One rounding, ties away from zero. */
    ASSAY_ROUND_FP32,            /**< `fp32`: binary32 arithmetic, ties to even. */
    ASSAY_ROUND_FP32_AWAY,       /**< `fp32_away`: binary32 arithmetic, ties away from zero. */
    ASSAY_ROUND_FP32_ZERO_FIRST, /**< `fp32_zero_first`: the zero point is rounded with the value. */
    ASSAY_ROUND_DOUBLE,          /**< `double`, also named `q31` and `gemmlowp`: two roundings. */
    ASSAY_ROUND_RNDNU,           /**< `rndnu`, also named `single`: one rounding, ties upward. */
    ASSAY_ROUND_QNNPACK_ADD,     /**< `qnnpack_add`: addition with 22-bit multipliers. */
    ASSAY_ROUNDING_COUNT         /**< One more than the last scheme. */
} assay_rounding;

/** The positive real number `multiplier * 2^-(31 + shift)`. */
typedef struct assay_multiplier {
    int32_t multiplier; /**< M, from 2^30 to 2^31 - 1. */
    int32_t shift;      /**< n: positive shifts to the right. */
} assay_multiplier;

/** The name of a scheme, or `NULL` for a value that is none. */
ASSAY_API const char *assay_rounding_name(int32_t scheme);

/** The scheme with a name, or -1. */
ASSAY_API int32_t assay_rounding_named(const char *name);

/** The multiplier that equals a positive, finite binary32. Other values give M = 0. */
ASSAY_API assay_multiplier assay_multiplier_of(float scale);

/** The real value of a multiplier. */
ASSAY_API double assay_multiplier_value(assay_multiplier multiplier);

/** A scheme's **scale** form: a code before saturation, or NaN if `scheme` is none. */
ASSAY_API double assay_round_scale(int32_t scheme, int32_t accumulator, assay_multiplier multiplier,
                                   int32_t zero);

/** A scheme's **add** form: a code before saturation, or NaN if `scheme` is none. */
ASSAY_API double assay_round_add(int32_t scheme, int32_t a, float ratio_a, int32_t b, float ratio_b,
                                 int32_t zero);

/** A scheme's **quantize** form: a code before saturation, or NaN if `scheme` is none. */
ASSAY_API double assay_round_quantize(int32_t scheme, double value, float scale, int32_t zero);

/** @} */
#endif
