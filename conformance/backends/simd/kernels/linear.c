#include "conformance/backends/simd/kernels/fold.h"
#include "conformance/backends/simd/kernels/kernel.h"
#include "conformance/backends/simd/kernels/product.h"
#include "conformance/backends/simd/phases.h"

typedef assay_linear_params Params;

typedef struct {
    char *block;
    int64_t count;
    Weights weights[]; /* one, or those of each phase */
} State;

/* In a view, an axis of one element that the tensor does not have. */
#define UNIT (-1)

/* A view with four of a tensor's axes. */
static assay_tensor view_of(const assay_tensor *tensor, const int32_t axes[4]) {
    assay_tensor view = *tensor;
    view.rank = 4;
    for (int32_t i = 0; i < 4; i++) {
        view.shape[i] = axes[i] == UNIT ? 1 : tensor->shape[axes[i]];
        view.strides[i] = axes[i] == UNIT ? 0 : tensor->strides[axes[i]];
    }
    return view;
}

static Slide window_slide(const assay_problem *problem, const assay_tensor *x, int32_t axis,
                          int64_t window) {
    const Params *params = problem->params;
    return slide_of(x, axis, window, params->stride, params->pad, params->dilation);
}

static Convolution convolution_of(const assay_problem *problem, const assay_tensor *x,
                                  const assay_tensor *out, const Weights *weights) {
    const Params *params = problem->params;
    return (Convolution){.x = *x,
                         .out = *out,
                         .slides = {window_slide(problem, x, 0, weights->window[0]),
                                    window_slide(problem, x, 1, weights->window[1])},
                         .weights = *weights,
                         .limits = limits_of(out, params->clamp[0], params->clamp[1]),
                         .dense_size = dense_size_of(x)};
}

static Convolution prepared_convolution(const assay_call *call) {
    const assay_problem *problem = &call->problem;
    const State *state = call->state;
    return convolution_of(problem, &problem->in[X], &problem->out, state->weights);
}

static State *new_state(assay_call *call, int64_t count) {
    State *state = call->state = calloc(1, sizeof *state + (size_t)count * sizeof(Weights));
    if (state) {
        state->count = count;
    }
    return state;
}

static void release(assay_call *call) {
    State *state = call->state;
    if (state) {
        for (int64_t i = 0; i < state->count; i++) {
            free(state->weights[i].strips);
        }
        free(state->block);
        free(state);
    }
}

static void drop_constants(assay_call *call) {
    assay_tensor_mark_as_unused(&call->problem.in[W]);
    assay_tensor_mark_as_unused(&call->problem.in[BIAS]);
}

static int64_t pixels_of(const assay_tensor *out) {
    return extent_of_axes(out, 0, out->rank - 1);
}

/* `w` has the axes height, width, input channel and output channel. */
static bool pack_product(Weights *weights, const assay_problem *problem, const assay_tensor *w) {
    const int64_t count = ((const Params *)problem->params)->groups;
    const Groups groups = {count, w->shape[3] / count, w->shape[3] / count, 1};
    if (!allocate_weights(weights, w, groups, terms_per_step(w->type))) {
        return false;
    }
    weights->is_narrow = assay_type_is_quantized(w->type) && pixels_of(&problem->out) <= FEW_ROWS;
    pack_weights(weights, problem, w);
    return true;
}

/* The first weights have the most steps. */
static const char *finish_preparing(assay_call *call) {
    State *state = call->state;
    drop_constants(call);
    state->block = allocate_block(state->weights, pixels_of(&call->problem.out));
    return state->block ? NULL : NO_MEMORY;
}

static const char *prepare_product(assay_call *call, const int32_t axes[4]) {
    const assay_tensor w = view_of(&call->problem.in[W], axes);
    State *state = new_state(call, 1);
    return state && pack_product(state->weights, &call->problem, &w) ? finish_preparing(call)
                                                                     : NO_MEMORY;
}

static const int32_t filter_axes[] = {1, 2, 3, 0};

static Slide deconv2d_slide(const assay_problem *problem, int32_t axis) {
    return window_slide(problem, &problem->in[X], axis, problem->in[W].shape[1 + axis]);
}

/* The last weights are for the outputs that no cell meets, and hold only the bias. */
static const char *prepare_deconv2d(assay_call *call) {
    const assay_problem *problem = &call->problem;
    const Slide slides[] = {deconv2d_slide(problem, 0), deconv2d_slide(problem, 1)};
    const int64_t across = phases_with_cells(&slides[1]);
    const int64_t count = phases_with_cells(&slides[0]) * across;
    State *state = new_state(call, count + 1);
    bool packed = state != NULL;
    for (int64_t i = 0; packed && i <= count; i++) {
        assay_tensor w = view_of(&problem->in[W], filter_axes);
        if (i < count) {
            keep_phase_cells(&w, 0, &slides[0], i / across);
            keep_phase_cells(&w, 1, &slides[1], i % across);
        } else {
            w.shape[0] = 0;
        }
        packed = pack_product(&state->weights[i], problem, &w);
    }
    return packed ? finish_preparing(call) : NO_MEMORY;
}

static const char *run_deconv2d(assay_call *call) {
    const assay_problem *problem = &call->problem;
    const State *state = call->state;
    const Slide slides[] = {deconv2d_slide(problem, 0), deconv2d_slide(problem, 1)};
    const int64_t counts[] = {phases_with_cells(&slides[0]), phases_with_cells(&slides[1])};
    Convolution job = prepared_convolution(call);
    for (int64_t row = 0; row < lesser(slides[0].stride, problem->out.shape[1]); row++) {
        const int64_t down = phase_at(&slides[0], row);
        for (int64_t column = 0; column < lesser(slides[1].stride, problem->out.shape[2]);
             column++) {
            const int64_t across = phase_at(&slides[1], column);
            const bool has_cells = down < counts[0] && across < counts[1];
            const Slide none = {.extent = problem->out.shape[2], .stride = 1, .dilation = 1};
            job.weights = state->weights[has_cells ? down * counts[1] + across : state->count - 1];
            job.slides[0] = has_cells ? phase_slide(&slides[0], down, row) : none;
            job.slides[1] = has_cells ? phase_slide(&slides[1], across, column) : none;
            job.out = problem->out;
            keep_phase_outputs(&job.out, 1, &slides[0], row);
            keep_phase_outputs(&job.out, 2, &slides[1], column);
            convolve(&job, state->block);
        }
    }
    return NULL;
}

/* Group j is the j-th output of every input channel, so its lanes line up with those of x. */
static const char *prepare_channels(assay_call *call, const int32_t axes[4]) {
    const assay_tensor w = view_of(&call->problem.in[W], axes);
    const int64_t channels = call->problem.in[X].shape[3];
    const int64_t multiplier = w.shape[3] / channels;
    const Groups groups = {multiplier, channels, 1, multiplier};
    State *state = new_state(call, 1);
    if (!state || !allocate_weights(state->weights, &w, groups, 1)) {
        return NO_MEMORY;
    }
    pack_weights(state->weights, &call->problem, &w);
    drop_constants(call);
    return NULL;
}

static const char *prepare_depthwise(assay_call *call) {
    return prepare_channels(call, (const int32_t[]){0, 1, UNIT, 2});
}

static inline Vector add_product(int32_t type, int32_t zero, Vector sum, Vector cell,
                                 const Vector *weight) {
    return accumulate(type, sum, centered(type, cell, zero), *weight);
}

static ASSAY_INLINE void store_depthwise(int32_t type, const Stretch *stretch, Run out,
                                         int64_t count, Vector sum, const Vector *strip) {
    if (assay_type_is_quantized(type) && stretch->out_type == ASSAY_S32) {
        store(ASSAY_S32, out, count, sum);
    } else {
        store_sum(type, out, count, sum, strip, stretch->limits);
    }
}

static ASSAY_INLINE void convolve_depthwise(int32_t type, const Convolution *job) {
    const Weights *weights = &job->weights;
    for (Window window = first_window(job->slides); window.image < job->out.shape[0];) {
        Stretch stretch = stretch_of(&job->x, &job->out, job->slides, &window);
        stretch.limits = job->limits;
        stretch.strip_length = strip_length(weights);
        stretch.weights_in_row = weights->window[1];
        stretch.first_weight =
            STRIP_STEPS + window.down.first * weights->window[1] + window.across.first;
        for (int64_t group = 0; group < weights->groups.count; group++) {
            stretch.out = group_run(&weights->groups, output_run(&job->out, &window), group);
            stretch.strips = strip_at(weights, group, 0);
            fold_stretch(type, &stretch, add_product, store_depthwise);
        }
        skip_windows(&window, job->slides, &job->out, stretch.windows);
    }
}

static const char *run_depthwise(assay_call *call) {
    const Convolution job = prepared_convolution(call);
    WITH_TYPE(job.x.type, convolve_depthwise, &job);
    return NULL;
}

/* Groups of one input channel and few outputs would leave most of a product's lanes empty. */
static bool is_depthwise(const assay_problem *problem) {
    const int64_t channels = problem->in[X].shape[3];
    return problem->in[W].shape[3] == 1 &&
           problem->out.shape[3] / channels < lesser(channels, LANES / 2);
}

static const char *prepare_conv2d(assay_call *call) {
    return (is_depthwise(&call->problem) ? prepare_channels : prepare_product)(call, filter_axes);
}

static const char *run_conv2d(assay_call *call) {
    if (is_depthwise(&call->problem)) {
        return run_depthwise(call);
    }
    const Convolution job = prepared_convolution(call);
    convolve(&job, ((State *)call->state)->block);
    return NULL;
}

/* One matrix of a batch, as an image of one row whose channels are the matrix's columns. */
static assay_tensor matrix_of(const assay_tensor *tensor, const assay_tensor *out, int64_t index) {
    int64_t at[ASSAY_MAX_RANK] = {0};
    assay_tensor_coordinates(out, index * out->shape[out->rank - 2] * out->shape[out->rank - 1],
                             at);
    assay_tensor aligned = aligned_with(tensor, out);
    aligned.data = assay_tensor_at(&aligned, at);
    return view_of(&aligned, (const int32_t[]){UNIT, UNIT, out->rank - 2, out->rank - 1});
}

static const char *prepare_fully_connected(assay_call *call) {
    return prepare_product(call, (const int32_t[]){UNIT, UNIT, 1, 0});
}

static const char *run_fully_connected(assay_call *call) {
    const assay_problem *problem = &call->problem;
    const State *state = call->state;
    const assay_tensor x = matrix_of(&problem->in[X], &problem->out, 0);
    const assay_tensor out = matrix_of(&problem->out, &problem->out, 0);
    const Convolution job = convolution_of(problem, &x, &out, state->weights);
    convolve(&job, state->block);
    return NULL;
}

/* A product is a 1 x 1 convolution whose weights are packed on each run. */
static const char *run_matmul(assay_call *call) {
    const assay_problem *problem = &call->problem;
    const assay_tensor *all = &problem->out;
    const assay_tensor first = matrix_of(&problem->in[W], all, 0);
    Weights weights;
    const bool allocated = allocate_weights(&weights, &first, (Groups){1, first.shape[3], 0, 1},
                                            terms_per_step(first.type));
    char *block = allocated ? allocate_block(&weights, pixels_of(all)) : NULL;
    const char *message = block ? NULL : NO_MEMORY;
    const int64_t count = assay_tensor_count(all) / all->shape[all->rank - 2] / first.shape[3];
    const void *packed = NULL;
    for (int64_t index = 0; block && index < count; index++) {
        const assay_tensor x = matrix_of(&problem->in[X], all, index);
        const assay_tensor y = matrix_of(&problem->in[W], all, index);
        const assay_tensor out = matrix_of(all, all, index);
        if (y.data != packed) {
            pack_weights(&weights, problem, &y);
            packed = y.data;
        }
        const Convolution job = convolution_of(problem, &x, &out, &weights);
        convolve(&job, block);
    }
    free(block);
    free(weights.strips);
    return message;
}

#define PREPARED_KERNEL(name, preparation)                                                         \
    static const assay_steps name##_steps = {                                                      \
        .describe = describe, .prepare = (preparation), .run = run_##name, .release = release}

PREPARED_KERNEL(conv2d, prepare_conv2d);
PREPARED_KERNEL(deconv2d, prepare_deconv2d);
PREPARED_KERNEL(depthwise, prepare_depthwise);
PREPARED_KERNEL(fully_connected, prepare_fully_connected);
static const assay_steps matmul_steps = {.describe = describe, .run = run_matmul};

#define SIGNATURES TO_8_BITS " qu8,qs8->qu8 qu8,qu8->s32 qs8,qs8->s32 qu8,qs8->s32"

const assay_kernel IN_ISA(linear)[] = {
    KERNEL_ROW("conv2d", SIGNATURES, conv2d),
    KERNEL_ROW("deconv2d", SIGNATURES, deconv2d),
    KERNEL_ROW("depthwise_conv2d", SIGNATURES, depthwise),
    KERNEL_ROW("fully_connected", SIGNATURES, fully_connected),
    KERNEL_ROW("matmul", SIGNATURES, matmul),
    {0},
};
