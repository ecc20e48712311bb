/** @file
 * Pooling: one value from each window of an image.
 */
#ifndef ASSAY_POOLING_H
#define ASSAY_POOLING_H

#include <stdint.h>

/** @defgroup pooling Pooling
 * @ingroup spec
 * The input `x` is N x H x W x C. Each image and channel is pooled by itself. On each of the two
 * axes, take the extent W, the window k, the stride h, the dilation d and the pads p₀ and p₁. The
 * window *reaches* over r = d (k - 1) + 1 cells, which must be at most W + p₀ + p₁.
 *
 * @clause{POOL-1,Windows} The output's extent is ⌊(W + p₀ + p₁ - r) / h⌋ + 1. Window j has the cells
 * j h - p₀ + i d, for i from 0 to k - 1. Those from 0 to W - 1 are its *real* cells. `global=1`
 * makes the window the whole image, and takes no padding or dilation.
 *
 * @clause{POOL-2,Ceiling mode} `ceil=1` rounds the output's extent up instead of down. The cells of
 * the last window that lie beyond the padding are not counted in any way.
 *
 * @clause{POOL-3,Empty windows} A window can have no real cell. Its average with the padding counted
 * is 0. Its maximum, and an average with no counted cell, may be anything.
 *
 * Dilation, ceiling mode, a pad of r or more and a window of one cell need the capabilities
 * `dilation`, `ceil`, `wide_pad` and `unit_window`.
 * @{
 */

/** The parameters of pooling. Pairs are height, then width. */
typedef struct assay_pooling_params {
    int32_t window[2];   /**< The cells in a window; 2, 2 by default. Not read if `global`. */
    int32_t stride[2];   /**< The distance between windows; 1, 1 by default. */
    int32_t pad[4];      /**< Top, bottom, left and right; 0 by default. */
    int32_t dilation[2]; /**< The distance between a window's cells; 1, 1 by default. */
    int32_t global;      /**< 1 if the window is the whole image. */
    int32_t ceil;        /**< 1 to round the output's extents up (POOL-2). */
    int32_t exclude_pad; /**< 1 to divide by the number of real cells (POOL-7). */
    float clamp[2];      /**< The fused limits in real units (NUM-7); infinite by default. */
} assay_pooling_params;

/** @} */

/** @defgroup op_max_pool max_pool
 * @ingroup pooling
 * @f[ y = \max_{\text{real cells}} x @f]
 *
 * @clause{POOL-4,The maximum is exact} The output is the largest real cell. A quantized one goes to
 * the output by the **scale** form with @f$\sigma = \mathrm{fl}(s_x / s_{out})@f$. The usual and
 * default output is quantized like the input; any other needs the capability `rescale`.
 *
 * @clause{POOL-5,Padding never wins} Padding is ignored: it is neither 0 nor a copy of the edge.
 *
 * @par Accuracy
 * Exact, since nothing is rounded unless the output has another scale.
 *
 * @par Examples
 * @code{.case}
 * max_pool f32 x=1x2x2x1 x.values=-4,-3,-2,-1 window=2,2 pad=1,0,1,0
 * out: -4 -3 -2 -1
 *
 * max_pool qu8 x=1x1x5x1 x.values=200,1,2,3,4 window=1,2 dilation=1,2 pad=0,0,1,1
 * out: 1 200 3 4 3
 * @endcode
 *
 * @par Libraries
 * QNNPACK puts the nearest edge cell in place of padding, so it starts the second example with 200.
 * Compute Library's reference skips NaN.
 *
 * @source{pooling}
 */

/** @defgroup op_avg_pool avg_pool
 * @ingroup pooling
 * @f[ y = \frac{1}{D} \sum_{\text{real cells}} x @f]
 *
 * @clause{POOL-6,The average} A float average of n non-zero cells is within
 * @f$\gamma_{n+6} \sum |x| / D@f$ of its exact value, with the terms for underflow of NUM-2. It
 * has no exact form, because a kernel may scale each cell before it sums them. The intermediate is
 * @f$\sum |x|@f$.
 *
 * @clause{POOL-7,The divisor} D counts the window's real cells and its cells of padding, with each
 * side's own pad. With `exclude_pad=1` it counts real cells only; where there is padding, that needs
 * the capability `exclude_pad`.
 *
 * @clause{POOL-8,The quantized average} The sum of the codes less their zero point is exact, and
 * padding is real 0. `strict` takes it to the output by the **scale** form, with
 * @f$\sigma = \mathrm{fl}(s_x / \mathrm{fl}(s_{out} D))@f$. `core` accepts rounding the real average
 * once, or to an input code first. The default output is quantized like the input, and a ratio of
 * scales outside 2⁻⁸ to 2⁷ needs the capability `wide_scale`.
 *
 * @par Accuracy
 * Kernels multiply by a rounded reciprocal, so an average is never required to be exact. The 6 is a
 * division or reciprocal of 2.5 ULP, as OpenCL allows, and one multiplication. Rounding to an input
 * code first adds nothing at equal scales, so truncation still fails.
 *
 * @par Examples
 * @code{.case}
 * avg_pool f32 x=1x1x2x1 x.values=3,6 window=1,3 pad=0,0,1,1
 * out: 3 3
 *
 * avg_pool f32 x=1x1x3x1 x.values=2,4,8 window=1,2 stride=1,2 ceil=1
 * out: 3 8
 *
 * avg_pool qu8 x=1x2x2x1 x.values=3,0,0,0 window=2,2
 * out: 1
 * lo: 1
 * @endcode
 *
 * @par Libraries
 * Compute Library's OpenCL kernel counts the leading pad on both sides, and its NEON kernel for
 * small NCHW windows truncates, giving 0 in the last example. QNNPACK always counts padding.
 * XNNPACK's float kernel never does.
 *
 * @source{pooling}
 */

/** @defgroup op_l2_pool l2_pool
 * @ingroup pooling
 * @f[ y = \sqrt{\frac{1}{D} \sum_{\text{real cells}} x^2} @f]
 * D is that of POOL-7, and an empty window follows POOL-3 as an average does. The types are floats.
 *
 * @clause{POOL-9,The root mean square} The mean of the squares has the interval that POOL-6 gives an
 * average of those squares. The output is within 6u, relatively, of the square root of a value in
 * that interval. The intermediate is @f$\sum x^2@f$.
 *
 * @par Accuracy
 * The 6u is a square root of 3 ULP, as OpenCL allows. The rounding of each square is the first of
 * the n roundings in @f$\gamma_{n+6}@f$. A kernel need not rescale its cells, so squares may overflow
 * and underflow.
 *
 * @par Examples
 * @code{.case}
 * l2_pool f32 x=1x1x2x1 x.values=1,-7 window=1,2
 * out: 5
 *
 * l2_pool f32 x=1x1x1x1 x.values=-6 window=2,2 pad=1,0,1,0
 * out: 3
 *
 * l2_pool f32 x=1x1x2x1 x.values=1e20 window=1,2
 * out: any
 * @endcode
 *
 * @par Libraries
 * Compute Library divides by D as here, and refuses quantized types. Its f16 kernels sum in f16
 * unless mixed precision is requested, which is the declaration `accumulator=f16`.
 *
 * @source{pooling}
 */

#endif
