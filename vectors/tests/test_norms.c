/* layer_norm, rms_norm and batch_norm against MPFR, honest kernels and faulty ones. */
#include "vectors/tests/row_kernels.h"

#include <mpfr.h>

#define FLOATS "f32 f16 bf16"

static int64_t row_length(const Case *c) {
    return c->problem.in[0].shape[c->problem.in[0].rank - 1];
}

static float epsilon_of(const Case *c) {
    return ((const assay_normalization_params *)c->problem.params)->epsilon;
}

static double by_mpfr(const Case *c, int64_t index) {
    const int64_t n = row_length(c);
    const int64_t channel = index % n;
    MPFR_DECL_INIT(mean, 400);
    MPFR_DECL_INIT(variance, 400);
    MPFR_DECL_INIT(y, 400);
    mpfr_set_zero(mean, 1);
    mpfr_set_zero(variance, 1);
    for (int64_t j = 0; c->problem.op[0] == 'l' && j < n; j++) {
        mpfr_add_d(mean, mean, element(c, 0, index - channel + j), MPFR_RNDN);
    }
    mpfr_div_si(mean, mean, n, MPFR_RNDN);
    for (int64_t j = 0; j < n; j++) {
        mpfr_d_sub(y, element(c, 0, index - channel + j), mean, MPFR_RNDN);
        mpfr_fma(variance, y, y, variance, MPFR_RNDN);
    }
    mpfr_div_si(variance, variance, n, MPFR_RNDN);
    if (c->problem.op[0] == 'b') {
        mpfr_set_d(mean, element(c, 3, channel), MPFR_RNDN);
        mpfr_set_d(variance, element(c, 4, channel), MPFR_RNDN);
    }
    mpfr_add_d(variance, variance, epsilon_of(c), MPFR_RNDN);
    mpfr_sqrt(variance, variance, MPFR_RNDN);
    mpfr_d_sub(y, element(c, 0, index), mean, MPFR_RNDN);
    mpfr_div(y, y, variance, MPFR_RNDN);
    mpfr_mul_d(y, y, c->problem.in[1].type ? element(c, 1, channel) : 1, MPFR_RNDN);
    mpfr_add_d(y, y, c->problem.in[2].type ? element(c, 2, channel) : 0, MPFR_RNDN);
    return mpfr_get_d(y, MPFR_RNDN);
}

TEST(values_are_those_of_mpfr) {
    assert_expected("layer_norm f32 x=2x300 gamma=300 bias=300", by_mpfr);
    assert_expected("layer_norm f32 x=2x3x16 data=offset", by_mpfr);
    assert_expected("layer_norm f16 x=3x17 bias=17 epsilon=0.1", by_mpfr);
    assert_expected("rms_norm f32 x=9x31 gamma=31 x.data=binades", by_mpfr);
    assert_expected("batch_norm f32 x=2x259 gamma=259 bias=259 mean=259 variance=259", by_mpfr);
}

enum {
    TWO_PASS,
    WELFORD,
    FOLDED, /* x a + c */
    EPSILON_OUTSIDE,
    IGNORES_EPSILON,
    COARSE_ROOT,
    BIAS_BEFORE_GAMMA,
    DROPS_LAST,
    UNBIASED,
    ONE_PASS
};

typedef struct {
    float mean;
    float variance;
} Moments;

static Moments moments_of(const double *x, int64_t n, bool centered, int32_t style) {
    Moments m = {0};
    if (style == WELFORD && centered) {
        for (int64_t i = 0; i < n; i++) {
            const float step = (float)x[i] - m.mean;
            m.mean += step / (float)(i + 1);
            m.variance += step * ((float)x[i] - m.mean);
        }
        return (Moments){m.mean, m.variance / (float)n};
    }
    for (int64_t i = 0; centered && i < n; i++) {
        m.mean += (float)x[i];
    }
    m.mean *= 1 / (float)n;
    for (int64_t i = 0; i < n - (style == DROPS_LAST); i++) {
        const float distance = (float)x[i] - (style == ONE_PASS ? 0 : m.mean);
        m.variance = fmaf(distance, distance, m.variance);
    }
    m.variance /= (float)(n - (style == UNBIASED));
    m.variance = style == ONE_PASS ? fmaxf(m.variance - m.mean * m.mean, 0) : m.variance;
    return m;
}

static void kernel(const Inputs *inputs, double *out) {
    const int64_t n = row_length(inputs->c);
    const int32_t style = inputs->style;
    const float epsilon = style == IGNORES_EPSILON ? 1e-5F : epsilon_of(inputs->c);
    Moments m = {0};
    for (int64_t i = 0; i < inputs->count; i++) {
        if (inputs->in[3]) {
            m = (Moments){(float)inputs->in[3][i % n], (float)inputs->in[4][i % n]};
        } else if (i % n == 0) {
            m = moments_of(inputs->in[0] + i, n, inputs->c->problem.op[0] == 'l', style);
        }
        const float x = (float)inputs->in[0][i];
        const float gamma = inputs->in[1] ? (float)inputs->in[1][i % n] : 1;
        const float bias = inputs->in[2] ? (float)inputs->in[2][i % n] : 0;
        const float root =
            style == EPSILON_OUTSIDE ? sqrtf(m.variance) + epsilon : sqrtf(m.variance + epsilon);
        const float r = (style == COARSE_ROOT ? 1 + 0x1p-15F : 1) / root;
        out[i] = style == FOLDED              ? x * (r * gamma) + (bias - m.mean * (r * gamma))
                 : style == BIAS_BEFORE_GAMMA ? ((x - m.mean) * r + bias) * gamma
                                              : (x - m.mean) * r * gamma + bias;
    }
}

TEST(honest_kernels_pass) {
    static const char *const ops[] = {"layer_norm", "rms_norm", "batch_norm"};
    for (size_t i = 0; i < G_N_ELEMENTS(ops); i++) {
        for (int32_t style = TWO_PASS; style <= FOLDED; style++) {
            assert_passes(ops[i], FLOATS, "core", kernel, style);
        }
        assert_passes(ops[i], FLOATS, "core accumulator=f16", kernel, TWO_PASS);
        assert_passes(ops[i], FLOATS, "strict", kernel, TWO_PASS);
    }
}

TEST(faulty_kernels_fail) {
    assert_caught("layer_norm", "f32", kernel, EPSILON_OUTSIDE, ONE_PASS);
    assert_caught("layer_norm", "f16", kernel, BIAS_BEFORE_GAMMA, ONE_PASS);
    assert_caught("rms_norm", "f32", kernel, EPSILON_OUTSIDE, UNBIASED);
    assert_caught("batch_norm", "f32", kernel, EPSILON_OUTSIDE, BIAS_BEFORE_GAMMA);
}

TEST(only_a_one_pass_variance_fails_far_from_zero) {
    for (int32_t n = 4; n <= 64; n *= 2) {
        g_autofree char *line = g_strdup_printf("layer_norm f32 x=50x%d data=offset", n);
        assert_int_equal(count_wrong(line, "strict", kernel, TWO_PASS, true), 0);
        assert_int_equal(count_wrong(line, "strict", kernel, WELFORD, true), 0);
        assert_true(count_wrong(line, "core", kernel, ONE_PASS, false) > INT64_C(25) * n);
    }
    assert_int_equal(count_wrong("layer_norm f32 x=50x64", "core", kernel, ONE_PASS, true), 0);
}

TEST(only_listed_intermediates_excuse_an_output) {
    const char *rows = "rms_norm f32 x=2x2 x.values=2e19,0,1e19,0";
    assert_string_equal(interval_at(rows, "core", 0).clause, "NUM-6");
    assert_int_equal(interval_at(rows, "core", 2).rule, ASSAY_RULE_WITHIN);
    assert_int_equal(interval_at("rms_norm f16 x=2 x.values=300", "core", 0).rule,
                     ASSAY_RULE_WITHIN);
    assert_int_equal(interval_at("rms_norm f16 x=2 x.values=300", "core accumulator=f16", 0).rule,
                     ASSAY_RULE_ANY);
    assert_string_equal(interval_at("layer_norm f32 x=3 x.values=1 epsilon=0", "core", 0).clause,
                        "NORM-2");
    const char *infinite = "layer_norm f32 x=3 x.values=1,2,3 gamma=3 gamma.values=inf";
    assert_int_equal(interval_at(infinite, "strict", 1).rule, ASSAY_RULE_ANY);
    assert_same(interval_at(infinite, "strict", 2).lo, INFINITY);
}

TEST(factors_must_fit_the_last_axis) {
    assert_refused("layer_norm f32 x=2x3 gamma=2",
                   "gamma has 2 elements, but the last axis of x has 3");
    assert_refused("rms_norm f32 x=2x3 bias=1x3", "bias of rms_norm has the 1 axes");
    assert_refused("batch_norm f32 x=2x3 mean=3 variance=4", "variance has 4 elements");
    assert_refused("batch_norm f32 x=2x3 mean=3", "needs the tensor variance");
    assert_refused("layer_norm f32 x=2x3 epsilon=-1", "epsilon is from 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_those_of_mpfr),
        cmocka_unit_test(honest_kernels_pass),
        cmocka_unit_test(faulty_kernels_fail),
        cmocka_unit_test(only_a_one_pass_variance_fails_far_from_zero),
        cmocka_unit_test(only_listed_intermediates_excuse_an_output),
        cmocka_unit_test(factors_must_fit_the_last_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
