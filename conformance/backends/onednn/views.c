/* The runner's tensors, with their axes as the library counts them. No element moves. */
#include "conformance/backends/onednn/adapter.h"

assay_tensor with_rank(const assay_tensor *tensor, int32_t rank) {
    assay_tensor view = *tensor;
    while (view.rank < rank) {
        view = split_first_axis(&view, 1);
    }
    return view;
}

assay_tensor permuted(const assay_tensor *tensor, const int32_t *order) {
    assay_tensor view = *tensor;
    for (int32_t axis = 0; axis < view.rank; axis++) {
        view.shape[axis] = tensor->shape[order[axis]];
        view.strides[axis] = tensor->strides[order[axis]];
    }
    return view;
}

assay_tensor channels_second(const assay_tensor *tensor) {
    const assay_tensor view = with_rank(tensor, 2);
    return permuted(&view, (const int32_t[ASSAY_MAX_RANK]){0, view.rank - 1, 1, 2, 3, 4});
}

assay_tensor like_output(const assay_problem *problem, const assay_tensor *tensor) {
    const assay_tensor view = with_rank(tensor, problem->out.rank);
    return view.rank == 4 ? channels_second(&view) : view;
}

assay_tensor split_first_axis(const assay_tensor *tensor, int64_t parts) {
    assay_tensor view = *tensor;
    view.rank++;
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        view.shape[axis + 1] = tensor->shape[axis];
        view.strides[axis + 1] = tensor->strides[axis];
    }
    view.shape[0] = parts;
    view.shape[1] /= parts;
    view.strides[0] *= view.shape[1];
    return view;
}
