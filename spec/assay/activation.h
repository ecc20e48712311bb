/** @file
 * Activations: functions of one element.
 */
#ifndef ASSAY_ACTIVATION_H
#define ASSAY_ACTIVATION_H

#include <stdint.h>

#include "activation_functions.h"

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
 *
 * @source{limiters}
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
 *
 * @source{limiters}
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
 *
 * @source{limiters}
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
 *
 * @source{limiters}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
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
 *
 * @source{activation}
 */

#endif
