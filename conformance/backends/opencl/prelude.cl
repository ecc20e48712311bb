/* The start of every family's program, after arguments.h. The host defines:
 *   X_TYPE, Y_TYPE, OUT_TYPE  the element types of the first two inputs and the output
 *   QUANTIZED                 0 or 1
 *   MARGIN                    the bytes before the data of each buffer */

/* The rounding scheme fp32 rounds each product before it is added. */
#pragma OPENCL FP_CONTRACT OFF

/* What kernels compute with: a real, or a code less its zero point. */
#if QUANTIZED
typedef int Value;
#else
typedef float Value;
#endif

/* Every kernel has this signature. `out` may be `x`, and an absent input is null. So are `scales` and
 * `zeros`, unless `y` has one for each channel. */
#define KERNEL(name, Params)                                                                       \
    kernel void name(global const X_TYPE *x, global const Y_TYPE *y, global const Value *bias,     \
                     global const float *scales, global const int *zeros, global OUT_TYPE *out,    \
                     const Job job, const Params params)

/* Finds the coordinates of this work-item's tile. The last group has items without one. */
static bool locate(const Job *job, Index *at) {
    Index rest = get_global_id(0);
    if (rest >= job->items) {
        return false;
    }
    for (int axis = job->rank - 1; axis >= 0; axis--) {
        at[axis] = rest % job->tiles[axis];
        rest /= job->tiles[axis];
    }
    return true;
}

/* Where the first `axes` coordinates lead. */
static Index offset_of(const View *view, const Index *at, int axes) {
    Index offset = view->start;
    for (int axis = 0; axis < axes; axis++) {
        offset += at[axis] * view->strides[axis];
    }
    return offset;
}

static Index pixel(const View *view, Index image, Index row, Index column, Index channel) {
    return view->start + image * view->strides[BATCH] + row * view->strides[ROW] +
           column * view->strides[COLUMN] + channel * view->strides[CHANNEL];
}

static bool inside(const View *view, Index row, Index column) {
    return row >= 0 && row < view->shape[ROW] && column >= 0 && column < view->shape[COLUMN];
}

/* The coordinate of a window's cell, which may lie in the padding. */
static Index cell_of(const Slide *slide, Index window, Index cell) {
    return window * slide->stride - slide->pad[0] + cell * slide->dilation;
}

static Value load_x(const Job *job, global const X_TYPE *x, Index offset) {
    return QUANTIZED ? x[offset] - job->in[0].zero : x[offset];
}

static Value load_y(const Job *job, global const Y_TYPE *y, Index offset) {
    return QUANTIZED ? y[offset] - job->in[1].zero : y[offset];
}

/* Unlike clamp(), this passes NaN on. */
static float limit(float value, const float *limits) {
    return value < limits[0] ? limits[0] : value > limits[1] ? limits[1] : value;
}

/* The output element for a real or, if it is quantized, for a number of steps from its zero point. */
static OUT_TYPE narrow(const Job *job, float result) {
#if QUANTIZED
    return (OUT_TYPE)(convert_int_sat_rte(limit(result, job->limits)) + job->out.zero);
#else
    return limit(result, job->limits);
#endif
}

/* The scale form of the scheme fp32, up to its last rounding. */
static float rescale(Value accumulator, float multiplier) {
    return QUANTIZED ? (float)accumulator * multiplier : accumulator;
}
