/* Two faults of one kernel are two findings, and neither search ends at the other's case. */
#include "conformance/tests/support.h"

/* The cases have 1 to 30 channels in NHWC, and `nchw_channels` in NCHW. `minimals` has a pattern for
 * each finding, in order. */
static void assert_findings(const char *fault, const char *nchw_channels,
                            const char *const *minimals) {
    ASSERT_EXITS(0,
                 "(for c in $(seq 30); do echo relu qu8 x=2x3x3x$c; done; for c in %s; do "
                 "echo relu qu8 x=2x3x3x$c layout=nchw; done) > cases",
                 nchw_channels);
    g_autoptr(json_t) results =
        run_results(1, "-b $PLUGINS/twofold.so:fault=%s --cases cases", fault);
    const json_t *findings = json_object_get(results, "findings");
    require(json_array_size(findings) == g_strv_length((char **)minimals), "the findings are %s",
            json_dumps(findings, 0));
    int64_t count = 0;
    for (size_t i = 0; minimals[i]; i++) {
        const char *minimal = json_text(json_array_get(findings, i), "minimal");
        require(g_pattern_match_simple(minimals[i], minimal), "%s is not %s", minimal, minimals[i]);
        count += json_count(json_array_get(findings, i), "count");
    }
    assert_int_equal(count, verdicts(results, "fail"));
}

/* The plainest failure in NCHW is that of the first fault. */
TEST(a_fault_of_one_layout_shows_beside_a_fault_of_all) {
    assert_findings("nchw", "$(seq 30)",
                    (const char *[]){"relu qu8 x=1 *", "relu qu8 x=1x1x1x5 * layout=nchw", NULL});
}

TEST(a_fault_of_rounding_shows_beside_a_gross_one) {
    assert_findings("rounding", "$(seq 30)",
                    (const char *[]){"relu qu8 x=1 *", "relu qu8 x=5 *", NULL});
}

TEST(a_search_for_a_loss_of_precision_does_not_end_at_a_gross_fault) {
    g_auto(Outcome) outcome = shell(1, "assay run -b $PLUGINS/twofold.so:fault=rounding "
                                       "--case 'relu f32 x=20 x.values=3'");
    assert_contains(outcome.out, "minimal  relu f32 x=5 ");
}

TEST(one_fault_is_one_finding_though_a_layout_meets_it_more_often) {
    assert_findings("none", "$(seq 30 60)", (const char *[]){"relu qu8 x=1 *", NULL});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_of_one_layout_shows_beside_a_fault_of_all),
        cmocka_unit_test(a_fault_of_rounding_shows_beside_a_gross_one),
        cmocka_unit_test(a_search_for_a_loss_of_precision_does_not_end_at_a_gross_fault),
        cmocka_unit_test(one_fault_is_one_finding_though_a_layout_meets_it_more_often),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
