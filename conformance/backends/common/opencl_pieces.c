/* A small tensor with huge strides spans gigabytes that nothing may touch. This finds the rest. */
#include "conformance/backends/common/opencl_session.h"

#define LEAST_SKIPPED_GAP ((int64_t)1 << 16)
#define MOST_COPIED_GAPS ((int64_t)1 << 30)

_Static_assert(LEAST_SKIPPED_GAP >= 2L * OPENCL_MARGIN, "the margins of pieces do not overlap");

/* The axis with the largest stride among those with several elements, or -1. */
static int32_t outermost_axis(const assay_tensor *tensor) {
    int32_t found = -1;
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axis] > 1 &&
            (found < 0 || tensor->strides[axis] > tensor->strides[found])) {
            found = axis;
        }
    }
    return found;
}

OpenclPieces opencl_pieces(const OpenclArgument *argument) {
    OpenclPieces pieces = {.count = 1, .size = argument->size};
    if (!argument->layout) {
        return pieces;
    }
    assay_tensor piece = *argument->layout;
    for (int32_t axis = outermost_axis(&piece); axis >= 0; axis = outermost_axis(&piece)) {
        const int64_t extent = piece.shape[axis];
        piece.shape[axis] = 1;
        if (piece.strides[axis] - assay_tensor_span(&piece) < LEAST_SKIPPED_GAP) {
            break;
        }
        pieces.count *= (size_t)extent;
        pieces.size = (size_t)assay_tensor_span(&piece);
        pieces.grid.shape[pieces.grid.rank] = extent;
        pieces.grid.strides[pieces.grid.rank++] = piece.strides[axis];
    }
    return pieces;
}

size_t opencl_piece_offset(const OpenclPieces *pieces, size_t piece) {
    int64_t at[ASSAY_MAX_RANK] = {0};
    assay_tensor_coordinates(&pieces->grid, (int64_t)piece, at);
    int64_t offset = 0;
    for (int32_t axis = 0; axis < pieces->grid.rank; axis++) {
        offset += at[axis] * pieces->grid.strides[axis];
    }
    return (size_t)offset;
}

const char *opencl_check_room(const assay_tensor *tensor) {
    const OpenclArgument argument = opencl_tensor(OPENCL_INPUT, tensor);
    if (argument.size + 2 * (cl_ulong)OPENCL_MARGIN > opencl_session.largest_allocation) {
        return opencl_message(
            "a tensor and its margins exceed the device's largest allocation, %llu bytes",
            (unsigned long long)opencl_session.largest_allocation);
    }
    const OpenclPieces pieces = opencl_pieces(&argument);
    const int64_t elements = assay_tensor_count(tensor) * assay_tensor_element_size(tensor);
    return (int64_t)(pieces.count * pieces.size) - elements > MOST_COPIED_GAPS
               ? "a tensor has over 1 GiB of gaps that are too narrow or interleaved to skip"
               : NULL;
}
