/* softmax and log_softmax. Bounds are found for the logarithm, where errors add. */
#include <stdlib.h>

#include "reference/codes.h"
#include "reference/groups.h"
#include "reference/normalization.h"

/* Sums are of exponentials, each over that of the row's largest element. */
typedef struct {
    double top;      /* the largest x */
    double ties;     /* how many elements equal `top` */
    double rest;     /* the sum for the others, kept apart so that a tiny one is not lost */
    double lower;    /* the sum for all, with every exponent at the bottom of its range */
    double upper;    /* and at the top */
    double log_sum;  /* log S */
    double log_lo;   /* the least that a kernel may find for it */
    double log_hi;   /* and the most */
    double absolute; /* the absolute error of one exponential */
    bool special;
    bool overflows;
} Row;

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
static double factor(const assay_oracle *oracle) {
    const double beta = ((const Params *)oracle->problem.params)->beta;
    return oracle->quantized ? beta * oracle->problem.in[0].quantization.scale : beta;
}

/* NORM-6: the exponent beta (x - top) and its range. */
static assay_interval exponent(const assay_oracle *oracle, const Row *row, double x) {
    const assay_tensor *input = &oracle->problem.in[0];
    const double beta = factor(oracle);
    const bool scales_exactly = oracle->strict && !oracle->quantized && beta == binade(beta) &&
                                oracle->accumulator->unit <= assay_format_of(input->type)->unit;
    const double scaled = beta * (fabs(x) + fabs((double)assay_tensor_zero(input, 0)));
    const double d = beta * (x - row->top);
    const double error =
        steps_of(oracle).rounding * (4 * fabs(d) + (scales_exactly ? 0 : 2 * scaled));
    assay_interval range = around(d, error + beta * input_error(oracle, x), NULL);
    const bool sinks =
        overflows(oracle, greater(row->top - x, -beta * x)) || input_overflows(oracle, x);
    range.lo = sinks ? -INFINITY : range.lo;
    return range;
}

static void find_top(const assay_oracle *oracle, void *group, double x) {
    (void)oracle;
    Row *row = group;
    row->top = isnan(x) ? x : greater(row->top, x);
    row->special |= !isfinite(x);
}

/* Until the row is finished, log_lo and log_hi hold the range of the top's exponent. */
static void add_exponential(const assay_oracle *oracle, void *group, double x) {
    Row *row = group;
    const assay_interval d = exponent(oracle, row, x);
    *(d.expected == 0 ? &row->ties : &row->rest) += exp(d.expected);
    row->lower += exp(lesser(d.lo - row->log_lo, 0));
    row->upper += exp(d.hi - row->log_hi);
}

static void finish_row(const assay_oracle *oracle, Row *row, double n) {
    const Steps steps = steps_of(oracle);
    const double table = oracle->quantized && !oracle->strict ? lesser(0x1p-20, 0x1p-9 / n) : 0;
    const double sum = row->ties + row->rest;
    const double underflow = 8 * underflow_error(oracle);
    const double error = n * steps.rounding + log1p(n * underflow) - log1p(-n * table / sum);
    row->absolute = underflow + table;
    row->log_sum = log1p(row->ties - 1 + row->rest);
    row->log_lo += log(row->lower) - error;
    row->log_hi += log(row->upper) + error;
    row->overflows = input_overflows(oracle, row->top) ||
                     overflows(oracle, factor(oracle) * finite_magnitude(row->top)) ||
                     overflows(oracle, lesser(n, sum * exp(error)));
}

static void *prepare(const assay_oracle *oracle) {
    const assay_tensor *x = &oracle->problem.in[0];
    const uint32_t axis = axis_of(&oracle->problem);
    const int64_t count = assay_group_count(x, axis);
    Row *rows = calloc((size_t)count, sizeof *rows);
    if (!rows) {
        return NULL;
    }
    for (int64_t i = 0; i < count; i++) {
        rows[i].top = -INFINITY;
    }
    assay_visit_groups(oracle, x, axis, find_top, rows, sizeof *rows);
    for (int64_t i = 0; i < count; i++) {
        const assay_interval top = exponent(oracle, &rows[i], rows[i].top);
        rows[i].log_lo = top.lo;
        rows[i].log_hi = top.hi;
    }
    assay_visit_groups(oracle, x, axis, add_exponential, rows, sizeof *rows);
    for (int64_t i = 0; i < count; i++) {
        finish_row(oracle, &rows[i], (double)assay_group_size(x, axis));
    }
    return rows;
}

/* Takes the range of d - log S to that of the result. */
typedef assay_interval (*Form)(const assay_oracle *oracle, const Row *row, assay_interval y);

static assay_interval softmax(const assay_oracle *oracle, const Row *row, assay_interval y) {
    const Steps steps = steps_of(oracle);
    const double error = 2 * steps.exponential + steps.division;
    const double absolute = y.expected == -INFINITY ? 0 : row->absolute;
    return (assay_interval){exp(y.expected), greater(exp(y.lo - error) - absolute, 0),
                            exp(y.hi + error) + absolute, oracle->quantized ? "NORM-8" : "NORM-7",
                            ASSAY_RULE_WITHIN};
}

static assay_interval log_softmax(const assay_oracle *oracle, const Row *row, assay_interval y) {
    const Steps steps = steps_of(oracle);
    const double error = steps.exponential + steps.logarithm * greater(1, row->log_sum) +
                         steps.rounding * finite_magnitude(y.expected);
    return (assay_interval){y.expected, y.lo - error, y.hi + error, "NORM-9", ASSAY_RULE_WITHIN};
}

static assay_interval one_output(const assay_oracle *oracle, Form form, const Row *row, double x) {
    assay_interval y = exponent(oracle, row, x);
    y.expected -= row->log_sum;
    y.lo -= row->log_hi;
    y.hi = lesser(y.hi - row->log_lo, 0);
    y = form(oracle, row, y);
    if (row->overflows) {
        return anything(y.expected, "NUM-6");
    }
    return row->special ? from_special(oracle, y) : y;
}

static void evaluate(const assay_oracle *oracle, Form form, const int64_t *at, int64_t count,
                     assay_interval *intervals) {
    const assay_tensor *input = &oracle->problem.in[0];
    const uint32_t axis = axis_of(&oracle->problem);
    const Row *first = (const Row *)oracle->prepared + assay_group_at(input, axis, at);
    double x[LONGEST_RUN];
    load_run(input, at, count, x);
    for (int64_t i = 0; i < count; i++) {
        const Row *row = axis == last_axis(input) ? first : first + i;
        intervals[i] = assay_settle(oracle, one_output(oracle, form, row, x[i]));
    }
}

static void softmax_evaluate(const assay_oracle *oracle, const int64_t *at, int64_t count,
                             assay_interval *intervals) {
    evaluate(oracle, softmax, at, count, intervals);
}

static void log_softmax_evaluate(const assay_oracle *oracle, const int64_t *at, int64_t count,
                                 assay_interval *intervals) {
    evaluate(oracle, log_softmax, at, count, intervals);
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
