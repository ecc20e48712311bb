/* Shape rules that several families share. */
#include "reference/method.h"

bool assay_same_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    (void)error;
    out->rank = problem->in[0].rank;
    memcpy(out->shape, problem->in[0].shape, sizeof out->shape);
    return true;
}

/* The extent of an axis once the tensor is aligned with `rank` axes at its end. */
static int64_t aligned_extent(const assay_tensor *tensor, int32_t rank, int32_t axis) {
    const int32_t own = axis - (rank - tensor->rank);
    return own < 0 ? 1 : tensor->shape[own];
}

bool assay_broadcast_shape(const assay_tensor *a, const assay_tensor *b, int32_t kept,
                           assay_tensor *out, assay_error *error) {
    out->rank = a->rank > b->rank ? a->rank : b->rank;
    for (int32_t axis = 0; axis < out->rank - kept; axis++) {
        const int64_t of_a = aligned_extent(a, out->rank, axis);
        const int64_t of_b = aligned_extent(b, out->rank, axis);
        if (of_a != of_b && of_a != 1 && of_b != 1) {
            return FAIL(error, "the shapes %s and %s do not broadcast: %" PRId64 " meets %" PRId64,
                        assay_shape_text(a).text, assay_shape_text(b).text, of_a, of_b);
        }
        out->shape[axis] = of_a == 1 ? of_b : of_a;
    }
    return true;
}

assay_tensor assay_broadcast_view(const assay_tensor *tensor, const assay_tensor *out,
                                  int32_t kept) {
    assay_tensor view = *tensor;
    view.rank = out->rank;
    for (int32_t axis = 0; axis < out->rank; axis++) {
        const int64_t extent = aligned_extent(tensor, out->rank, axis);
        view.shape[axis] = axis < out->rank - kept ? out->shape[axis] : extent;
        view.strides[axis] = extent == 1 ? 0 : tensor->strides[axis - (out->rank - tensor->rank)];
    }
    return view;
}
