#include "reference/products.h"

enum {
    X,
    W,
    BIAS
};

STAGE void assay_dots_start(const assay_oracle *oracle, Dots *dots, const Run *run, int64_t matrix,
                            const char *situation) {
    const assay_problem *problem = &oracle->problem;
    const Weights *weights = oracle->prepared;
    const int64_t column = run->at[problem->out.rank - 1];
    const double *profiles = weights->profiles + matrix * weights->columns + column;
    const int64_t pitch = weights->pitch;
    const int64_t start = run->done;
    const int64_t count = run->count;
    const char *of_codes = is_per_channel(&problem->in[W]) ? "LIN-11" : "LIN-5";
    const char *plain = oracle->quantized                ? of_codes
                        : problem->out.type == ASSAY_S32 ? "LIN-12"
                                                         : "LIN-4";
    const char *clause = situation ? situation : plain;
    FOR_EACH(o, count) {
        dots->value[start + o] = 0;
        dots->magnitude[start + o] = 0;
        dots->bias[start + o] = 0;
        dots->clause[start + o] = clause;
        put_profile(dots->x, BATCH, start + o, EMPTY_PROFILE);
        put_profile(dots->w, BATCH, start + o, profile_at(profiles, pitch, o));
    }
    if (problem->in[BIAS].type != ASSAY_ABSENT) {
        load_run(&problem->in[BIAS], &column, count, dots->bias + start);
    }
    const assay_quantization *q = &problem->in[W].quantization;
    if (oracle->quantized) {
        const float *scales = q->channel_scales ? q->channel_scales + column : &q->scale;
        assay_load(ASSAY_F32, scales, q->channel_scales ? sizeof *scales : 0, count,
                   dots->w_scale + start);
    }
}

static Rescale rescale_of(const assay_problem *problem, assay_multiplier given, float w_scale) {
    const float x_scale = problem->in[X].quantization.scale;
    const float out_scale = problem->out.quantization.scale;
    return given.multiplier ? rescale_fixed(given)
                            : rescale_by((double)x_scale * w_scale / out_scale,
                                         x_scale * w_scale / out_scale, true);
}

static assay_multiplier given_multiplier(const assay_problem *problem) {
    const assay_linear_params *params = problem->params;
    return (assay_multiplier){params->multiplier, params->shift};
}

static Interval biased_dot(const assay_oracle *oracle, const Dots *dots, int64_t i) {
    Sum sum = dot_at(oracle, dots, i);
    sum_add(oracle, &sum, dots->bias[i]);
    return sum_interval(oracle, &sum, dots->clause[i]);
}

static STAGE void bound_floats(const assay_oracle *shared, const Dots *dots, int64_t count,
                               Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    FOR_EACH(i, count) {
        put(intervals, i, biased_dot(oracle, dots, i));
    }
}

static STAGE void settle_accumulators(const assay_oracle *shared, const Dots *dots, int64_t count,
                                      Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    const assay_multiplier given = given_multiplier(&shared->problem);
    if (oracle->quantized) {
        FOR_EACH(i, count) {
            const double bias = dots->bias[i];
            const Rescale rescale = rescale_of(&oracle->problem, given, (float)dots->w_scale[i]);
            put(intervals, i,
                settle_scaled(oracle, dots->value[i] + bias, fabs(bias), rescale, dots->clause[i]));
        }
    } else {
        FOR_EACH(i, count) {
            put(intervals, i,
                exactly(round_to_integer(&oracle->output, dots->value[i] + dots->bias[i]),
                        dots->clause[i]));
        }
    }
    FOR_EACH(i, count) {
        const Interval interval = interval_at(intervals, i);
        const bool overflows = dots->magnitude[i] + fabs(dots->bias[i]) > INT32_MAX;
        put(intervals, i, overflows ? anything(interval.expected, "NUM-6") : interval);
    }
}

void assay_dots_settle(const assay_oracle *oracle, const Dots *dots, int64_t count,
                       Intervals *intervals) {
    if (assay_type_is_float(oracle->problem.out.type)) {
        bound_floats(oracle, dots, count, intervals);
        assay_settle_floats(oracle, count, intervals);
    } else {
        settle_accumulators(oracle, dots, count, intervals);
    }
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
    return assay_check_multiplier(problem, given_multiplier(problem), error);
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
            const Rescale rescale =
                rescale_of(problem, given_multiplier(problem), assay_tensor_scale(w, channel));
            needs |= wide_scale_need(multiplier_value(rescale.fixed), 0x1p-32, 1);
        }
    }
    return needs;
}
