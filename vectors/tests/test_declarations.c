/* What a narrow accumulator and Winograd admit (NUM-8, LIN-9), and what they still refuse. */
#include "vectors/tests/support.h"

static bool accepts(const char *line, const char *policy, double value) {
    const assay_interval interval = interval_at(line, policy, 0);
    return assay_interval_accepts(&interval, value);
}

/* `right` is what a kernel in the accumulator's type gives. Only the declaration admits it. */
static void assert_admits(const char *line, const char *level, const char *accumulator,
                          double right, double wrong) {
    g_autofree char *policy = g_strdup_printf("%s accumulator=%s", level, accumulator);
    require(accepts(line, policy, right), "%s refuses %a", line, right);
    require(!accepts(line, policy, wrong), "%s accepts %a", line, wrong);
    require(!accepts(line, level, right), "%s accepts %a undeclared", line, right);
}

TEST(inputs_may_be_rounded_to_the_accumulator) {
    assert_admits("relu f32 x=1 x.values=2049", "core", "f16", 2048, 2050);
    assert_admits("abs f16 x=1 x.values=259", "strict", "bf16", 260, 258);
    assert_admits("sub f32 x=1 x.values=2049 y=1 y.values=2048", "core", "f16", 0, 2);
    assert_admits("max_pool f32 x=1x1x2x1 x.values=1,2049 window=1,2", "core", "f16", 2048, 2050);
}

TEST(limits_may_be_rounded_to_the_accumulator) {
    /* The bound of the sum reaches past the limit, which rounds up. */
    const char *const line = "matmul bf16 x=1x2 x.values=1,0x1p-9 y=2x1 y.values=1 clamp=0,1.005";
    assert_admits(line, "core", "bf16", 1.0078125, 1.015625);
    assert_admits("lu_brelu f32 x=1 x.values=4096 max=2051", "core", "f16", 2052, 2054);
}

TEST(what_the_accumulator_cannot_hold_may_be_infinite) {
    assert_int_equal(interval_at("sqrt f32 x=1 x.values=65520", "core accumulator=f16", 0).rule,
                     ASSAY_RULE_ANY);
    assert_false(accepts("sqrt f32 x=1 x.values=65519", "core accumulator=f16", INFINITY));
    assert_admits("add f32 x=1 x.values=60000 y=1 y.values=60000", "core", "f16", INFINITY, 65504);
    assert_int_equal(
        interval_at("rms_norm f32 x=1 x.values=0.001 gamma=1 gamma.values=7e4 epsilon=9",
                    "core accumulator=f16", 0)
            .rule,
        ASSAY_RULE_ANY);
}

TEST(a_factor_may_underflow_into_the_accumulator_at_strict) {
    assert_admits("matmul f32 x=1x1 x.values=0x1p-26 y=1x1 y.values=1024", "strict", "f16", 0,
                  0x1p-13);
}

static double width_of(const char *line, const char *policy) {
    const assay_interval interval = interval_at(line, policy, 0);
    return interval.hi - interval.lo;
}

TEST(a_normalization_lets_each_input_move_by_its_rounding) {
    static const char *const pairs[][2] = {
        {"batch_norm f32 x=1 x.values=2049 mean=1 variance=1 variance.values=1",
         "batch_norm f32 x=1 x.values=2050 mean=1 variance=1 variance.values=1"},
        {"log_softmax f32 x=2 x.values=64.03125", "log_softmax f32 x=2 x.values=64.0625"},
        {"lrn f32 x=1x1x1x2 x.values=1,64.03125 size=3 alpha=3",
         "lrn f32 x=1x1x1x2 x.values=1,64 size=3 alpha=3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        require(width_of(pairs[i][0], "core accumulator=f16") >
                    width_of(pairs[i][1], "core accumulator=f16"),
                "%s is no wider than its neighbour that f16 holds", pairs[i][0]);
    }
}

TEST(winograd_is_held_to_the_growth_of_its_transforms) {
    const char *const ones = "conv2d f32 x=1x3x3x1 x.values=1 w=1x3x3x1 w.values=1";
    /* Twice G (n + k) u times the nine products. */
    assert_float_equal(width_of(ones, "core winograd=1") / 0x1p-24, 2 * 16 * 11 * 9, 1);
    assert_float_equal(width_of(ones, "core winograd=4") / 0x1p-24, 2 * 88 * 88 * 25, 1);
    const char *const huge = "conv2d f32 x=1x3x3x1 x.values=1e37 w=1x3x3x1 w.values=1e-9";
    assert_int_equal(interval_at(huge, "core winograd=1", 0).rule, ASSAY_RULE_WITHIN);
    assert_int_equal(interval_at(huge, "core winograd=4", 0).rule, ASSAY_RULE_ANY);
}

TEST(a_subnormal_that_compares_as_zero_may_be_passed_on) {
    const char *line = "leaky_relu f32 x=1 x.values=-0x1p-127 alpha=0.25";
    assert_same(interval_at(line, "core", 0).lo, -0x1p-127);
    assert_same(interval_at(line, "strict", 0).lo, -0x1p-129);
}

TEST(a_winograd_deconvolution_depends_on_the_pixels_near_its_window) {
    const char *line = "deconv2d f32 x=1x1x8x1 x.values=nan,1,1,1,1,1,1,1 w=1x3x3x1 stride=1,2";
    assert_int_equal(interval_at(line, "core winograd=1", 6).rule, ASSAY_RULE_ANY);
    assert_int_equal(interval_at(line, "core winograd=1", 7).rule, ASSAY_RULE_WITHIN);
    assert_int_equal(interval_at(line, "core", 6).rule, ASSAY_RULE_WITHIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_may_be_rounded_to_the_accumulator),
        cmocka_unit_test(limits_may_be_rounded_to_the_accumulator),
        cmocka_unit_test(what_the_accumulator_cannot_hold_may_be_infinite),
        cmocka_unit_test(a_factor_may_underflow_into_the_accumulator_at_strict),
        cmocka_unit_test(a_normalization_lets_each_input_move_by_its_rounding),
        cmocka_unit_test(winograd_is_held_to_the_growth_of_its_transforms),
        cmocka_unit_test(a_subnormal_that_compares_as_zero_may_be_passed_on),
        cmocka_unit_test(a_winograd_deconvolution_depends_on_the_pixels_near_its_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
