/** @file
 * Elementwise operators: functions of two elements.
 */
#ifndef ASSAY_ELEMENTWISE_H
#define ASSAY_ELEMENTWISE_H

#include <stdint.h>

/** @defgroup elementwise Elementwise operators
 * @ingroup spec
 * The inputs are `x` and `y`. `out` may be the memory of `x` if their shapes agree.
 *
 * @clause{ELT-1,Element by element} Each output is the operator's function of the two inputs at its
 * coordinates, and depends on no others.
 *
 * @clause{ELT-2,Broadcasting} Shapes are aligned at their last axes, as in NumPy, and a missing axis
 * has extent 1. On each axis the extents are equal, or one of them is 1 and that element is used for
 * the whole axis. Either input may be the smaller one.
 * @{
 */

/** The parameters of the elementwise operators. */
typedef struct assay_elementwise_params {
    float clamp[2]; /**< The fused limits in real units (NUM-7); infinite by default. */
} assay_elementwise_params;

/** @} */

/** @defgroup op_add add
 * @ingroup elementwise
 * @f[ \mathit{out} = x + y @f]
 *
 * @clause{ELT-3,Quantized addition} Each input has its own scale and zero point. `strict` uses the
 * **add** form on the codes a and b less their zero points, with
 * @f$\rho_a = \mathrm{fl}(s_x / s_{out})@f$ and @f$\rho_b = \mathrm{fl}(s_y / s_{out})@f$. `core`
 * adds @f$2^{-21} \max(\rho_a, \rho_b) (|a| + |b| + 8)@f$ to QUANT-1. A ratio outside 2⁻⁸ to 2⁷
 * needs the capability `wide_scale`.
 *
 * @par Accuracy
 * Floats follow NUM-1. Integer kernels round both ratios to a fixed point 20 or more bits below the
 * larger one's leading bit, which gives the term in |a| + |b|. Some round each scaled input to that
 * point as well, which gives the 8. The default quantized output spans every possible sum.
 *
 * @par Examples
 * The quantized sums are 1.5 and 1.75. `core` lets the tie go either way.
 * @code{.case}
 * add f32 x=2x2 x.values=1,2,3,4 y=2 y.values=10,20 clamp=0,23
 * out: 11 22 13 23
 *
 * add qu8 x=2 x.values=2,2 x.scale=0.5 y=2 y.values=12,13 y.scale=0.25 y.zero=10 out.scale=1
 * out: 2 2
 * lo: 1 2
 * hi: 2 2
 * @endcode
 *
 * @par Libraries
 * Compute Library adds in binary32. QNNPACK uses the scheme `qnnpack_add`. XNNPACK has 21-bit
 * multipliers and rounds ties upward.
 */

/** @defgroup op_mul mul
 * @ingroup elementwise
 * @f[ \mathit{out} = x \cdot y @f]
 *
 * @clause{ELT-4,Quantized multiplication} The product of the codes less their zero points is exact.
 * `strict` takes it to the output by the **scale** form, with
 * @f$\sigma = \mathrm{fl}(\mathrm{fl}(s_x s_y) / s_{out})@f$. `core` adds the term of QUANT-3. A σ
 * outside 2⁻¹⁶ to 1 needs the capability `wide_scale`.
 *
 * @par Accuracy
 * Floats follow NUM-1. The default quantized output spans every possible product.
 *
 * @par Examples
 * @code{.case}
 * mul f32 x=2x1 x.values=2,-3 y=1x2 y.values=0.5,4
 * out: 1 8 -1.5 -12
 *
 * mul qu8 x=2 x.values=20,255 x.scale=0.5 x.zero=10 y=1 y.values=7 y.scale=0.25 out.scale=0.5
 * out: 18 255
 * @endcode
 *
 * @par Libraries
 * Compute Library multiplies the real values in binary32; TensorFlow Lite rounds twice.
 */

#endif
