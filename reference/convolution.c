/* conv2d, depthwise_conv2d and deconv2d. */
#include "reference/products.h"
#include "reference/slide.h"

typedef assay_linear_params Params;

/* LIN-9: how far from its window the cells of a Winograd tile can lie. */
#define TILE_REACH 4

/* The weights of any of them as KH x KW x I x O, where I is 1 for a depthwise one. */
static assay_tensor kernel_view(const assay_tensor *w) {
    static const int32_t from_ohwi[] = {1, 2, 3, 0};
    static const int32_t from_hwo[] = {0, 1, -1, 2};
    assay_tensor view = *w;
    view.rank = 4;
    for (int32_t axis = 0; axis < 4; axis++) {
        const int32_t source = w->rank == 4 ? from_ohwi[axis] : from_hwo[axis];
        view.shape[axis] = source < 0 ? 1 : w->shape[source];
        view.strides[axis] = source < 0 ? 0 : w->strides[source];
    }
    return view;
}

typedef struct {
    Slide slides[2];
    int64_t depth;    /* the input channels of one group */
    int64_t channels; /* of the output */
} Geometry;

static Geometry geometry_of(const assay_problem *problem) {
    const Params *params = problem->params;
    const assay_tensor kernel = kernel_view(&problem->in[1]);
    Geometry geometry = {.depth = kernel.shape[2], .channels = kernel.shape[3]};
    for (int32_t axis = 0; axis < 2; axis++) {
        geometry.slides[axis] = slide_of(&problem->in[0], axis, kernel.shape[axis], params->stride,
                                         params->pad, params->dilation);
    }
    return geometry;
}

static bool output_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const Geometry g = geometry_of(problem);
    return assay_check_output_stage(problem, g.channels, error) &&
           assay_slide_shape(g.slides, false, problem->in[0].shape[0], g.channels, out, error);
}

static bool check_groups(const assay_problem *problem, assay_error *error) {
    const Geometry g = geometry_of(problem);
    const int64_t groups = ((const Params *)problem->params)->groups;
    const int64_t inputs = problem->in[0].shape[3];
    if (inputs % groups || inputs / groups != g.depth) {
        return FAIL(error,
                    "x has %" PRId64 " channels, but w (O x H x W x I = %s) takes %" PRId64
                    " in each of %" PRId64 " group%s",
                    inputs, assay_shape_text(&problem->in[1]).text, g.depth, groups,
                    groups == 1 ? "" : "s");
    }
    if (g.channels % groups) {
        return FAIL(error, "%" PRId64 " groups do not divide the %" PRId64 " output channels of w",
                    groups, g.channels);
    }
    return true;
}

static bool conv2d_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    return check_groups(problem, error) && output_shape(problem, out, error);
}

static bool deconv2d_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const Geometry g = geometry_of(problem);
    return check_groups(problem, error) && assay_check_output_stage(problem, g.channels, error) &&
           assay_slide_transposed_shape(g.slides, ((const Params *)problem->params)->adjust,
                                        problem->in[0].shape[0], g.channels, out, error);
}

static bool depthwise_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const int64_t inputs = problem->in[0].shape[3];
    if (problem->in[1].shape[2] % inputs) {
        return FAIL(error,
                    "the channels of w (H x W x O = %s) are not a multiple of the %" PRId64 " of x",
                    assay_shape_text(&problem->in[1]).text, inputs);
    }
    return output_shape(problem, out, error);
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    const Geometry g = geometry_of(problem);
    const bool grouped =
        assay_operator_field(traits->op, "groups") && ((const Params *)problem->params)->groups > 1;
    traits->terms = g.slides[0].window * g.slides[1].window * g.depth;
    traits->needs |= assay_slide_needs(g.slides) | assay_output_stage_needs(problem) |
                     (grouped ? ASSAY_CAN_GROUPS : 0);
}

static void deconv2d_describe(const assay_problem *problem, assay_traits *traits) {
    const Geometry g = geometry_of(problem);
    describe(problem, traits);
    traits->terms = assay_slide_transposed_terms(&g.slides[0]) *
                    assay_slide_transposed_terms(&g.slides[1]) * g.depth;
}

static void *prepare(const assay_oracle *oracle) {
    const assay_tensor kernel = kernel_view(&oracle->problem.in[1]);
    return assay_pack_weights(oracle, &kernel, kernel.shape[0] * kernel.shape[1] * kernel.shape[2]);
}

/* The window of one output pixel. Its cells are numbered row by row. */
typedef struct {
    Geometry geometry;
    const int64_t *at; /* the output's coordinates */
    bool transposed;
    int64_t cells;
    bool padded;
} Patch;

/* Whether a cell meets the image. If so, sets the coordinates of that pixel. */
static bool find_pixel(const Patch *patch, int64_t cell, int64_t *pixel) {
    const Slide *slides = patch->geometry.slides;
    pixel[0] = patch->at[0];
    pixel[1] = slide_source(&slides[0], patch->transposed, patch->at[1], cell / slides[1].window);
    pixel[2] = slide_source(&slides[1], patch->transposed, patch->at[2], cell % slides[1].window);
    return pixel[1] >= 0 && pixel[2] >= 0;
}

static Patch patch_at(const assay_oracle *oracle, const int64_t *at, bool transposed) {
    const Geometry g = geometry_of(&oracle->problem);
    Patch patch = {g, at, transposed, g.slides[0].window * g.slides[1].window, false};
    for (int32_t axis = 0; axis < 2; axis++) {
        for (int64_t i = 0; i < g.slides[axis].window; i++) {
            patch.padded |= slide_source(&g.slides[axis], transposed, at[1 + axis], i) < 0;
        }
    }
    return patch;
}

/* The weights of a cell, from input channel 0 and output channel o. */
static const float *weights_at(const assay_oracle *oracle, const Geometry *g, int64_t cell,
                               int64_t o) {
    return ((const Weights *)oracle->prepared)->values + cell * g->depth * g->channels + o;
}

static bool special_weight_over_padding(const assay_oracle *oracle, const Patch *patch, int64_t o) {
    const Geometry *g = &patch->geometry;
    bool found = false;
    for (int64_t cell = 0; cell < patch->cells; cell++) {
        int64_t pixel[3];
        const bool real = find_pixel(patch, cell, pixel);
        for (int64_t c = 0; !real && c < g->depth; c++) {
            found |= !isfinite(weights_at(oracle, g, cell, o)[c * g->channels]);
        }
    }
    return found;
}

static assay_interval settle(const assay_oracle *oracle, const Patch *patch, Sum sum, int64_t o) {
    const char *padding = patch->transposed ? "LIN-14" : "LIN-2";
    const assay_interval interval =
        assay_settle_sum(oracle, sum, o, patch->padded ? padding : NULL);
    return sum.special && special_weight_over_padding(oracle, patch, o)
               ? anything(interval.expected, padding)
               : interval;
}

/* LIN-9: the magnitudes that stand in for those of the products, and the profile of the tile. */
static void measure_tile(const assay_oracle *oracle, const Patch *patch, int64_t first_input,
                         int64_t first_output, Dots *dots, Profile *profile) {
    const Geometry *g = &patch->geometry;
    int64_t from[2];
    int64_t to[2];
    for (int32_t axis = 0; axis < 2; axis++) {
        const Slide *slide = &g->slides[axis];
        /* A deconvolution is a convolution of pixels that are spread a stride apart. */
        const int64_t extra = (slide->window - 1) * slide->dilation;
        const int64_t spread = patch->transposed ? slide->stride : 1;
        const int64_t origin = patch->transposed
                                   ? patch->at[1 + axis] + slide->before - extra
                                   : patch->at[1 + axis] * slide->stride - slide->before;
        from[axis] = origin > TILE_REACH ? (origin - TILE_REACH + spread - 1) / spread : 0;
        to[axis] = lesser_count(slide->extent - 1, (origin + extra + TILE_REACH) / spread);
    }
    memset(dots->magnitude, 0, sizeof dots->magnitude);
    *profile = EMPTY_PROFILE;
    for (int64_t c = 0; c < g->depth; c++) {
        double largest = 0;
        for (int64_t row = from[0]; row <= to[0]; row++) {
            for (int64_t column = from[1]; column <= to[1]; column++) {
                double x;
                load_run(&oracle->problem.in[0],
                         (int64_t[]){patch->at[0], row, column, first_input + c}, 1, &x);
                profile_add(oracle, profile, x);
                largest = greater(largest, fabs(x));
            }
        }
        for (int64_t cell = 0; cell < patch->cells; cell++) {
            const float *w = weights_at(oracle, g, cell, first_output) + c * g->channels;
            for (int64_t o = 0; o < dots->count; o++) {
                dots->magnitude[o] += largest * fabsf(w[o]);
            }
        }
    }
}

/* LIN-9: how much the transforms can magnify, and the roundings on a path through them. */
typedef struct {
    double whole;
    double input;
    double output;
    double roundings;
} Transforms;

static assay_interval settle_winograd(const assay_oracle *oracle, const Patch *patch, Sum sum,
                                      double largest_x, double largest_w, int64_t o) {
    const Transforms t = oracle->declarations.winograd == 4
                             ? (Transforms){88.0 * 88 / 9, 100, 361, 24}
                             : (Transforms){16, 4, 9, 10};
    const double channels = (double)patch->geometry.depth;
    const double inputs = t.input * largest_x;
    const double weights = (double)patch->cells * largest_w;
    sum.magnitude *= t.whole;
    sum.ceiling = greater(sum.ceiling * t.whole, greater(inputs, weights));
    sum.terms = channels * greater(1, (double)patch->cells / t.whole);
    sum.roundings += t.roundings;
    sum.flushed +=
        t.output * channels * t.roundings * underflow_error(oracle) * (1 + inputs + weights);
    sum.grain = 0;
    const assay_interval interval = assay_settle_sum(oracle, sum, o, "LIN-9");
    return sum.special ? anything(interval.expected, "LIN-9") : interval;
}

/* Outputs that are all in the group whose input channels start at `first_input`. */
static void convolve_group(const assay_oracle *oracle, const Patch *patch, int64_t first_input,
                           int64_t first_output, int64_t count, assay_interval *intervals) {
    const Geometry *g = &patch->geometry;
    Dots dots;
    Profile x = EMPTY_PROFILE;
    assay_dots_start(&dots, count);
    for (int64_t cell = 0; cell < patch->cells; cell++) {
        int64_t pixel[4] = {[3] = first_input};
        if (find_pixel(patch, cell, pixel)) {
            assay_dots_add(oracle, &dots, &x, &oracle->problem.in[0], pixel, g->depth,
                           weights_at(oracle, g, cell, first_output));
        }
    }
    const bool winograd =
        oracle->declarations.winograd && assay_type_is_float(oracle->problem.out.type);
    if (winograd) {
        measure_tile(oracle, patch, first_input, first_output, &dots, &x);
    }
    const Profile *w = ((const Weights *)oracle->prepared)->profiles + first_output;
    for (int64_t o = 0; o < count; o++) {
        const Sum sum = assay_sum_of_products(oracle, dots.value[o], dots.magnitude[o], &x, &w[o]);
        intervals[o] = winograd ? settle_winograd(oracle, patch, sum, x.largest, w[o].largest,
                                                  first_output + o)
                                : settle(oracle, patch, sum, first_output + o);
    }
}

static void convolve(const assay_oracle *oracle, const int64_t *at, bool transposed, int64_t count,
                     assay_interval *intervals) {
    const Patch patch = patch_at(oracle, at, transposed);
    const int64_t per_group =
        patch.geometry.channels / ((const Params *)oracle->problem.params)->groups;
    for (int64_t done = 0; done < count;) {
        const int64_t o = at[3] + done;
        const int64_t in_group = lesser_count(count - done, per_group - o % per_group);
        convolve_group(oracle, &patch, o / per_group * patch.geometry.depth, o, in_group,
                       intervals + done);
        done += in_group;
    }
}

static void conv2d(const assay_oracle *oracle, const int64_t *at, int64_t count,
                   assay_interval *intervals) {
    convolve(oracle, at, false, count, intervals);
}

static void deconv2d(const assay_oracle *oracle, const int64_t *at, int64_t count,
                     assay_interval *intervals) {
    convolve(oracle, at, true, count, intervals);
}

static void depthwise(const assay_oracle *oracle, const int64_t *at, int64_t count,
                      assay_interval *intervals) {
    const Patch patch = patch_at(oracle, at, false);
    const int64_t multiplier = patch.geometry.channels / oracle->problem.in[0].shape[3];
    const int64_t first_input = at[3] / multiplier;
    int64_t input_of[LONGEST_RUN];
    Profile profiles[LONGEST_RUN];
    for (int64_t o = 0; o < count; o++) {
        input_of[o] = (at[3] + o) / multiplier - first_input;
        profiles[o] = EMPTY_PROFILE;
    }
    Dots dots;
    assay_dots_start(&dots, count);
    for (int64_t cell = 0; cell < patch.cells; cell++) {
        int64_t pixel[4] = {[3] = first_input};
        if (find_pixel(&patch, cell, pixel)) {
            const float *w = weights_at(oracle, &patch.geometry, cell, at[3]);
            double x[LONGEST_RUN];
            load_run(&oracle->problem.in[0], pixel,
                     (at[3] + count - 1) / multiplier - first_input + 1, x);
            for (int64_t o = 0; o < count; o++) {
                const double product = x[input_of[o]] * w[o];
                dots.value[o] += product;
                dots.magnitude[o] += fabs(product);
                profile_add(oracle, &profiles[o], x[input_of[o]]);
            }
        }
    }
    const Profile *w = ((const Weights *)oracle->prepared)->profiles + at[3];
    for (int64_t o = 0; o < count; o++) {
        const Sum sum =
            assay_sum_of_products(oracle, dots.value[o], dots.magnitude[o], &profiles[o], &w[o]);
        intervals[o] = settle(oracle, &patch, sum, at[3] + o);
    }
}

const assay_method assay_conv2d_method = {
    .shape = conv2d_shape,
    .quantization = assay_sum_quantization,
    .describe = describe,
    .prepare = prepare,
    .evaluate = conv2d,
};

const assay_method assay_deconv2d_method = {
    .shape = deconv2d_shape,
    .quantization = assay_sum_quantization,
    .describe = deconv2d_describe,
    .prepare = prepare,
    .evaluate = deconv2d,
};

const assay_method assay_depthwise_method = {
    .shape = depthwise_shape,
    .quantization = assay_sum_quantization,
    .describe = describe,
    .prepare = prepare,
    .evaluate = depthwise,
};
