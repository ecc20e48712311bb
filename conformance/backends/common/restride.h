/* For libraries that want a tensor in another order, or with padding, in memory of their own. */
#ifndef BACKENDS_RESTRIDE_H
#define BACKENDS_RESTRIDE_H

#include <string.h>

#include "assay/tensor.h"

/* A view of the same elements with the last axis moved to `position`: 1 takes NHWC to NCHW. */
static inline assay_tensor with_last_axis_at(const assay_tensor *tensor, int32_t position) {
    assay_tensor view = *tensor;
    for (int32_t axis = position; axis < tensor->rank; axis++) {
        const int32_t from = axis == position ? tensor->rank - 1 : axis - 1;
        view.shape[axis] = tensor->shape[from];
        view.strides[axis] = tensor->strides[from];
    }
    return view;
}

/* A tensor of the same shape, without data, whose only gaps are `padding` around each plane. */
static inline assay_tensor packed_like(const assay_tensor *tensor, assay_padding padding) {
    assay_tensor packed = *tensor;
    packed.data = NULL;
    const int64_t spare[] = {(int64_t)padding.left + padding.right,
                             (int64_t)padding.top + padding.bottom};
    int64_t stride = assay_tensor_element_size(tensor);
    for (int32_t axis = tensor->rank - 1, inner = 0; axis >= 0; axis--, inner++) {
        packed.strides[axis] = stride;
        stride *= tensor->shape[axis] + (inner < 2 ? spare[inner] : 0);
    }
    return packed;
}

/* The two tensors have one type and shape. */
static inline void copy_between_layouts(const assay_tensor *target, const assay_tensor *source) {
    const size_t size = (size_t)assay_tensor_element_size(source);
    const int64_t count = assay_tensor_count(source);
    for (int64_t index = 0; index < count; index++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(source, index, at);
        memcpy(assay_tensor_at(target, at), assay_tensor_at(source, at), size);
    }
}

#endif
