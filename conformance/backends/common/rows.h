/* Tensors as the rows and blocks that libraries take in place of shapes and strides. */
#ifndef BACKENDS_ROWS_H
#define BACKENDS_ROWS_H

#include "conformance/backends/common/geometry.h"

/* The product of the extents from axis `first` up to but not including `end`. */
static inline int64_t extent_of_axes(const assay_tensor *tensor, int32_t first, int32_t end) {
    int64_t extent = 1;
    for (int32_t axis = first; axis < end; axis++) {
        extent *= tensor->shape[axis];
    }
    return extent;
}

/* Sees a tensor as evenly spaced, dense rows that hold the axes from `first`. Returns the elements
 * from one row to the next, or 0 if it does not lie that way. */
static inline int64_t row_pitch(const assay_tensor *tensor, int32_t first) {
    int64_t pitch = extent_of_axes(tensor, first, tensor->rank);
    for (int32_t axis = 0; axis < first; axis++) {
        pitch = tensor->shape[axis] > 1 ? element_stride(tensor, axis) : pitch;
    }
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        const int64_t expected = axis < first ? pitch * extent_of_axes(tensor, axis + 1, first)
                                              : extent_of_axes(tensor, axis + 1, tensor->rank);
        if (tensor->shape[axis] > 1 && element_stride(tensor, axis) != expected) {
            return 0;
        }
    }
    return pitch;
}

/* The axes from `first` up to but not including `end`. */
typedef struct {
    int32_t first;
    int32_t end;
} AxisRun;

/* Finds the run of axes that a reduction shrinks. Returns false if one that it keeps lies between. */
static inline bool find_reduced_run(const assay_problem *problem, AxisRun *run) {
    const assay_tensor *x = &problem->in[0];
    *run = (AxisRun){x->rank, x->rank};
    for (int32_t axis = x->rank - 1; axis >= 0; axis--) {
        if (x->shape[axis] != problem->out.shape[axis]) {
            *run = (AxisRun){axis, run->first == x->rank ? axis + 1 : run->end};
        }
    }
    return extent_of_axes(&problem->out, run->first, run->end) == 1;
}

#endif
