/** @file
 * Reductions: one value from all the elements along some axes.
 */
#ifndef ASSAY_REDUCTION_H
#define ASSAY_REDUCTION_H

#include "tensor.h"

/** @defgroup reduction Reductions
 * @ingroup spec
 * The input `x` has any rank. Each output comes from a *group* of N elements, whose coordinates
 * differ only on the reduced axes.
 *
 * @clause{RED-1,Axes} `axes` lists the reduced axes, each once and in any order. A negative axis
 * counts from the end, and the default is all of them. A reduced axis stays in the output with the
 * extent 1. Any list but the last axis alone needs the capability `outer_axis`.
 *
 * The default output is quantized like the input. For a sum or a mean, a ratio
 * @f$s_x / s_{out}@f$ outside 2⁻⁸ to 2⁷ needs the capability `wide_scale`.
 * @{
 */

/** The parameters of the reductions. */
typedef struct assay_reduction_params {
    int32_t axis_count;           /**< The length of `axes`; 0, the default, means all axes. */
    int32_t axes[ASSAY_MAX_RANK]; /**< The reduced axes (RED-1). */
} assay_reduction_params;

/** @} */

/** @defgroup op_reduce_sum reduce_sum
 * @ingroup reduction
 * @f[ y = \sum_{\text{group}} x @f]
 *
 * @clause{RED-2,The sum} A float sum follows NUM-2 and NUM-3, with the intermediate
 * @f$\sum |x|@f$. An s32 sum is exact. Its intermediates are the sum of the positive elements and
 * that of the negative ones, in 32 bits.
 *
 * @clause{RED-3,The quantized sum} The sum of the codes less their zero point is exact, with the
 * intermediates of an s32 sum. It goes to the output by the **scale** form with
 * @f$\sigma = \mathrm{fl}(s_x / s_{out})@f$, and saturates there. QUANT-3 applies.
 *
 * @par Accuracy
 * The bound holds for any order. An f16 or bf16 sum is accumulated in binary32 and rounded once,
 * unless the kernel declares a narrower accumulator. An s32 kernel may wrap or saturate, so a sum
 * is judged only if no order overflows.
 *
 * @par Examples
 * @code{.case}
 * reduce_sum f32 x=2x3 x.values=1,2,3,4,5,6 axes=0
 * out: 5 7 9
 * lo: 5 7 9
 *
 * reduce_sum s32 x=2x2 x.values=2147483647,-1,2147483647,1 axes=-1
 * out: 2147483646 any
 *
 * reduce_sum qs8 x=1x128 x.values=2
 * out: 127
 * lo: 127
 * @endcode
 *
 * @par Libraries
 * TFLite's reference kernel has been reported to give -1 in the last example.
 *
 * @source{reduction}
 */

/** @defgroup op_reduce_mean reduce_mean
 * @ingroup reduction
 * @f[ y = \frac{1}{N} \sum_{\text{group}} x @f]
 *
 * @clause{RED-4,The mean} A float mean follows POOL-6, with D = N.
 *
 * @clause{RED-5,The quantized mean} A quantized mean follows POOL-8, with D = N and the
 * intermediates of RED-3.
 *
 * @par Accuracy
 * That of @ref op_avg_pool, so one kernel can serve both. Kernels multiply by a rounded reciprocal,
 * and a float mean is never required to be exact.
 *
 * @par Examples
 * @code{.case}
 * reduce_mean f32 x=2x2x2 x.values=1,2,3,4,5,6,7,8 axes=0,-1
 * out: 3.5 5.5
 *
 * reduce_mean qu8 x=2x4 x.values=3,0,0,0,1,1,0,0 axes=1
 * out: 1 1
 * lo: 1 0
 * @endcode
 *
 * @par Libraries
 * QNNPACK has this operator only as global average pooling, which is `axes=1,2` of an image.
 *
 * @source{reduction}
 */

/** @defgroup op_reduce_max reduce_max
 * @ingroup reduction
 * @f[ y = \max_{\text{group}} x @f]
 *
 * @clause{RED-6,The maximum is exact} The output is the largest element, however negative. A
 * quantized one goes to the output as in POOL-4, and an output quantized otherwise than the input
 * needs the capability `rescale`.
 *
 * @par Accuracy
 * Exact, since nothing is rounded unless the output has another scale.
 *
 * @par Examples
 * @code{.case}
 * reduce_max f32 x=2x2 x.values=-3,-2,nan,1 axes=1
 * out: -2 any
 * strict:
 * out: -2 nan
 *
 * reduce_max s32 x=2 x.values=16777217,16777216
 * out: 16777217
 * @endcode
 *
 * @par Libraries
 * A kernel built on C's `fmaxf` skips NaN, which only `core` accepts.
 *
 * @source{reduction}
 */

#endif
