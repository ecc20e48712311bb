/** @file
 * Activations: functions of one element.
 */
#ifndef ASSAY_ACTIVATION_H
#define ASSAY_ACTIVATION_H

#include <stdint.h>

/** @defgroup activation Activations
 * @ingroup spec
 * The input is `x`, of any shape. `out` has the same shape and may be the same memory.
 *
 * @clause{ACT-1,Element by element} Each output is the operator's function of the input at the same
 * coordinates, and depends on no other.
 *
 * @clause{ACT-2,Float limits are exact} A float output of relu, brelu or lu_brelu is the input or
 * one of the limits, rounded to the output's type.
 *
 * @clause{ACT-3,Quantized limits} These three limit the code to the zero point and to the limits
 * quantized like the input. The **scale** form with @f$\sigma = \mathrm{fl}(s_x / s_{out})@f$ then
 * takes it to the output. `core` also accepts limiting the real value and rounding once, and adds
 * the term of QUANT-3. The usual and default output is quantized like the input; any other needs
 * the capability `rescale`.
 *
 * @clause{ACT-4,Budgets hold everywhere} A function's budget holds for every finite input. An
 * exponential that overflows inside the function excuses nothing. Each budget also covers the
 * reference, which relies on the C library's `double` result to within 2⁻⁴⁸ of its magnitude.
 *
 * @clause{ACT-5,Quantized functions} A quantized function is its float function of the real input,
 * within the level's budget and the rounding of that input to binary32. `core` then applies QUANT-1
 * and `strict` the **quantize** form.
 *
 * @clause{ACT-8,What a budget counts} eps and ULP are those of the accumulator, and `core` never
 * allows less than `strict`. An f16 or bf16 output is any value within the budget, rounded to
 * nearest (NUM-1), so a kernel that computes in one of those types declares it as its accumulator.
 * An *underflow* is the smallest normal number at `core`, and half the smallest subnormal at
 * `strict`.
 *
 * @clause{ACT-9,Outside the domain} At `strict`, sqrt, rsqrt and log of a negative number are NaN,
 * log of either zero is -∞, and rsqrt of a zero is the infinity of its sign. At `core` these
 * results may be anything, and so may rsqrt and log of a subnormal, which can act as zero (NUM-5).
 *
 * At `strict`, an infinite input gives the function's limit wherever it has one, within the budget.
 * The exceptions are products of infinity and zero, which are NaN (NUM-4): swish, hard_swish and gelu
 * of -∞, and any operator whose factor on an infinite x is 0.
 *
 * Unless its page says otherwise, a `strict` budget counts 1 ULP for each elementary function and
 * half for each arithmetic operation, and doubles the total because a ULP halves at the foot of a
 * binade. Figures for oneDNN were measured on version 2.6.3.
 *
 * | types | operators |
 * |---|---|
 * | f32, f16, bf16 | all |
 * | qu8, qs8, qs16 | relu, relu6, brelu, lu_brelu, logistic, tanh |
 * | qu8, qs8 | leaky_relu, hard_sigmoid, hard_swish |
 * @{
 */

/** The parameters of the activations. */
typedef struct assay_activation_params {
    float alpha; /**< The factor outside the function. */
    float beta;  /**< The factor inside tanh, or the offset of linear. */
    float min;   /**< The lower limit. */
    float max;   /**< The upper limit, which is not below the lower one. */
} assay_activation_params;

/** @} */

/** @defgroup op_relu relu
 * @ingroup activation
 * @f[ y = \max(0, x) @f]
 *
 * @par Accuracy
 * Exact (ACT-2, ACT-3): nothing needs rounding unless the output has another scale.
 *
 * @par Examples
 * @code{.case}
 * relu f32 x=4 x.values=-2,-0.5,0,3
 * out: 0 0 0 3
 *
 * relu qu8 x=3 x.values=90,100,107 x.scale=1 x.zero=100 out.scale=4 out.zero=0
 * out: 0 0 2
 * lo: 0 0 2
 * @endcode
 *
 * @par Libraries
 * Compute Library's reference takes NaN to 0, and nnacl's scalar code keeps it. When Compute
 * Library's NEON kernel changes the scale it truncates, so it gives 1 for the last element above.
 */

/** @defgroup op_relu6 relu6
 * @ingroup activation
 * @f[ y = \min(6, \max(0, x)) @f]
 * This is brelu with `max=6`, and its clauses apply.
 *
 * @par Accuracy
 * Exact (ACT-2, ACT-3).
 *
 * @par Examples
 * @code{.case}
 * relu6 f16 x=3 x.values=-1,2.5,7
 * out: 0 2.5 6
 *
 * relu6 qs8 x=3 x.values=-128,-3,127 x.scale=0.25 x.zero=-10
 * out: -10 -3 14
 * @endcode
 *
 * @par Libraries
 * nnacl's scalar code keeps NaN. Compute Library has it as a bounded relu, and QNNPACK as clamp.
 */

/** @defgroup op_brelu brelu
 * @ingroup activation
 * @f[ y = \min(\mathit{max}, \max(0, x)) @f]
 * `max` is 6 by default, and is not negative.
 *
 * @par Accuracy
 * Exact (ACT-2, ACT-3).
 *
 * @par Examples
 * The limit 1.3 lies between two input codes. Quantizing it first gives 12, and rounding once gives
 * 10. `core` accepts both.
 * @code{.case}
 * brelu f32 x=3 x.values=-1,2.5,7 max=6
 * out: 0 2.5 6
 *
 * brelu qu8 x=2 x.values=1,9 x.scale=0.5 out.scale=0.125 max=1.3
 * out: 4 12
 * lo: 4 10
 * hi: 4 12
 * @endcode
 *
 * @par Libraries
 * Compute Library's kernels quantize the limit first; its reference rounds once.
 */

/** @defgroup op_lu_brelu lu_brelu
 * @ingroup activation
 * @f[ y = \min(\mathit{max}, \max(\mathit{min}, x)) @f]
 * `min` and `max` are -1 and 1 by default.
 *
 * @par Accuracy
 * Exact (ACT-2, ACT-3).
 *
 * @par Examples
 * @code{.case}
 * lu_brelu f32 x=3 x.values=-3,0.25,3 min=-1 max=2
 * out: -1 0.25 2
 *
 * lu_brelu qu8 x=3 x.values=0,129,255 x.scale=0.5 x.zero=128 min=-1 max=2
 * out: 126 129 132
 * @endcode
 *
 * @par Libraries
 * Compute Library names the upper limit a and the lower one b. QNNPACK calls the operator clamp.
 */

/** @defgroup op_logistic logistic
 * @ingroup activation
 * @f[ y = \frac{1}{1 + e^{-x}} @f]
 * The usual and default quantized output spans 0 to 1: scale 1/256 and zero point 0 in qu8. Any
 * other needs the capability `rescale`.
 *
 * @clause{ACT-6,The budget of logistic} `core` allows 8 eps |y| + 2 eps, but never a negative
 * result. `strict` allows 4 ULP.
 *
 * @par Accuracy
 * With OpenCL's limits, the exponential (3 ULP), the sum and the division (2.5 ULP) come to 6 eps,
 * which is rounded up to a power of two. The floor admits the form ½ + ½ tanh(x / 2), whose error is
 * absolute: half of 5 ULP just below 1, and one rounding. `strict` has no floor, so it checks the
 * tail below x = -15, where `core` accepts 0. Its 4 ULP is a 1 ULP exponential and two correctly
 * rounded operations, each counted twice because a ULP halves at the foot of a binade.
 *
 * @par Examples
 * @code{.case}
 * logistic f32 x=4 x.values=-200,0,1,200
 * out: 0 0.5 0.731058598 1
 *
 * logistic qu8 x=3 x.values=0,128,144 x.scale=1/16 x.zero=128
 * out: 0 128 187
 * @endcode
 *
 * @par Libraries
 * Compute Library and QNNPACK take only the usual quantized output. QNNPACK calls the operator
 * sigmoid.
 */

/** @defgroup op_tanh tanh
 * @ingroup activation
 * @f[ y = \alpha \tanh(\beta x) @f]
 * `alpha` and `beta` are 1 by default; other values need the capability `coefficients`. The usual
 * and default quantized output spans -|α| to |α|: scale 1/128 and zero point 128 in qu8 when α is 1.
 * Any other needs the capability `rescale`.
 *
 * @clause{ACT-7,The budget of tanh} `core` allows 8 eps |y| + 5 eps |α|. `strict` allows 6 ULP, and
 * |α| times the smallest subnormal for a product βx that underflows.
 *
 * @par Accuracy
 * OpenCL's 5 ULP and the two multiplications come to 6 eps, which is rounded up to a power of two.
 * The floor admits the forms 2 logistic(2x) - 1 and (e²ˣ - 1) / (e²ˣ + 1), which cancel near 0.
 * `strict` has 4 ULP for the function and one for each multiplication.
 *
 * @par Examples
 * @code{.case}
 * tanh f32 x=3 x.values=-100,0,0.5 alpha=2 beta=2
 * out: -2 0 1.52318835
 *
 * tanh qu8 x=3 x.values=0,128,144 x.scale=1/16 x.zero=128
 * out: 0 128 225
 * @endcode
 *
 * @par Libraries
 * In Compute Library both factors default to 0, which makes the function 0 everywhere.
 */

/** @defgroup op_leaky_relu leaky_relu
 * @ingroup activation
 * @f[ y = \begin{cases} x & x > 0 \\ \alpha x & x \le 0 \end{cases} @f]
 * `alpha` is 0.01 by default. It may be negative or above 1.
 *
 * @clause{ACT-10,Float leaky_relu} A positive input is passed on exactly. Any other takes one
 * multiplication (NUM-1) by the binary32 α, which only a narrower accumulator may round first.
 *
 * @clause{ACT-11,Quantized leaky_relu} In place of ACT-5, the **scale** form takes the code less
 * its zero point to the output. For a positive input @f$\sigma=\mathrm{fl}(s_x/s_{out})@f$. For any
 * other, σ is that times |α| in binary32, and the integer is multiplied by the sign of α. `core`
 * adds the term of QUANT-3. The default output is quantized like the input. A ratio of scales
 * outside 2⁻⁸ to 2⁷ needs the capability `wide_scale`, and a slope outside 0 < α ≤ 1 needs
 * `coefficients`.
 *
 * @par Accuracy
 * The form max(x, αx) is right only for α ≤ 1. Slopes such as 0.1 put many codes on or near a tie,
 * where `strict` shows a vector body and a scalar tail that round differently.
 *
 * @par Examples
 * @code{.case}
 * leaky_relu f32 x=3 x.values=-4,0,3 alpha=0.25
 * out: -1 0 3
 *
 * leaky_relu qu8 x=3 x.values=90,100,107 x.scale=1 x.zero=100 alpha=0.25
 * strict: rounding=fp32
 * out: 98 100 107
 * @endcode
 *
 * @par Libraries
 * QNNPACK takes slopes in 0 < α ≤ 1, and applies the slope after the ratio of the scales, which can
 * move a near tie. Compute Library's slope defaults to 0.
 */

/** @defgroup op_elu elu
 * @ingroup activation
 * @f[ y = \begin{cases} x & x > 0 \\ \alpha (e^x - 1) & x \le 0 \end{cases} @f]
 * `alpha` is 1 by default.
 *
 * @clause{ACT-12,The budget of elu} A positive input is passed on exactly. For any other, `core`
 * allows 8 eps |y| + 4 eps |α|, and `strict` 4 ULP. Both add 2|α| underflows.
 *
 * @par Accuracy
 * Subtracting 1 from an exponential leaves its error as an absolute one. The floor admits an
 * exponential within 4 eps; that of oneDNN is within 3.2. `strict` has no floor, so it needs
 * `expm1` near 0.
 *
 * @par Examples
 * @code{.case}
 * elu f32 x=3 x.values=-200,-1,3 alpha=2
 * out: -2 -1.26424112 3
 * @endcode
 *
 * @par Libraries
 * Compute Library subtracts 1 from the exponential, and its factor defaults to 0.
 */

/** @defgroup op_soft_relu soft_relu
 * @ingroup activation
 * @f[ y = \ln(1 + e^x) @f]
 *
 * @clause{ACT-13,The budget of soft_relu} `core` allows 72 eps (|y| + 1), and `strict` 6 ULP. A
 * large x gives x, although its exponential overflows (ACT-4).
 *
 * @par Accuracy
 * Adding 1 discards an exponential below eps, so `core` has a floor. The budget is 64 eps for a
 * logarithm by a short polynomial, as measured in oneDNN's soft_relu, and the 8 of exp. That leaves
 * 16 correct bits. `strict` fits max(x, 0) + log1p(exp(-|x|)).
 *
 * @par Examples
 * @code{.case}
 * soft_relu f32 x=3 x.values=-200,0,200
 * out: 0 0.693147181 200
 * @endcode
 *
 * @par Libraries
 * Compute Library does not guard the exponential against overflow. Others call the operator
 * softplus.
 */

/** @defgroup op_hard_sigmoid hard_sigmoid
 * @ingroup activation
 * @f[ y = \frac{\min(6, \max(0, x + 3))}{6} @f]
 * The usual and default quantized output is that of logistic. Any other needs the capability
 * `rescale`.
 *
 * @clause{ACT-14,The budget of hard_sigmoid} The result is never negative, and is exactly 0 for x ≤
 * -4. Elsewhere `core` allows 4 eps |y| + eps, and `strict` 3 ULP.
 *
 * @par Accuracy
 * The sum and OpenCL's division (2.5 ULP) come to 3 eps, which is rounded up to a power of two. The
 * floor admits the form x / 6 + ½, which cancels near -3. `strict` counts the sum, a rounded 1/6
 * and the product.
 *
 * @par Examples
 * @code{.case}
 * hard_sigmoid f32 x=4 x.values=-5,0,1.5,4
 * out: 0 0.5 0.75 1
 *
 * hard_sigmoid qu8 x=3 x.values=0,128,152 x.scale=1/16 x.zero=128
 * out: 0 128 192
 * @endcode
 *
 * @par Libraries
 * QNNPACK takes only the usual quantized output. A function of the same name with the slope 0.2 is
 * a different operator.
 */

/** @defgroup op_hard_swish hard_swish
 * @ingroup activation
 * @f[ y = \frac{x \min(6, \max(0, x + 3))}{6} @f]
 * The default quantized output is quantized like the input, and no other needs a capability.
 *
 * @clause{ACT-15,The budget of hard_swish} The result is exactly 0 for a finite x ≤ -4. Elsewhere
 * `core` allows 4 eps |y| + eps min(|x|, 4), and `strict` 4 ULP. Both add 4 underflows. The
 * numerator is an intermediate (NUM-6).
 *
 * @par Accuracy
 * This is hard_sigmoid and one more multiplication, which also scales the floor. The underflows are
 * for the order that divides x by 6 first.
 *
 * @par Examples
 * @code{.case}
 * hard_swish f32 x=4 x.values=-5,-1.5,1.5,4
 * out: 0 -0.375 1.125 4
 *
 * hard_swish qs8 x=3 x.values=-128,-24,24 x.scale=1/16
 * out: 0 -6 18
 * @endcode
 *
 * @par Libraries
 * QNNPACK computes the numerator first, in binary32. Compute Library has the operator from version
 * 20.05.
 */

/** @defgroup op_swish swish
 * @ingroup activation
 * @f[ y = \frac{x}{1 + e^{-x}} @f]
 *
 * @clause{ACT-16,The budget of swish} `core` allows 10 eps |y| + 2 eps min(|x|, 16), and `strict` 6
 * ULP. For a negative x, both add 8 min(|x|, 128) underflows.
 *
 * @par Accuracy
 * This is x times logistic and its budget, with room for the multiplication. The floor stops
 * growing at 16, where logistic is within eps of its limits, so a gate that never quite closes
 * fails on large negative inputs. The underflows are the 4 ULP of a subnormal logistic. oneDNN is
 * within 2.2 eps max(1, |y|).
 *
 * @par Examples
 * @code{.case}
 * swish f32 x=4 x.values=-200,0,1,200
 * out: 0 0 0.731058579 200
 * @endcode
 *
 * @par Libraries
 * Others call the operator SiLU. Those that take a factor inside the exponential match it when the
 * factor is 1.
 */

/** @defgroup op_gelu gelu
 * @ingroup activation
 * @f[ y = \frac{x}{2} \left(1 + \mathrm{erf} \frac{x}{\sqrt 2}\right) @f]
 *
 * @clause{ACT-17,The budget of gelu} `core` allows 8 eps |y| + 5 eps min(|x|, 8). `strict` allows
 * 12 ULP, and for a negative x another 2 min(x², 256).
 *
 * @par Accuracy
 * OpenCL's erf has 16 ULP, which is 8 eps just below 1. Halved, with the roundings, that is the
 * floor. It stops growing at 8, where erf has long been ±1. `strict` needs the form ½ x erfc(-x /
 * √2). It counts 4 ULP for erfc, and the error of its argument, which the tail magnifies by x².
 * oneDNN is within 2.2 eps max(1, |y|).
 *
 * @par Examples
 * @code{.case}
 * gelu f32 x=4 x.values=-20,-1,1,20
 * out: 0 -0.158655254 0.841344746 20
 * @endcode
 *
 * @par Libraries
 * Many libraries also have an approximation by tanh. It is over 10⁻⁴ away from this function, and
 * fails in f32.
 */

/** @defgroup op_linear linear
 * @ingroup activation
 * @f[ y = \alpha x + \beta @f]
 * `alpha` is 1 and `beta` is 0 by default.
 *
 * @clause{ACT-18,linear is a sum} The result is a sum of the two terms αx and β (NUM-2, NUM-3). An
 * accumulator narrower than binary32 adds two roundings, for the operands. The sum of the
 * magnitudes is an intermediate (NUM-6).
 *
 * @par Accuracy
 * The bound admits a fused multiply-add and two separate roundings at both levels.
 *
 * @par Examples
 * @code{.case}
 * linear f32 x=3 x.values=-2,0,3 alpha=0.5 beta=4
 * out: 3 4 5.5
 * lo: 3 4 5.5
 * @endcode
 *
 * @par Libraries
 * In Compute Library both parameters default to 0.
 */

/** @defgroup op_abs abs
 * @ingroup activation
 * @f[ y = |x| @f]
 *
 * @clause{ACT-19,abs is exact} The output is the input without its sign.
 *
 * @par Accuracy
 * Nothing needs rounding.
 *
 * @par Examples
 * @code{.case}
 * abs bf16 x=3 x.values=-2.5,0,3
 * out: 2.5 0 3
 * @endcode
 *
 * @par Libraries
 * Compute Library has it for floats only.
 */

/** @defgroup op_square square
 * @ingroup activation
 * @f[ y = x^2 @f]
 *
 * @clause{ACT-20,square is one multiplication} NUM-1 applies. A result beyond the output's range is
 * +∞ at both levels.
 *
 * @par Accuracy
 * A single operation needs no budget.
 *
 * @par Examples
 * @code{.case}
 * square f16 x=3 x.values=-3,0.5,256
 * out: 9 0.25 inf
 * @endcode
 *
 * @par Libraries
 * Compute Library has it for floats only.
 */

/** @defgroup op_sqrt sqrt
 * @ingroup activation
 * @f[ y = \sqrt x @f]
 *
 * @clause{ACT-21,The budget of sqrt} The root of either zero is 0. For a positive input `core`
 * allows 3 ULP, and `strict` is correctly rounded. ACT-9 settles the rest.
 *
 * @par Accuracy
 * 3 ULP is OpenCL's limit. The form x rsqrt(x) meets it after enough Newton steps, but gives NaN at
 * 0 unless it is guarded.
 *
 * @par Examples
 * @code{.case}
 * sqrt f32 x=4 x.values=-1,0,2,9
 * out: any 0 1.41421356 3
 * strict:
 * out: nan 0 1.41421356 3
 * @endcode
 *
 * @par Libraries
 * Compute Library's NEON kernel inverts an approximate rsqrt of x + 10⁻²⁴, which is wrong for 0 and
 * for tiny inputs.
 */

/** @defgroup op_rsqrt rsqrt
 * @ingroup activation
 * @f[ y = \frac{1}{\sqrt x} @f]
 *
 * @clause{ACT-22,The budget of rsqrt} For a positive input `core` allows 8 eps |y|, and `strict` 2
 * ULP. ACT-9 settles the rest.
 *
 * @par Accuracy
 * With OpenCL's limits, the root (3 ULP) and the division (2.5 ULP) come to 5.5 eps, which is
 * rounded up to a power of two. A hardware estimate of 12 or 14 bits fails without a Newton step.
 *
 * @par Examples
 * @code{.case}
 * rsqrt f32 x=4 x.values=-1,0,0.25,inf
 * out: any any 2 any
 * strict:
 * out: nan inf 2 0
 * @endcode
 *
 * @par Libraries
 * OpenCL's built-in rsqrt has 2 ULP, and so meets `strict` on normal numbers.
 */

/** @defgroup op_exp exp
 * @ingroup activation
 * @f[ y = e^x @f]
 *
 * @clause{ACT-23,The budget of exp} `core` allows 8 eps |y|, and `strict` 2 ULP. The result is
 * never negative, and is +∞ beyond the output's range. Where it may be below 4 times the
 * accumulator's smallest normal number, `core` accepts anything from 0 to that number.
 *
 * @par Accuracy
 * OpenCL allows 3 ULP and oneDNN is within 3.2 eps; the budget doubles the next power of two. There
 * is no floor, because one of eps would accept 0 for every x below -16. Kernels that build the
 * power of two in the exponent field give up in the last two binades, hence the exception.
 *
 * @par Examples
 * @code{.case}
 * exp f32 x=4 x.values=-200,0,1,89
 * out: 0 1 2.71828183 inf
 * @endcode
 *
 * @par Libraries
 * oneDNN keeps its accuracy down to 2⁻¹²⁴. A kernel that limits its input, and so gives a finite
 * result for a large x, fails.
 */

/** @defgroup op_log log
 * @ingroup activation
 * @f[ y = \ln x @f]
 *
 * @clause{ACT-24,The budget of log} For a positive input `core` allows 32 eps (|y| + 1), and
 * `strict` 2 ULP. ACT-9 settles the rest.
 *
 * @par Accuracy
 * Vector kernels add the exponent times ln 2 to a table entry or a short polynomial. The two cancel
 * near x = 1, so the error there is absolute. oneDNN is within 29 eps max(1, |y|), and the budget
 * is the next power of two. `strict` has no floor, so it checks the neighbourhood of 1.
 *
 * @par Examples
 * @code{.case}
 * log f32 x=4 x.values=-1,0,1,2
 * out: any any 0 0.693147181
 * strict:
 * out: nan -inf 0 0.693147181
 * @endcode
 *
 * @par Libraries
 * OpenCL's built-in log has 3 ULP, well inside `core`.
 */

#endif
