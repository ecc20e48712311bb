/* layer_norm, rms_norm and batch_norm: they differ in where the mean and the variance come from. */
#include <stdlib.h>

#include "reference/groups.h"
#include "reference/normalization.h"

enum {
    X,
    GAMMA,
    BIAS,
    MEAN,
    VARIANCE
};

/* The mean, and r = 1 / sqrt(variance + epsilon), with how far a kernel's may be from them. */
typedef struct {
    double mean;
    double mean_error;
    double r;
    double r_error;
    bool special;
    const char *clause;
    const char *excuse; /* the clause that leaves the outputs free, or NULL */
} Statistics;

typedef struct {
    double mean;
    double sum;
    double magnitude;
    double squares; /* of the distances from `mean` */
    double flushed; /* the most that NUM-5 lets any element move */
    bool special;
    Statistics statistics;
} Row;

static bool shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const assay_tensor *x = &problem->in[X];
    for (int32_t i = GAMMA; i <= VARIANCE; i++) {
        const assay_tensor *factors = &problem->in[i];
        if (factors->type != ASSAY_ABSENT && factors->shape[0] != x->shape[x->rank - 1]) {
            return FAIL(error, "%s has %" PRId64 " elements, but the last axis of x has %" PRId64,
                        assay_operator_named(problem->op)->inputs[i].name, factors->shape[0],
                        x->shape[x->rank - 1]);
        }
    }
    return assay_same_shape(problem, out, error);
}

static void describe_rows(const assay_problem *problem, assay_traits *traits) {
    assay_describe_groups(&problem->in[X], last_axis(&problem->in[X]), traits);
}

/* Sets r from the range of a kernel's variance. */
static void find_r(const assay_oracle *oracle, Statistics *s, assay_interval variance) {
    const double epsilon = ((const Params *)oracle->problem.params)->epsilon;
    const Steps steps = steps_of(oracle);
    const double added =
        2 * steps.rounding * (fabs(variance.expected) + epsilon) + 2 * underflow_error(oracle);
    const double least = variance.lo + epsilon - added;
    const double most = variance.hi + epsilon + added;
    const double spread = exp(steps.root + steps.division);
    s->r = 1 / sqrt(variance.expected + epsilon);
    if (isfinite(variance.expected)) {
        s->r_error = greater(spread / sqrt(least) - s->r, s->r - 1 / (spread * sqrt(most)));
        s->excuse = overflows(oracle, most) ? "NUM-6" : least > 0 ? NULL : "NORM-2";
    }
}

static void add_element(const assay_oracle *oracle, void *group, double x) {
    Row *row = group;
    row->sum += x;
    row->magnitude += fabs(x);
    row->flushed = greater(row->flushed, input_error(oracle, x));
    row->special |= !isfinite(x);
}

static void add_square(const assay_oracle *oracle, void *group, double x) {
    (void)oracle;
    Row *row = group;
    row->squares += (x - row->mean) * (x - row->mean);
}

/* NORM-11 if the row is centered, and otherwise NORM-12. */
static Statistics row_statistics(const assay_oracle *oracle, const Row *row, double n,
                                 bool centered) {
    const Steps steps = steps_of(oracle);
    const double growth = expm1((n + 2) * steps.rounding + steps.division);
    const double underflow = (n + 1) * underflow_error(oracle);
    const double drift = centered ? growth * row->magnitude / n + underflow + row->flushed : 0;
    const double deviation = sqrt(row->squares / n);
    const double least = greater(deviation - drift - row->flushed, 0);
    const double most = deviation + drift + row->flushed;
    Statistics s = {.mean = row->mean,
                    .mean_error = drift,
                    .special = row->special,
                    .clause = centered ? "NORM-11" : "NORM-12"};
    assay_interval variance = exactly(row->squares / n, NULL);
    variance.lo = greater(least * least / (1 + growth) - underflow, 0);
    variance.hi = most * most * (1 + growth) + underflow;
    find_r(oracle, &s, variance);
    if (!row->special &&
        overflows(oracle, greater(n * variance.hi, centered ? row->magnitude * (1 + growth) : 0))) {
        s.excuse = "NUM-6";
    }
    return s;
}

static Row *prepare_rows(const assay_oracle *oracle, bool centered) {
    const assay_tensor *x = &oracle->problem.in[X];
    const int64_t count = assay_group_count(x, last_axis(x));
    const double n = (double)x->shape[x->rank - 1];
    Row *rows = calloc((size_t)count, sizeof *rows);
    if (rows) {
        assay_visit_groups(oracle, x, last_axis(x), add_element, rows, sizeof *rows);
        for (int64_t i = 0; i < count; i++) {
            rows[i].mean = centered ? rows[i].sum / n : 0;
        }
        assay_visit_groups(oracle, x, last_axis(x), add_square, rows, sizeof *rows);
        for (int64_t i = 0; i < count; i++) {
            rows[i].statistics = row_statistics(oracle, &rows[i], n, centered);
        }
    }
    return rows;
}

static void *prepare_layer_norm(const assay_oracle *oracle) {
    return prepare_rows(oracle, true);
}

static void *prepare_rms_norm(const assay_oracle *oracle) {
    return prepare_rows(oracle, false);
}

/* The factors of the channels from `first`, or `absent` for each. */
static void load_channels(const assay_oracle *oracle, int32_t input, int64_t first, int64_t count,
                          double absent, double *values) {
    for (int64_t i = 0; i < count; i++) {
        values[i] = absent;
    }
    if (oracle->problem.in[input].type != ASSAY_ABSENT) {
        load_run(&oracle->problem.in[input], &first, count, values);
    }
}

static void *prepare_batch_norm(const assay_oracle *oracle) {
    const int64_t count = oracle->problem.in[MEAN].shape[0];
    Statistics *channels = calloc((size_t)count, sizeof *channels);
    for (int64_t c = 0; channels && c < count; c++) {
        double mean;
        double variance;
        load_run(&oracle->problem.in[MEAN], &c, 1, &mean);
        load_run(&oracle->problem.in[VARIANCE], &c, 1, &variance);
        channels[c] = (Statistics){.mean = mean,
                                   .mean_error = input_error(oracle, mean),
                                   .special = !isfinite(mean) || !isfinite(variance),
                                   .clause = "NORM-13"};
        find_r(oracle, &channels[c], around(variance, input_error(oracle, variance), NULL));
    }
    return channels;
}

/* NORM-10 */
static assay_interval normalize(const assay_oracle *oracle, const Statistics *s, double x,
                                double gamma, double bias) {
    const Steps steps = steps_of(oracle);
    const double centered = x - s->mean;
    const double y = centered * s->r * gamma + bias;
    if (s->excuse) {
        return anything(y, s->excuse);
    }
    const double growth = expm1(4 * steps.rounding + steps.division);
    const double drift = s->mean_error + input_error(oracle, x);
    const double r = finite_magnitude(s->r) + s->r_error;
    const double g = finite_magnitude(gamma) + input_error(oracle, gamma);
    const double operands =
        finite_magnitude(x) + finite_magnitude(s->mean) + finite_magnitude(drift);
    const double ceiling = greater(operands * greater(r, 1) * greater(g, 1), r * g);
    if (overflows(oracle, (ceiling + finite_magnitude(bias)) * (1 + growth))) {
        return anything(y, "NUM-6");
    }
    if (input_overflows(oracle, gamma)) {
        return anything(y, "NUM-8");
    }
    if (s->special || !isfinite(x) || !isfinite(gamma) || !isfinite(bias)) {
        /* An infinite gamma takes the sign of a difference that a kernel may not resolve. */
        const bool undecided = isinf(gamma) && !s->special && fabs(centered) <= drift;
        return undecided ? anything(y, "NUM-4") : from_special(oracle, exactly(y, NULL));
    }
    const double statistics = g * (fabs(centered) * s->r_error + drift * r);
    const double arithmetic = growth * (operands * r * g + fabs(bias));
    const double flushed =
        input_error(oracle, gamma) * fabs(centered) * r + input_error(oracle, bias);
    const bool factor_underflows = s->r * fabs(gamma) < 2 * oracle->accumulator->min_normal;
    const double underflow =
        underflow_error(oracle) * (2 * (1 + r) * (1 + g) + (factor_underflows ? 4 * operands : 0));
    return around(y, statistics + arithmetic + flushed + underflow, s->clause);
}

/* Output i of the run has the statistics at s[i * step]. */
static void evaluate(const assay_oracle *oracle, const Statistics *s, int64_t step,
                     const int64_t *at, int64_t count, assay_interval *intervals) {
    const int64_t channel = at[oracle->problem.in[X].rank - 1];
    double x[LONGEST_RUN];
    double gamma[LONGEST_RUN];
    double bias[LONGEST_RUN];
    load_run(&oracle->problem.in[X], at, count, x);
    load_channels(oracle, GAMMA, channel, count, 1, gamma);
    load_channels(oracle, BIAS, channel, count, 0, bias);
    for (int64_t i = 0; i < count; i++) {
        intervals[i] =
            assay_settle_float(oracle, normalize(oracle, &s[i * step], x[i], gamma[i], bias[i]));
    }
}

static void evaluate_row(const assay_oracle *oracle, const int64_t *at, int64_t count,
                         assay_interval *intervals) {
    const assay_tensor *x = &oracle->problem.in[X];
    const Row *row = (const Row *)oracle->prepared + assay_group_at(x, last_axis(x), at);
    evaluate(oracle, &row->statistics, 0, at, count, intervals);
}

static void evaluate_channels(const assay_oracle *oracle, const int64_t *at, int64_t count,
                              assay_interval *intervals) {
    const Statistics *channels = oracle->prepared;
    evaluate(oracle, &channels[at[oracle->problem.in[X].rank - 1]], 1, at, count, intervals);
}

const assay_method assay_layer_norm_method = {
    .shares_terms = true,
    .shape = shape,
    .describe = describe_rows,
    .prepare = prepare_layer_norm,
    .evaluate = evaluate_row,
    .in_place = true,
};

const assay_method assay_rms_norm_method = {
    .shares_terms = true,
    .shape = shape,
    .describe = describe_rows,
    .prepare = prepare_rms_norm,
    .evaluate = evaluate_row,
    .in_place = true,
};

const assay_method assay_batch_norm_method = {
    .shape = shape,
    .prepare = prepare_batch_norm,
    .evaluate = evaluate_channels,
    .in_place = true,
};
