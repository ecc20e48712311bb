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
 * outside 2⁻³² to 1 needs the capability `wide_scale`. The default output spans three standard
 * deviations of the sum of uniform codes.
 *
 * @clause{LIN-6,A multiplier in place of scales} With `multiplier=M shift=n`, σ is
 * @f$M \cdot 2^{-(31+n)}@f$ and the scales are 1. This needs the capability `fixed_point`.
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
 * @f$\gamma_n \sum_c \max |x_c| \sum_{v,u} |w_{o,v,u,c}|@f$, and the bias's share of NUM-2. Here n
 * counts all terms, and the maximum is over the cells within 4 pixels of the window. The output
 * depends on all those cells.
 *
 * @par Accuracy
 * LIN-4 and LIN-5. Winograd's transforms mix a whole tile of inputs, so their error follows the
 * largest of them, is not zero for small integers, and spreads a NaN over the tile.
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
 */

/** @defgroup op_matmul matmul
 * @ingroup linear
 * @f[ \mathit{out}_{\ldots,i,j} = \sum_k x_{\ldots,i,k} \cdot y_{\ldots,k,j} @f]
 * `x` is ... x M x K and `y` is ... x K x N. Neither is constant.
 *
 * @clause{LIN-10,Batches} The axes before the last two are broadcast as in ELT-2. An input with more
 * than two axes needs the capability `batch`.
 *
 * @par Accuracy
 * LIN-4.
 *
 * @par Examples
 * @code{.case}
 * matmul f32 x=2x2 x.values=1,2,3,4 y=2x2 y.values=5,6,7,8
 * out: 19 22 43 50
 *
 * matmul f32 x=2x1x2 x.values=1,2,3,4 y=2x1 y.values=10,1
 * out: 12 34
 * @endcode
 *
 * @par Libraries
 * XNNPACK offers the product only as a fully connected layer, which packs `y` beforehand.
 */

#endif
