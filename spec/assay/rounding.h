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
 *
 * @par Where the schemes differ
 * Each entry is the code before saturation, with the zero point z. Inputs are rounded to binary32.
 *
 * The **scale** form. Ties part the schemes most often. `double` can also miss the nearest code where
 * there is no tie, as at 1.25 and -0.375. The `fp32` schemes can make a tie by rounding the product,
 * or an A above 2²⁴.
 *
 * | A | σ | z | `precise` | `fp32` | `fp32_away` | `fp32_zero_first` | `double` | `rndnu` | `qnnpack_add` |
 * |--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|
 * | 1 | 0.5 | 0 | 1 | 0 | 1 | 0 | 1 | 1 | 1 |
 * | 1 | 0.5 | 1 | 2 | 1 | 2 | 2 | 2 | 2 | 2 |
 * | -1 | 0.5 | 0 | -1 | 0 | -1 | 0 | 0 | 0 | -1 |
 * | -6 | 0.25 | 0 | -2 | -2 | -2 | -2 | -2 | -1 | -2 |
 * | -1 | 1.5 | 0 | -2 | -2 | -2 | -2 | -1 | -1 | -2 |
 * | 5 | 0.25 | 0 | 1 | 1 | 1 | 1 | 2 | 1 | 1 |
 * | -1 | 0.375 | 0 | 0 | 0 | 0 | 0 | -1 | 0 | 0 |
 * | 5 | 0.7 | 0 | 3 | 4 | 4 | 4 | 3 | 3 | 3 |
 * | 26345473 | 0x1p-18 | 0 | 101 | 100 | 101 | 100 | 101 | 101 | 101 |
 *
 * The **add** form. In the last row S is just above ½, and the 22-bit multiplier of `qnnpack_add`
 * brings it below.
 *
 * | a | ρa | b | ρb | z | `precise` | `fp32` | `fp32_away` | `fp32_zero_first` | `double` | `rndnu` | `qnnpack_add` |
 * |--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|
 * | 1 | 0.25 | 1 | 0.25 | 0 | 1 | 0 | 1 | 0 | 1 | 1 | 1 |
 * | 1 | 0.25 | 1 | 0.25 | 1 | 2 | 1 | 2 | 2 | 2 | 2 | 2 |
 * | -1 | 0.25 | -1 | 0.25 | 0 | -1 | 0 | -1 | 0 | -1 | 0 | -1 |
 * | 5 | 0.7 | 0 | 1 | 0 | 3 | 4 | 4 | 4 | 3 | 3 | 3 |
 * | 5 | 0.1 | 0 | 1 | 0 | 1 | 0 | 1 | 0 | 1 | 1 | 0 |
 *
 * The **quantize** form. In the last row, adding the zero point in binary32 makes a tie.
 *
 * | x | s | z | `precise` | `fp32` | `fp32_away` | `fp32_zero_first` | `double` | `rndnu` | `qnnpack_add` |
 * |--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|
 * | 1 | 2 | 0 | 1 | 0 | 1 | 0 | 1 | 1 | 1 |
 * | 1 | 2 | 1 | 2 | 1 | 2 | 2 | 2 | 2 | 2 |
 * | -5 | 2 | 0 | -3 | -2 | -3 | -2 | -3 | -2 | -3 |
 * | 0.500001 | 1 | 128 | 129 | 129 | 129 | 128 | 129 | 129 | 129 |
 *
 * @par Which library uses which
 *
 * | library | operations | scheme |
 * |---|---|---|
 * | gemmlowp; TensorFlow Lite by default; TOSA with double rounding | scale | `double` |
 * | TensorFlow Lite built for single rounding; TOSA without double rounding | scale | `rndnu` |
 * | XNNPACK | scale | `fp32` or `rndnu`, as the kernel's name says |
 * | standalone QNNPACK | convolution, fully connected | `double` |
 * | standalone QNNPACK | average pooling | `precise` |
 * | PyTorch's QNNPACK | convolution, fully connected, average pooling | `fp32` |
 * | both QNNPACKs | add | `qnnpack_add` |
 * | Compute Library | convolution | `double` |
 * | Compute Library | quantize in scalar code and most NEON tails | `fp32_away` |
 * | Compute Library | OpenCL quantization layer | `fp32` |
 * | Compute Library | the last step of OpenCL elementwise operators and pooling | `fp32_zero_first` |
 *
 * Compute Library's NEON vector code multiplies by fl(1 / s). On AArch64 it then rounds as
 * `fp32_zero_first` does, and on 32-bit Arm it truncates, which no scheme allows. TensorFlow Lite takes
 * M from a binary64 scale, so M can have 31 significant bits: give it as `multiplier` (LIN-6).
 *
 * `q31`, `gemmlowp`, `tflite` and `acl` are other names of `double`, and `single` of `rndnu`.
 * @{
 */

/** A named scheme. */
typedef enum assay_rounding {
    ASSAY_ROUND_PRECISE,         /**< `precise`: the default. One rounding, ties away from zero. */
    ASSAY_ROUND_FP32,            /**< `fp32`: binary32 arithmetic, ties to even. */
    ASSAY_ROUND_FP32_AWAY,       /**< `fp32_away`: binary32 arithmetic, ties away from zero. */
    ASSAY_ROUND_FP32_ZERO_FIRST, /**< `fp32_zero_first`: the zero point is rounded with the value. */
    ASSAY_ROUND_DOUBLE,          /**< `double`: two roundings, as in gemmlowp. */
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
