/** @file
 * The pages of the activations from elu to log. Their parameters are in activation.h.
 */
#ifndef ASSAY_ACTIVATION_FUNCTIONS_H
#define ASSAY_ACTIVATION_FUNCTIONS_H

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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
 */

/** @defgroup op_exp exp
 * @ingroup activation
 * @f[ y = e^x @f]
 *
 * @clause{ACT-23,The budget of exp} `core` allows (8 + min(|x|, 104)) eps |y|, and `strict` 2 ULP.
 * The result is never negative, and is +∞ beyond the output's range. Where it may be below 4 times
 * the accumulator's smallest normal number, `core` accepts anything from 0 to that number.
 *
 * @par Accuracy
 * The 8 eps is twice OpenCL's 3 ULP, rounded up to a power of two. The term in |x| is for reducing
 * the argument with one binary32 constant and no FMA, as in exp2(x log₂ e): the constant and the
 * product each move x by up to u|x|. It stops growing where binary32 results are 0 or infinite.
 * There is no floor, because one of eps would accept 0 for every x below -16. Kernels that build
 * the power of two in the exponent field give up in the last two binades, hence the exception.
 *
 * @par Examples
 * @code{.case}
 * exp f32 x=4 x.values=-200,0,1,89
 * out: 0 1 2.71828183 inf
 * @endcode
 *
 * @par Libraries
 * With FMA, oneDNN is within 3.2 eps down to 2⁻¹²⁴. Its SSE4.1 kernel needs the term in |x|. A
 * kernel that limits its input, and so gives a finite result for a large x, fails.
 *
 * @source{activation}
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
 * OpenCL's built-in log has 3 ULP, well inside `core`. oneDNN passes with AVX2. Its SSE4.1 kernel
 * fails on some inputs, such as 0.693861365, where it is about 48 eps off.
 *
 * @source{activation}
 */

#endif
