#include "assay/activation.h"

#include <float.h>

#include "reference/codes.h"
#include "reference/families.h"

typedef assay_activation_params Params;

/* The operators that limit their input. */

typedef struct {
    bool has_min; /* otherwise the lower limit is 0 */
    bool has_max; /* otherwise there is no upper limit */
} Limiter;

static double lower_limit(const assay_operator *op, const Params *params) {
    return ((const Limiter *)op->details)->has_min ? params->min : 0;
}

static double upper_limit(const assay_operator *op, const Params *params) {
    return ((const Limiter *)op->details)->has_max ? params->max : INFINITY;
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
}

static assay_interval limit_float(const assay_oracle *oracle, double x, double unused) {
    (void)unused;
    const Params *params = oracle->problem.params;
    return exactly(limit(x, lower_limit(oracle->op, params), upper_limit(oracle->op, params)),
                   "ACT-2");
}

static void limit_codes(const assay_oracle *oracle, const double *x, int64_t count,
                        assay_interval *intervals) {
    const assay_tensor *input = &oracle->problem.in[0];
    const assay_quantization *q = &input->quantization;
    const Rescale rescale = assay_rescale_between(input, &oracle->problem.out, true);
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
    for (int64_t i = 0; i < count; i++) {
        intervals[i] = assay_settle_scaled(oracle, limit(x[i], declared[0], declared[1]), offsets,
                                           &rescale, "ACT-3");
        const double *const others[] = {exact, nearest[0], nearest[1]};
        const bool near_a_limit = x[i] <= nearest[1][0] || x[i] >= nearest[0][1];
        for (size_t k = 0; !oracle->strict && near_a_limit && k < ASSAY_COUNT_OF(others); k++) {
            const double limited = limit(x[i], others[k][0], others[k][1]);
            const assay_interval real = exactly(limited * rescale.real, NULL);
            admit(&intervals[i],
                  k == 0 ? assay_settle_code(oracle, intervals[i].expected, real, 0)
                         : assay_settle_scaled(oracle, limited, offsets, &rescale, NULL));
        }
    }
}

static void limiter_evaluate(const assay_oracle *oracle, const int64_t *at, int64_t count,
                             assay_interval *intervals) {
    double x[LONGEST_RUN];
    load_run(&oracle->problem.in[0], at, count, x);
    if (oracle->quantized) {
        limit_codes(oracle, x, count, intervals);
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        intervals[i] = assay_settle_float(oracle, assay_apply(oracle, limit_float, x[i], 0));
    }
}

static const assay_method limiter_method = {
    .shape = limiter_shape,
    .describe = limiter_describe,
    .evaluate = limiter_evaluate,
    .in_place = true,
};

/* The functions, which have budgets. */

typedef struct {
    RealFunction interval;
    /* The reals that the usual quantized output spans. */
    void (*span)(const Params *params, double *range);
} Function;

/* `core` allows relative * eps * |y| + floor * eps, and `strict` a number of ULP. */
static assay_interval budgeted(const assay_oracle *oracle, double y, double relative, double floor,
                               double ulps, const char *clause) {
    const int32_t accumulator = oracle->declarations.accumulator;
    const double error = oracle->strict
                             ? ulps * assay_ulp(accumulator ? accumulator : ASSAY_F32, y)
                             : 2 * oracle->accumulator->unit * (relative * fabs(y) + floor);
    return around(y, error + LIBM_ERROR * fabs(y), clause);
}

static assay_interval logistic(const assay_oracle *oracle, double x, double unused) {
    (void)unused;
    assay_interval interval = budgeted(oracle, 1 / (1 + exp(-x)), 8, 2, 4, "ACT-6");
    interval.lo = greater(interval.lo, 0);
    return interval;
}

static void logistic_span(const Params *params, double *range) {
    (void)params;
    range[0] = 0;
    range[1] = 1;
}

static assay_interval scaled_tanh(const assay_oracle *oracle, double x, double unused) {
    (void)unused;
    const Params *params = oracle->problem.params;
    const double alpha = fabsf(params->alpha);
    const assay_interval interval =
        budgeted(oracle, params->alpha * tanh(params->beta * x), 8, 5 * alpha, 6, "ACT-7");
    const double underflow = 2 * alpha * underflow_error(oracle);
    return around(interval.expected, interval.hi - interval.expected + underflow, interval.clause);
}

static void tanh_span(const Params *params, double *range) {
    range[1] = fabsf(params->alpha);
    range[0] = -range[1];
}

static assay_quantization function_quantization(const assay_operator *op,
                                                const assay_problem *problem) {
    double range[2];
    ((const Function *)op->details)->span(problem->params, range);
    return assay_spanning(problem->out.type, range[0], range[1]);
}

static void function_describe(const assay_problem *problem, assay_traits *traits) {
    const Params *params = problem->params;
    traits->needs |= assay_rescale_need(&problem->out, function_quantization(traits->op, problem));
    if (assay_operator_field(traits->op, "beta") && (params->alpha != 1 || params->beta != 1)) {
        traits->needs |= ASSAY_CAN_COEFFICIENTS;
    }
}

/* ACT-5 */
static assay_interval function_of_code(const assay_oracle *oracle, RealFunction function,
                                       double centered) {
    const double x = centered * oracle->problem.in[0].quantization.scale;
    assay_interval interval = function(oracle, x, 0);
    admit(&interval, function(oracle, (float)x, 0));
    interval.clause = "ACT-5";
    return interval;
}

static void function_evaluate(const assay_oracle *oracle, const int64_t *at, int64_t count,
                              assay_interval *intervals) {
    const RealFunction function = ((const Function *)oracle->op->details)->interval;
    double x[LONGEST_RUN];
    load_run(&oracle->problem.in[0], at, count, x);
    for (int64_t i = 0; i < count; i++) {
        intervals[i] =
            assay_settle(oracle, oracle->quantized ? function_of_code(oracle, function, x[i])
                                                   : assay_apply(oracle, function, x[i], 0));
    }
}

static const assay_method function_method = {
    .shape = assay_same_shape,
    .quantization = function_quantization,
    .describe = function_describe,
    .evaluate = function_evaluate,
    .in_place = true,
};

static const assay_field fields[] = {
    FIELD(Params, alpha, ASSAY_FIELD_REAL, -FLT_MAX, FLT_MAX, "the factor outside the function"),
    FIELD(Params, beta, ASSAY_FIELD_REAL, -FLT_MAX, FLT_MAX, "the factor inside the function"),
    FIELD(Params, min, ASSAY_FIELD_REAL, -INFINITY, FLT_MAX, "the lower limit"),
    FIELD(Params, max, ASSAY_FIELD_REAL, -FLT_MAX, INFINITY, "the upper limit"),
    {0},
};

static const assay_role inputs[] = {{.name = "x", .range = {-8, 8}}, {0}};

#define FAMILY &assay_activation_family, inputs

static const assay_operator operators[] = {
    {"relu", "max(0, x)", FAMILY, "f32 qu8", "", &(const Params){.max = INFINITY}, &limiter_method,
     &(const Limiter){false, false}},
    {"brelu", "min(max, max(0, x))", FAMILY, "f32 qu8", "max", &(const Params){.max = 6},
     &limiter_method, &(const Limiter){false, true}},
    {"lu_brelu", "min(max, max(min, x))", FAMILY, "f32 qu8", "min max",
     &(const Params){.min = -1, .max = 1}, &limiter_method, &(const Limiter){true, true}},
    {"logistic", "1 / (1 + exp(-x))", FAMILY, "f32 qu8", "", &(const Params){.alpha = 1, .beta = 1},
     &function_method, &(const Function){logistic, logistic_span}},
    {"tanh", "alpha * tanh(beta * x)", FAMILY, "f32 qu8", "alpha beta",
     &(const Params){.alpha = 1, .beta = 1}, &function_method,
     &(const Function){scaled_tanh, tanh_span}},
    {0},
};

const assay_family assay_activation_family = {"activation", sizeof(Params), fields, operators};
