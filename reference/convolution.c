/* conv2d and depthwise_conv2d. */
#include "reference/products.h"
#include "reference/slide.h"

typedef assay_linear_params Params;

/* LIN-9: how far from its window the cells of a Winograd tile can lie. */
#define TILE_REACH 4

/* The weights of either operator as KH x KW x I x O, where I is 1 for a depthwise one. */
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

static bool conv2d_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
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
    return output_shape(problem, out, error);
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

static void *prepare(const assay_oracle *oracle) {
    const assay_tensor kernel = kernel_view(&oracle->problem.in[1]);
    return assay_pack_weights(oracle, &kernel, kernel.shape[0] * kernel.shape[1] * kernel.shape[2]);
}

/* The window of one output pixel. */
typedef struct {
    Geometry geometry;
    Cells cells[2];
    bool padded;
} Patch;

static Patch patch_at(const assay_oracle *oracle, const int64_t *at) {
    Patch patch = {.geometry = geometry_of(&oracle->problem)};
    for (int32_t axis = 0; axis < 2; axis++) {
        const Slide *slide = &patch.geometry.slides[axis];
        patch.cells[axis] = assay_slide_cells(slide, at[1 + axis], false);
        patch.padded |= patch.cells[axis].end - patch.cells[axis].first < slide->window;
    }
    return patch;
}

static int64_t position(const Patch *patch, int32_t axis, int64_t cell) {
    return patch->cells[axis].origin + cell * patch->geometry.slides[axis].dilation;
}

/* The weights of the cell (v, u), from input channel 0 and output channel o. */
static const float *weights_at(const assay_oracle *oracle, const Geometry *g, int64_t v, int64_t u,
                               int64_t o) {
    const Weights *weights = oracle->prepared;
    return weights->values + (v * g->slides[1].window + u) * g->depth * g->channels + o;
}

static bool special_weight_over_padding(const assay_oracle *oracle, const Patch *patch, int64_t o) {
    const Geometry *g = &patch->geometry;
    bool found = false;
    for (int64_t v = 0; v < g->slides[0].window; v++) {
        for (int64_t u = 0; u < g->slides[1].window; u++) {
            const bool real = v >= patch->cells[0].first && v < patch->cells[0].end &&
                              u >= patch->cells[1].first && u < patch->cells[1].end;
            for (int64_t c = 0; !real && c < g->depth; c++) {
                found |= !isfinite(weights_at(oracle, g, v, u, o)[c * g->channels]);
            }
        }
    }
    return found;
}

static assay_interval settle(const assay_oracle *oracle, const Patch *patch, Sum sum, int64_t o) {
    const assay_interval interval =
        assay_settle_sum(oracle, sum, o, patch->padded ? "LIN-2" : NULL);
    return sum.special && special_weight_over_padding(oracle, patch, o)
               ? anything(interval.expected, "LIN-2")
               : interval;
}

/* LIN-9: the magnitudes that stand in for those of the products, and the profile of the tile. */
static void measure_tile(const assay_oracle *oracle, const Patch *patch, int64_t image,
                         int64_t first_input, int64_t first_output, Dots *dots, Profile *profile) {
    const Geometry *g = &patch->geometry;
    int64_t from[2];
    int64_t to[2];
    for (int32_t axis = 0; axis < 2; axis++) {
        from[axis] = -lesser_count(0, TILE_REACH - position(patch, axis, 0));
        to[axis] = lesser_count(g->slides[axis].extent - 1,
                                position(patch, axis, g->slides[axis].window - 1) + TILE_REACH);
    }
    memset(dots->magnitude, 0, sizeof dots->magnitude);
    for (int64_t c = 0; c < g->depth; c++) {
        double largest = 0;
        for (int64_t row = from[0]; row <= to[0]; row++) {
            for (int64_t column = from[1]; column <= to[1]; column++) {
                double x;
                load_run(&oracle->problem.in[0], (int64_t[]){image, row, column, first_input + c},
                         1, &x);
                profile_add(oracle, profile, x);
                largest = greater(largest, fabs(x));
            }
        }
        for (int64_t cell = 0; cell < g->slides[0].window * g->slides[1].window; cell++) {
            const float *w = weights_at(oracle, g, 0, cell, first_output) + c * g->channels;
            for (int64_t o = 0; o < dots->count; o++) {
                dots->magnitude[o] += largest * fabsf(w[o]);
            }
        }
    }
}

static assay_interval settle_winograd(const assay_oracle *oracle, Sum sum, int64_t o) {
    sum.terms = (double)((const Weights *)oracle->prepared)->depth;
    sum.grain = 0;
    const assay_interval interval = assay_settle_sum(oracle, sum, o, "LIN-9");
    return sum.special ? anything(interval.expected, "LIN-9") : interval;
}

/* Outputs that are all in the group whose input channels start at `first_input`. */
static void convolve_group(const assay_oracle *oracle, const Patch *patch, int64_t image,
                           int64_t first_input, int64_t first_output, int64_t count,
                           assay_interval *intervals) {
    const Geometry *g = &patch->geometry;
    Dots dots;
    Profile x = EMPTY_PROFILE;
    assay_dots_start(&dots, count);
    for (int64_t v = patch->cells[0].first; v < patch->cells[0].end; v++) {
        for (int64_t u = patch->cells[1].first; u < patch->cells[1].end; u++) {
            const int64_t cell[] = {image, position(patch, 0, v), position(patch, 1, u),
                                    first_input};
            assay_dots_add(oracle, &dots, &x, &oracle->problem.in[0], cell, g->depth,
                           weights_at(oracle, g, v, u, first_output));
        }
    }
    const bool winograd =
        oracle->declarations.winograd && assay_type_is_float(oracle->problem.out.type);
    if (winograd) {
        measure_tile(oracle, patch, image, first_input, first_output, &dots, &x);
    }
    const Profile *w = ((const Weights *)oracle->prepared)->profiles + first_output;
    for (int64_t o = 0; o < count; o++) {
        const Sum sum = assay_sum_of_products(oracle, dots.value[o], dots.magnitude[o], &x, &w[o]);
        intervals[o] = winograd ? settle_winograd(oracle, sum, first_output + o)
                                : settle(oracle, patch, sum, first_output + o);
    }
}

static void conv2d(const assay_oracle *oracle, const int64_t *at, int64_t count,
                   assay_interval *intervals) {
    const Patch patch = patch_at(oracle, at);
    const int64_t per_group =
        patch.geometry.channels / ((const Params *)oracle->problem.params)->groups;
    for (int64_t done = 0; done < count;) {
        const int64_t o = at[3] + done;
        const int64_t in_group = lesser_count(count - done, per_group - o % per_group);
        convolve_group(oracle, &patch, at[0], o / per_group * patch.geometry.depth, o, in_group,
                       intervals + done);
        done += in_group;
    }
}

static void depthwise(const assay_oracle *oracle, const int64_t *at, int64_t count,
                      assay_interval *intervals) {
    const Patch patch = patch_at(oracle, at);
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
    for (int64_t v = patch.cells[0].first; v < patch.cells[0].end; v++) {
        for (int64_t u = patch.cells[1].first; u < patch.cells[1].end; u++) {
            const int64_t cell[] = {at[0], position(&patch, 0, v), position(&patch, 1, u),
                                    first_input};
            const float *w = weights_at(oracle, &patch.geometry, v, u, at[3]);
            double x[LONGEST_RUN];
            load_run(&oracle->problem.in[0], cell,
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

const assay_method assay_depthwise_method = {
    .shape = depthwise_shape,
    .quantization = assay_sum_quantization,
    .describe = describe,
    .prepare = prepare,
    .evaluate = depthwise,
};
