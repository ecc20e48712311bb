/* softmax and log_softmax. Bounds are found for the logarithm, where errors add. */
#include "reference/codes.h"
#include "reference/groups.h"
#include "reference/normalization.h"

/* S is the sum of the exponentials, each over that of the row's largest element. */
typedef struct {
    double top;      /* the largest x */
    double log_sum;  /* log S */
    double log_lo;   /* the least that a kernel may find for it */
    double log_hi;   /* and the most */
    double absolute; /* the absolute error of one exponential */
    int64_t state;
} Row;

enum {
    ORDINARY,
    SPECIAL,
    OVERFLOWING
};

/* The row of each output of a batch. */
typedef struct {
    PER_OUTPUT(double, top);
    PER_OUTPUT(double, log_sum);
    PER_OUTPUT(double, log_lo);
    PER_OUTPUT(double, log_hi);
    PER_OUTPUT(double, absolute);
    PER_OUTPUT(int64_t, state);
} Rows;

typedef struct {
    double ties;  /* how many elements equal the top */
    double rest;  /* the sum for the others, kept apart so that a tiny one is not lost */
    double lower; /* the sum for all, with every exponent at the bottom of its range */
    double upper; /* and at the top */
} Sums;

static uint32_t axis_of(const assay_problem *problem) {
    uint32_t axes = 0;
    assay_add_axis(&problem->in[0], ((const Params *)problem->params)->axis, &axes, NULL);
    return axes;
}

static bool shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const Params *params = problem->params;
    return assay_add_axis(&problem->in[0], params->axis, &(uint32_t){0}, error) &&
           assay_same_shape(problem, out, error);
}

static assay_quantization quantization(const assay_operator *op, const assay_problem *problem) {
    (void)op;
    return assay_spanning(problem->out.type, 0, 1);
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    assay_describe_groups(&problem->in[0], axis_of(problem), traits);
    traits->needs |= ((const Params *)problem->params)->beta == 1 ? 0 : ASSAY_CAN_COEFFICIENTS;
    if (assay_type_is_quantized(problem->out.type)) {
        traits->needs |= assay_rescale_need(&problem->out, quantization(traits->op, problem));
    }
}

/* What takes a loaded element to its exponent. */
typedef struct {
    double beta;
    double zero;      /* the magnitude of the zero point */
    double roundings; /* of the product */
} Scaling;

static Scaling scaling_of(const assay_oracle *oracle) {
    const assay_tensor *input = &oracle->problem.in[0];
    const double beta = oracle->params.normalization.beta;
    if (oracle->quantized) {
        return (Scaling){beta * input->quantization.scale, fabs((double)input->quantization.zero),
                         2};
    }
    const bool exact =
        oracle->strict && beta == binade(beta) && oracle->accumulator.unit <= oracle->input.unit;
    return (Scaling){beta, 0, exact ? 0 : 2};
}

/* NORM-6: the exponent beta (x - top) and its range. */
static Interval exponent(const assay_oracle *oracle, Scaling scaling, double top, double x) {
    const double beta = scaling.beta;
    const double scaled = beta * (fabs(x) + scaling.zero);
    const double d = beta * (x - top);
    const double error = steps_of(oracle).rounding * (4 * fabs(d) + scaling.roundings * scaled);
    Interval range = around(d, error + beta * input_error(oracle, x), NULL);
    const bool lost = input_overflows(oracle, x);
    const bool sinks = lost | overflows(oracle, greater(top - x, -beta * x));
    range.lo = sinks ? -INFINITY : range.lo;
    return range;
}

/* Sets the row's top, and its state so far. */
static STAGE void find_top(const assay_oracle *oracle, const Line *line, Row *row) {
    double top = -INFINITY;
    int64_t nans = 0;
    int64_t specials = 0;
    for (int64_t start = 0; start < line->size; start += BATCH) {
        PER_OUTPUT(double, x);
        const int64_t count = load_line(oracle, line, start, x);
        FOR_EACH_WITH(reduction(max : top) reduction(+ : nans, specials), i, count) {
            top = greater(top, x[i]);
            nans += isnan(x[i]) != 0;
            specials += !isfinite(x[i]);
        }
    }
    row->top = nans ? NAN : top;
    row->state = specials ? SPECIAL : ORDINARY;
}

/* Takes the values and both ends of some intervals to their exponentials. */
static STAGE void exponentiate(Intervals *intervals, int64_t count) {
    double *const members[] = {intervals->expected, intervals->lo, intervals->hi};
    for (size_t k = 0; k < ASSAY_COUNT_OF(members); k++) {
        double *values = members[k];
        FOR_EACH(i, count) {
            values[i] = exp_of(values[i]);
        }
    }
}

/* `range` is that of the top's own exponent. */
static STAGE Sums add_exponentials(const assay_oracle *shared, const Line *line, double top,
                                   Interval range) {
    const assay_oracle *oracle = LOCAL(shared);
    const Scaling scaling = scaling_of(oracle);
    double ties = 0;
    double rest = 0;
    double lower = 0;
    double upper = 0;
    for (int64_t start = 0; start < line->size; start += BATCH) {
        PER_OUTPUT(double, x);
        const int64_t count = load_line(shared, line, start, x);
        Intervals powers;
        FOR_EACH(i, count) {
            const Interval d = exponent(oracle, scaling, top, x[i]);
            x[i] = d.expected;
            powers.expected[i] = d.expected;
            powers.lo[i] = lesser(d.lo - range.lo, 0);
            powers.hi[i] = d.hi - range.hi;
        }
        exponentiate(&powers, count);
        FOR_EACH_WITH(reduction(+ : ties, rest, lower, upper), i, count) {
            const double power = powers.expected[i];
            ties += x[i] == 0 ? 1.0 : 0.0;
            rest += x[i] == 0 ? 0 : power;
            lower += powers.lo[i];
            upper += powers.hi[i];
        }
    }
    return (Sums){ties, rest, lower, upper};
}

static void summarize(const assay_oracle *oracle, const Line *line, void *summary) {
    Row *row = summary;
    find_top(oracle, line, row);
    const Interval range = exponent(oracle, scaling_of(oracle), row->top, row->top);
    const Sums sums = add_exponentials(oracle, line, row->top, range);
    const double n = (double)line->size;
    const Steps steps = steps_of(oracle);
    const double table = oracle->quantized && !oracle->strict ? lesser(0x1p-20, 0x1p-9 / n) : 0;
    const double sum = sums.ties + sums.rest;
    const double underflow = 8 * underflow_error(oracle);
    const double error = n * steps.rounding + log1p(n * underflow) - log1p(-n * table / sum);
    row->absolute = underflow + table;
    row->log_sum = log1p(sums.ties - 1 + sums.rest);
    row->log_lo = range.lo + (log(sums.lower) - error);
    row->log_hi = range.hi + (log(sums.upper) + error);
    if (input_overflows(oracle, row->top) ||
        overflows(oracle, scaling_of(oracle).beta * finite_magnitude(row->top)) ||
        (overflows(oracle, n) && overflows(oracle, sum * exp(error)))) {
        row->state = OVERFLOWING;
    }
}

static Summaries summaries_of(const assay_oracle *oracle) {
    const int32_t axis = oracle->params.normalization.axis;
    return (Summaries){axis < 0 ? axis + oracle->problem.in[0].rank : axis, summarize, sizeof(Row)};
}

static void *prepare(const assay_oracle *oracle) {
    const Summaries summaries = summaries_of(oracle);
    return assay_prepare_summaries(oracle, &summaries);
}

static STAGE void find_rows(const assay_oracle *oracle, int64_t first, int64_t count, Rows *rows) {
    const assay_tensor *x = &oracle->problem.in[0];
    const Summaries summaries = summaries_of(oracle);
    const int64_t longest = summaries.axis == x->rank - 1 ? count : 1;
    for (Run run = first_run(x, first, count, longest); run.count; next_run(x, &run)) {
        const Row row = *(const Row *)assay_summary_at(oracle, &summaries, run.at, &(Row){0});
        FOR_EACH(i, run.count) {
            rows->top[run.done + i] = row.top;
            rows->log_sum[run.done + i] = row.log_sum;
            rows->log_lo[run.done + i] = row.log_lo;
            rows->log_hi[run.done + i] = row.log_hi;
            rows->absolute[run.done + i] = row.absolute;
            rows->state[run.done + i] = row.state;
        }
    }
}

/* The range of d - log S. */
static STAGE void find_logarithms(const assay_oracle *shared, const Rows *rows, int64_t first,
                                  int64_t count, Intervals *y) {
    const assay_oracle *oracle = LOCAL(shared);
    const Scaling scaling = scaling_of(oracle);
    PER_OUTPUT(double, x);
    load_range(&shared->problem.in[0], first, count, x);
    FOR_EACH(i, count) {
        /* NOLINTNEXTLINE(clang-analyzer-core.*): the whole batch has been filled. */
        const Interval d = exponent(oracle, scaling, rows->top[i], x[i]);
        y->expected[i] = d.expected - rows->log_sum[i];
        y->lo[i] = d.lo - rows->log_hi[i];
        y->hi[i] = lesser(d.hi - rows->log_lo[i], 0);
    }
}

/* Takes the range of d - log S to that of the result. */
typedef void (*Form)(Steps steps, const Rows *rows, int64_t count, Intervals *y);

static STAGE void softmax(Steps steps, const Rows *rows, int64_t count, Intervals *y) {
    const double error = 2 * steps.exponential + steps.division;
    PER_OUTPUT(double, absolute);
    FOR_EACH(i, count) {
        const double own = rows->absolute[i];
        absolute[i] = y->expected[i] == -INFINITY ? 0 : own;
        y->lo[i] -= error;
        y->hi[i] += error;
    }
    exponentiate(y, count);
    FOR_EACH(i, count) {
        y->lo[i] = greater(y->lo[i] - absolute[i], 0);
        y->hi[i] += absolute[i];
    }
}

static STAGE void log_softmax(Steps steps, const Rows *rows, int64_t count, Intervals *y) {
    FOR_EACH(i, count) {
        const double error = steps.exponential + steps.logarithm * greater(1, rows->log_sum[i]) +
                             steps.rounding * finite_magnitude(y->expected[i]);
        y->lo[i] -= error;
        y->hi[i] += error;
    }
}

static STAGE void evaluate(const assay_oracle *shared, Form form, const char *clause, int64_t first,
                           int64_t count, Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    Rows rows;
    find_rows(shared, first, count, &rows);
    find_logarithms(shared, &rows, first, count, intervals);
    form(steps_of(oracle), &rows, count, intervals);
    FOR_EACH(i, count) {
        const Interval y = {intervals->expected[i], intervals->lo[i], intervals->hi[i], clause,
                            ASSAY_RULE_WITHIN};
        const Interval fitting = either(rows.state[i] == SPECIAL, from_special(oracle, y), y);
        put(intervals, i,
            either(rows.state[i] == OVERFLOWING, anything(y.expected, "NUM-6"), fitting));
    }
    assay_settle(shared, count, intervals);
}

static void softmax_evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                             Intervals *intervals) {
    evaluate(oracle, softmax, oracle->quantized ? "NORM-8" : "NORM-7", first, count, intervals);
}

static void log_softmax_evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                                 Intervals *intervals) {
    evaluate(oracle, log_softmax, "NORM-9", first, count, intervals);
}

const assay_method assay_softmax_method = {
    .shares_terms = true,
    .shape = shape,
    .quantization = quantization,
    .describe = describe,
    .prepare = prepare,
    .evaluate = softmax_evaluate,
    .in_place = true,
};

const assay_method assay_log_softmax_method = {
    .shares_terms = true,
    .shape = shape,
    .describe = describe,
    .prepare = prepare,
    .evaluate = log_softmax_evaluate,
    .in_place = true,
};
