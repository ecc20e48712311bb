/* The activations against MPFR. */
#include "reference/tests/unary.h"

#define NEAR MPFR_RNDN

static const assay_activation_params params = {
    .alpha = -1.7F, .beta = 0.3F, .min = -2.1F, .max = 1.3F};

/* Each of these replaces x by the function of x. */

static void limit_to(mpfr_ptr x, double lo, double hi) {
    if (mpfr_cmp_d(x, lo) < 0 || mpfr_cmp_d(x, hi) > 0) {
        mpfr_set_d(x, mpfr_cmp_d(x, lo) < 0 ? lo : hi, NEAR);
    }
}

static void relu(mpfr_ptr x) {
    limit_to(x, 0, INFINITY);
}

static void relu6(mpfr_ptr x) {
    limit_to(x, 0, 6);
}

static void brelu(mpfr_ptr x) {
    limit_to(x, 0, params.max);
}

static void lu_brelu(mpfr_ptr x) {
    limit_to(x, params.min, params.max);
}

static void leaky_relu(mpfr_ptr x) {
    mpfr_mul_d(x, x, mpfr_sgn(x) > 0 ? 1 : params.alpha, NEAR);
}

static void elu(mpfr_ptr x) {
    if (mpfr_sgn(x) < 0) {
        mpfr_expm1(x, x, NEAR);
        mpfr_mul_d(x, x, params.alpha, NEAR);
    }
}

/* Above 1000 the result differs from x by less than 2^-1400, and MPFR's exponential can overflow. */
static void soft_relu(mpfr_ptr x) {
    if (mpfr_cmp_d(x, 1000) < 0) {
        mpfr_exp(x, x, NEAR);
        mpfr_log1p(x, x, NEAR);
    }
}

static void logistic(mpfr_ptr x) {
    mpfr_neg(x, x, NEAR);
    mpfr_exp(x, x, NEAR);
    mpfr_add_d(x, x, 1, NEAR);
    mpfr_d_div(x, 1, x, NEAR);
}

static void scaled_tanh(mpfr_ptr x) {
    mpfr_mul_d(x, x, params.beta, NEAR);
    mpfr_tanh(x, x, NEAR);
    mpfr_mul_d(x, x, params.alpha, NEAR);
}

static void hard_sigmoid(mpfr_ptr x) {
    mpfr_add_d(x, x, 3, NEAR);
    mpfr_div_d(x, x, 6, NEAR);
    limit_to(x, 0, 1);
}

static void normal_distribution(mpfr_ptr x) {
    MPFR_DECL_INIT(root, PRECISION);
    mpfr_sqrt_ui(root, 2, NEAR);
    mpfr_div(x, x, root, NEAR);
    mpfr_neg(x, x, NEAR);
    mpfr_erfc(x, x, NEAR);
    mpfr_div_d(x, x, 2, NEAR);
}

static void linear(mpfr_ptr x) {
    mpfr_mul_d(x, x, params.alpha, NEAR);
    mpfr_add_d(x, x, params.beta, NEAR);
}

static void identity(mpfr_ptr x) {
    (void)x;
}

static void absolute(mpfr_ptr x) {
    mpfr_abs(x, x, NEAR);
}

static void square_root(mpfr_ptr x) {
    mpfr_sqrt(x, x, NEAR);
}

static void reciprocal_root(mpfr_ptr x) {
    mpfr_sqrt(x, x, NEAR);
    mpfr_d_div(x, 1, x, NEAR);
}

static void exponential(mpfr_ptr x) {
    mpfr_exp(x, x, NEAR);
}

static void logarithm(mpfr_ptr x) {
    mpfr_log(x, x, NEAR);
}

typedef struct {
    const char *op;
    void (*function)(mpfr_ptr x);
    bool times_x;
    /* The clauses' budgets at their widest, or a little more: of `core` in eps max(1, |y|), and of
     * `strict` in ULP. */
    double core;
    double strict;
} Truth;

static const Truth truths[] = {
    {"relu", relu, false, 0, 0},
    {"relu6", relu6, false, 0, 0},
    {"brelu", brelu, false, 0, 0},
    {"lu_brelu", lu_brelu, false, 0, 0},
    {"leaky_relu", leaky_relu, false, 0.5, 0.5},
    {"elu", elu, false, 15, 6},
    {"soft_relu", soft_relu, false, 144, 6},
    {"logistic", logistic, false, 10, 4},
    {"tanh", scaled_tanh, false, 17, 8},
    {"hard_sigmoid", hard_sigmoid, false, 5, 3},
    {"hard_swish", hard_sigmoid, true, 7, 6},
    {"swish", logistic, true, 33, 518},
    {"gelu", normal_distribution, true, 41, 524},
    {"linear", linear, false, 2, INFINITY},
    {"abs", absolute, false, 0, 0},
    {"square", identity, true, 0.5, 0.5},
    {"sqrt", square_root, false, 3, 0},
    {"rsqrt", reciprocal_root, false, 8, 2},
    {"exp", exponential, false, 97, 2},
    {"log", logarithm, false, 64, 2},
};

static void true_value(const Truth *truth, double x, mpfr_ptr y) {
    mpfr_set_d(y, x, NEAR);
    if (!isnan(x)) {
        truth->function(y);
        mpfr_mul_d(y, y, truth->times_x ? x : 1, NEAR);
    }
}

static double reach(const assay_interval *interval, double y) {
    return fmax(interval->hi - y, y - interval->lo);
}

static void check_width(const Truth *truth, double x, double y, const assay_interval *core,
                        const assay_interval *strict) {
    const double slack = 0x1p-46 * fabs(y);
    const double ulp = assay_ulp(ASSAY_F32, fabs(y) + slack);
    require(reach(core, y) <= truth->core * 0x1p-23 * fmax(1, fabs(y)) + slack &&
                reach(strict, y) <= fmax(truth->strict, 0.5) * ulp + slack,
            "%s(%a): the intervals reach %g and %g ULP", truth->op, x, reach(core, y) / ulp,
            reach(strict, y) / ulp);
    require(core->lo <= y && y <= core->hi, "%s(%a): core lacks the true value", truth->op, x);
}

static void check_float(const Truth *truth, const FloatType *type, double x,
                        const assay_interval *core, const assay_interval *strict) {
    MPFR_DECL_INIT(exact, PRECISION);
    true_value(truth, x, exact);
    const double y = mpfr_get_d(exact, NEAR);
    const double nearest = nearest_float(type, exact);
    /* A true value within the error of a double from a tie may round either way. */
    require(same_value(core->expected, nearest) ||
                fabs(core->expected - y) <= fabs(nearest - y) + 0x1p-48 * fabs(y),
            "%s(%a) is %a, not %a", truth->op, x, nearest, core->expected);
    require(assay_interval_accepts(core, nearest) && assay_interval_accepts(strict, nearest),
            "%s(%a): %a is refused", truth->op, x, nearest);
    if (strict->rule == ASSAY_RULE_ANY) {
        require(fabs(x) > 5e37, "%s(%a) is free at strict", truth->op, x);
        return;
    }
    if (core->rule == ASSAY_RULE_ANY) {
        require(!isfinite(x) || !isfinite(y) || fabs(x) < ldexp(1, type->least_exponent),
                "%s(%a) is free at core", truth->op, x);
        return;
    }
    require(core->lo <= strict->lo && strict->hi <= core->hi, "%s(%a): strict is not inside core",
            truth->op, x);
    if (type->type == ASSAY_F32 && fabs(y) < 3e38 && fabs(x) >= 0x1p-126 && fabs(y) >= 0x1p-126) {
        check_width(truth, x, y, core, strict);
    }
}

/* The specials and the bends, and then about a dozen values from each binade, or more. */
static int64_t sample(int32_t type, double *values) {
    static const double chosen[] = {0,        -0.0,     INFINITY, -INFINITY, NAN,        1,
                                    3,        -3,       -4,       6,         0x1p-149,   -0x1p-149,
                                    88.72283, 88.72284, -87.4,    -103.9,    1 + 0x1p-23};
    static double all[MOST_VALUES];
    const int64_t total = values_of(type, all);
    int64_t count = 0;
    for (size_t i = 0; i < ASSAY_COUNT_OF(chosen); i++) {
        values[count++] = assay_round_to(type, chosen[i]);
    }
    for (int64_t i = 0; i < total; i += 11) {
        values[count++] = all[i];
    }
    return count;
}

TEST(floats_match_mpfr_in_every_binade) {
    static double x[MOST_VALUES];
    for (size_t t = 0; t < ASSAY_COUNT_OF(float_types); t++) {
        const int64_t count = sample(float_types[t].type, x);
        for (const Truth *truth = truths; truth < truths + ASSAY_COUNT_OF(truths); truth++) {
            assay_problem problem =
                unary_problem(truth->op, &params, float_types[t].type, x, count);
            const assay_interval *core = unary_intervals(&problem, CORE);
            const assay_interval *strict = unary_intervals(&problem, STRICT(0));
            for (int64_t i = 0; i < count; i++) {
                check_float(truth, &float_types[t], x[i], &core[i], &strict[i]);
            }
        }
    }
}

static void check_codes(const Truth *truth, int32_t type) {
    static double codes[MOST_VALUES];
    const int64_t count = values_of(type, codes);
    const float scale = 13.7F / (float)count;
    const int32_t zero = type == ASSAY_QU8 ? 141 : type == ASSAY_QS8 ? 13 : 0;
    assay_problem problem = unary_problem(truth->op, &params, type, codes, count);
    problem.in[0].quantization = (assay_quantization){.scale = scale, .zero = zero};
    const assay_interval *core = unary_intervals(&problem, CORE);
    const assay_interval *strict = unary_intervals(&problem, STRICT(0));
    const assay_quantization *out = &problem.out.quantization;
    MPFR_DECL_INIT(exact, PRECISION);
    for (int64_t i = 0; i<count; i += count> 256 ? 7 : 1) {
        true_value(truth, (codes[i] - zero) * scale, exact);
        const double steps = mpfr_get_d(exact, NEAR) / out->scale + out->zero;
        const double real = fmin(fmax(steps, codes[0]), codes[count - 1]);
        require(fabs(strict[i].expected - real) < 0.51 && reach(&strict[i], real) < 0.55 &&
                    reach(&core[i], real) < 0.76 && assay_interval_accepts(&core[i], rint(real)),
                "%s of the code %g is %g, not %g in [%g, %g]", truth->op, codes[i], real,
                core[i].expected, core[i].lo, core[i].hi);
    }
}

TEST(codes_are_the_nearest_to_mpfr) {
    int32_t checked = 0;
    for (const Truth *truth = truths; truth < truths + ASSAY_COUNT_OF(truths); truth++) {
        for (int32_t type = ASSAY_QU8; type <= ASSAY_QS16; type++) {
            if (strstr(assay_operator_named(truth->op)->signatures, assay_format_of(type)->name)) {
                check_codes(truth, type);
                checked++;
            }
        }
    }
    assert_int_equal(checked, 6 * 3 + 3 * 2);
}

TEST(the_usual_outputs_are_those_of_the_libraries) {
    static const struct {
        const char *op;
        int32_t type;
        float scale;
        int32_t zero;
    } usual[] = {
        {"logistic", ASSAY_QU8, 0x1p-8F, 0},     {"logistic", ASSAY_QS8, 0x1p-8F, -128},
        {"logistic", ASSAY_QS16, 0x1p-15F, 0},   {"tanh", ASSAY_QU8, 0x1p-7F, 128},
        {"tanh", ASSAY_QS8, 0x1p-7F, 0},         {"tanh", ASSAY_QS16, 0x1p-15F, 0},
        {"hard_sigmoid", ASSAY_QU8, 0x1p-8F, 0},
    };
    for (size_t i = 0; i < ASSAY_COUNT_OF(usual); i++) {
        assay_problem problem = unary_problem(usual[i].op, NULL, usual[i].type, (double[]){0}, 1);
        assert_true(assay_problem_complete(&problem, NULL));
        assert_same(problem.out.quantization.scale, usual[i].scale);
        assert_same(problem.out.quantization.zero, usual[i].zero);
    }
}

TEST(core_sees_the_tail_of_exp) {
    assay_problem problem = unary_problem("exp", NULL, ASSAY_F32, (double[]){-85.5, -86.5}, 2);
    const assay_interval *core = unary_intervals(&problem, CORE);
    assert_false(assay_interval_accepts(&core[0], core[0].expected * (1 - 1.2e-5)));
    assert_true(assay_interval_accepts(&core[1], 0));
    assert_false(assay_interval_accepts(&core[1], -0x1p-149));
}

TEST(crossed_limits_are_refused) {
    const assay_activation_params crossed = {.min = 2, .max = 1};
    assay_problem problem = unary_problem("lu_brelu", &crossed, ASSAY_F32, (double[]){0}, 1);
    assay_error error;
    assert_false(assay_problem_complete(&problem, &error));
    assert_contains(error.message, "max is 1, below the lower limit 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_match_mpfr_in_every_binade),
        cmocka_unit_test(codes_are_the_nearest_to_mpfr),
        cmocka_unit_test(the_usual_outputs_are_those_of_the_libraries),
        cmocka_unit_test(core_sees_the_tail_of_exp),
        cmocka_unit_test(crossed_limits_are_refused),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mpfr_free_cache();
    return failures;
}
