/* Shapes as kernels want them. Backends may not call the reference, so they share these. */
#ifndef BACKENDS_GEOMETRY_H
#define BACKENDS_GEOMETRY_H

#include "assay/pooling.h"
#include "assay/problem.h"

/* The distance between neighbours on an axis, in elements. */
static inline int64_t element_stride(const assay_tensor *tensor, int32_t axis) {
    return tensor->strides[axis] / assay_type_size(tensor->type);
}

/* The height (axis 0) or the width (axis 1) of a pooling window. */
static inline int64_t pooling_window(const assay_problem *problem, int32_t axis) {
    const assay_pooling_params *params = (const assay_pooling_params *)problem->params;
    return params->global ? problem->in[0].shape[1 + axis] : params->window[axis];
}

/* A view of a tensor with the rank of `out`, whose stride is 0 on each axis that it lacks or has
 * one element on. */
static inline assay_tensor aligned_with(const assay_tensor *tensor, const assay_tensor *out) {
    assay_tensor view = *tensor;
    view.rank = out->rank;
    for (int32_t axis = 0; axis < out->rank; axis++) {
        const int32_t own = axis - (out->rank - tensor->rank);
        view.shape[axis] = own < 0 ? 1 : tensor->shape[own];
        view.strides[axis] = view.shape[axis] == 1 ? 0 : tensor->strides[own];
    }
    return view;
}

#endif
