/** @file
 * Tensors: typed, strided views of memory.
 */
#ifndef ASSAY_TENSOR_H
#define ASSAY_TENSOR_H

#include <stddef.h>

#include "error.h"
#include "number.h"

/** @defgroup tensors Tensors
 * @ingroup api
 * Axes are listed outermost first, and images are NHWC whatever their order in memory. An element's
 * *index* is its position when the last axis varies fastest. The inline functions need no library,
 * so backends may call them.
 * @{
 */

/** The most axes that a tensor has. */
#define ASSAY_MAX_RANK 6

/** What the codes of a quantized tensor stand for. */
typedef struct assay_quantization {
    float scale;                  /**< The positive, normal step between codes. */
    int32_t zero;                 /**< The code of real 0. */
    const float *channel_scales;  /**< `NULL`, or in place of `scale` one for each channel. */
    const int32_t *channel_zeros; /**< `NULL`, or in place of `zero` one for each channel. */
    int32_t channel_axis;         /**< The axis that those two arrays follow. */
} assay_quantization;

/** The spare elements around each *plane*: the last two axes, which are its rows and columns. */
typedef struct assay_padding {
    int32_t top;    /**< Rows before the first. */
    int32_t bottom; /**< Rows after the last. */
    int32_t left;   /**< Elements before each row. */
    int32_t right;  /**< Elements after each row. */
} assay_padding;

/** A box of coordinates: on each axis, from `anchor` up to but not including `anchor + shape`. */
typedef struct assay_region {
    int64_t anchor[ASSAY_MAX_RANK]; /**< Its first corner. */
    int64_t shape[ASSAY_MAX_RANK];  /**< Its extents, which may be 0. */
} assay_region;

/** A view of memory that it does not own. The members after `quantization` may be left zero. */
typedef struct assay_tensor {
    void *data;                      /**< The element whose coordinates are all 0. */
    int32_t type;                    /**< An #assay_type. */
    int32_t rank;                    /**< The number of axes, from 1. */
    int64_t shape[ASSAY_MAX_RANK];   /**< The extent of each axis, from 1. */
    int64_t strides[ASSAY_MAX_RANK]; /**< The bytes between neighbours on each axis, from 0. */
    assay_quantization quantization; /**< Read for quantized types only. */
    /** The interleaved components of one element, such as 3 for RGB; 0 means 1. They are not an
     * axis, and operators take only 1. */
    int32_t components;
    assay_padding padding; /**< Memory that exists around the planes but holds no element. */
    assay_region valid;    /**< See assay_tensor_valid_region(). */
    bool partly_valid;     /**< Whether `valid` is set. */
    bool unused;           /**< See assay_tensor_mark_as_unused(). */
} assay_tensor;

/** The components of one element, from 1. */
static inline int32_t assay_tensor_components(const assay_tensor *tensor) {
    return tensor->components > 1 ? tensor->components : 1;
}

/** The bytes of one element, with all its components. */
static inline int64_t assay_tensor_element_size(const assay_tensor *tensor) {
    return (int64_t)assay_type_size(tensor->type) * assay_tensor_components(tensor);
}

/** The number of elements. */
static inline int64_t assay_tensor_count(const assay_tensor *tensor) {
    int64_t count = 1;
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        count *= tensor->shape[axis];
    }
    return count;
}

/** The bytes from the start of the first element to the end of the last. */
static inline int64_t assay_tensor_span(const assay_tensor *tensor) {
    int64_t span = assay_tensor_element_size(tensor);
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        span += (tensor->shape[axis] - 1) * tensor->strides[axis];
    }
    return span;
}

/** Whether the elements lie in the order of their indices with no gaps. */
static inline bool assay_tensor_is_dense(const assay_tensor *tensor) {
    int64_t stride = assay_tensor_element_size(tensor);
    for (int32_t axis = tensor->rank - 1; axis >= 0; axis--) {
        if (tensor->shape[axis] > 1 && tensor->strides[axis] != stride) {
            return false;
        }
        stride *= tensor->shape[axis];
    }
    return true;
}

/** The address of the element at coordinates that lie inside the shape. */
static inline void *assay_tensor_at(const assay_tensor *tensor, const int64_t *coordinates) {
    int64_t offset = 0;
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        offset += coordinates[axis] * tensor->strides[axis];
    }
    return (char *)tensor->data + offset;
}

/** The coordinates of the element with an index. */
static inline void assay_tensor_coordinates(const assay_tensor *tensor, int64_t index,
                                            int64_t *coordinates) {
    for (int32_t axis = tensor->rank - 1; axis >= 0; axis--) {
        coordinates[axis] = index % tensor->shape[axis];
        index /= tensor->shape[axis];
    }
}

/** The scale of a channel, whether the tensor has one scale or many. */
static inline float assay_tensor_scale(const assay_tensor *tensor, int64_t channel) {
    const assay_quantization *q = &tensor->quantization;
    return q->channel_scales ? q->channel_scales[channel] : q->scale;
}

/** The zero point of a channel, or 0 if the tensor is not quantized. */
static inline int32_t assay_tensor_zero(const assay_tensor *tensor, int64_t channel) {
    const assay_quantization *q = &tensor->quantization;
    if (!assay_type_is_quantized(tensor->type)) {
        return 0;
    }
    return q->channel_zeros ? q->channel_zeros[channel] : q->zero;
}

/** Says that the elements will not be read again, so that their owner may take them away. */
static inline void assay_tensor_mark_as_unused(assay_tensor *tensor) {
    tensor->unused = true;
}

/** Whether a tensor has not been marked as unused. */
static inline bool assay_tensor_is_used(const assay_tensor *tensor) {
    return !tensor->unused;
}

/** Makes a dense tensor with scale 1 and zero point 0. `data` may be `NULL` and set later. */
ASSAY_API bool assay_tensor_init(assay_tensor *tensor, int32_t type, int32_t rank,
                                 const int64_t *shape, void *data, assay_error *error);

/** Checks that the members fit together, and that no size overflows. */
ASSAY_API bool assay_tensor_check(const assay_tensor *tensor, assay_error *error);

/** Reads the `count` elements from index `first`, with a value for each component. Quantized
 * elements are read as codes.
 */
ASSAY_API bool assay_tensor_read(const assay_tensor *tensor, int64_t first, int64_t count,
                                 double *values, assay_error *error);

/** Writes the `count` elements from index `first`, rounding as assay_round_to() does. */
ASSAY_API bool assay_tensor_write(const assay_tensor *tensor, int64_t first, int64_t count,
                                  const double *values, assay_error *error);

/** Copies every element of `source` to the same coordinates of `target`, and gives that the source's
 * valid region. The target has the same type and components, and is at least as large on each axis;
 * axes are aligned at the last. Its other elements, padding and quantization are untouched. The two
 * are the same view, or do not overlap.
 */
ASSAY_API bool assay_tensor_copy(assay_tensor *target, const assay_tensor *source,
                                 assay_error *error);

/** @} */
#endif
