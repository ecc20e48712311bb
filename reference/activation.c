/* The activations that have a budget, and the rows of the whole family. */
#include "assay/activation.h"

#include <float.h>

#include "reference/codes.h"
#include "reference/factor.h"
#include "reference/families.h"
#include "reference/limiters.h"
#include "reference/sums.h"

typedef assay_activation_params Params;

typedef struct {
    Formula of_reals;
    /* The reals that the usual quantized output spans. NULL if any output is usual. */
    void (*span)(const Params *params, double *range);
    /* The outputs for codes less their zero point. NULL means ACT-5. */
    Formula of_codes;
    /* Optional. The capabilities that the parameters and the scales need. */
    uint32_t (*needs)(const assay_problem *problem, const Params *params);
} Function;

/* `core` allows (relative * |y| + floor) * eps, and `strict` a number of ULP. */
typedef struct {
    double relative;
    double floor;
    double ulps;
    double underflows; /* how many an intermediate may suffer, times what multiplies them */
} Budget;

static Interval budgeted(const assay_oracle *oracle, double y, Budget budget, const char *clause) {
    const double strict = budget.ulps * float_ulp(&oracle->accumulator, y);
    const double core = 2 * oracle->accumulator.unit * (budget.relative * fabs(y) + budget.floor);
    const double error = greater(strict, pick(oracle->strict, 0, core));
    return around(y, error + budget.underflows * underflow_error(oracle) + LIBM_ERROR * fabs(y),
                  clause);
}

static Interval never_negative(Interval interval) {
    interval.lo = greater(interval.lo, 0);
    return interval;
}

/* ACT-9 */
static Interval outside_domain(const assay_oracle *oracle, double y) {
    return oracle->strict ? exactly(y, "ACT-9") : anything(y, "ACT-9");
}

static const Params *params_of(const assay_oracle *oracle) {
    return &oracle->params.activation;
}

/* Defines the Formula each_FUNCTION for a function of x and of what the C library gives for it. Those
 * calls have a loop of their own, in which the processor overlaps them. */
#define WITH_CALL(function, call)                                                                  \
    FORMULA(bound_##function, function(oracle, x[i], y[i]))                                        \
    static STAGE void each_##function(const assay_oracle *oracle, const double *xs,                \
                                      const double *unused, int64_t count, Intervals *intervals) { \
        (void)unused;                                                                              \
        const Params params = *params_of(oracle);                                                  \
        (void)params;                                                                              \
        PER_OUTPUT(double, results);                                                               \
        FOR_EACH(i, count) {                                                                       \
            const double x = xs[i];                                                                \
            results[i] = call;                                                                     \
        }                                                                                          \
        bound_##function(oracle, xs, results, count, intervals);                                   \
    }

static Interval logistic(const assay_oracle *oracle, double x, double decay) {
    (void)x;
    return never_negative(budgeted(oracle, 1 / (1 + decay), (Budget){8, 2, 4, 0}, "ACT-6"));
}
WITH_CALL(logistic, exp_of(-x))

static Interval scaled_tanh(const assay_oracle *oracle, double x, double curve) {
    (void)x;
    const Params *params = params_of(oracle);
    const double alpha = fabsf(params->alpha);
    return budgeted(oracle, params->alpha * curve, (Budget){8, 5 * alpha, 6, 2 * alpha}, "ACT-7");
}
WITH_CALL(scaled_tanh, tanh_of(params.beta *x))

static Interval leaky_relu(const assay_oracle *oracle, double x) {
    return x > 0 ? exactly(x, "ACT-10")
                 : times_factor(oracle, params_of(oracle)->alpha, x, "ACT-10");
}
UNARY(leaky_relu)

static Interval leaky_relu_of_code(const assay_oracle *oracle, double centered) {
    const float slope = centered > 0 ? 1 : params_of(oracle)->alpha;
    const assay_quantization *x = &oracle->problem.in[0].quantization;
    const float out_scale = oracle->problem.out.quantization.scale;
    const Rescale rescale = rescale_by((double)x->scale / out_scale * fabsf(slope),
                                       x->scale / out_scale * fabsf(slope), true);
    const double sign = slope > 0 ? 1.0 : slope < 0 ? -1.0 : 0.0;
    return settle_scaled(oracle, sign * centered, fabs((double)x->zero), rescale, "ACT-11");
}
UNARY(leaky_relu_of_code)

static Interval elu(const assay_oracle *oracle, double x, double curve) {
    const double alpha = params_of(oracle)->alpha;
    const Budget budget = {8, 4 * fabs(alpha), 4, 2 * fabs(alpha)};
    return x > 0 ? exactly(x, "ACT-12") : budgeted(oracle, alpha * curve, budget, "ACT-12");
}
WITH_CALL(elu, expm1_of_negative(x))

static Interval soft_relu(const assay_oracle *oracle, double x, double excess) {
    const double y = greater(x, 0) + excess;
    return budgeted(oracle, y, (Budget){72, 72, 6, 0}, "ACT-13");
}
WITH_CALL(soft_relu, log1p(exp_of(-fabs(x))))

static double hard_gate(double x) {
    return limit(x + 3, 0, 6);
}

/* Up to here, no rounding of x / 6 + 1/2 can open the gate. */
#define GATE_SHUT (-4)

static Interval hard_sigmoid(const assay_oracle *oracle, double x) {
    return x <= GATE_SHUT
               ? exactly(0, "ACT-14")
               : never_negative(budgeted(oracle, hard_gate(x) / 6, (Budget){4, 1, 3, 0}, "ACT-14"));
}
UNARY(hard_sigmoid)

static Interval hard_swish(const assay_oracle *oracle, double x) {
    const double y = x * hard_gate(x) / 6;
    if (isfinite(x) && x * hard_gate(x) > oracle->accumulator.highest) {
        return anything(y, "NUM-6");
    }
    return x <= GATE_SHUT ? exactly(y, "ACT-15")
                          : budgeted(oracle, y, (Budget){4, lesser(fabs(x), 4), 4, 4}, "ACT-15");
}
UNARY(hard_swish)

static Interval swish(const assay_oracle *oracle, double x, double decay) {
    const Budget budget = {10, 2 * lesser(fabs(x), 16), 6, 8 * limit(-x, 0, 128)};
    return budgeted(oracle, x / (1 + decay), budget, "ACT-16");
}
WITH_CALL(swish, exp_of(-x))

static Interval gelu(const assay_oracle *oracle, double x, double gate) {
    const double tail = limit(-x, 0, 16);
    const Budget budget = {8, 5 * lesser(fabs(x), 8), 12 + 2 * tail * tail, 0};
    return budgeted(oracle, x / 2 * gate, budget, "ACT-17");
}
WITH_CALL(gelu, erfc_of(-x / sqrt(2)))

static Interval linear(const assay_oracle *oracle, Sum sum, double x) {
    sum_add(oracle, &sum, params_of(oracle)->alpha * x);
    /* Neither term is an input. NUM-5 for x is the caller's. */
    sum.flushed = 0;
    return sum_interval(oracle, &sum, "ACT-18");
}

static STAGE void each_linear(const assay_oracle *shared, const double *x, const double *unused,
                              int64_t count, Intervals *intervals) {
    (void)unused;
    const assay_oracle *oracle = LOCAL(shared);
    Sum offset = {.roundings = accumulates_narrowly(oracle) ? 2 : 0, .grain = INFINITY};
    sum_add(oracle, &offset, params_of(oracle)->beta);
    FOR_EACH(i, count) {
        put(intervals, i, linear(oracle, offset, x[i]));
    }
}

static Interval absolute(const assay_oracle *oracle, double x) {
    (void)oracle;
    return exactly(fabs(x), "ACT-19");
}
UNARY(absolute)

static Interval square(const assay_oracle *oracle, double x) {
    return times_factor(oracle, x, x, "ACT-20");
}
UNARY(square)

static Interval square_root(const assay_oracle *oracle, double x) {
    if (x <= 0) {
        return x < 0 ? outside_domain(oracle, NAN) : exactly(0, "ACT-21");
    }
    return oracle->strict ? one_operation(oracle, sqrt(x), "ACT-21")
                          : budgeted(oracle, sqrt(x), (Budget){.ulps = 3}, "ACT-21");
}
UNARY(square_root)

static Interval reciprocal_root(const assay_oracle *oracle, double x) {
    const double y = 1 / sqrt(x);
    return x <= 0 ? outside_domain(oracle, y)
                  : never_negative(budgeted(oracle, y, (Budget){8, 0, 2, 0}, "ACT-22"));
}
UNARY(reciprocal_root)

static Interval exponential(const assay_oracle *oracle, double x, double y) {
    const double tiny = 4 * oracle->accumulator.min_normal;
    const Budget budget = {8 + lesser(fabs(x), 104), 0, 2, 0};
    const Interval interval = budgeted(oracle, y, budget, "ACT-23");
    const bool sinks = interval.lo < pick(oracle->strict, -INFINITY, tiny);
    return never_negative(
        either(sinks, admitting(interval, around(tiny / 2, tiny / 2, NULL)), interval));
}
WITH_CALL(exponential, exp_of(x))

static Interval logarithm(const assay_oracle *oracle, double x, double y) {
    return x <= 0 ? outside_domain(oracle, y)
                  : budgeted(oracle, y, (Budget){32, 32, 2, 0}, "ACT-24");
}
WITH_CALL(logarithm, log_of(x))

static void unit_span(const Params *params, double *range) {
    (void)params;
    range[0] = 0;
    range[1] = 1;
}

static void tanh_span(const Params *params, double *range) {
    range[1] = fabsf(params->alpha);
    range[0] = -range[1];
}

static uint32_t tanh_needs(const assay_problem *problem, const Params *params) {
    (void)problem;
    return params->alpha == 1 && params->beta == 1 ? 0 : ASSAY_CAN_COEFFICIENTS;
}

static uint32_t leaky_relu_needs(const assay_problem *problem, const Params *params) {
    if (!assay_type_is_quantized(problem->out.type)) {
        return 0;
    }
    const float ratio = problem->in[0].quantization.scale / problem->out.quantization.scale;
    return wide_scale_need(ratio, 0x1p-8, 0x1p7) |
           (params->alpha > 0 && params->alpha <= 1 ? 0 : ASSAY_CAN_COEFFICIENTS);
}

static assay_quantization quantization(const assay_operator *op, const assay_problem *problem) {
    const Function *function = op->details;
    if (!function->span) {
        return problem->in[0].quantization;
    }
    double range[2];
    function->span(problem->params, range);
    return assay_spanning(problem->out.type, range[0], range[1]);
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    const Function *function = traits->op->details;
    if (function->span && assay_type_is_quantized(problem->out.type)) {
        traits->needs |= assay_rescale_need(&problem->out, quantization(traits->op, problem));
    }
    if (function->needs) {
        traits->needs |= function->needs(problem, problem->params);
    }
}

/* ACT-5 */
static STAGE void quantized_function(const assay_oracle *oracle, Formula of_reals, double *x,
                                     int64_t count, Intervals *intervals) {
    const double scale = oracle->problem.in[0].quantization.scale;
    PER_OUTPUT(double, rounded);
    FOR_EACH(i, count) {
        x[i] *= scale;
        rounded[i] = (float)x[i];
    }
    Intervals others;
    of_reals(oracle, x, NULL, count, intervals);
    of_reals(oracle, rounded, NULL, count, &others);
    FOR_EACH(i, count) {
        Interval interval = admitting(interval_at(intervals, i), interval_at(&others, i));
        interval.clause = "ACT-5";
        put(intervals, i, interval);
    }
    assay_settle(oracle, count, intervals);
}

static void evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                     Intervals *intervals) {
    const Function *function = oracle->op->details;
    PER_OUTPUT(double, x);
    load_range(&oracle->problem.in[0], first, count, x);
    if (!oracle->quantized) {
        assay_apply(oracle, function->of_reals, x, NULL, count, intervals);
        assay_settle_floats(oracle, count, intervals);
    } else if (function->of_codes) {
        function->of_codes(oracle, x, NULL, count, intervals);
    } else {
        quantized_function(oracle, function->of_reals, x, count, intervals);
    }
}

static const assay_method function_method = {
    .shape = assay_same_shape,
    .quantization = quantization,
    .describe = describe,
    .evaluate = evaluate,
    .in_place = true,
};

static const assay_field fields[] = {
    FIELD(Params, alpha, ASSAY_FIELD_REAL, -FLT_MAX, FLT_MAX, "the factor outside the function"),
    FIELD(Params, beta, ASSAY_FIELD_REAL, -FLT_MAX, FLT_MAX, "the inner factor, or the offset"),
    FIELD(Params, min, ASSAY_FIELD_REAL, -INFINITY, FLT_MAX, "the lower limit"),
    FIELD(Params, max, ASSAY_FIELD_REAL, -FLT_MAX, INFINITY, "the upper limit"),
    {0},
};

static const assay_role any_sign[] = {{.name = "x", .range = {-8, 8}}, {0}};
static const assay_role positive[] = {{.name = "x", .range = {0, 16}}, {0}};

static const Params ones = {.alpha = 1, .beta = 1};

#define ANY_SIGN &assay_activation_family, any_sign
#define POSITIVE &assay_activation_family, positive
#define FLOATS "f32 f16 bf16"
#define TO_8_BITS FLOATS " qu8 qs8"
#define TO_16_BITS TO_8_BITS " qs16"
#define LIMITER(...) &assay_limiter_method, (&(const Limiter){__VA_ARGS__})
#define FUNCTION(...) &function_method, (&(const Function){.of_reals = each_##__VA_ARGS__})

static const assay_operator operators[] = {
    {"relu", "max(0, x)", ANY_SIGN, TO_16_BITS, "", &(const Params){.max = INFINITY},
     LIMITER(.fixed_max = INFINITY)},
    {"relu6", "min(6, max(0, x))", ANY_SIGN, TO_16_BITS, "", &(const Params){.max = 6},
     LIMITER(.fixed_max = 6)},
    {"brelu", "min(max, max(0, x))", ANY_SIGN, TO_16_BITS, "max", &(const Params){.max = 6},
     LIMITER(.has_max = true)},
    {"lu_brelu", "min(max, max(min, x))", ANY_SIGN, TO_16_BITS, "min max",
     &(const Params){.min = -1, .max = 1}, LIMITER(.has_min = true, .has_max = true)},
    {"leaky_relu", "x if x > 0, or else alpha * x", ANY_SIGN, TO_8_BITS, "alpha",
     &(const Params){.alpha = 0.01F},
     FUNCTION(leaky_relu, .of_codes = each_leaky_relu_of_code, .needs = leaky_relu_needs)},
    {"elu", "x if x > 0, or else alpha * (exp(x) - 1)", ANY_SIGN, FLOATS, "alpha", &ones,
     FUNCTION(elu)},
    {"soft_relu", "log(1 + exp(x))", ANY_SIGN, FLOATS, "", &ones, FUNCTION(soft_relu)},
    {"logistic", "1 / (1 + exp(-x))", ANY_SIGN, TO_16_BITS, "", &ones,
     FUNCTION(logistic, .span = unit_span)},
    {"tanh", "alpha * tanh(beta * x)", ANY_SIGN, TO_16_BITS, "alpha beta", &ones,
     FUNCTION(scaled_tanh, .span = tanh_span, .needs = tanh_needs)},
    {"hard_sigmoid", "min(6, max(0, x + 3)) / 6", ANY_SIGN, TO_8_BITS, "", &ones,
     FUNCTION(hard_sigmoid, .span = unit_span)},
    {"hard_swish", "x * min(6, max(0, x + 3)) / 6", ANY_SIGN, TO_8_BITS, "", &ones,
     FUNCTION(hard_swish)},
    {"swish", "x / (1 + exp(-x))", ANY_SIGN, FLOATS, "", &ones, FUNCTION(swish)},
    {"gelu", "x * (1 + erf(x / sqrt(2))) / 2", ANY_SIGN, FLOATS, "", &ones, FUNCTION(gelu)},
    {"linear", "alpha * x + beta", ANY_SIGN, FLOATS, "alpha beta", &(const Params){.alpha = 1},
     FUNCTION(linear)},
    {"abs", "|x|", ANY_SIGN, FLOATS, "", &ones, FUNCTION(absolute)},
    {"square", "x * x", ANY_SIGN, FLOATS, "", &ones, FUNCTION(square)},
    {"sqrt", "sqrt(x)", POSITIVE, FLOATS, "", &ones, FUNCTION(square_root)},
    {"rsqrt", "1 / sqrt(x)", POSITIVE, FLOATS, "", &ones, FUNCTION(reciprocal_root)},
    {"exp", "exp(x)", ANY_SIGN, FLOATS, "", &ones, FUNCTION(exponential)},
    {"log", "the natural logarithm of x", POSITIVE, FLOATS, "", &ones, FUNCTION(logarithm)},
    {0},
};

const assay_family assay_activation_family = {"activation", sizeof(Params), fields, operators};
