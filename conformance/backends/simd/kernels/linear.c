#include "conformance/backends/common/geometry.h"
#include "conformance/backends/simd/kernels/kernel.h"
#include "conformance/backends/simd/kernels/product.h"

typedef assay_linear_params Params;

typedef struct {
    Weights weights;
    char *block;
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

static Convolution convolution_of(const assay_tensor *x, const assay_tensor *out,
                                  const Weights *weights, const Params *params) {
    Convolution job = {.x = *x,
                       .out = *out,
                       .weights = *weights,
                       .limits = limits_of(out, params->clamp[0], params->clamp[1])};
    for (int32_t axis = 0; axis < 2; axis++) {
        job.slides[axis] =
            slide_of(x, axis, weights->window[axis], params->stride, params->pad, params->dilation);
    }
    return job;
}

static Convolution prepared_convolution(const assay_call *call) {
    const assay_problem *problem = &call->problem;
    const State *state = call->state;
    return convolution_of(&problem->in[X], &problem->out, &state->weights, problem->params);
}

static bool pack_constants(assay_call *call, const assay_tensor *w, Groups groups,
                           int64_t per_step) {
    State *state = call->state = calloc(1, sizeof *state);
    if (!state || !allocate_weights(&state->weights, w, groups, per_step)) {
        return false;
    }
    pack_weights(&state->weights, &call->problem, w);
    assay_tensor_mark_as_unused(&call->problem.in[W]);
    assay_tensor_mark_as_unused(&call->problem.in[BIAS]);
    return true;
}

static void release(assay_call *call) {
    State *state = call->state;
    if (state) {
        free(state->weights.strips);
        free(state->block);
        free(state);
    }
}

/* `axes` gives the weights' height, width, input channel and output channel. */
static const char *prepare_product(assay_call *call, const int32_t axes[4]) {
    const assay_tensor w = view_of(&call->problem.in[W], axes);
    const int64_t count = ((const Params *)call->problem.params)->groups;
    const Groups groups = {count, w.shape[3] / count, w.shape[3] / count, 1};
    if (!pack_constants(call, &w, groups, terms_per_step(w.type))) {
        return NO_MEMORY;
    }
    State *state = call->state;
    state->block = allocate_block(&state->weights);
    return state->block ? NULL : NO_MEMORY;
}

static const char *prepare_conv2d(assay_call *call) {
    return prepare_product(call, (const int32_t[]){1, 2, 3, 0});
}

static const char *run_conv2d(assay_call *call) {
    const Convolution job = prepared_convolution(call);
    convolve(&job, ((State *)call->state)->block);
    return NULL;
}

static const char *run_deconv2d(assay_call *call) {
    Convolution job = prepared_convolution(call);
    job.is_transposed = true;
    convolve(&job, ((State *)call->state)->block);
    return NULL;
}

/* Group j is the j-th output of every input channel, so its lanes line up with those of x. */
static const char *prepare_depthwise(assay_call *call) {
    const assay_tensor w = view_of(&call->problem.in[W], (const int32_t[]){0, 1, UNIT, 2});
    const int64_t channels = call->problem.in[X].shape[3];
    const int64_t multiplier = w.shape[3] / channels;
    const Groups groups = {multiplier, channels, 1, multiplier};
    return pack_constants(call, &w, groups, 1) ? NULL : NO_MEMORY;
}

static ASSAY_INLINE void depthwise_pixel(int32_t type, const Convolution *job, const Window *window,
                                         int64_t group) {
    const Groups *groups = &job->weights.groups;
    const Run out = group_run(groups, output_run(&job->out, window), group);
    for (int64_t c = 0; c < groups->channels; c += LANES) {
        const Vector *strip = strip_at(&job->weights, group, c);
        const int64_t count = groups->channels - c;
        Vector sum = strip[STRIP_BIAS];
        for (int64_t v = window->down.first; v < window->down.end; v++) {
            const Vector *row = strip + STRIP_STEPS + v * job->slides[1].window;
            for (int64_t u = window->across.first; u < window->across.end; u++) {
                const Run cell = run_from(cell_run(&job->x, job->slides, window, v, u), c);
                const Vector x = load_centered(type, cell, count, job->x.quantization.zero);
                sum = accumulate(type, sum, x, row[u]);
            }
        }
        if (assay_type_is_quantized(type) && job->out.type == ASSAY_S32) {
            store(ASSAY_S32, run_from(out, c), count, sum);
        } else {
            store_sum(type, run_from(out, c), count, sum, strip, job->limits);
        }
    }
}

static const char *run_depthwise(assay_call *call) {
    const Convolution job = prepared_convolution(call);
    for (Window window = first_window(job.slides); window.image < job.out.shape[0];
         next_window(&window, job.slides, &job.out)) {
        for (int64_t group = 0; group < job.weights.groups.count; group++) {
            WITH_TYPE(job.x.type, depthwise_pixel, &job, &window, group);
        }
    }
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
    const Convolution job = convolution_of(&x, &out, &state->weights, problem->params);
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
    char *block = allocated ? allocate_block(&weights) : NULL;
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
        const Convolution job = convolution_of(&x, &out, &weights, problem->params);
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
PREPARED_KERNEL(deconv2d, prepare_conv2d);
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
