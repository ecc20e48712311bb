/** @file
 * What a kernel is asked to compute, and what it may declare about how it does so.
 */
#ifndef ASSAY_PROBLEM_H
#define ASSAY_PROBLEM_H

#include "tensor.h"

/** @defgroup problems Problems, capabilities and declarations
 * @ingroup api
 * @{
 */

/** The version of the specification. It changes whenever a verdict or a suite's input could. */
#define ASSAY_SPEC_VERSION "0.1"

/** The most input tensors that an operator has. */
#define ASSAY_MAX_INPUTS 5

/** One application of an operator. */
typedef struct assay_problem {
    const char *op;     /**< The operator's name. */
    const void *params; /**< Its family's parameter struct. libassay takes `NULL` for defaults. */
    assay_tensor in[ASSAY_MAX_INPUTS]; /**< The inputs, in the order that the operator lists. */
    assay_tensor out;                  /**< The output. */
    uint32_t needs;  /**< For a backend: the #assay_capability bits that this problem needs. */
    int32_t threads; /**< For a backend: how many threads it may use. */
} assay_problem;

/** The optional parts of the specification. A case that needs none of them is *mandatory*. One that
 * needs some is judged like any other if the backend accepts it, and listed if it declines.
 */
typedef enum assay_capability {
    ASSAY_CAN_STRIDES = 1 << 0,     /**< `strides`: gaps between the elements of a tensor. */
    ASSAY_CAN_NCHW = 1 << 1,        /**< `nchw`: images whose strides put channels before rows. */
    ASSAY_CAN_INPLACE = 1 << 2,     /**< `inplace`: `out` is the memory of the first input. */
    ASSAY_CAN_DILATION = 1 << 3,    /**< `dilation`: gaps between the cells of a window. */
    ASSAY_CAN_GROUPS = 1 << 4,      /**< `groups`: a convolution in more than one group. */
    ASSAY_CAN_CEIL = 1 << 5,        /**< `ceil`: pooling whose output size is rounded up. */
    ASSAY_CAN_EXCLUDE_PAD = 1 << 6, /**< `exclude_pad`: a padded average over real cells only. */
    ASSAY_CAN_WIDE_PAD = 1 << 7,    /**< `wide_pad`: a pad as large as the window, or larger. */
    ASSAY_CAN_UNIT_WINDOW = 1 << 8, /**< `unit_window`: pooling over a single cell. */
    ASSAY_CAN_BATCH = 1 << 9,       /**< `batch`: a matrix product with more than two axes. */
    /** `rescale`: an output quantized otherwise than by default, where the operator's page says that
     * the default is the usual one. */
    ASSAY_CAN_RESCALE = 1 << 10,
    /** `wide_scale`: scales whose ratio is outside the range on the operator's page. */
    ASSAY_CAN_WIDE_SCALE = 1 << 11,
    /** `coefficients`: optional factors, such as those of tanh, that are not 1. */
    ASSAY_CAN_COEFFICIENTS = 1 << 12,
    /** `fixed_point`: `multiplier` and `shift` in place of scales. */
    ASSAY_CAN_FIXED_POINT = 1 << 13,
    /** `per_channel`: a scale or zero point for each channel. */
    ASSAY_CAN_PER_CHANNEL = 1 << 14,
    /** `outer_axis`: a softmax or a reduction along another axis than the last. */
    ASSAY_CAN_OUTER_AXIS = 1 << 15,
    ASSAY_CAN_LARGER_OUT = 1 << 16, /**< `larger_out`: a copy into a larger tensor. */
    /** `one_value`: limits, fused or an activation's own, that are equal or at most a code apart. */
    ASSAY_CAN_ONE_VALUE = 1 << 17,
    /** `offset_weights`: signed weights whose zero point is not 0. */
    ASSAY_CAN_OFFSET_WEIGHTS = 1 << 18
} assay_capability;

/** The name of the capability `1 << bit`, or `NULL` past the last. */
ASSAY_API const char *assay_capability_name(int32_t bit);

/** The most that a kernel may declare as an over-read or an alignment, in bytes. */
#define ASSAY_MAX_DECLARED_BYTES 128

/** What legitimately differs between kernels. All zero is the default, which declares nothing. */
typedef struct assay_declarations {
    /** An #assay_rounding: how quantized results are rounded. It binds at level `strict` (QUANT-2). */
    int32_t rounding;
    /** The float #assay_type of intermediate results; 0 is f32. A narrower one widens the bounds
     * (NUM-1), and the status says so. */
    int32_t accumulator;
    /** 1 for a Winograd convolution, or 4 if its tiles are F(4x4,3x3) (LIN-9). The status says so. */
    int32_t winograd;
    int32_t read_before; /**< The bytes that may be read before the start of a tensor (MEM-1). */
    int32_t read_after;  /**< The bytes that may be read after the end of a tensor (MEM-1). */
    /** A power of two that divides each tensor's address; 0 is the size of an element (MEM-5). */
    int32_t alignment;
} assay_declarations;

/** Checks that each declaration is on its list and under its cap. */
ASSAY_API bool assay_declarations_check(const assay_declarations *declarations, assay_error *error);

/** @} */
#endif
