/* conv2d, depthwise_conv2d and deconv2d. */
#include "reference/convolution.h"

typedef assay_linear_params Params;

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

/* Sets the coordinate of `pixel` on an axis to where the window's cell i meets the image, if it does. */
static bool meets_image(const Patch *patch, int32_t axis, int64_t i, int64_t *pixel) {
    pixel[1 + axis] =
        slide_source(&patch->geometry->slides[axis], patch->transposed, patch->at[1 + axis], i);
    return pixel[1 + axis] >= 0;
}

static const char *padding_clause(const Patch *patch) {
    return patch->transposed ? "LIN-14" : "LIN-2";
}

/* The clause to cite if some cell misses the image, or else NULL. */
static const char *situation_of(const Patch *patch) {
    bool whole = true;
    for (int32_t axis = 0; axis < 2; axis++) {
        for (int64_t i = 0; whole && i < patch->geometry->slides[axis].window; i++) {
            whole = meets_image(patch, axis, i, (int64_t[3]){0});
        }
    }
    return whole ? NULL : padding_clause(patch);
}

static bool special_weight_over_padding(const assay_oracle *oracle, const Patch *patch) {
    const Geometry *g = patch->geometry;
    bool found = false;
    for (int64_t cell = 0; cell < cell_count(g); cell++) {
        int64_t pixel[3];
        const bool real = meets_image(patch, 0, cell / g->slides[1].window, pixel) &&
                          meets_image(patch, 1, cell % g->slides[1].window, pixel);
        for (int64_t c = 0; !real && c < g->depth; c++) {
            found |= !isfinite(weights_at(oracle, g, cell, patch->at[3])[c * g->channels]);
        }
    }
    return found;
}

static void settle(const assay_oracle *oracle, const Geometry *g, bool transposed, const Dots *dots,
                   int64_t first, int64_t count, Intervals *intervals) {
    assay_dots_settle(oracle, dots, count, intervals);
    int64_t special = 0;
    for (int64_t i = 0; i < count; i++) {
        special += profile_at(dots->w, BATCH, i).special > 0;
    }
    for (int64_t i = 0; special && i < count; i++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(&oracle->problem.out, first + i, at);
        const Patch patch = {g, transposed, at};
        if (profile_at(dots->w, BATCH, i).special > 0 &&
            special_weight_over_padding(oracle, &patch)) {
            put(intervals, i, anything(intervals->expected[i], padding_clause(&patch)));
        }
    }
}

/* Outputs that are all in the group whose input channels start at `first_input`. */
static void convolve_group(const assay_oracle *oracle, const Patch *patch, int64_t first_input,
                           int64_t first_output, Terms *terms) {
    const Geometry *g = patch->geometry;
    const assay_tensor *x = &oracle->problem.in[0];
    int64_t pixel[4] = {patch->at[0], [3] = first_input};
    for (int64_t v = 0; v < g->slides[0].window; v++) {
        for (int64_t u = 0; u < g->slides[1].window; u++) {
            if (meets_image(patch, 0, v, pixel) && meets_image(patch, 1, u, pixel)) {
                assay_terms_add(oracle, terms, x, pixel_at(x, pixel), g->depth,
                                weights_at(oracle, g, v * g->slides[1].window + u, first_output));
            }
        }
    }
    assay_terms_finish(oracle, terms);
}

static void convolve(const assay_oracle *oracle, bool transposed, int64_t first, int64_t count,
                     Intervals *intervals) {
    const Geometry g = geometry_of(&oracle->problem);
    const int64_t per_group = g.channels / ((const Params *)oracle->problem.params)->groups;
    const bool winograd =
        oracle->declarations.winograd && assay_type_is_float(oracle->problem.out.type);
    Dots dots;
    FOR_EACH_RUN(run, &oracle->problem.out, first, count) {
        const Patch patch = {&g, transposed, run.at};
        assay_dots_start(oracle, &dots, &run, 0, situation_of(&patch));
        Terms terms;
        for (int64_t done = 0; done < run.count; done += terms.count) {
            const int64_t o = run.at[3] + done;
            const int64_t first_input = o / per_group * g.depth;
            assay_terms_start(&terms, &dots, run.done + done,
                              lesser_count(run.count - done, per_group - o % per_group));
            convolve_group(oracle, &patch, first_input, o, &terms);
            if (winograd) {
                assay_measure_tile(oracle, &patch, first_input, o, &terms);
            }
        }
    }
    if (winograd) {
        assay_settle_winograd(oracle, &g, &dots, count, intervals);
    } else {
        settle(oracle, &g, transposed, &dots, first, count, intervals);
    }
}

static void conv2d(const assay_oracle *oracle, int64_t first, int64_t count, Intervals *intervals) {
    convolve(oracle, false, first, count, intervals);
}

static void deconv2d(const assay_oracle *oracle, int64_t first, int64_t count,
                     Intervals *intervals) {
    convolve(oracle, true, first, count, intervals);
}

/* The input channel of each of the `count` output channels from pixel[3], of which `multiplier` share one. */
static void load_repeated(const assay_tensor *x, const int64_t *pixel, int64_t multiplier,
                          int64_t count, double *values) {
    if (multiplier == 1) {
        load_pixel(x, pixel, count, values);
        return;
    }
    const int64_t first = pixel[3] / multiplier;
    const int64_t last = (pixel[3] + count - 1) / multiplier;
    PER_OUTPUT(double, inputs);
    load_pixel(x, (const int64_t[]){pixel[0], pixel[1], pixel[2], first}, last - first + 1, inputs);
    for (int64_t o = 0, input = 0; o < count; o++) {
        input += pixel[3] + o == (first + input + 1) * multiplier;
        /* NOLINTNEXTLINE(clang-analyzer-core.*): those up to the last have been loaded. */
        values[o] = inputs[input];
    }
}

static STAGE void add_products(const assay_oracle *shared, const double *x, const float *w,
                               int64_t count, Dots *dots) {
    const assay_oracle *oracle = LOCAL(shared);
    FOR_EACH(i, count) {
        /* NOLINTBEGIN(clang-analyzer-core.*): the whole batch has been filled. */
        const double product = x[i] * w[i];
        dots->value[i] += product;
        /* NOLINTEND(clang-analyzer-core.*) */
        dots->magnitude[i] += fabs(product);
        profile_add_at(oracle, dots->x, BATCH, i, x[i]);
    }
}

/* Adds the cell in row v and column u of each output's window. Where it misses the image, both
 * factors are 0, which changes neither a sum nor a profile. */
static void add_cell(const assay_oracle *oracle, const Geometry *g, int64_t v, int64_t u,
                     int64_t first, int64_t count, Dots *dots) {
    const int64_t multiplier = g->channels / oracle->problem.in[0].shape[3];
    const float *weights = weights_at(oracle, g, v * g->slides[1].window + u, 0);
    PER_OUTPUT(double, x);
    PER_OUTPUT(float, w);
    FOR_EACH_RUN(run, &oracle->problem.out, first, count) {
        const Patch patch = {g, false, run.at};
        int64_t pixel[4] = {run.at[0], [3] = run.at[3]};
        if (meets_image(&patch, 0, v, pixel) && meets_image(&patch, 1, u, pixel)) {
            load_repeated(&oracle->problem.in[0], pixel, multiplier, run.count, x + run.done);
            memcpy(w + run.done, weights + pixel[3], (size_t)run.count * sizeof *w);
        } else {
            memset(x + run.done, 0, (size_t)run.count * sizeof *x);
            memset(w + run.done, 0, (size_t)run.count * sizeof *w);
        }
    }
    add_products(oracle, x, w, count, dots);
}

static void depthwise(const assay_oracle *oracle, int64_t first, int64_t count,
                      Intervals *intervals) {
    const Geometry g = geometry_of(&oracle->problem);
    Dots dots;
    FOR_EACH_RUN(run, &oracle->problem.out, first, count) {
        const Patch patch = {&g, false, run.at};
        assay_dots_start(oracle, &dots, &run, 0, situation_of(&patch));
    }
    for (int64_t v = 0; v < g.slides[0].window; v++) {
        for (int64_t u = 0; u < g.slides[1].window; u++) {
            add_cell(oracle, &g, v, u, first, count, &dots);
        }
    }
    settle(oracle, &g, false, &dots, first, count, intervals);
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
