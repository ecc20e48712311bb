/* The commands of docs/vectors.md, with NumPy and a Cortex-M as the vendors. */
#include "conformance/tests/support.h"

TEST(the_manual_works) {
    g_autofree char *printed = run_manual_page("vectors.md");
    assert_contains(printed, "prototype, level core, suite smoke: ");
    assert_contains(printed, "FAIL add f32 ");
    assert_contains(printed, "FAIL add s16 x=1 x.values=-32768 y=1 y.values=-1\n");
    const char *on_board = strstr(printed, "FAIL add s16 ");
    assert_true(on_board < strstr(printed, "image: 1 case in"));
    g_autoptr(json_t) results = results_load("results.json", NULL);
    assert_true(json_is_true(json_object_get(results, "answers_withheld")));
    assert_int_equal(json_count(results, "seed"), 7);
    assert_true(verdicts(results, "pass") > 50);
    assert_int_equal(verdicts(results, "fail"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_manual_works)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
