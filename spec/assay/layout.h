/** @file
 * Padding, valid regions, sub-tensors, and the arithmetic of shapes.
 */
#ifndef ASSAY_LAYOUT_H
#define ASSAY_LAYOUT_H

#include "tensor.h"

/** @defgroup layout Padding, regions and views
 * @ingroup api
 * A padded tensor is described first and given memory afterwards:
 * @code{.c}
 * assay_tensor image;
 * assay_tensor_init(&image, ASSAY_U8, 2, (int64_t[]){480, 640}, NULL, &error);
 * assay_tensor_lay_out(&image, 3, (assay_padding){.left = 4, .right = 4}, &error);
 * const int64_t size = assay_tensor_buffer_size(&image);
 * assay_tensor_attach(&image, malloc(size), size, &error);
 * @endcode
 * @{
 */

/** Gives a tensor that has no data yet a number of interleaved components, and at least this padding
 * on each side. Its strides become the least that hold them.
 */
ASSAY_API bool assay_tensor_lay_out(assay_tensor *tensor, int32_t components, assay_padding padding,
                                    assay_error *error);

/** The bytes that a tensor takes with its padding, or 0 if it is invalid. */
ASSAY_API int64_t assay_tensor_buffer_size(const assay_tensor *tensor);

/** Points `data` at the first element, which follows the leading padding, in a buffer of `size`
 * bytes.
 */
ASSAY_API bool assay_tensor_attach(assay_tensor *tensor, void *buffer, int64_t size,
                                   assay_error *error);

/** The elements that hold meaningful values: all of them, unless a copy or the call below said
 * otherwise. It does not change addressing. It is empty for an invalid tensor.
 */
ASSAY_API assay_region assay_tensor_valid_region(const assay_tensor *tensor);

/** Sets the valid region, which must lie inside the shape. */
ASSAY_API bool assay_tensor_set_valid_region(assay_tensor *tensor, const assay_region *region,
                                             assay_error *error);

/** Makes `view` a sub-tensor that shares the memory of a region of `parent`, which is not empty. It
 * has its part of the parent's valid region and per-channel scales, and the parent's padding on the
 * sides where it reaches the parent's edge.
 */
ASSAY_API bool assay_tensor_view(const assay_tensor *parent, const assay_region *region,
                                 assay_tensor *view, assay_error *error);

/** The strides of a dense array, in elements, and the number of its elements. */
ASSAY_API bool assay_shape_strides(int32_t rank, const int64_t *shape, int64_t *strides,
                                   int64_t *count, assay_error *error);

/** The index of the element at coordinates that lie inside a shape. */
ASSAY_API bool assay_shape_offset(int32_t rank, const int64_t *shape, const int64_t *coordinates,
                                  int64_t *offset, assay_error *error);

/** @} */
#endif
