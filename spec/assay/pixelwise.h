/** @file
 * The elementwise operators of image processing. Their parameters are in #assay_elementwise_params.
 */
#ifndef ASSAY_PIXELWISE_H
#define ASSAY_PIXELWISE_H

/** @defgroup op_pixelwise_mul pixelwise_mul
 * @ingroup elementwise
 * @f[ \mathit{out} = x \cdot y \cdot \mathit{scale} @f]
 *
 * @clause{ELT-21,The scale} The usual scales are 1/255 and 2⁻ⁿ for n from 0 to 15. Any other from 0
 * to 1 needs the capability `wide_scale`. For integers, the binary32 nearest to 1/255 stands for
 * exactly 1/255. Otherwise the scale is its binary32 value.
 *
 * @clause{ELT-22,Rounding a scaled product} For integers the exact result is rounded once: toward
 * zero with `round=trunc`, and to the nearest integer with `half_up` or `half_even`, which send ties
 * toward +∞ and to the even neighbour. The default, `auto`, truncates. ELT-5 and ELT-6 then apply.
 *
 * @clause{ELT-23,Scaled float products} `round` has no effect on floats. With a power of two as the
 * scale, a result follows NUM-1, unless it is subnormal and the scale is not 1. Any other result is
 * within @f$\gamma_3@f$ of its magnitude, plus the smallest subnormal. With a scale below 1, the
 * product xy is a listed intermediate (NUM-6). `core` also lets a kernel scale one input first and,
 * if that gives a subnormal, flush it.
 *
 * @clause{ELT-24,Scaled quantized products} With `round=auto`, ELT-4 applies with
 * @f$\sigma = \mathrm{fl}(\mathrm{fl}(\mathrm{fl}(s_x s_y) \cdot \mathit{scale}) / s_{out})@f$. Any
 * other `round` is applied to the exact product of σ and the codes less their zero points, before
 * the output's zero point is added. That result is exact at both levels, whatever scheme is declared.
 *
 * @par Accuracy
 * The three roundings of a float are those of two products and of the scale: a kernel may divide by
 * 255, or hold the scale in a narrow accumulator. The default quantized output spans every possible
 * result.
 *
 * @par Examples
 * @code{.case}
 * pixelwise_mul s16 x=4 x.values=-3,-1,3,5 y=1 y.values=1 scale=0.5 round=trunc
 * out: -1 0 1 2
 *
 * pixelwise_mul s16 x=4 x.values=-3,-1,3,5 y=1 y.values=1 scale=0.5 round=half_up
 * out: -1 0 2 3
 *
 * pixelwise_mul s16 x=4 x.values=-3,-1,3,5 y=1 y.values=1 scale=0.5 round=half_even
 * out: -2 0 2 2
 *
 * pixelwise_mul u8 x=3 x.values=255,128,127 y=3 y.values=255,1,1 scale=1/255 round=half_up
 * out: 255 1 0
 *
 * pixelwise_mul s16 x=1 x.values=32767 y=1 y.values=32513 scale=1/255 round=trunc overflow=wrap
 * out: -16448
 *
 * pixelwise_mul f32 x=1 x.values=3 y=1 y.values=5 scale=0.25
 * out: 3.75
 *
 * pixelwise_mul qs8 x=2 x.values=7,-7 y=1 y.values=1 scale=0.25 round=trunc out.scale=1 out.zero=0
 * out: 1 -1
 * lo: 1 -1
 * hi: 1 -1
 * @endcode
 *
 * @par Libraries
 * Compute Library's NEON kernel takes 2⁻ⁿ only with truncation, and 1/255 only to the nearest. For
 * 1/255 it adds a half in binary32 and truncates, which is one too high for most negative products.
 * Its OpenCL kernel rounds down for 2⁻ⁿ. Both ignore the rounding policy for codes, which is `auto`.
 *
 * @source{elementwise_image}
 */

/** The values of `round` (ELT-22).
 * @ingroup op_pixelwise_mul
 */
typedef enum assay_pixelwise_round {
    ASSAY_PIXELWISE_AUTO,     /**< `auto`: integers truncate, and codes follow the level's rule. */
    ASSAY_PIXELWISE_TRUNC,    /**< `trunc`: toward zero. */
    ASSAY_PIXELWISE_HALF_UP,  /**< `half_up`: to the nearest, with ties toward +∞. */
    ASSAY_PIXELWISE_HALF_EVEN /**< `half_even`: to the nearest, with ties to even. */
} assay_pixelwise_round;

/** @defgroup op_magnitude magnitude
 * @ingroup elementwise
 * @f[ \mathit{out} = |x| + |y| \quad\text{or}\quad \mathit{out} = \sqrt{x^2 + y^2} @f]
 *
 * @clause{ELT-25,The L1 norm} With `norm=l1` the result is exact, and saturates.
 *
 * @clause{ELT-26,The L2 norm} With `norm=l2`, the default, the result is the integer nearest to the
 * exact root, and saturates. No root is a tie. `core` accepts any integer within a half plus
 * @f$\gamma_8@f$ of the root's magnitude. An overflowing sum of squares excuses nothing.
 *
 * @par Accuracy
 * In binary32, the conversions, squares and sum move the root by 2u, and a square root within 3 ULP
 * by 6u. For s16 that is under 0.016, so truncation fails.
 *
 * @par Examples
 * @code{.case}
 * magnitude s16 x=3 x.values=3,2,-32768 y=3 y.values=-4,3,0
 * out: 5 4 32767
 * lo: 5 4 32767
 *
 * magnitude s16 x=2 x.values=3,-32768 y=2 y.values=-4,-32768 norm=l1
 * out: 7 32767
 *
 * magnitude s32 x=1 x.values=900000000 y=1 y.values=30000
 * strict:
 * out: 900000000
 * hi: 900000000
 * @endcode
 *
 * @par Libraries
 * Compute Library holds the sum of squares in 32 bits, which overflows for large s32 inputs. It takes
 * the root in binary32 on OpenCL, and from a refined estimate on NEON.
 *
 * @source{elementwise_image}
 */

/** The values of `norm`.
 * @ingroup op_magnitude
 */
typedef enum assay_magnitude_norm {
    ASSAY_MAGNITUDE_L2, /**< `l2`: the length of the vector. */
    ASSAY_MAGNITUDE_L1  /**< `l1`: the sum of the magnitudes. */
} assay_magnitude_norm;

/** @defgroup op_phase phase
 * @ingroup elementwise
 * @f[ \theta = \mathrm{atan2}(y, x) @f]
 * θ is in degrees, above -180 and up to 180. At the origin the output is exactly 0.
 *
 * @clause{ELT-27,Signed phase} With `range=signed`, the default, the output is the integer nearest to
 * 256 θ / 360, modulo 256. So angles just short of a full turn give 0, and an interval can wrap.
 *
 * @clause{ELT-28,Unsigned phase} With `range=unsigned`, 180 is added to a negative θ, and the output
 * is that angle rounded down: from 0 to 180, both included. `core` also accepts the nearest integer.
 * The sign of y decides on which side of the fold an angle lies, so no interval wraps.
 *
 * @clause{ELT-29,The error of an angle} Before it is rounded, the angle may be off by 0.1 degree at
 * `core`. At `strict` it may be off by 2⁻¹² degree, but is exact on the axes and the diagonals.
 *
 * @par Accuracy
 * 0.1 degree admits the cubic approximation of the arctangent that vector kernels use, which is off
 * by 0.09. 2⁻¹² degree admits a binary32 arctangent within 6 ULP, which is 8·10⁻⁵ degree, and the
 * roundings that scale it. It also covers the reference's own arctangent.
 *
 * @par Examples
 * In the second example the angle is 255.49 steps, so `core` accepts 255 and 0.
 * @code{.case}
 * phase s16 x=6 x.values=5,0,-5,0,0,1000 y=6 y.values=0,5,0,-5,0,-1
 * out: 0 64 128 192 0 0
 *
 * phase s16 x=1 x.values=10000 y=1 y.values=-125
 * out: 255
 * lo: 255
 * hi: 0
 *
 * phase s16 x=5 x.values=5,-5,0,7,2 y=5 y.values=0,0,-5,7,1 range=unsigned
 * out: 0 180 90 45 26
 * lo: 0 179 89 44 26
 * hi: 0 180 90 45 27
 * @endcode
 *
 * @par Libraries
 * Compute Library's reference truncates the unsigned angle. Its NEON kernel rounds it to the nearest,
 * and uses the cubic approximation.
 *
 * @source{elementwise_image}
 */

/** The values of `range`.
 * @ingroup op_phase
 */
typedef enum assay_phase_range {
    ASSAY_PHASE_SIGNED,  /**< `signed`: a full turn in 256 steps. */
    ASSAY_PHASE_UNSIGNED /**< `unsigned`: a half turn in degrees. */
} assay_phase_range;

#endif
