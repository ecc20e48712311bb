#include "assay/normalization.h"

#include <stdlib.h>

#include "conformance/backends/simd/kernels/fold.h"
#include "conformance/backends/simd/kernels/kernel.h"

typedef assay_normalization_params Params;

/* NORM-3: a window that reaches equally far each way. */
static Slide centered_slide(int64_t extent, int64_t size) {
    return (Slide){extent, size, 1, 1, size / 2, size / 2};
}

static ASSAY_INLINE void store_squares(int32_t type, const Stretch *stretch, Run out, int64_t count,
                                       Vector tally, const Vector *strip) {
    (void)type;
    (void)stretch;
    (void)strip;
    store(ASSAY_F32, out, count, tally);
}

/* `squares` takes each channel's sum over the pixels of the window. It has `reach` zeros before
 * those and a vector more after them, so that the sum across channels needs no test. */
static ASSAY_INLINE void normalize_locally(int32_t type, const assay_problem *problem,
                                           float *squares, int64_t reach) {
    const Params *params = problem->params;
    const assay_tensor *x = &problem->in[0];
    const int64_t channels = x->shape[3];
    const int64_t height = params->region == ASSAY_LRN_IN_MAP_2D ? params->size : 1;
    const int64_t width = params->region == ASSAY_LRN_CROSS_MAP ? 1 : params->size;
    const Slide slides[] = {centered_slide(x->shape[1], height),
                            centered_slide(x->shape[2], width)};
    const float factor = params->alpha / (params->scaled ? (float)(height * params->size) : 1);
    for (Window window = first_window(slides); window.image < x->shape[0];
         next_window(&window, slides, x)) {
        Stretch stretch = stretch_of(x, x, slides, &window);
        stretch.out = (Run){(char *)squares, sizeof(float)};
        stretch.strips = &(const Vector){.reals = splat(0)};
        for (int64_t c = 0; c < channels; c += LANES) {
            fold_vectors(type, &stretch, add_square, store_squares, 1, false, 0, c);
        }
        for (int64_t c = 0; c < channels; c += LANES) {
            Floats sum = splat(0);
            for (int64_t neighbour = c - reach; neighbour <= c + reach; neighbour++) {
                sum += unpack(ASSAY_F32, squares + neighbour).reals;
            }
            const Floats base = multiply_add(sum, splat(factor), splat(params->kappa));
            const Floats own = load(type, run_from(output_run(x, &window), c), channels - c).reals;
            store(type, run_from(output_run(&problem->out, &window), c), channels - c,
                  (Vector){.reals = own / exponential(logarithm(base) * params->beta)});
        }
    }
}

static const char *run_lrn(assay_call *call) {
    const assay_problem *problem = &call->problem;
    const Params *params = problem->params;
    const int64_t channels = problem->out.shape[3];
    const int64_t reach =
        params->region == ASSAY_LRN_CROSS_MAP ? lesser(params->size / 2, channels - 1) : 0;
    float *squares = calloc((size_t)(channels + 2 * reach + LANES), sizeof *squares);
    if (!squares) {
        return NO_MEMORY;
    }
    WITH_FLOAT_TYPE(problem->out.type, normalize_locally, problem, squares + reach, reach);
    free(squares);
    return NULL;
}

/* The rows of a softmax that are computed together, as a series of vectors. Rows along the last
 * axis come one at a time and spread over the lanes. Of the others, each lane has one. */
typedef struct {
    Run x; /* the first vector */
    Run out;
    int64_t x_step; /* the bytes from one vector to the next */
    int64_t out_step;
    int64_t vectors;
    int64_t width; /* the elements from the first vector to the end of the last axis */
    bool is_spread;
} Rows;

static ASSAY_INLINE int64_t width_at(const Rows *rows, int64_t index) {
    return rows->is_spread ? rows->width - index * LANES : rows->width;
}

static ASSAY_INLINE Run output_vector(const Rows *rows, int64_t index) {
    return (Run){rows->out.data + index * rows->out_step, rows->out.stride};
}

/* Spare lanes hold -inf, which changes neither a maximum nor a sum of exponentials. */
static ASSAY_INLINE Floats row_vector(int32_t type, const Rows *rows, int64_t index) {
    const int64_t width = width_at(rows, index);
    const Run run = {rows->x.data + index * rows->x_step, rows->x.stride};
    return first_lanes(as_floats(type, load(type, run, width)), width, -INFINITY);
}

/* The output, from d and S. */
typedef Floats (*Share)(Floats exponent, Floats sum);

static inline Floats softmax(Floats exponent, Floats sum) {
    return exponential(exponent) / sum;
}

static inline Floats log_softmax(Floats exponent, Floats sum) {
    return exponent - logarithm(sum);
}

static ASSAY_INLINE void share_rows(int32_t type, const assay_problem *problem, const Rows *rows,
                                    Share share, Limits limits) {
    const float beta = ((const Params *)problem->params)->beta;
    const bool has_codes = assay_type_is_quantized(type);
    const float x_scale = has_codes ? problem->in[0].quantization.scale : 1;
    const float out_scale = has_codes ? problem->out.quantization.scale : 1;
    Floats largest = splat(-INFINITY);
    for (int64_t i = 0; i < rows->vectors; i++) {
        largest = at_least(largest, row_vector(type, rows, i));
    }
    /* A NaN that this passes over comes back in the sum. */
    largest = rows->is_spread ? splat(join_lanes(largest, true)) : largest;
    /* An f32 output can hold the exponentials until their sum is known. */
    const bool keeps = type == ASSAY_F32 && share == softmax;
    Floats sum = splat(0);
    for (int64_t i = 0; i < rows->vectors; i++) {
        const Floats term = exponential((row_vector(type, rows, i) - largest) * x_scale * beta);
        sum += term;
        if (keeps) {
            store(type, output_vector(rows, i), width_at(rows, i), (Vector){.reals = term});
        }
    }
    sum = rows->is_spread ? splat(join_lanes(sum, false)) : sum;
    for (int64_t i = 0; i < rows->vectors; i++) {
        const Run out = output_vector(rows, i);
        const Floats result =
            keeps ? load(type, out, width_at(rows, i)).reals / sum
                  : share((row_vector(type, rows, i) - largest) * x_scale * beta, sum);
        store(type, out, width_at(rows, i), finished(type, result / out_scale, limits));
    }
}

static ASSAY_INLINE void share_tensor(int32_t type, const assay_problem *problem, Share share) {
    const assay_tensor *x = &problem->in[0];
    const assay_tensor *out = &problem->out;
    const int32_t last = x->rank - 1;
    const int32_t axis = (((const Params *)problem->params)->axis + x->rank) % x->rank;
    const bool is_spread = axis == last;
    const int64_t step = is_spread ? LANES : 1;
    const Limits limits = limits_of(out, -INFINITY, INFINITY);
    assay_tensor starts = *x;
    starts.shape[last] = divide_up(x->shape[last], LANES);
    starts.shape[axis] = 1;
    const int64_t count = assay_tensor_count(&starts);
    for (int64_t index = 0; index < count; index++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(&starts, index, at);
        at[last] *= LANES;
        const Rows rows = {.x = {assay_tensor_at(x, at), x->strides[last]},
                           .out = {assay_tensor_at(out, at), out->strides[last]},
                           .x_step = x->strides[axis] * step,
                           .out_step = out->strides[axis] * step,
                           .vectors = divide_up(x->shape[axis], step),
                           .width = x->shape[last] - at[last],
                           .is_spread = is_spread};
        share_rows(type, problem, &rows, share, limits);
    }
}

static ASSAY_INLINE void share_any(const assay_problem *problem, Share share) {
    WITH_TYPE(problem->out.type, share_tensor, problem, share);
}

static ASSAY_INLINE void share_floats(const assay_problem *problem, Share share) {
    WITH_FLOAT_TYPE(problem->out.type, share_tensor, problem, share);
}

STATELESS_KERNEL(softmax, share_any);
STATELESS_KERNEL(log_softmax, share_floats);
static const assay_steps lrn_steps = {.describe = describe, .run = run_lrn};

const assay_kernel IN_ISA(normalization)[] = {
    KERNEL_ROW("lrn", FLOATS, lrn),
    KERNEL_ROW("softmax", TO_8_BITS, softmax),
    KERNEL_ROW("log_softmax", FLOATS, log_softmax),
    {0},
};
