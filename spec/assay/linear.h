/** @file
 * The linear family: sums of products.
 */
#ifndef ASSAY_LINEAR_H
#define ASSAY_LINEAR_H

#include <stdint.h>

/** @defgroup linear Convolutions and matrix products
 * @ingroup spec
 * Each output is a sum of products, plus the bias of its channel if there is one. The weights `w`
 * and the `bias` are constant: a kernel gets them when it is prepared, and may repack them.
 *
 * @clause{LIN-1,Windows} A convolution has the windows of POOL-1, with the weights' height and width
 * as the window. It is a cross-correlation: the weights are not flipped. Dilation and a pad as large
 * as the window's reach need the capabilities `dilation` and `wide_pad`.
 *
 * @clause{LIN-2,Padding is real zero} In a quantized input that is the zero point, not code 0. An
 * output depends on the weights that lie over padding too, since a kernel may multiply them by zero.
 * If one of those is not finite, the output may be anything at both levels.
 *
 * @clause{LIN-3,The bias} It has one element for each output channel, and is one more term of the
 * sum. A quantized operator's bias is `s32`, in units of @f$s_x s_w@f$.
 *
 * @clause{LIN-4,Float sums} They follow NUM-2 and NUM-3 at both levels. The intermediate is the sum
 * of the terms' magnitudes.
 *
 * @clause{LIN-5,Quantized sums} The accumulator @f$A = \sum (q_x - z_x)(q_w - z_w) + \mathit{bias}@f$
 * is exact: no partial sum saturates. The intermediate is the sum of the terms' magnitudes, in 32
 * signed bits. `strict` takes A to the output by the **scale** form, with
 * @f$\sigma = \mathrm{fl}(\mathrm{fl}(s_x s_w) / s_{out})@f$. `core` adds the term of QUANT-3. A σ
 * outside 2⁻³² to 1 needs the capability `wide_scale`. A zero point other than 0 in a qs8 second
 * input needs `offset_weights`. The default output spans three standard deviations of the sum
 * of uniform codes.
 *
 * @clause{LIN-6,A multiplier in place of scales} With `multiplier=M shift=n`, σ is
 * @f$M \cdot 2^{-(31+n)}@f$ and the scales are 1. This needs the capability `fixed_point`.
 *
 * @clause{LIN-11,Scales for each channel} The weights may have a scale, a zero point or both for each
 * output channel. That channel's @f$s_w@f$ and @f$z_w@f$ then take their place in LIN-3 and LIN-5,
 * and the default output spans all channels. This needs the capability `per_channel`.
 *
 * @clause{LIN-12,The accumulator as output} An `s32` output is A of LIN-5, exactly, at both levels.
 * The scales are not read. Nothing is fused after the sum, so a `clamp` or a `multiplier` is an error.
 *
 * Every operator of the family has these signatures:
 *
 * | signatures | output |
 * |---|---|
 * | `f32`, `f16`, `bf16` | LIN-4. A 16-bit sum is held in binary32 unless `accumulator` is declared. |
 * | `qu8`, `qs8`, `qu8,qs8->qu8` | LIN-5 |
 * | `qu8,qu8->s32`, `qs8,qs8->s32`, `qu8,qs8->s32` | LIN-12 |
 * @{
 */

/** The parameters of the linear family. Pairs are height, then width. */
typedef struct assay_linear_params {
    int32_t stride[2];   /**< The distance between windows; 1, 1 by default. */
    int32_t pad[4];      /**< Top, bottom, left and right; 0 by default. */
    int32_t dilation[2]; /**< The distance between a window's cells; 1, 1 by default. */
    int32_t groups;      /**< The number of groups (LIN-7); 1 by default. */
    int32_t multiplier;  /**< M of LIN-6, from 2^30; 0, the default, to use the scales. */
    int32_t shift;       /**< n of LIN-6. */
    float clamp[2];      /**< The fused limits in real units (NUM-7); infinite by default. */
    int32_t adjust[2];   /**< The rows and columns that deconv2d adds (LIN-13); 0 by default. */
} assay_linear_params;

/** @} */

/** @defgroup op_conv2d conv2d
 * @ingroup linear
 * @f[ \mathit{out}_{n,i,j,o} = \mathit{bias}_o + \sum_{v,u,c}
 *     x_{n,\; i h_0 - p_{top} + v d_0,\; j h_1 - p_{left} + u d_1,\; gI + c} \cdot w_{o,v,u,c} @f]
 * `x` is N x H x W x C, and `w` is O x KH x KW x I.
 *
 * @clause{LIN-7,Groups} With G groups, C = G I and G divides O. Output channel o is in group
 * g = ⌊o G / O⌋ and reads only that group's I input channels. G > 1 needs the capability `groups`.
 *
 * @clause{LIN-9,Winograd} A float kernel that declares `winograd` is held to
 * @f$\gamma_{n+k}\, G \sum_c \max |x_c| \sum_{v,u} |w_{o,v,u,c}|@f$, and the bias's share of NUM-2.
 * The maximum is over the cells within 4 pixels of the window, and the output depends on all those
 * cells. For deconv2d the pixels are first spread a stride apart, with zeros between them.
 * n is I, or the number of terms over G if that is more. The intermediates are G times the
 * sum above, @f$X = G_x \max |x|@f$ and @f$W = \mathit{KH}\,\mathit{KW} \max |w|@f$. Underflow adds
 * @f$G_y I k (1 + X + W)@f$ times the term of NUM-2.
 *
 * | declaration | tiles | G | @f$G_x@f$ | @f$G_y@f$ | k |
 * |---|---|--:|--:|--:|--:|
 * | `winograd=1` | F(2x2,3x3), on the points 0, ±1 and ∞ | 4² | 2² | 3² | 10 |
 * | `winograd=4` | F(4x4,3x3), on the points 0, ±1, ±2 and ∞ | (88/3)² | 10² | 19² | 24 |
 *
 * @par Accuracy
 * LIN-4 and LIN-5. Winograd's transforms mix a whole tile of inputs, so their error follows the
 * largest of them, is not zero for small integers, and spreads a NaN over the tile.
 *
 * LIN-9 is NUM-2 applied to the algorithm's own terms. On one axis, let B, F and A be the magnitudes
 * of the transforms of the input, the weights and the output. Weight v reaches output j through terms
 * that total at most @f$\sum_i A_{ji} F_{iv} \sum_m B_{im}@f$ times |w| max |x|. G is the square of
 * the largest such factor. @f$G_x@f$ and @f$G_y@f$ are the squares of the largest row sums of B and
 * A. On each axis, a term meets 1, 2 and 2 roundings in the transforms of the smaller tile, and 4 in
 * each of the larger one's, which gives k.
 *
 * @par Examples
 * In the second example A is 5 and σ is ¼. `core` accepts the 2 that double rounding gives.
 * @code{.case}
 * conv2d f32 x=1x1x3x1 x.values=1,2,3 w=1x1x2x1 w.values=10,1 bias=1 bias.values=0.5 pad=0,0,1,0
 * out: 1.5 12.5 23.5
 *
 * conv2d qu8 x=1x1x1x2 x.values=11,12 x.zero=10 w=1x1x1x2 w.values=1,2 out.scale=4
 * out: 1
 * lo: 1
 * hi: 2
 *
 * conv2d qu8 x=1x1x1x2 x.values=11,12 x.zero=10 w=1x1x1x2 w.values=1,2 out.scale=4
 * strict: rounding=double
 * out: 2
 * lo: 2
 * @endcode
 *
 * @par Libraries
 * Compute Library and standalone QNNPACK use the scheme `double`, and PyTorch's QNNPACK `fp32`.
 * Compute Library 20.02 takes a σ below 10⁻⁵ as 0. Without VNNI, oneDNN saturates pairs of products
 * to 16 bits.
 *
 * @source{convolution}
 */

/** @defgroup op_depthwise_conv2d depthwise_conv2d
 * @ingroup linear
 * @f[ \mathit{out}_{n,i,j,o} = \mathit{bias}_o + \sum_{v,u}
 *     x_{n,\; i h_0 - p_{top} + v d_0,\; j h_1 - p_{left} + u d_1,\; \lfloor o/m \rfloor}
 *     \cdot w_{v,u,o} @f]
 * `x` is N x H x W x C, and `w` is KH x KW x O.
 *
 * @clause{LIN-8,The depth multiplier} C divides O, and m = O / C. The m outputs of one input channel
 * are neighbours.
 *
 * @par Accuracy
 * LIN-4 and LIN-5.
 *
 * @par Examples
 * @code{.case}
 * depthwise_conv2d f32 x=1x1x1x2 x.values=1,10 w=1x1x4 w.values=1,2,3,4
 * out: 1 2 30 40
 *
 * depthwise_conv2d qu8 x=1x1x1x1 x.values=7 x.zero=5 w=1x2x1 w.values=9,3 pad=0,0,1,0 out.scale=2
 * out: 3
 * @endcode
 *
 * @par Libraries
 * Compute Library orders the outputs the same way. QNNPACK and XNNPACK treat the operator as a
 * convolution with one input channel in each group.
 *
 * @source{convolution}
 */

/** @defgroup op_deconv2d deconv2d
 * @ingroup linear
 * @f[ \mathit{out}_{n,i,j,o} = \mathit{bias}_o +
 *     \sum_{\substack{r h_0 - p_{top} + v d_0 = i \\ s h_1 - p_{left} + u d_1 = j}} \sum_c
 *     x_{n,r,s,gI + c} \cdot w_{o,v,u,c} @f]
 * `x` is N x H x W x C, and `w` is O x KH x KW x I. Each pixel of `x` adds a copy of the weights,
 * not flipped, to the output. Groups follow LIN-7.
 *
 * @clause{LIN-13,The transposed extent} On each axis the output's extent is
 * h (W - 1) + d (k - 1) + 1 + a - p₀ - p₁, which must be at least 1. The pads remove cells. `adjust`
 * gives a, which adds cells at the bottom and the right and is less than the stride. So a conv2d with
 * the same parameters takes the output's height and width to those of `x`.
 *
 * @clause{LIN-14,Gaps} A weight that meets no pixel of `x` for an output lies over padding, as in
 * LIN-2. An output that no pixel reaches is its bias.
 *
 * @par Accuracy
 * LIN-4 and LIN-5. LIN-9 does not apply.
 *
 * @par Examples
 * @code{.case}
 * deconv2d f32 x=1x1x2x1 x.values=1,10 w=1x1x3x1 w.values=1,2,3 stride=1,2
 * out: 1 2 13 20 30
 *
 * deconv2d f32 x=1x1x2x1 x.values=1,10 w=1x1x3x1 w.values=1,2,3 stride=1,2 pad=0,0,1,1 adjust=0,1
 * out: 2 13 20 30
 *
 * deconv2d qu8 x=1x1x2x1 x.values=4,5 x.zero=3 w=1x1x1x1 w.values=7 stride=1,2 out.type=s32
 * out: 7 0 14
 * @endcode
 *
 * @par Libraries
 * QNNPACK has the same extent and calls a the adjustment. PyTorch calls it `output_padding`, and
 * puts the input channels on the first axis of the weights.
 *
 * @source{convolution}
 */

/** @defgroup op_fully_connected fully_connected
 * @ingroup linear
 * @f[ \mathit{out}_{i,o} = \mathit{bias}_o + \sum_k x_{i,k} \cdot w_{o,k} @f]
 *
 * @clause{LIN-15,One row of weights for each output} `x` is M x K, `w` is N x K and the output is
 * M x N. An input with more axes is an error: it is not flattened.
 *
 * @par Accuracy
 * LIN-4 and LIN-5.
 *
 * @par Examples
 * In the last example a pair of products does not fit in 16 bits.
 * @code{.case}
 * fully_connected f32 x=1x2 x.values=1,10 w=3x2 w.values=1,2,3,4,5,6 bias=3 bias.values=0.5,0,-1
 * out: 21.5 43 64
 *
 * fully_connected qs8 x=1x1 x.values=4 w=2x1 w.values=5,5 w.scale=1,0.5 w.zero=0,2 out.scale=2
 * out: 10 3
 *
 * fully_connected qu8 x=1x2 x.values=255 w=1x2 w.type=qs8 w.values=127 out.type=s32
 * out: 64770
 * lo: 64770
 * hi: 64770
 * @endcode
 *
 * @par Libraries
 * PyTorch's QNNPACK has a scale and a zero point for each output channel, and the standalone one has
 * neither. Without VNNI, oneDNN saturates pairs of products to 16 bits.
 *
 * @source{matmul}
 */

/** @defgroup op_matmul matmul
 * @ingroup linear
 * @f[ \mathit{out}_{\ldots,i,j} = \sum_k x_{\ldots,i,k} \cdot y_{\ldots,k,j} @f]
 * `x` is ... x M x K and `y` is ... x K x N. Neither is constant. `y` has the part of the weights in
 * LIN-5. If it has two axes, its columns may be the channels of LIN-11.
 *
 * @clause{LIN-10,Batches} The axes before the last two are broadcast as in ELT-2. An input with more
 * than two axes needs the capability `batch`.
 *
 * @par Accuracy
 * LIN-4 and LIN-5.
 *
 * @par Examples
 * @code{.case}
 * matmul f32 x=2x2 x.values=1,2,3,4 y=2x2 y.values=5,6,7,8
 * out: 19 22 43 50
 *
 * matmul f32 x=2x1x2 x.values=1,2,3,4 y=2x1 y.values=10,1
 * out: 12 34
 *
 * matmul qs8 x=1x2 x.values=-128,127 x.zero=-1 y=2x1 y.values=3,4 y.zero=1 out.type=s32
 * out: 130
 * @endcode
 *
 * @par Libraries
 * XNNPACK offers the product only as a fully connected layer, which packs `y` beforehand.
 *
 * @source{matmul}
 */

#endif
