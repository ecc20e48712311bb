/* The activations that limit their input. */
#include "reference/limiters.h"

#include <float.h>

#include "assay/activation.h"
#include "reference/codes.h"

typedef assay_activation_params Params;

static double lower_limit(const assay_operator *op, const Params *params) {
    return ((const Limiter *)op->details)->has_min ? params->min : 0;
}

static double upper_limit(const assay_operator *op, const Params *params) {
    const Limiter *limiter = op->details;
    return limiter->has_max ? params->max : limiter->fixed_max;
}

static bool limiter_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const assay_operator *op = assay_operator_named(problem->op);
    const double lo = lower_limit(op, problem->params);
    const double hi = upper_limit(op, problem->params);
    if (lo > hi) {
        return FAIL(error, "max is %g, below the lower limit %g", hi, lo);
    }
    return assay_same_shape(problem, out, error);
}

static void limiter_describe(const assay_problem *problem, assay_traits *traits) {
    traits->needs |= assay_rescale_need(&problem->out, problem->in[0].quantization);
    traits->needs |= assay_one_value_need(&problem->in[0], lower_limit(traits->op, problem->params),
                                          upper_limit(traits->op, problem->params));
}

static STAGE void limit_floats(const assay_oracle *oracle, const double *x, const double *unused,
                               int64_t count, Intervals *intervals) {
    (void)unused;
    const double lo = lower_limit(oracle->op, oracle->problem.params);
    const double hi = upper_limit(oracle->op, oracle->problem.params);
    FOR_EACH(i, count) {
        put(intervals, i, exactly(limit(x[i], lo, hi), "ACT-2"));
    }
}

/* Between the inner codes, no reading of the limits changes x. */
static Interval admitting_at_limits(Interval interval, Interval other, double x,
                                    const double *inner) {
    return either((x <= inner[0]) | (x >= inner[1]), admitting(interval, other), interval);
}

static STAGE void limit_codes(const assay_oracle *shared, const double *x, int64_t count,
                              Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    const assay_tensor *input = &oracle->problem.in[0];
    const assay_quantization *q = &input->quantization;
    const Rescale rescale = rescale_between(input, &oracle->problem.out, true);
    const double limits[2] = {lower_limit(oracle->op, oracle->problem.params),
                              upper_limit(oracle->op, oracle->problem.params)};
    double declared[2];   /* the limits as codes less the zero point, by the declared scheme */
    double exact[2];      /* in the same units, not rounded */
    double nearest[2][2]; /* the codes that QUANT-1 allows for them */
    for (int32_t end = 0; end < 2; end++) {
        const double code =
            assay_round_quantize(oracle->declarations.rounding, limits[end], q->scale, q->zero);
        declared[end] = assay_round_to(input->type, code) - q->zero;
        exact[end] = limit(limits[end] / q->scale, -DBL_MAX, DBL_MAX);
        const double reach = 0.5 + FLOAT_EVALUATION * (fabs(declared[end]) + fabs((double)q->zero));
        nearest[0][end] = assay_round_to(input->type, ceil(exact[end] - reach) + q->zero) - q->zero;
        nearest[1][end] =
            assay_round_to(input->type, floor(exact[end] + reach) + q->zero) - q->zero;
    }
    const double offsets = fabs((double)q->zero);
    FOR_EACH(i, count) {
        put(intervals, i,
            settle_scaled(oracle, limit(x[i], declared[0], declared[1]), offsets, rescale,
                          "ACT-3"));
    }
    if (oracle->strict) {
        return;
    }
    const double inner[2] = {nearest[1][0], nearest[0][1]};
    FOR_EACH(i, count) {
        const Interval interval = interval_at(intervals, i);
        const Interval real = exactly(limit(x[i], exact[0], exact[1]) * rescale.real, NULL);
        put(intervals, i,
            admitting_at_limits(interval, settle_code(oracle, interval.expected, real, 0), x[i],
                                inner));
    }
    for (size_t k = 0; k < ASSAY_COUNT_OF(nearest); k++) {
        const double lo = nearest[k][0];
        const double hi = nearest[k][1];
        const int64_t affected = lo == declared[0] && hi == declared[1] ? 0 : count;
        FOR_EACH(i, affected) {
            const Interval other =
                settle_scaled(oracle, limit(x[i], lo, hi), offsets, rescale, NULL);
            put(intervals, i, admitting_at_limits(interval_at(intervals, i), other, x[i], inner));
        }
    }
}

static void limiter_evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                             Intervals *intervals) {
    PER_OUTPUT(double, x);
    load_range(&oracle->problem.in[0], first, count, x);
    if (oracle->quantized) {
        limit_codes(oracle, x, count, intervals);
    } else {
        assay_apply(oracle, limit_floats, x, NULL, count, intervals);
        assay_settle_floats(oracle, count, intervals);
    }
}

const assay_method assay_limiter_method = {
    .shape = limiter_shape,
    .describe = limiter_describe,
    .evaluate = limiter_evaluate,
    .in_place = true,
};
