/** @file
 * Conversions between types.
 */
#ifndef ASSAY_CONVERSION_H
#define ASSAY_CONVERSION_H

#include "number.h"

/** @defgroup conversion Conversions
 * @ingroup spec
 * The input is `x`, of any shape. A case line's type is that of `x`, and `out.type` is the target.
 * `out` has the shape of `x`, and may be the same memory if their elements have the same size.
 *
 * | operator | from | to | default target |
 * |---|---|---|---|
 * | quantize | f32, f16, bf16 | qu8, qs8, qs16 | qu8 |
 * | dequantize | qu8, qs8, qs16 | f32, f16, bf16 | f32 |
 * | requantize | qu8, qs8, qs16, s32 | qu8, qs8, qs16 | the same type; qu8 from s32 |
 * | cast | f32, f16, bf16, u8, s8, s16, s32 | any other of these | f32; f16 from f32 |
 *
 * @clause{CVT-1,Element by element} Each output is the conversion of the input at the same
 * coordinates, and depends on no other.
 * @{
 */

/** The parameters of the conversions. */
typedef struct assay_conversion_params {
    int32_t overflow;   /**< An #assay_overflow; `saturate` by default. */
    int32_t multiplier; /**< M of CVT-7, from 2^30; 0, the default, to use the scales. */
    int32_t shift;      /**< n of CVT-7. */
} assay_conversion_params;

/** @} */

/** @defgroup op_quantize quantize
 * @ingroup conversion
 * @f[ q = \mathrm{round}(x / s_{out}) + z_{out} @f]
 * The default output has scale 1 and zero point 0.
 *
 * @clause{CVT-2,Rounding to a code} `core` applies QUANT-1. `strict` uses the declared scheme's
 * **quantize** form, which settles ties.
 *
 * @clause{CVT-3,Beyond the codes} Every finite input beyond the range of the codes saturates, even
 * where the quotient overflows s32 or binary32. At `strict` an infinity saturates too, and NaN
 * gives the zero point. At `core` those two may give anything (NUM-4).
 *
 * @par Accuracy
 * QUANT-1 admits multiplying by a rounded reciprocal, and adding the zero point before the
 * rounding. A reciprocal moves some near ties, so `strict` needs the division.
 *
 * @par Examples
 * The first three inputs are ties.
 * @code{.case}
 * quantize f32 x=5 x.values=-0.75,0.25,1.25,1e30,nan out.scale=0.5 out.zero=11
 * out: 9 12 14 255 any
 * lo: 9 11 13 255 any
 * hi: 10 12 14 255 any
 * strict: rounding=fp32
 * out: 9 11 13 255 11
 * strict: rounding=fp32_zero_first
 * out: 10 12 14 255 11
 * strict: rounding=rndnu
 * out: 10 12 14 255 11
 * @endcode
 *
 * @par Libraries
 * Compute Library's scalar helper is `fp32_away`, and its OpenCL layer `fp32`. Its NEON body
 * multiplies by the reciprocal and adds the zero point first; on 32-bit Arm it then truncates,
 * which fails. The scalar helper has no defined result for NaN, or for a quotient outside s32.
 *
 * @source{conversion}
 */

/** @defgroup op_dequantize dequantize
 * @ingroup conversion
 * @f[ y = s_x (q - z_x) @f]
 *
 * @clause{CVT-4,One multiplication} At `strict` the difference is exact and the product follows
 * NUM-1: it is rounded to the output, directly or through the accumulator. `core` adds
 * @f$\gamma_{3}s_x(|q|+|z_x|)@f$.
 *
 * @clause{CVT-5,A scale for each channel} `x` may have a scale, a zero point or both for each
 * position on its first axis, where weights have their output channels. This needs the capability
 * `per_channel`.
 *
 * @par Accuracy
 * The term of `core` admits scaling the code and the zero point separately, which takes three
 * roundings. In binary32 it is below 10⁻⁴ of a step for 8-bit codes.
 *
 * @par Examples
 * @code{.case}
 * dequantize qu8 x=3 x.values=0,128,255 x.scale=0.5 x.zero=128
 * out: -64 0 63.5
 *
 * dequantize qs8 x=2x2 x.values=1,-2,1,-2 x.scale=0.5,4 x.zero=0,1 out.type=f16
 * out: 0.5 -1 0 -12
 * @endcode
 *
 * @par Libraries
 * Compute Library subtracts first and multiplies in binary32. Its per-channel type has no zero
 * points.
 *
 * @source{conversion}
 */

/** @defgroup op_requantize requantize
 * @ingroup conversion
 * @f[ q_{out} = \mathrm{round}\left(\frac{s_x}{s_{out}} (q - z_x)\right) + z_{out} @f]
 * An s32 input has scale 1 and zero point 0. The default output has the input's scale. Its zero
 * point is the input's, moved by 128 between qu8 and qs8, and otherwise saturated.
 *
 * @clause{CVT-6,Changing the scale} `strict` uses the **scale** form on the code less its zero
 * point, with @f$\sigma=\mathrm{fl}(s_x/s_{out})@f$. `core` applies QUANT-1 and QUANT-3. The result
 * saturates, however large the product is. The capability `wide_scale` is needed unless 2⁻³² ≤ σ <
 * 1 from s32, or 2⁻⁸ ≤ σ < 2⁷ between codes of one size. That range is 256 times higher from 8 to
 * 16 bits, and 256 times lower from 16 to 8.
 *
 * @clause{CVT-7,A multiplier in place of scales} With `multiplier=M shift=n`, σ is
 * @f$M\cdot2^{-(31+n)}@f$ and both scales are 1. The zero points still apply, and that of the
 * output is 0 by default. This needs the capability `fixed_point`.
 *
 * @par Accuracy
 * From s32 this is the last stage of a quantized convolution, so it tests a rounding scheme on any
 * accumulator, up to the ends of s32.
 *
 * @par Examples
 * The second example has σ = ¼. Rounding twice takes 1.25 to 2.
 * @code{.case}
 * requantize qu8 x=3 x.values=0,128,255 x.scale=0.5 x.zero=128 out.type=qs8
 * out: -128 0 127
 *
 * requantize s32 x=4 x.values=-6,5,10,2147483647 out.type=qs8 multiplier=1073741824 shift=1
 * out: -2 1 3 127
 * strict: rounding=double
 * out: -2 2 3 127
 * strict: rounding=rndnu
 * out: -1 1 3 127
 * strict: rounding=fp32
 * out: -2 1 2 127
 * @endcode
 *
 * @par Libraries
 * QNNPACK has the schemes `fp32`, `precise` and `double`, for 2⁻³² ≤ σ < 1. For σ ≥ 1, TensorFlow
 * Lite first shifts the input left in 32 bits, which can overflow.
 *
 * @source{conversion}
 */

/** @defgroup op_cast cast
 * @ingroup conversion
 * @f[ y = x @f]
 * `overflow` is `saturate` by default, or `wrap`. A float target ignores it.
 *
 * @clause{CVT-8,To a float} The output is the nearest value, with ties to even, and is infinite
 * beyond the range. An s32 may be rounded to binary32 first. NUM-4 and NUM-5 apply.
 *
 * @clause{CVT-9,To an integer} A fraction is dropped, toward zero. With `saturate`, a value beyond
 * the range gives the nearest end. With `wrap`, it gives the value in range that equals it modulo
 * 2ⁿ, for an n-bit target.
 *
 * @clause{CVT-10,Floats that are no integer} With `saturate`, `strict` takes an infinity to the
 * nearest end and NaN to 0; `core` accepts anything for them (NUM-4). With `wrap`, both levels
 * accept anything for them, and for a float whose whole part lies outside s32.
 *
 * @par Accuracy
 * Both levels are exact, so making a bf16 by dropping the low bits fails. Wrapping stops at s32
 * because processors convert a float to 32 bits first, and disagree beyond that range.
 *
 * @par Examples
 * @code{.case}
 * cast f32 x=4 x.values=2049,2051,65519,65520
 * out: 2048 2052 65504 inf
 *
 * cast f32 x=5 x.values=-200,-1.9,2.9,3e9,nan out.type=s8
 * out: -128 -1 2 127 any
 * strict:
 * out: -128 -1 2 127 0
 *
 * cast s16 x=3 x.values=-1,255,300 out.type=u8 overflow=wrap
 * out: 255 255 44
 *
 * cast f32 x=3 x.values=-1.5,300.5,3e9 out.type=u8 overflow=wrap
 * out: 255 44 any
 * @endcode
 *
 * @par Libraries
 * C leaves a float outside the target's range undefined. The x86 instructions give the lowest s32
 * for it, so a kernel that only packs their result fails on large positive inputs. Arm's
 * instructions and OpenCL's saturating conversions follow `saturate`.
 *
 * @source{conversion}
 */

#endif
