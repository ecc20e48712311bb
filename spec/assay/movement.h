/** @file
 * Movement: operators that rearrange elements.
 */
#ifndef ASSAY_MOVEMENT_H
#define ASSAY_MOVEMENT_H

#include "tensor.h"

/** @defgroup movement Movement
 * @ingroup spec
 * The input is `x`, of any type. `out` has the same type and, if quantized, the same scale and zero
 * point.
 *
 * @clause{MOVE-1,Values are kept} Each output that comes from an input equals it, at both levels. No
 * arithmetic is involved, so NUM-4 and NUM-5 do not apply: a subnormal is not flushed, and a NaN stays
 * a NaN.
 * @{
 */

/** A number for each axis, outermost first. */
typedef struct assay_axis_list {
    int32_t length;                 /**< The rank of `x`, or 0 for the default. */
    int32_t values[ASSAY_MAX_RANK]; /**< The numbers. */
} assay_axis_list;

/** The parameters of the movement operators. */
typedef struct assay_movement_params {
    assay_axis_list perm;   /**< The axis of `x` that each axis of `out` is; reversed by default. */
    assay_axis_list before; /**< The elements added before each axis; none by default. */
    assay_axis_list after;  /**< The elements added after each axis; none by default. */
    int32_t groups;         /**< The groups of channels; 2 by default. */
} assay_movement_params;

/** @} */

/** @defgroup op_copy copy
 * @ingroup movement
 * @f[ \mathit{out}_c = x_c @f]
 *
 * @clause{MOVE-2,A larger output} `out=SHAPE` may have more axes than `x` and larger extents, which
 * needs the capability `larger_out`. Axes are aligned at the last. Each element goes to the same
 * coordinates, and the rest of the output stays untouched. `assay ref` writes real 0 there, and
 * `assay judge` cannot know what was there before, so only `assay run` checks the rest.
 *
 * @par Accuracy
 * Exact (MOVE-1).
 *
 * @par Examples
 * @code{.case}
 * copy s16 x=2x2 x.values=1,2,3,4 out=2x3
 * out: 1 2 kept 3 4 kept
 *
 * copy f32 x=2 x.values=0x1p-149,nan
 * out: 0x1p-149 nan
 * lo: 0x1p-149 nan
 * @endcode
 *
 * @par Libraries
 * Compute Library's `copy_from` compares only the sizes of the elements, so it copies the bits of an
 * s32 into an f32.
 *
 * @source{movement}
 */

/** @defgroup op_transpose transpose
 * @ingroup movement
 * @f[ \mathit{out}_{c_{p_0}, c_{p_1}, \ldots} = x_{c_0, c_1, \ldots} @f]
 *
 * @clause{MOVE-3,The permutation} Axis i of the output is axis `perm[i]` of the input, as in NumPy.
 * `perm` names each axis once, from 0. Without it the axes are reversed.
 *
 * @par Accuracy
 * Exact (MOVE-1).
 *
 * @par Examples
 * @code{.case}
 * transpose u8 x=2x3 x.values=1,2,3,4,5,6
 * out: 1 4 2 5 3 6
 *
 * transpose u8 x=2x2x2 x.values=0,1,2,3,4,5,6,7 perm=1,2,0
 * out: 0 4 1 5 2 6 3 7
 * @endcode
 *
 * @par Libraries
 * Compute Library numbers axes from the innermost.
 *
 * @source{movement}
 */

/** @defgroup op_pad pad
 * @ingroup movement
 * @f[ \mathit{out}_c = \begin{cases} x_{c - \mathit{before}} & \text{inside } x \\
 *     0 & \text{elsewhere} \end{cases} @f]
 *
 * @clause{MOVE-4,Padding is written as real zero} Each extent grows by its `before` and `after`, which
 * are not negative. Every added element is real 0: for a quantized tensor, the zero point.
 *
 * @par Accuracy
 * Exact (MOVE-1).
 *
 * @par Examples
 * @code{.case}
 * pad qu8 x=1x2 x.values=1,2 x.zero=9 before=0,1 after=1,0
 * out: 9 1 2 9 9 9
 * @endcode
 *
 * @par Libraries
 * QNNPACK's convolutions read their padding as the zero point in the same way.
 *
 * @source{movement}
 */

/** @defgroup op_channel_shuffle channel_shuffle
 * @ingroup movement
 * @f[ \mathit{out}_{\ldots,\, iG + g} = x_{\ldots,\, gC/G + i} @f]
 *
 * @clause{MOVE-5,The shuffle} The last axis has C channels, which `groups` = G divides. They are read
 * as G rows of C / G, and written as the transpose of that.
 *
 * @par Accuracy
 * Exact (MOVE-1).
 *
 * @par Examples
 * @code{.case}
 * channel_shuffle s8 x=6 x.values=1,2,3,4,5,6 groups=2
 * out: 1 4 2 5 3 6
 * @endcode
 *
 * @par Libraries
 * QNNPACK refuses a single group.
 *
 * @source{movement}
 */

#endif
