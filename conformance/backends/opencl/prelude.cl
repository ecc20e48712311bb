/* The start of every family's program, after arguments.h. The host defines:
 *   QUANTIZED  0 if the inputs are floats, and 1 if they are codes or plain integers, which count as
 *              codes with scale 1 and zero point 0
 *   MARGIN     the bytes before the data of each buffer */

/* The rounding scheme fp32 rounds each product before it is added. */
#pragma OPENCL FP_CONTRACT OFF

/* What kernels compute with: a real, or a code less its zero point. */
#if QUANTIZED
typedef int Value;
#else
typedef float Value;
#endif

/* The buffers of tensors. Their views say what the elements are. */
typedef global const uchar *Input;
typedef global uchar *Output;

/* Every kernel has this signature. `out` may be `x`, and an absent input is null. So are `scales` and
 * `zeros`, unless the weights or the only input have one for each channel. */
#define KERNEL(name, Params)                                                                       \
    kernel void name(global const uchar *x, global const uchar *y, global const Value *bias,       \
                     global const float *scales, global const int *zeros, global uchar *out,       \
                     const Job job, const Params params)

/* Finds the coordinates of this work-item's tile. The last group has items without one. */
static bool locate(const Job *job, Index *at) {
    Index rest = get_global_id(0);
    if (rest >= job->items) {
        return false;
    }
    for (int axis = job->rank - 1; axis > 0; axis--) {
        at[axis] = rest % job->tiles[axis];
        rest /= job->tiles[axis];
    }
    at[0] = rest;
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

/* An element as it is stored. Only bytes can be unsigned. */
static Value element(const View *view, Input data, Index offset) {
    if (!QUANTIZED || view->size == 4) {
        return ((global const Value *)data)[offset];
    }
    if (view->size == 2) {
        return ((global const short *)data)[offset];
    }
    return view->is_signed ? as_char(data[offset]) : data[offset];
}

static Value load_x(const Job *job, Input x, Index offset) {
    return element(&job->in[0], x, offset) - (QUANTIZED ? job->in[0].zero : 0);
}

static Value load_y(const Job *job, Input y, Index offset) {
    return element(&job->in[1], y, offset) - (QUANTIZED ? job->in[1].zero : 0);
}

static float scale_at(const View *view, global const float *scales, Index channel) {
    return scales ? scales[MARGIN / sizeof *scales + channel] : view->scale;
}

static int zero_at(const View *view, global const int *zeros, Index channel) {
    return zeros ? zeros[MARGIN / sizeof *zeros + channel] : view->zero;
}

/* Unlike fmax(), this passes NaN on. */
static float greater(float a, float b) {
    return a > b || isnan(a) ? a : b;
}

/* Unlike clamp(), this passes NaN on. */
static float limit(float value, const float *limits) {
    return value < limits[0] ? limits[0] : value > limits[1] ? limits[1] : value;
}

/* Stores as many low bits as an output element has. */
static void store_bits(const Job *job, Output out, Index offset, uint bits) {
    if (job->out.size == 1) {
        out[offset] = (uchar)bits;
    } else if (job->out.size == 2) {
        ((global ushort *)out)[offset] = (ushort)bits;
    } else {
        ((global uint *)out)[offset] = bits;
    }
}

/* Stores a plain integer, which wraps or saturates. */
static void store_integer(const Job *job, Output out, Index offset, long value) {
    const long count = 1L << (8 * job->out.size);
    const long lowest = job->out.is_signed ? -count / 2 : 0;
    store_bits(job, out, offset,
               (uint)(job->wraps ? value : clamp(value, lowest, lowest + count - 1)));
}

/* Stores the code that lies nearest to a number of steps from the zero point. NaN is no step. */
static void store_code(const Job *job, Output out, Index offset, float steps) {
    const int whole = isnan(steps) ? 0 : convert_int_rte(limit(steps, job->limits));
    store_bits(job, out, offset, whole + job->out.zero);
}

static void store_real(const Job *job, Output out, Index offset, float real) {
    ((global float *)out)[offset] = limit(real, job->limits);
}

/* For an output that is quantized if the inputs are: `result` is then in steps. */
static void store(const Job *job, Output out, Index offset, float result) {
    if (QUANTIZED) {
        store_code(job, out, offset, result);
    } else {
        store_real(job, out, offset, result);
    }
}

static float to_real(const View *view, Value a) {
    return QUANTIZED ? a * view->scale : a;
}

/* The quantize form of the scheme fp32, up to its last rounding. */
static float to_steps(const Job *job, float real) {
    return QUANTIZED ? real / job->out.scale : real;
}

/* The exact product of an integer and a fraction, rounded once. */
static long times_fraction(long value, const Fraction *fraction) {
    const long product = value * fraction->numerator;
    const long quotient = product / fraction->denominator;
    const long remainder = product - quotient * fraction->denominator;
    const long excess = 2 * (long)abs(remainder) - fraction->denominator;
    const bool tie_goes_away = fraction->rounding == HALF_UP ? product > 0 : (quotient & 1) != 0;
    const bool away =
        fraction->rounding != TOWARD_ZERO && (excess > 0 || (excess == 0 && tie_goes_away));
    return away ? quotient + (product > 0 ? 1 : -1) : quotient;
}

/* The scale form of the scheme fp32, up to its last rounding. */
static float rescale(Value accumulator, float multiplier) {
    return QUANTIZED ? (float)accumulator * multiplier : accumulator;
}

/* Defines a kernel with a work-item for each element. It stores `result` with the function `storer`.
 * That expression may use the coordinates `at`, and the inputs' Values there, X_HERE and Y_HERE. */
#define POINTWISE(name, Params, storer, result)                                                    \
    KERNEL(name, Params) {                                                                         \
        Index at[MOST_AXES];                                                                       \
        if (locate(&job, at)) {                                                                    \
            storer(&job, out, offset_of(&job.out, at, job.rank), result);                          \
        }                                                                                          \
    }
#define X_HERE load_x(&job, x, offset_of(&job.in[0], at, job.rank))
#define Y_HERE load_y(&job, y, offset_of(&job.in[1], at, job.rank))
