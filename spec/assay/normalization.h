/** @file
 * Normalization: each element scaled by a statistic of its neighbours.
 */
#ifndef ASSAY_NORMALIZATION_H
#define ASSAY_NORMALIZATION_H

#include <stdint.h>

/** @defgroup normalization Normalization
 * @ingroup spec
 * The output has the shape of `x`. All but lrn may run in place.
 *
 * @clause{NORM-1,The error of each step} The bounds of this family carry the relative errors in the
 * table below through each formula. They are given here to first order, and the terms for underflow
 * and for NUM-5 and NUM-8 come on top.
 *
 * | step | symbol | `core` | `strict` | reason for `core` |
 * |---|---|---|---|---|
 * | division | @f$e_d@f$ | 6u | 2u | a reciprocal of 2.5 ULP, as OpenCL allows, and a product |
 * | square root | @f$e_s@f$ | 6u | u | OpenCL's 3 ULP |
 * | exponential | @f$e_e@f$ | 8u | 4u | OpenCL's 3 ULP and oneDNN's 3.2 eps, rounded up |
 * | logarithm, of the greater of 1 and its result | @f$e_l@f$ | 64u | 4u | oneDNN's 29 eps, rounded up |
 * | power | @f$e_p@f$ | 32u | 4u | OpenCL's 16 ULP |
 *
 * `strict` takes correctly rounded operations, and functions within 2 ULP.
 *
 * @clause{NORM-2,A divisor near zero} Where the base of lrn, or the variance plus epsilon, may be
 * zero or negative within its own error, the output may be anything.
 * @{
 */

/** Where the window of lrn lies. */
typedef enum assay_lrn_region {
    ASSAY_LRN_CROSS_MAP, /**< `cross_map`: across the channels. */
    ASSAY_LRN_IN_MAP_1D, /**< `in_map_1d`: along the width. */
    ASSAY_LRN_IN_MAP_2D  /**< `in_map_2d`: over the height and the width. */
} assay_lrn_region;

/** The parameters of normalization. */
typedef struct assay_normalization_params {
    int32_t region; /**< lrn: an #assay_lrn_region; `cross_map` by default. */
    int32_t size;   /**< lrn: the odd extent of the window; 5 by default. */
    float alpha;    /**< lrn: the factor of the squares, from 0; 0.0001 by default. */
    float beta;     /**< Positive. lrn: the exponent, 0.5 by default. Softmax: 1 by default. */
    float kappa;    /**< lrn: the constant beside the squares, from 0; 1 by default. */
    int32_t scaled; /**< lrn: 1, the default, to divide alpha by the window's cells. */
    int32_t axis;   /**< Softmax: the axis of the rows; -1, the last, by default. */
    float epsilon;  /**< Norms: the constant under the root, from 0; 0.00001 by default. */
} assay_normalization_params;

/** @} */

/** @defgroup op_lrn lrn
 * @ingroup normalization
 * Local response normalization of an N x H x W x C image.
 * @f[ y = x / B^\beta, \quad B = \kappa + c \sum_{\text{window}} x_j^2 @f]
 *
 * @clause{NORM-3,The window} The window holds the element itself and reaches ⌊size / 2⌋ cells each
 * way on the axes of its `region`. Cells outside the tensor add nothing. With `scaled=0`, c is α.
 * Otherwise it is α / size, or α / size² for `in_map_2d`, at the borders too. κ is a real number.
 *
 * @clause{NORM-4,The budget of lrn} With n cells inside the tensor, the relative error is within
 * @f$\beta((n + 3)u + e_d) + \beta(e_l + u)\max(1, |\ln B|) + e_p + e_d@f$. The intermediates are
 * the sum of squares, B and @f$B^\beta@f$; a subnormal @f$B^\beta@f$ counts as an overflow.
 *
 * @par Accuracy
 * The first term is the error of B, for any order of summation. The rest admits a call of `pow`, a
 * chain of square roots, and exp(-β ln B). A running sum that subtracts the squares that leave the
 * window can fail after a large element, because its error comes from outside the window.
 *
 * @par Examples
 * @code{.case}
 * lrn f32 x=1x1x1x3 x.values=1,2,3 size=3 alpha=3 beta=1 kappa=0.5
 * out: 0.181818182 0.137931034 0.222222222
 *
 * lrn f32 x=1x2x2x1 x.values=1,1,1,-1 region=in_map_2d size=3 alpha=3 scaled=0 kappa=4
 * out: 0.25 0.25 0.25 -0.25
 *
 * lrn f32 x=1x2x2x1 x.values=3,4,0,0 region=in_map_1d size=3 alpha=3 kappa=0
 * out: 0.6 0.8 any any
 * @endcode
 *
 * @par Libraries
 * The parameters and their defaults are Compute Library's. Its reference truncates κ to an integer,
 * so it starts the first example with 0.2; its kernels do not.
 *
 * @source{lrn}
 */

/** @defgroup op_softmax softmax
 * @ingroup normalization
 * @f[ y = e^d / S, \quad d = \beta (x - \max_{\text{row}} x), \quad S = \sum_{\text{row}} e^{d_j} @f]
 *
 * @clause{NORM-5,Rows} A row is the n elements along `axis`, which counts from the end if it is
 * negative. Another axis than the last needs the capability `outer_axis`, and a β other than 1 needs
 * `coefficients`. At `strict`, an element of -∞ gives 0 and leaves the rest of its row as it would
 * be. A row that holds NaN or +∞, or only -∞, gives NaN throughout.
 *
 * @clause{NORM-6,The exponent} Each d may be off by 4u|d| + 2u|βx|. `strict` drops the second term
 * if β is a power of two and x is a float that the accumulator holds. Where βx or x - max x
 * overflows, d may be -∞. The intermediates are β max x and S. An overflow inside an exponential
 * excuses nothing, and that includes its product with log₂e.
 *
 * @clause{NORM-7,The budget of softmax} Beyond what NORM-6 causes, the relative error is within
 * @f$nu + 2e_e + e_d@f$. Each exponential may also be off by 8 times NUM-2's term for underflow.
 * The output is never negative, and never above 1 by more than @f$2e_e + e_d@f$ and that term.
 *
 * @clause{NORM-8,The quantized softmax} The real result has the bound of NORM-7, where |x| counts
 * the zero point as well. At `core`, each exponential may be off by a further min(2⁻²⁰, 2⁻⁹ / n),
 * and QUANT-1 applies. `strict` applies the **quantize** form. The usual and default output has the
 * scale 1/256 and the lowest code as its zero point; any other needs the capability `rescale`.
 *
 * @par Accuracy
 * A kernel may multiply by β, and by log₂e, before it subtracts the maximum. Those products round
 * relative to βx, so rows far from zero need the term in |βx|. The term in |d| is the subtraction
 * and the same factors applied after it. The sum has n roundings in any order.
 *
 * Integer kernels round each exponential to a fixed step. NORM-8 admits a step of 2⁻¹⁹, until the
 * rounding of a whole row could cost half a code of the usual output.
 *
 * @par Examples
 * @code{.case}
 * softmax f32 x=2x2 x.values=1000,0,1000,-1000 axis=0
 * out: 0.5 1 0.5 0
 *
 * softmax f32 x=2x3 x.values=0,-inf,1,-inf,-inf,-inf
 * strict:
 * out: 0.268941421 0 0.731058579 nan nan nan
 *
 * softmax qs8 x=2x2 x.values=5,5,127,0
 * out: 0 0 127 -128
 * @endcode
 *
 * @par Libraries
 * QNNPACK's softargmax takes its exponentials from a table with a step of about n / 2³². That is
 * within NORM-8 up to 4,096 elements, and can be 22 codes off at 30,000. Its sum can also wrap: a
 * row of 513 equal codes gives 255 throughout. oneDNN has a mode that asks for zeros from a row of
 * -∞.
 *
 * @source{softmax}
 */

/** @defgroup op_log_softmax log_softmax
 * @ingroup normalization
 * @f[ y = d - \ln S @f]
 * The rows, d and S are those of @ref op_softmax, under NORM-5 and NORM-6. An element of -∞ gives
 * -∞ at `strict`.
 *
 * @clause{NORM-9,The budget of log_softmax} Beyond what NORM-6 causes, the absolute error is within
 * @f$nu + e_e + e_l \max(1, \ln S) + u|y|@f$.
 *
 * @par Accuracy
 * The relative error of S is an absolute one of its logarithm, so an output near 0 has no relative
 * bound. The logarithm of a softmax fails, because it is -∞ where the exponential underflows.
 *
 * @par Examples
 * @code{.case}
 * log_softmax f32 x=3 x.values=0,0,-100 beta=2
 * out: -0.693147181 -0.693147181 -200.693147
 * @endcode
 *
 * @par Libraries
 * QNNPACK has no such operator.
 *
 * @source{softmax}
 */

/** @defgroup op_layer_norm layer_norm
 * @ingroup normalization
 * @f[ y = (x - \mu)\, r\, \gamma + b, \quad r = 1 / \sqrt{\sigma^2 + \epsilon} @f]
 * μ and σ² are the mean and the variance of the n elements along the last axis.
 *
 * @clause{NORM-10,Scaling and shifting} `gamma` and `bias` have one element for each position on
 * the last axis, and are 1 and 0 if absent. r may be off by @f$u + e_s + e_d@f$ of itself. Beyond
 * what the errors of μ and r cause, the output is within
 * @f$(4u + e_d)((|x| + |\mu|)\, r |\gamma| + |b|)@f$. The intermediates are σ² + ε, rγ and
 * @f$(|x| + |\mu|) \max(1, r) \max(1, |\gamma|) + |b|@f$. An infinite γ leaves the output free
 * where the sign of x - μ is within its error.
 *
 * @clause{NORM-11,The statistics of a row} The variance is @f$\sum (x - \mu)^2 / n@f$. With
 * @f$k = (n + 2)u + e_d@f$, both μ and σ may be off by @f$k \sum |x| / n@f$, and σ² by a further k
 * of itself. The intermediates are @f$\sum |x|@f$ and @f$\sum (x - \mu)^2@f$.
 *
 * @par Accuracy
 * For a row far from zero, this comes to about k |μ| r (1 + |y|) before γ and b. Any kernel needs
 * the 1, for its rounded mean. Welford's method needs the |y|, since its variance is built on a
 * running mean. The one-pass variance, the mean square less μ², has an error that grows with
 * (μr)², and fails on `data=offset`. NORM-10 admits folding the constants into one factor and one
 * offset.
 *
 * @par Examples
 * @code{.case}
 * layer_norm f32 x=4 x.values=40000,40001,40002,40003 epsilon=2.75
 * out: -0.75 -0.25 0.25 0.75
 *
 * layer_norm f32 x=2x2 x.values=1,5,7,7 gamma=2 gamma.values=2,4 bias=2 bias.values=10 epsilon=12
 * out: 9 12 10 10
 * @endcode
 *
 * @par Libraries
 * ONNX Runtime has been reported to give NaN for the first example's row with the default epsilon.
 *
 * @source{norms}
 */

/** @defgroup op_rms_norm rms_norm
 * @ingroup normalization
 * @f[ y = x\, r\, \gamma + b, \quad r = 1 / \sqrt{\textstyle\sum x^2 / n + \epsilon} @f]
 * The sum is over the n elements along the last axis. NORM-10 applies with μ = 0.
 *
 * @clause{NORM-12,The mean square} The mean square may be off by @f$(n + 2)u + e_d@f$ of itself.
 * The intermediate is @f$\sum x^2@f$.
 *
 * @par Accuracy
 * Nothing cancels before the bias, so the bound is relative. Adding ε outside the root fails on
 * small rows.
 *
 * @par Examples
 * @code{.case}
 * rms_norm f32 x=2x2 x.values=1,-7,0,0 epsilon=39
 * out: 0.125 -0.875 0 0
 * @endcode
 *
 * @par Libraries
 * A kernel that takes no bias can run the cases that leave `bias` out.
 *
 * @source{norms}
 */

/** @defgroup op_batch_norm batch_norm
 * @ingroup normalization
 * @f[ y = (x - \mu)\, r\, \gamma + b, \quad r = 1 / \sqrt{\sigma^2 + \epsilon} @f]
 *
 * @clause{NORM-13,Given statistics} μ and σ² are the inputs `mean` and `variance`, with one element
 * for each position on the last axis. Nothing is computed from the batch. NORM-10 applies.
 *
 * @par Accuracy
 * Inference kernels compute x a + c with a = rγ and c = b - μa. That cancels where x is near μ, so
 * the bound follows |x| + |μ| and not |x - μ|.
 *
 * @par Examples
 * @code{.case}
 * batch_norm f32 x=2x2 x.values=3,4,5,8 mean=2 mean.values=1,0 variance=2 variance.values=3,15 epsilon=1
 * out: 1 1 2 2
 *
 * batch_norm f32 x=1 x.values=3 mean=1 variance=1 variance.values=-1
 * out: any
 * @endcode
 *
 * @par Libraries
 * This is the inference form. The training form, which takes its statistics from `x`, is another
 * operator.
 *
 * @source{norms}
 */

#endif
