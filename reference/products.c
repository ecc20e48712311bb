#include "reference/products.h"

#include <stdlib.h>

enum {
    X,
    W,
    BIAS
};

Weights *assay_pack_weights(const assay_oracle *oracle, const assay_tensor *view, int64_t depth) {
    const int64_t count = assay_tensor_count(view);
    const int64_t columns = view->shape[view->rank - 1];
    const int64_t sums = count / depth;
    const double size =
        sizeof(Weights) + (double)sums * sizeof(Profile) + (double)count * sizeof(float);
    Weights *weights = size < (double)(SIZE_MAX / 2) ? malloc((size_t)size) : NULL;
    if (!weights) {
        return NULL;
    }
    Profile *profiles = (Profile *)(weights + 1);
    *weights = (Weights){depth, columns, profiles, (float *)(profiles + sums)};
    for (int64_t i = 0; i < sums; i++) {
        profiles[i] = EMPTY_PROFILE;
    }
    for (Run run = first_run(view, 0, count, LONGEST_RUN); run.count; next_run(view, &run)) {
        const int64_t column = run.at[view->rank - 1];
        Profile *own = profiles + run.done / (depth * columns) * columns + column;
        double values[LONGEST_RUN];
        assay_load(view->type, assay_tensor_at(view, run.at), view->strides[view->rank - 1],
                   run.count, values);
        for (int64_t i = 0; i < run.count; i++) {
            const double value = values[i] - assay_tensor_zero(view, column + i);
            weights->values[run.done + i] = (float)value;
            profile_add(oracle, &own[i], value);
        }
    }
    return weights;
}

void assay_dots_start(Dots *dots, int64_t count) {
    dots->count = count;
    for (int64_t o = 0; o < count; o++) {
        dots->value[o] = 0;
        dots->magnitude[o] = 0;
    }
}

void assay_dots_add(const assay_oracle *oracle, Dots *dots, Profile *profile, const assay_tensor *x,
                    const int64_t *at, int64_t depth, const float *rows) {
    const int64_t columns = ((const Weights *)oracle->prepared)->columns;
    const int64_t count = dots->count;
    int64_t from[ASSAY_MAX_RANK];
    memcpy(from, at, (size_t)x->rank * sizeof *at);
    for (int64_t start = 0; start < depth; start += LONGEST_RUN) {
        const int64_t length = lesser_count(LONGEST_RUN, depth - start);
        double values[LONGEST_RUN];
        from[x->rank - 1] = at[x->rank - 1] + start;
        load_run(x, from, length, values);
        for (int64_t k = 0; k < length; k++) {
            const float *row = rows + (start + k) * columns;
            profile_add(oracle, profile, values[k]);
            for (int64_t o = 0; o < count; o++) {
                const double product = values[k] * row[o];
                dots->value[o] += product;
                dots->magnitude[o] += fabs(product);
            }
        }
    }
}

static double bias_of(const assay_oracle *oracle, int64_t channel) {
    double bias = 0;
    if (oracle->problem.in[BIAS].type != ASSAY_ABSENT) {
        load_run(&oracle->problem.in[BIAS], &channel, 1, &bias);
    }
    return bias;
}

static Rescale rescale_of(const assay_problem *problem, int64_t channel) {
    const assay_linear_params *params = problem->params;
    if (params->multiplier) {
        return assay_rescale_fixed((assay_multiplier){params->multiplier, params->shift});
    }
    const float x_scale = problem->in[X].quantization.scale;
    const float w_scale = assay_tensor_scale(&problem->in[W], channel);
    const float out_scale = problem->out.quantization.scale;
    return assay_rescale((double)x_scale * w_scale / out_scale, x_scale * w_scale / out_scale,
                         true);
}

static assay_interval settle_accumulator(const assay_oracle *oracle, double accumulator,
                                         double bias, int64_t channel, const char *situation) {
    if (!oracle->quantized) {
        return exactly(assay_round_to(ASSAY_S32, accumulator), situation ? situation : "LIN-12");
    }
    const char *plain = is_per_channel(&oracle->problem.in[W]) ? "LIN-11" : "LIN-5";
    const Rescale rescale = rescale_of(&oracle->problem, channel);
    return assay_settle_scaled(oracle, accumulator, fabs(bias), &rescale,
                               situation ? situation : plain);
}

assay_interval assay_settle_sum(const assay_oracle *oracle, Sum sum, int64_t channel,
                                const char *situation) {
    const double bias = bias_of(oracle, channel);
    assay_sum_add(oracle, &sum, bias);
    if (assay_type_is_float(oracle->problem.out.type)) {
        return assay_settle_float(
            oracle, assay_sum_interval(oracle, &sum, situation ? situation : "LIN-4"));
    }
    const assay_interval interval = settle_accumulator(oracle, sum.value, bias, channel, situation);
    return sum.magnitude > INT32_MAX ? anything(interval.expected, "NUM-6") : interval;
}

bool assay_check_output_stage(const assay_problem *problem, int64_t channels, assay_error *error) {
    const assay_linear_params *params = problem->params;
    const assay_tensor *bias = &problem->in[BIAS];
    if (bias->type != ASSAY_ABSENT && (bias->rank != 1 || bias->shape[0] != channels)) {
        return FAIL(error, "bias has the shape %s, but there are %" PRId64 " output channels",
                    assay_shape_text(bias).text, channels);
    }
    if (problem->out.type == ASSAY_S32 &&
        (params->clamp[0] > -INFINITY || params->clamp[1] < INFINITY)) {
        return FAIL(error, "an s32 output is the accumulator itself, and takes no clamp");
    }
    return assay_check_multiplier(problem, (assay_multiplier){params->multiplier, params->shift},
                                  error);
}

/* How many channels have a quantization of their own. */
static int64_t channel_count(const assay_tensor *w) {
    return is_per_channel(w) ? w->shape[w->quantization.channel_axis] : 1;
}

/* Widens `span` to three standard deviations of one channel's sum of uniform codes. */
static void span_channel(const assay_problem *problem, int64_t channel, double terms,
                         double *span) {
    /* The mean and the mean square of one product. */
    double mean = 1;
    double square = 1;
    for (int32_t side = X; side <= W; side++) {
        const assay_format *format = assay_format_of(problem->in[side].type);
        const double width = format->highest - format->lowest;
        const double middle =
            format->lowest + width / 2 - assay_tensor_zero(&problem->in[side], channel);
        mean *= middle;
        square *= middle * middle + width * width / 12;
    }
    const double step =
        (double)assay_tensor_scale(&problem->in[W], channel) * problem->in[X].quantization.scale;
    const double spread = 3 * sqrt(terms * (square - mean * mean));
    span[0] = lesser(span[0], (terms * mean - spread) * step);
    span[1] = greater(span[1], (terms * mean + spread) * step);
}

assay_quantization assay_sum_quantization(const assay_operator *op, const assay_problem *problem) {
    if (((const assay_linear_params *)problem->params)->multiplier) {
        return (assay_quantization){.scale = 1};
    }
    assay_problem unscaled = *problem;
    unscaled.out.quantization.scale = 1;
    assay_traits traits = {.op = op};
    op->method->describe(&unscaled, &traits);

    double span[2] = {0, 0};
    for (int64_t channel = 0; channel < channel_count(&problem->in[W]); channel++) {
        span_channel(problem, channel, (double)traits.terms, span);
    }
    return assay_spanning(problem->out.type, span[0], span[1]);
}

uint32_t assay_output_stage_needs(const assay_problem *problem) {
    const assay_tensor *w = &problem->in[W];
    uint32_t needs =
        ((const assay_linear_params *)problem->params)->multiplier ? ASSAY_CAN_FIXED_POINT : 0;
    for (int64_t channel = 0; channel < channel_count(w); channel++) {
        needs |=
            w->type == ASSAY_QS8 && assay_tensor_zero(w, channel) ? ASSAY_CAN_OFFSET_WEIGHTS : 0;
        if (assay_type_is_quantized(problem->out.type)) {
            needs |= wide_scale_need(assay_multiplier_value(rescale_of(problem, channel).fixed),
                                     0x1p-32, 1);
        }
    }
    return needs;
}
