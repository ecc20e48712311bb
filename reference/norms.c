/* layer_norm, rms_norm and batch_norm: they differ in where the mean and the variance come from. */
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
    int64_t special;    /* how many of the values behind them are NaN or infinite */
    const char *excuse; /* the clause that leaves the outputs free, or NULL */
} Statistics;

typedef struct {
    double mean;
    double sum;
    double magnitude;
    double squares; /* of the distances from `mean` */
    double flushed; /* the most that NUM-5 lets any element move */
    int64_t special;
} Row;

/* The statistics of each output of a batch. */
typedef struct {
    PER_OUTPUT(double, mean);
    PER_OUTPUT(double, mean_error);
    PER_OUTPUT(double, r);
    PER_OUTPUT(double, r_error);
    PER_OUTPUT(int64_t, special);
    PER_OUTPUT(const char *, excuse);
} AllStatistics;

static void put_statistics(AllStatistics *all, int64_t i, Statistics s) {
    all->mean[i] = s.mean;
    all->mean_error[i] = s.mean_error;
    all->r[i] = s.r;
    all->r_error[i] = s.r_error;
    all->special[i] = s.special;
    all->excuse[i] = s.excuse;
}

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

/* The factor by which a root and a division may be off. */
static double spread_of(const assay_oracle *oracle) {
    return exp(steps_of(oracle).root + steps_of(oracle).division);
}

/* Sets r from the range of a kernel's variance. */
static void find_r(const assay_oracle *oracle, Statistics *s, Interval variance, double spread) {
    const double epsilon = oracle->params.normalization.epsilon;
    const Steps steps = steps_of(oracle);
    const double added =
        2 * steps.rounding * (fabs(variance.expected) + epsilon) + 2 * underflow_error(oracle);
    const double least = variance.lo + epsilon - added;
    const double most = variance.hi + epsilon + added;
    s->r = 1 / sqrt(variance.expected + epsilon);
    if (isfinite(variance.expected)) {
        s->r_error = greater(spread / sqrt(least) - s->r, s->r - 1 / (spread * sqrt(most)));
        s->excuse = overflows(oracle, most) ? "NUM-6" : least > 0 ? NULL : "NORM-2";
    }
}

static STAGE Row measure_row(const assay_oracle *shared, const Line *line, bool centered) {
    const assay_oracle *oracle = LOCAL(shared);
    Row row = {0};
    PER_OUTPUT(double, x);
    uint64_t flushed = 0; /* as bits, which are in the same order */
    for (int64_t start = 0; start < line->size; start += BATCH) {
        const int64_t count = load_line(shared, line, start, x);
        for (int64_t i = 0; i < count; i++) {
            row.sum += x[i];
            row.magnitude += fabs(x[i]);
        }
        for (int64_t i = 0; i < count; i++) {
            const uint64_t error = bits_of(input_error(oracle, x[i]));
            flushed = error > flushed ? error : flushed;
            row.special += !isfinite(x[i]);
        }
    }
    row.flushed = from_bits(flushed);
    row.mean = centered ? row.sum / (double)line->size : 0;
    for (int64_t start = 0; start < line->size; start += BATCH) {
        const int64_t count = load_line(shared, line, start, x);
        for (int64_t i = 0; i < count; i++) {
            row.squares += (x[i] - row.mean) * (x[i] - row.mean);
        }
    }
    return row;
}

/* NORM-11 if the row is centered, and otherwise NORM-12. */
static Statistics row_statistics(const assay_oracle *oracle, const Line *line, bool centered) {
    const Row *row = (const Row[]){measure_row(oracle, line, centered)};
    const double n = (double)line->size;
    const Steps steps = steps_of(oracle);
    const double growth = expm1((n + 2) * steps.rounding + steps.division);
    const double underflow = (n + 1) * underflow_error(oracle);
    const double drift = centered ? growth * row->magnitude / n + underflow + row->flushed : 0;
    const double deviation = sqrt(row->squares / n);
    const double least = greater(deviation - drift - row->flushed, 0);
    const double most = deviation + drift + row->flushed;
    Statistics s = {.mean = row->mean, .mean_error = drift, .special = row->special};
    Interval variance = exactly(row->squares / n, NULL);
    variance.lo = greater(least * least / (1 + growth) - underflow, 0);
    variance.hi = most * most * (1 + growth) + underflow;
    find_r(oracle, &s, variance, spread_of(oracle));
    if (!row->special &&
        overflows(oracle, greater(n * variance.hi, centered ? row->magnitude * (1 + growth) : 0))) {
        s.excuse = "NUM-6";
    }
    return s;
}

static void summarize_centered(const assay_oracle *oracle, const Line *line, void *summary) {
    *(Statistics *)summary = row_statistics(oracle, line, true);
}

static void summarize_uncentered(const assay_oracle *oracle, const Line *line, void *summary) {
    *(Statistics *)summary = row_statistics(oracle, line, false);
}

static bool is_centered(const assay_oracle *oracle) {
    return oracle->op->method == &assay_layer_norm_method;
}

static Summaries summaries_of(const assay_oracle *oracle) {
    return (Summaries){oracle->problem.in[X].rank - 1,
                       is_centered(oracle) ? summarize_centered : summarize_uncentered,
                       sizeof(Statistics)};
}

static void *prepare_rows(const assay_oracle *oracle) {
    const Summaries summaries = summaries_of(oracle);
    return assay_prepare_summaries(oracle, &summaries);
}

/* An input's value for the channel of each output, or `absent` for each. */
static void load_channels(const assay_oracle *oracle, int32_t input, int64_t first, int64_t count,
                          double absent, double *values) {
    if (oracle->problem.in[input].type != ASSAY_ABSENT) {
        load_broadcast(oracle, &oracle->problem.in[input], first, count, values);
        return;
    }
    FOR_EACH(i, count) {
        values[i] = absent;
    }
}

/* NORM-10 */
static Interval normalize(const assay_oracle *oracle, Statistics s, double x, double gamma,
                          double bias, double growth, const char *clause) {
    const double centered = x - s.mean;
    const double y = centered * s.r * gamma + bias;
    if (s.excuse) {
        return anything(y, s.excuse);
    }
    const double drift = s.mean_error + input_error(oracle, x);
    const double r = finite_magnitude(s.r) + s.r_error;
    const double g = finite_magnitude(gamma) + input_error(oracle, gamma);
    const double operands =
        finite_magnitude(x) + finite_magnitude(s.mean) + finite_magnitude(drift);
    const double ceiling = greater(operands * greater(r, 1) * greater(g, 1), r * g);
    if (overflows(oracle, (ceiling + finite_magnitude(bias)) * (1 + growth))) {
        return anything(y, "NUM-6");
    }
    if (input_overflows(oracle, gamma)) {
        return anything(y, "NUM-8");
    }
    if (s.special || !isfinite(x) || !isfinite(gamma) || !isfinite(bias)) {
        /* An infinite gamma takes the sign of a difference that a kernel may not resolve. */
        const bool undecided = fabs(gamma) == INFINITY && !s.special && fabs(centered) <= drift;
        return undecided ? anything(y, "NUM-4") : from_special(oracle, exactly(y, NULL));
    }
    const double statistics = g * (fabs(centered) * s.r_error + drift * r);
    const double arithmetic = growth * (operands * r * g + fabs(bias));
    const double flushed =
        input_error(oracle, gamma) * fabs(centered) * r + input_error(oracle, bias);
    const bool factor_underflows = s.r * fabs(gamma) < 2 * oracle->accumulator.min_normal;
    const double underflow =
        underflow_error(oracle) * (2 * (1 + r) * (1 + g) + (factor_underflows ? 4 * operands : 0));
    return around(y, statistics + arithmetic + flushed + underflow, clause);
}

static STAGE void evaluate(const assay_oracle *shared, const AllStatistics *all, const char *clause,
                           int64_t first, int64_t count, Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    const double growth = expm1(4 * steps_of(oracle).rounding + steps_of(oracle).division);
    PER_OUTPUT(double, x);
    PER_OUTPUT(double, gamma);
    PER_OUTPUT(double, bias);
    load_range(&shared->problem.in[X], first, count, x);
    load_channels(shared, GAMMA, first, count, 1, gamma);
    load_channels(shared, BIAS, first, count, 0, bias);
    FOR_EACH(i, count) {
        const Statistics s = {all->mean[i],    all->mean_error[i], all->r[i],
                              all->r_error[i], all->special[i],    all->excuse[i]};
        /* NOLINTNEXTLINE(clang-analyzer-core.*): the whole batch has been filled. */
        put(intervals, i, normalize(oracle, s, x[i], gamma[i], bias[i], growth, clause));
    }
    assay_settle_floats(shared, count, intervals);
}

static void evaluate_rows(const assay_oracle *oracle, int64_t first, int64_t count,
                          Intervals *intervals) {
    const Summaries summaries = summaries_of(oracle);
    AllStatistics all;
    FOR_EACH_RUN(run, &oracle->problem.in[X], first, count) {
        const Statistics s =
            *(const Statistics *)assay_summary_at(oracle, &summaries, run.at, &(Statistics){0});
        FOR_EACH(i, run.count) {
            put_statistics(&all, run.done + i, s);
        }
    }
    evaluate(oracle, &all, is_centered(oracle) ? "NORM-11" : "NORM-12", first, count, intervals);
}

static Statistics channel_statistics(const assay_oracle *oracle, double mean, double variance,
                                     double spread) {
    Statistics s = {.mean = mean,
                    .mean_error = input_error(oracle, mean),
                    .special = !isfinite(fabs(mean) + fabs(variance))};
    find_r(oracle, &s, around(variance, input_error(oracle, variance), NULL), spread);
    return s;
}

static STAGE void evaluate_channels(const assay_oracle *shared, int64_t first, int64_t count,
                                    Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    PER_OUTPUT(double, mean);
    PER_OUTPUT(double, variance);
    load_broadcast(shared, &shared->problem.in[MEAN], first, count, mean);
    load_broadcast(shared, &shared->problem.in[VARIANCE], first, count, variance);
    const double spread = spread_of(oracle);
    AllStatistics all;
    FOR_EACH(i, count) {
        /* NOLINTNEXTLINE(clang-analyzer-core.*): the whole batch has been filled. */
        put_statistics(&all, i, channel_statistics(oracle, mean[i], variance[i], spread));
    }
    evaluate(shared, &all, "NORM-13", first, count, intervals);
}

const assay_method assay_layer_norm_method = {
    .shares_terms = true,
    .shape = shape,
    .describe = describe_rows,
    .prepare = prepare_rows,
    .evaluate = evaluate_rows,
    .in_place = true,
};

const assay_method assay_rms_norm_method = {
    .shares_terms = true,
    .shape = shape,
    .describe = describe_rows,
    .prepare = prepare_rows,
    .evaluate = evaluate_rows,
    .in_place = true,
};

const assay_method assay_batch_norm_method = {
    .shape = shape,
    .evaluate = evaluate_channels,
    .in_place = true,
};
