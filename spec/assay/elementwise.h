/** @file
 * Elementwise operators: functions of two elements.
 */
#ifndef ASSAY_ELEMENTWISE_H
#define ASSAY_ELEMENTWISE_H

#include "number.h"

#include "integer.h"
#include "pixelwise.h"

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
 *
 * @clause{ELT-5,Integers are exact} An integer output starts from the exact result, whatever the
 * types of the inputs. If the output's type cannot hold that, `overflow=saturate`, the default, gives
 * the nearest value that it can, and `overflow=wrap` the one that is congruent modulo 2ⁿ for n bits.
 * `overflow` has no effect on floats or codes, which follow NUM-6.
 *
 * @clause{ELT-6,Clamping integers} For an integer output, the limits of `clamp` are rounded to the
 * nearest integers, with ties to even. They limit the exact result before `overflow` applies. A limit
 * is at most 2⁶¹ in magnitude, or is the infinity that leaves its side open.
 *
 * | operators | floats | codes | integers |
 * |---|---|---|---|
 * | add, sub, mul | f32, f16, bf16 | qu8, qs8, qs16 | u8, s16, s32; any mix of u8 and s16 to s16 |
 * | min, max | the same | the same | u8, s8, s16, s32 |
 * | squared_diff, prelu | the same | the same | u8, s16, s32 |
 * | pixelwise_mul | the same | the same | u8, s16; any mix of them to s16 |
 * | div, power, bias_add | the same | none | none |
 * | magnitude | none | none | s16, s32 |
 * | phase | none | none | s16 or s32 to u8 |
 * | add_overflows, mul_overflows | none | none | s32 to u8 |
 *
 * All but the last three rows take `clamp`. A product of codes has 32 bits, so mul, prelu and
 * pixelwise_mul refuse qs16 zero points that could make it overflow; zero points of 0 never do.
 * @{
 */

/** The parameters of the elementwise operators. */
typedef struct assay_elementwise_params {
    float clamp[2];   /**< The fused limits in real units (NUM-7); infinite by default. */
    int32_t overflow; /**< An #assay_overflow. */
    float scale;      /**< The factor of pixelwise_mul, from 0 to 1 (ELT-21); 1 by default. */
    int32_t round;    /**< The #assay_pixelwise_round of pixelwise_mul. */
    int32_t block;    /**< The channels in a block of bias_add: 4, or by default 0 for no blocks. */
    int32_t norm;     /**< The #assay_magnitude_norm of magnitude. */
    int32_t range;    /**< The #assay_phase_range of phase. */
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
 *
 * add u8 x=2 x.values=200,3 y=1 y.values=100 overflow=wrap
 * out: 44 103
 *
 * add u8 x=2 x.values=200,3 y=2 y.type=s16 y.values=32700,-10
 * out: 32767 -7
 * @endcode
 *
 * @par Libraries
 * Compute Library adds in binary32. QNNPACK uses the scheme `qnnpack_add`. XNNPACK has 21-bit
 * multipliers and rounds ties upward.
 *
 * @source{elementwise_arithmetic}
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
 *
 * mul s32 x=2 x.values=2147483647,-65536 y=2 y.values=2147483647,65537 overflow=wrap
 * out: 1 -65536
 * @endcode
 *
 * @par Libraries
 * Compute Library multiplies the real values in binary32; TensorFlow Lite rounds twice.
 *
 * @source{elementwise_arithmetic}
 */

/** @defgroup op_sub sub
 * @ingroup elementwise
 * @f[ \mathit{out} = x - y @f]
 *
 * @clause{ELT-7,Quantized subtraction} It is the addition of ELT-3 with -b in place of b.
 *
 * @par Accuracy
 * That of add. The default quantized output spans every possible difference.
 *
 * @par Examples
 * @code{.case}
 * sub f32 x=1 x.values=1 y=3 y.values=0.25,1,4
 * out: 0.75 0 -3
 *
 * sub u8 x=2 x.values=5,200 y=2 y.values=10,50
 * out: 0 150
 *
 * sub u8 x=2 x.values=5,200 y=2 y.values=10,50 out.type=s16
 * out: -5 150
 *
 * sub qs8 x=2 x.values=1,9 x.scale=0.5 y=1 y.values=8 y.scale=0.25 out.scale=1 out.zero=0
 * out: -2 3
 * lo: -2 2
 * hi: -1 3
 * @endcode
 *
 * @par Libraries
 * Compute Library subtracts codes in binary32. Its NEON kernel has no qs16.
 *
 * @source{elementwise_arithmetic}
 */

/** @defgroup op_div div
 * @ingroup elementwise
 * @f[ \mathit{out} = x / y @f]
 *
 * @clause{ELT-8,Division} A quotient is within 2.5 ULP of the accumulator at `core`, and correctly
 * rounded at `strict`. No reciprocal is a listed intermediate, so this holds for the largest y too.
 *
 * @clause{ELT-9,Division by zero} Any other finite x divided by zero is an infinity, whose sign is
 * the product of theirs. 0 / 0 is NaN at `strict`, and anything at `core`.
 *
 * @par Accuracy
 * 2.5 ULP is what OpenCL allows. It admits multiplying by a rounded reciprocal where that is a normal
 * number, and fails a reciprocal estimate that was refined too few times.
 *
 * @par Examples
 * @code{.case}
 * div f32 x=4 x.values=1,-3,2,0 y=4 y.values=4,0,3,0
 * out: 0.25 -inf 0.666666687 any
 *
 * div f32 x=2 x.values=1,0 y=2 y.values=3,0
 * strict:
 * out: 0x1.555556p-2 nan
 * lo: 0x1.555556p-2 nan
 * hi: 0x1.555556p-2 nan
 * @endcode
 *
 * @par Libraries
 * Compute Library divides f32 and f16 only, and its tests let 1% of the elements fail.
 *
 * @source{elementwise_arithmetic}
 */

/** @defgroup op_min min
 * @ingroup elementwise
 * @f[ \mathit{out} = \min(x, y) @f]
 *
 * @clause{ELT-10,Selection is exact} A float or integer minimum or maximum is one of the inputs. At
 * `strict`, a NaN on either side gives NaN.
 *
 * @clause{ELT-11,Quantized selection} Each input goes to the output by the **scale** form, with
 * @f$\sigma = \mathrm{fl}(s_x / s_{out})@f$ or @f$\mathrm{fl}(s_y / s_{out})@f$, and the lesser or
 * greater code is the result. `core` adds the term of QUANT-3. Usually all three tensors are
 * quantized alike, which is the default if the inputs are; anything else needs the capability
 * `rescale`.
 *
 * @par Accuracy
 * Nothing needs rounding unless the scales differ. Rounding keeps order, so selecting before it or
 * after it meets the same bound. For unlike inputs the default output spans every possible result.
 *
 * @par Examples
 * The last example compares 5 and 20 with 10: the real values count, not the codes.
 * @code{.case}
 * min f32 x=3 x.values=1,nan,-2 y=3 y.values=0.5,1,nan
 * strict:
 * out: 0.5 nan nan
 *
 * min s8 x=2 x.values=-128,127 y=1 y.values=-1
 * out: -128 -1
 *
 * min qu8 x=2 x.values=10,40 x.scale=0.5 y=1 y.values=5 y.scale=2 out.scale=1 out.zero=0
 * out: 5 10
 * @endcode
 *
 * @par Libraries
 * Compute Library selects among the real values in binary32, and the vector loop of its NEON kernel
 * then truncates qs8. nnacl's `MinInt8` is assay_min_s8().
 *
 * @source{elementwise_arithmetic}
 */

/** @defgroup op_max max
 * @ingroup elementwise
 * @f[ \mathit{out} = \max(x, y) @f]
 *
 * @par Accuracy
 * That of min (ELT-10, ELT-11).
 *
 * @par Examples
 * @code{.case}
 * max f16 x=2x1 x.values=-1,3 y=2 y.values=-2,2
 * out: -1 2 3 3
 *
 * max s32 x=2 x.values=16777217,-5 y=1 y.values=16777216
 * out: 16777217 16777216
 * @endcode
 *
 * @par Libraries
 * As for min. nnacl's `MaxInt8` is assay_max_s8().
 *
 * @source{elementwise_arithmetic}
 */

/** @defgroup op_squared_diff squared_diff
 * @ingroup elementwise
 * @f[ \mathit{out} = (x - y)^2 @f]
 *
 * @clause{ELT-12,Squared difference} At both levels a float result is within @f$\gamma_3@f$ of its
 * magnitude, plus half the smallest subnormal, and is not negative.
 *
 * @clause{ELT-13,Quantized squared difference} With a and b the codes less their zero points, `strict`
 * applies the **quantize** form to @f$\mathrm{fl}(d^2)@f$, where
 * @f$d = \mathrm{fl}(\mathrm{fl}(a s_x) - \mathrm{fl}(b s_y))@f$. `core` lets the real difference move
 * by @f$\gamma_8@f$ times the magnitudes of the scaled codes and zero points, and then applies QUANT-1.
 *
 * @par Accuracy
 * The rounding of the difference counts twice, and that of the square once. Expanding the square
 * cancels where x is near y, and fails. The default quantized output spans every possible result.
 *
 * @par Examples
 * @code{.case}
 * squared_diff f32 x=2 x.values=1,4097 y=2 y.values=-2,4096.5
 * out: 9 0.25
 *
 * squared_diff s32 x=2 x.values=2147483647,3 y=2 y.values=-2147483648,10
 * out: 2147483647 49
 *
 * squared_diff s32 x=1 x.values=2147483647 y=1 y.values=-2147483648 overflow=wrap
 * out: 1
 *
 * squared_diff qu8 x=1 x.values=3 x.scale=1 y=1 y.values=16 y.scale=0.5 out.scale=4 out.zero=0
 * out: 6
 * @endcode
 *
 * @par Libraries
 * Compute Library's integer kernels always wrap, which is `overflow=wrap`.
 *
 * @source{elementwise_arithmetic}
 */

/** @defgroup op_power power
 * @ingroup elementwise
 * @f[ \mathit{out} = x^y @f]
 *
 * @clause{ELT-14,The budget of power} The result is within 4 ULP of the accumulator at `strict`. At
 * `core` it is within 16 ULP plus @f$4\,\mathrm{eps}\,|y \ln |x||@f$ of its magnitude. It never has
 * the wrong sign, and ACT-4 applies.
 *
 * @clause{ELT-15,The domain of power} The function is `pow` of IEEE 754. A negative x with a whole y
 * gives a result of the sign of @f$(-1)^y@f$. With any other finite y it gives NaN at `strict`, and
 * anything at `core`. @f$0^0@f$ is 1, and zero to a negative power is infinite. Results for a zero x
 * are exact, as are those that NUM-4 asks for at `strict`.
 *
 * @par Accuracy
 * OpenCL allows 16 ULP. The second term admits @f$\exp(y \ln |x|)@f$: a logarithm within 3 ULP and
 * one multiplication change the exponent by less than 4 eps of its magnitude, and that change is the
 * relative error of the result. `strict` needs a logarithm with extra precision.
 *
 * @par Examples
 * @code{.case}
 * power f32 x=6 x.values=2,9,-2,0,0,-8 y=6 y.values=10,0.5,-3,0,-2,0.5
 * out: 1024 3 -0.125 1 inf any
 *
 * power f32 x=3 x.values=1,nan,-8 y=3 y.values=nan,0,0.5
 * strict:
 * out: 1 1 nan
 * @endcode
 *
 * @par Libraries
 * The vector loop of Compute Library's NEON kernel computes exp(y ln x), which is wrong for x ≤ 0.
 * Its tail calls the C library.
 *
 * @source{elementwise_arithmetic}
 */

/** @defgroup op_prelu prelu
 * @ingroup elementwise
 * @f[ \mathit{out} = \begin{cases} x & x > 0 \\ x \cdot y & \text{otherwise} \end{cases} @f]
 *
 * @clause{ELT-16,The slope} y is the slope, of any sign and size. It broadcasts by ELT-2, so a slope
 * with one axis follows the last axis of x. A positive x is passed on exactly. For NUM-4, every
 * output depends on its slope. A zero x with an infinite or NaN slope may give anything at `strict`
 * too, since either branch may take it.
 *
 * @clause{ELT-17,Quantized prelu} A code above the zero point goes to the output by the **scale** form
 * with @f$\sigma = \mathrm{fl}(s_x / s_{out})@f$, and any other by ELT-4. `core` adds the term of
 * QUANT-3. This σ outside 2⁻⁸ to 2⁷ needs the capability `wide_scale`, as does that of ELT-4 outside
 * its range.
 *
 * @par Accuracy
 * The product follows NUM-1. The default quantized output spans every possible result.
 *
 * @par Examples
 * @code{.case}
 * prelu f32 x=2x2 x.values=-4,-4,3,3 y=2 y.values=0.25,2
 * out: -1 -8 3 3
 *
 * prelu s16 x=3 x.values=-300,-3,7 y=1 y.values=200
 * out: -32768 -600 7
 *
 * prelu qs8 x=2 x.values=-8,6 x.scale=1 y=1 y.values=2 y.scale=0.25 out.scale=2 out.zero=0
 * out: -2 3
 * @endcode
 *
 * @par Libraries
 * Compute Library's integer kernels always wrap, which is `overflow=wrap`.
 *
 * @source{elementwise_arithmetic}
 */

/** @defgroup op_bias_add bias_add
 * @ingroup elementwise
 * @f[ \mathit{out}_{\ldots c} = x_{\ldots c} + \mathit{bias}_c @f]
 * The inputs are `x` and `bias`, which has one axis. `out` has the shape of x.
 *
 * @clause{ELT-18,A bias for each channel} Without `block`, the bias has one element for each position
 * on the last axis of x. It is never broadcast along that axis.
 *
 * @clause{ELT-19,Blocked channels} With `block=4`, x has the shape blocks × pixels × 4 and the bias
 * has 4 · blocks elements. Element (b, p, l) gets bias element 4b + l.
 *
 * @par Accuracy
 * One addition (NUM-1).
 *
 * @par Examples
 * @code{.case}
 * bias_add f32 x=2x2 x.values=1,2,3,4 bias=2 bias.values=10,-3 clamp=0,inf
 * out: 11 0 13 1
 *
 * bias_add f32 x=2x2x4 x.values=1 bias=8 bias.values=0,1,2,3,4,5,6,7 block=4 clamp=0,6
 * out: 1 2 3 4 1 2 3 4 5 6 6 6 5 6 6 6
 * @endcode
 *
 * @par Libraries
 * nnacl's `BiasAdd` is `block=4` in place. `BiasAddRelu` adds `clamp=0,inf`, and `BiasAddRelu6`
 * `clamp=0,6`.
 *
 * @source{elementwise}
 */

/** @defgroup op_add_overflows add_overflows
 * @ingroup elementwise
 * @f[ \mathit{out} = [\, x + y \notin [-2^{31}, 2^{31} - 1] \,] @f]
 *
 * @clause{ELT-20,Overflow tests} The output is 1 if the exact sum or product lies outside the range of
 * s32, and otherwise 0. This holds for every pair.
 *
 * @par Accuracy
 * Exact. assay_add_overflows() is the same test for one pair.
 *
 * @par Examples
 * @code{.case}
 * add_overflows s32 x=2x1 x.values=2147483647,-2147483648 y=3 y.values=1,0,-2147483648
 * out: 1 0 0 0 0 1
 * @endcode
 *
 * @par Libraries
 * nnacl's `isAddOverflow` adds first and then inspects the sum, which C leaves undefined. Even where
 * the sum wraps, it misses the pair (-2³¹, -2³¹).
 *
 * @source{elementwise_arithmetic}
 */

/** @defgroup op_mul_overflows mul_overflows
 * @ingroup elementwise
 * @f[ \mathit{out} = [\, x \cdot y \notin [-2^{31}, 2^{31} - 1] \,] @f]
 *
 * @par Accuracy
 * Exact (ELT-20). assay_mul_overflows() is the same test for one pair.
 *
 * @par Examples
 * @code{.case}
 * mul_overflows s32 x=4 x.values=-1,65536,-65536,46340 y=4 y.values=-2147483648,32768,32768,46340
 * out: 1 1 0 0
 * @endcode
 *
 * @par Libraries
 * nnacl's `isMulOverflow` multiplies first and then divides. Optimizers remove that test, and without
 * them the pair (-1, -2³¹) traps on x86.
 *
 * @source{elementwise_arithmetic}
 */

#endif
