/* From tensors and real limits to the sizes and codes that the library takes. */
#include <math.h>

#include "conformance/backends/xnnpack/adapter.h"

int32_t limit_code(const Recipe *recipe, float limit) {
    const assay_quantization *q = &recipe->problem->out.quantization;
    const double steps = limit / q->scale;
    const double whole = recipe->rounding == ASSAY_ROUND_FP32    ? nearbyint(steps)
                         : recipe->rounding == ASSAY_ROUND_RNDNU ? floor(steps + 0.5)
                                                                 : round(steps);
    const double lowest = recipe->problem->out.type == ASSAY_QS8 ? INT8_MIN : 0;
    return (int32_t)fmin(fmax(whole + q->zero, lowest), lowest + UINT8_MAX);
}

assay_tensor in_memory_order(const assay_problem *problem, const assay_tensor *tensor) {
    static const int32_t nchw[] = {0, 3, 1, 2};
    const assay_tensor aligned = aligned_with(tensor, &problem->out);
    assay_tensor view = aligned;
    if ((problem->needs & ASSAY_CAN_NCHW) && view.rank == 4) {
        for (int32_t place = 0; place < 4; place++) {
            view.shape[place] = aligned.shape[nchw[place]];
            view.strides[place] = aligned.strides[nchw[place]];
        }
    }
    return view;
}

Sizes shape_of(const Launch *launch, int32_t input) {
    const assay_tensor view = in_memory_order(launch->problem, &launch->problem->in[input]);
    Sizes shape = {{0}};
    for (int32_t axis = 0; axis < view.rank; axis++) {
        shape.values[axis] = (size_t)view.shape[axis];
    }
    return shape;
}

bool measure_rows(const assay_tensor *x, const assay_tensor *out, int32_t row_axes,
                  Geometry *geometry) {
    geometry->channels = (size_t)extent_of_axes(x, x->rank - row_axes, x->rank);
    geometry->x_stride = (size_t)row_pitch(x, x->rank - row_axes);
    geometry->out_stride = (size_t)row_pitch(out, out->rank - row_axes);
    return geometry->x_stride && geometry->out_stride;
}

/* Any split of the axes into rows will do. The last axis comes first, as in a network. */
const char *measure_elements(const assay_problem *problem, Geometry *geometry) {
    const assay_tensor x = in_memory_order(problem, &problem->in[0]);
    const assay_tensor out = in_memory_order(problem, &problem->out);
    for (int32_t row_axes = 1; row_axes <= x.rank; row_axes++) {
        if (measure_rows(&x, &out, row_axes, geometry)) {
            return NULL;
        }
    }
    return measure_rows(&x, &out, 0, geometry) ? NULL : "XNNPACK takes gaps on one axis only";
}

const char *measure_pixels(const assay_problem *problem, Geometry *geometry) {
    return measure_rows(&problem->in[0], &problem->out, 1, geometry)
               ? NULL
               : "XNNPACK takes a stride between pixels or matrix rows, and no other";
}
