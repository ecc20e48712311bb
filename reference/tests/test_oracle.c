/* libassay as a user's own test calls it. */
#include <float.h>

#include "reference/tests/support.h"

static assay_error error;

static assay_problem addition(float *x, float *y, float *out, int64_t count) {
    assay_problem problem = {.op = "add", .out = {.data = out}};
    assert_true(assay_tensor_init(&problem.in[0], ASSAY_F32, 1, &count, x, NULL));
    assert_true(assay_tensor_init(&problem.in[1], ASSAY_F32, 1, &count, y, NULL));
    assert_true(assay_problem_complete(&problem, NULL));
    return problem;
}

static assay_interval sum_of(float x, float y, int32_t level) {
    const assay_problem problem = addition(&x, &y, NULL, 1);
    assay_oracle *oracle = assay_oracle_new(&problem, &(assay_policy){.level = level}, NULL);
    assay_interval interval;
    assert_true(assay_oracle_evaluate(oracle, 0, 1, &interval, NULL));
    assay_oracle_free(oracle);
    return interval;
}

static bool accepts(float x, float y, int32_t level, double value) {
    const assay_interval interval = sum_of(x, y, level);
    return assay_interval_accepts(&interval, value);
}

TEST(judging_counts_the_wrong_elements_and_keeps_the_first) {
    float x[600];
    float out[600];
    for (size_t i = 0; i < 600; i++) {
        x[i] = (float)i;
    }
    x[9] = NAN;
    const assay_problem problem = addition(x, x, out, 600);
    assay_judgement judgement;
    assert_true(assay_compute(&problem, NULL, NULL));
    assert_true(assay_judge(&problem, NULL, &judgement, NULL));
    assert_int_equal(judgement.wrong, 0);
    assert_int_equal(judgement.judged, 599);
    out[599] = NAN;
    out[300] = 601;
    assert_true(assay_judge(&problem, NULL, &judgement, NULL));
    assert_int_equal(judgement.wrong, 2);
    assert_int_equal(judgement.index, 300);
    assert_same(judgement.got, 601);
    assert_same(judgement.interval.expected, 600);
    assert_int_equal(judgement.last_index, 599);
    assert_int_equal(judgement.worst.index, 599);
    assert_same(judgement.largest.error, INFINITY);
}

TEST(judging_finds_the_worst_share_and_the_largest_error) {
    /* The budget of exp grows with x, so 20 ULP at 64 is a lesser share than 3 ULP at 0. */
    float x[] = {-100, 64, 0, 0, 100};
    float out[5];
    assay_problem problem = {.op = "exp", .out = {.data = out}};
    assert_true(assay_tensor_init(&problem.in[0], ASSAY_F32, 1, &(int64_t){5}, x, NULL));
    assert_true(assay_problem_complete(&problem, NULL) && assay_compute(&problem, NULL, NULL));
    assay_judgement judgement;
    assert_true(assay_judge(&problem, NULL, &judgement, NULL));
    assert_same(judgement.worst.share, 0);
    out[0] = 0;
    out[1] += 20 * (float)assay_ulp(ASSAY_F32, out[1]);
    out[2] = out[3] = 1 + 3 * FLT_EPSILON;
    assert_true(assay_judge(&problem, NULL, &judgement, NULL));
    assert_int_equal(judgement.wrong, 0);
    assert_int_equal(judgement.largest.index, 1);
    assert_same(judgement.largest.error, 20);
    assert_int_equal(judgement.worst.index, 2);
    assert_same(judgement.worst.error, 3);
    assert_true(fabs(judgement.worst.share - 3.0 / 8) < 1e-6);
}

TEST(one_operation_is_within_a_unit_at_core_and_correctly_rounded_at_strict) {
    /* The sum lies a quarter of the way from 1.75 to its neighbour. */
    assert_true(accepts(1.75F, 0x1p-25F, ASSAY_CORE, 1.75 + 0x1p-23));
    assert_false(accepts(1.75F, 0x1p-25F, ASSAY_CORE, 1.75 - 0x1p-23));
    assert_false(accepts(1.75F, 0x1p-25F, ASSAY_STRICT, 1.75 + 0x1p-23));
    assert_true(accepts(FLT_MAX, FLT_MAX, ASSAY_CORE, INFINITY));
    assert_false(accepts(FLT_MAX, FLT_MAX, ASSAY_CORE, FLT_MAX));
}

TEST(specials_and_subnormals_are_free_at_core_only) {
    assert_true(accepts(INFINITY, -INFINITY, ASSAY_CORE, 3));
    assert_false(accepts(INFINITY, -INFINITY, ASSAY_STRICT, 3));
    assert_true(accepts(INFINITY, -INFINITY, ASSAY_STRICT, NAN));
    assert_true(accepts(0x1p-130F, FLT_MIN, ASSAY_CORE, FLT_MIN));
    assert_false(accepts(0x1p-130F, FLT_MIN, ASSAY_STRICT, FLT_MIN));
    assert_true(accepts(0x1.8p-126F, -FLT_MIN, ASSAY_CORE, 0));
    assert_false(accepts(0x1.8p-126F, -FLT_MIN, ASSAY_STRICT, 0));
    assert_false(accepts(1, 1, ASSAY_CORE, NAN));
    assert_true(accepts(1, -1, ASSAY_STRICT, -0.0));
}

TEST(a_wrapping_interval_accepts_both_ends) {
    const assay_interval angle = {0, 255, 1, "", ASSAY_RULE_WRAPS};
    assert_true(assay_interval_accepts(&angle, 255) && assay_interval_accepts(&angle, 1));
    assert_false(assay_interval_accepts(&angle, 2) || assay_interval_accepts(&angle, 254));
    assert_false(assay_interval_accepts(NULL, 0));
}

TEST(invalid_problems_are_errors) {
    float x[2] = {0};
    const assay_problem valid = addition(x, x, x, 2);
    assay_problem problem = valid;
    assert_fails(assay_compute(NULL, NULL, &error), "no operator");
    assert_fails(assay_problem_complete(&(assay_problem){.op = "sum"}, &error),
                 "no operator is named 'sum'");
    problem.in[2] = problem.in[0];
    assert_fails(assay_compute(&problem, NULL, &error), "add has no input 2");
    problem = valid;
    problem.in[1].data = NULL;
    assert_fails(assay_compute(&problem, NULL, &error), "y has no data");
    problem = valid;
    problem.out.data = NULL;
    assert_fails(assay_compute(&problem, NULL, &error), "no data");
    problem = valid;
    problem.out.rank = 9;
    assert_fails(assay_compute(&problem, NULL, &error), "out: a tensor has 1 to 6 axes");
    problem = valid;
    problem.params = &(assay_elementwise_params){.clamp = {NAN, 1}};
    assert_fails(assay_compute(&problem, NULL, &error), "clamp is from");
    assert_fails(assay_judge(&valid, NULL, NULL, &error), "NULL");
}

TEST(per_channel_scales_go_only_where_the_operator_takes_them) {
    assay_problem problem = {.op = "conv2d"};
    for (size_t i = 0; i < 2; i++) {
        assert_true(
            assay_tensor_init(&problem.in[i], ASSAY_QU8, 4, (int64_t[]){1, 1, 1, 1}, NULL, NULL));
    }
    problem.in[1].quantization =
        (assay_quantization){.channel_scales = (float[]){1}, .channel_axis = 3};
    assert_fails(assay_problem_complete(&problem, &error), "the channels of w are on axis 0");
    problem.in[0].quantization = problem.in[1].quantization;
    assert_fails(assay_problem_complete(&problem, &error), "x takes one scale");
}

TEST(invalid_policies_and_ranges_are_errors) {
    float x[2] = {0};
    const assay_problem problem = addition(x, x, x, 2);
    assert_fails(assay_compute(&problem, &(assay_policy){.level = 2}, &error), "not a level");
    assert_fails(assay_declarations_check(NULL, &error), "NULL");
    assert_fails(assay_declarations_check(&(assay_declarations){.rounding = 99}, &error), "scheme");
    assert_fails(assay_declarations_check(&(assay_declarations){.winograd = 2}, &error), "0 or 1");
    assert_fails(assay_declarations_check(&(assay_declarations){.alignment = 24}, &error),
                 "power of two");
    assay_oracle *oracle = assay_oracle_new(&problem, NULL, NULL);
    assay_interval intervals[2];
    assay_judgement judgement = {0};
    assert_fails(assay_oracle_evaluate(oracle, 1, 2, intervals, &error), "not among its 2");
    assert_fails(assay_oracle_evaluate(oracle, INT64_MAX, INT64_MAX, intervals, &error),
                 "not among");
    assert_fails(assay_oracle_judge(oracle, 0, 1, NULL, &judgement, &error), "NULL");
    assay_judgement_merge(&judgement, NULL);
    assay_oracle_free(oracle);
}

TEST(every_schema_fits_its_struct_and_its_defaults) {
    for (int32_t i = 0; assay_operator_at(i); i++) {
        const assay_operator *op = assay_operator_at(i);
        assert_ptr_equal(assay_operator_named(op->name), op);
        assert_in_range(op->family->params_size, 4, ASSAY_MAX_PARAMS_SIZE);
        for (const assay_field *field = op->family->fields; field->key; field++) {
            const int32_t words = field->count + (field->kind == ASSAY_FIELD_LIST);
            assert_in_range(field->offset + 4 * words, 4, op->family->params_size);
            assert_true(isnan(assay_field_value(field, op->defaults, field->count)));
        }
    }
    assert_null(assay_operator_at(-1));
    assert_null(assay_operator_named(NULL));
    assert_int_equal(assay_field_length(NULL, NULL), 0);
    assert_fails(assay_field_assign(NULL, NULL, NULL, 0, &error), "NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(judging_counts_the_wrong_elements_and_keeps_the_first),
        cmocka_unit_test(judging_finds_the_worst_share_and_the_largest_error),
        cmocka_unit_test(one_operation_is_within_a_unit_at_core_and_correctly_rounded_at_strict),
        cmocka_unit_test(specials_and_subnormals_are_free_at_core_only),
        cmocka_unit_test(a_wrapping_interval_accepts_both_ends),
        cmocka_unit_test(invalid_problems_are_errors),
        cmocka_unit_test(per_channel_scales_go_only_where_the_operator_takes_them),
        cmocka_unit_test(invalid_policies_and_ranges_are_errors),
        cmocka_unit_test(every_schema_fits_its_struct_and_its_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
