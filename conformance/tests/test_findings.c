/* Failures become a few findings, each with a minimal case and, where one fits, a pattern. */
#include "conformance/tests/support.h"

#define SUBTLE "-b $PLUGINS/subtle.so:fault="

static const json_t *only_finding(const json_t *results) {
    const json_t *findings = json_object_get(results, "findings");
    require(json_array_size(findings) == 1, "the findings are %s", json_dumps(findings, 0));
    return json_array_get(findings, 0);
}

/* `minimal` is a pattern with * for what may vary. It must also fail by itself. */
static void assert_finding(const char *fault, const char *selection, const char *minimal,
                           const char *pattern) {
    g_autoptr(json_t) results = run_results(1, SUBTLE "%s %s", fault, selection);
    const json_t *finding = only_finding(results);
    require(g_pattern_match_simple(minimal, json_text(finding, "minimal")) &&
                strcmp(json_text(finding, "pattern"), pattern) == 0,
            "%s gave %s", fault, json_dumps(finding, 0));
    g_autofree char *replay = results_replay(results, results_minimal_record(results, finding));
    ASSERT_EXITS(1, "%s --no-shrink", replay);
}

TEST(a_fault_of_shape_shrinks_to_its_threshold) {
    assert_finding("remainder", "--op relu --type f32", "relu f32 x=17 *", "last columns only");
    assert_finding("remainder", "--case 'add f32 x=3x5x61 y=5x61 clamp=-1,1'", "add f32 x=* y=*",
                   "last columns only");
    assert_finding("remainder", "--case 'conv2d f32 x=2x9x9x6 w=45x3x3x6 bias=45 stride=2,2'",
                   "conv2d f32 x=1x1x1x1 x.values=0 w=17x1x1x1 w.values=0,*", "last channels only");
    assert_finding("border", "--case 'conv2d f32 x=1x9x9x6 w=8x3x3x3 pad=1,1,1,1 groups=2'",
                   "conv2d f32 x=1x1x1x1 * w=1x1x2x1 * pad=0,0,1,0", "border only");
    assert_finding("crash", "--case 'relu f32 x=1003 seed=9'", "relu f32 x=43 data=uniform seed=0",
                   "");
    assert_finding("hang --timeout 0.5", "--case 'relu f32 x=4'", "relu f32 x=3 *", "");
}

TEST(a_fault_of_value_shrinks_to_that_value) {
    assert_finding("rare_value", "--case 'relu f32 x=100x700'", "relu f32 x=1 x.values=7.99*", "");
    ASSERT_EXITS(0, "assay ref relu f32 x=9000 -o in.npy");
    assert_finding("rare_value", "--case 'relu f32 x=in.npy'", "relu f32 x=1 x.values=7.99*", "");
}

TEST(an_unwritten_element_is_named) {
    g_auto(Outcome) outcome =
        shell(1, "assay run -b $PLUGINS/unruly.so:fault=unwritten --case 'relu f32 x=7'");
    assert_contains(outcome.out, "pattern  never written\n");
}

TEST(arithmetic_that_differs_is_named) {
    assert_finding("other_scheme --level strict",
                   "--case 'conv2d qu8 x=1x9x9x2 x.zero=128 w=3x1x1x2 w.zero=128 w.scale=1,0.5,2 "
                   "out.scale=4 out.zero=128 data=exact'",
                   "conv2d qu8 x=1x1x1x1 * w=1x1x1x1 *", "matches the rounding scheme double");
    assert_finding("precision", "--case 'add f32 x=500 y=500'", "add f32 x=1 * y=1 *",
                   "looks like lower precision");
}

TEST(faults_of_different_capabilities_stay_apart) {
    g_autoptr(json_t) results = run_results(1, SUBTLE "two_faults --op conv2d --type f32");
    const json_t *findings = json_object_get(results, "findings");
    assert_int_equal(json_array_size(findings), 2);
    assert_true(verdicts(results, "fail") > 50);
    const bool grouped_first =
        strstr(json_text(json_array_get(findings, 0), "minimal"), "groups=2");
    assert_contains(json_text(json_array_get(findings, !grouped_first), "minimal"), "groups=2");
    assert_contains(json_text(json_array_get(findings, grouped_first), "minimal"), "dilation=2,");
}

TEST(state_that_outlives_a_run_or_a_shape_is_caught) {
    g_autoptr(json_t) cached = run_results(1, SUBTLE "cached --case 'add f32 x=9 y=9'");
    assert_string_equal(json_text(only_finding(cached), "clause"), "RUN-4");
    assert_contains(json_text(case_record(cached, 0), "variant"), "x.seed=1");
    g_autoptr(json_t) stale =
        run_results(1, SUBTLE "stale_shape --case 'conv2d f32 x=1x4x4x2 w=3x1x1x2'");
    assert_string_equal(json_text(only_finding(stale), "clause"), "RUN-6");
    g_autoptr(json_t) fixed =
        run_results(0, SUBTLE "no_reshape --case 'conv2d f32 x=1x4x4x2 w=3x1x1x2'");
    assert_int_equal(verdicts(fixed, "pass"), 1);
    /* The density of these weights follows the shape of x, but a reshape must keep them. */
    ASSERT_EXITS(0, "for s in $(seq 0 30); do echo deconv2d f32 x=1x1x1x1 w=1x4x4x1 data=special "
                    "seed=$s; done > cases; "
                    "assay run " SUBTLE "none --level strict --cases cases");
}

TEST(a_variant_that_is_wrong_by_itself_is_not_blamed_on_state) {
    g_autoptr(json_t) results = run_results(1, SUBTLE "remainder --case 'relu f32 x=16'");
    assert_string_equal(json_text(case_record(results, 0), "clause"), "ACT-2");
    assert_contains(json_text(case_record(results, 0), "variant"), "x=19");
    assert_contains(json_text(only_finding(results), "minimal"), "x=17 ");
}

TEST(a_failure_that_needs_an_earlier_case_names_it) {
    ASSERT_EXITS(
        0, "for n in 30 5 20 21 22 23 24 25 7; do echo relu f32 x=$n x.values=1; done > cases");
    g_autoptr(json_t) results = run_results(1, SUBTLE "after_five -j1 --cases cases");
    const json_t *record = results_minimal_record(results, only_finding(results));
    assert_contains(json_text(record, "note"), "needs 1 earlier case in");
    g_autofree char *replay = results_replay(results, record);
    assert_contains(replay,
                    "-j 1 --case 'relu f32 x=5 x.values=1' --case 'relu f32 x=7 x.values=1'");
    ASSERT_EXITS(1, "%s", replay);
}

TEST(a_failure_that_does_not_repeat_says_so) {
    g_auto(Outcome) once =
        shell(1, "rm -f tally; assay run " SUBTLE "once --case 'relu f32 x=2 x.values=1'");
    assert_contains(once.out, "it did not repeat");
    g_auto(Outcome) sometimes =
        shell(1, "rm -f tally; assay run " SUBTLE "sometimes --case 'relu f32 x=2 x.values=1'");
    assert_contains(sometimes.out, "it fails only in some runs");
}

static Outcome run_with_waivers(int status, const char *waivers) {
    put_file("waivers", waivers, -1);
    return shell(status, "assay run " SUBTLE "border --no-shrink --waivers waivers "
                         "--case 'conv2d f32 x=1x2x2x1 w=1x3x3x1 pad=1,1,1,1' --case 'conv2d f32 "
                         "x=1x2x2x1 w=1x1x1x1'");
}

TEST(a_waiver_excuses_only_what_it_matches_and_goes_stale) {
    g_auto(Outcome) waived = run_with_waivers(
        0, "\xef\xbb\xbf# known\r\nCONV*\tF32 pad=*,1,? stride=1,1 clause=LIN-2 : see: the log\r\n"
           "add qu8,qu8->* : it never ran\n");
    assert_contains(waived.out, "reason   see: the log");
    assert_contains(waived.out, "nonconformant 1/2");
    g_auto(Outcome) other = run_with_waivers(1, "conv2d f32 pad=1* verdict=crash : another fault");
    assert_contains(other.out, "1 pass, 1 fail");
    g_auto(Outcome) stale =
        run_with_waivers(1, "conv2d f32 : all\nconv2d f32 w=1x1x1x1 clause=LIN-* : mended");
    assert_contains(stale.out, "STALE waiver, whose 1 cases all passed: conv2d f32 w=1x1x1x1");
    static const char *const malformed[][2] = {{"conv2d f32", "waivers:1: a waiver is"},
                                               {"\nconv f32 : r", "waivers:2: unknown operator"},
                                               {"conv2d f23 : r", "unknown type"},
                                               {"conv2d f32 pad : r", "not key=glob"}};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++) {
        g_auto(Outcome) refused = run_with_waivers(2, malformed[i][0]);
        assert_contains(refused.err, malformed[i][1]);
    }
}

TEST(behaviour_is_observed_where_the_level_leaves_a_choice) {
    g_auto(Outcome) twice =
        shell(0, "assay run " SUBTLE "other_scheme --observe --suite smoke --op conv2d --type qu8");
    assert_contains(twice.out, "conv2d qu8\n  rounding     double\n  worst error  1\n");
    g_auto(Outcome) exact =
        shell(0, "assay run " SUBTLE
                 "none --observe --case 'add f32 x=2 x.values=nan,1e-40 y=1 y.values=0'");
    assert_contains(exact.out, "  subnormals   kept\n  NaN          passed on\n  worst error  0\n");
    g_auto(Outcome) sloppy =
        shell(0, "assay run " SUBTLE
                 "sloppy --observe --case 'add f32 x=2 x.values=nan,1e-40 y=1 y.values=0' "
                 "--case 'add f32 x=1 x.values=1.75 y=1 y.values=0x1p-25'");
    assert_contains(sloppy.out,
                    "  subnormals   flushed\n  NaN          replaced\n  worst error  1 ULP\n");
    assert_contains(sloppy.out,
                    "got 1.7500001, expected 1.75, x = 1.75, y = 2.9802322e-08, in add f32 x=1");
}

TEST(a_run_can_stop_at_its_first_failure) {
    g_autoptr(json_t) results =
        run_results(1, SUBTLE "remainder --op relu --type f32 -j1 --fail-fast --no-shrink");
    assert_int_equal(verdicts(results, "fail"), 1);
    assert_true(json_is_false(json_object_get(results, "complete")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_of_shape_shrinks_to_its_threshold),
        cmocka_unit_test(a_fault_of_value_shrinks_to_that_value),
        cmocka_unit_test(an_unwritten_element_is_named),
        cmocka_unit_test(arithmetic_that_differs_is_named),
        cmocka_unit_test(faults_of_different_capabilities_stay_apart),
        cmocka_unit_test(state_that_outlives_a_run_or_a_shape_is_caught),
        cmocka_unit_test(a_variant_that_is_wrong_by_itself_is_not_blamed_on_state),
        cmocka_unit_test(a_failure_that_needs_an_earlier_case_names_it),
        cmocka_unit_test(a_failure_that_does_not_repeat_says_so),
        cmocka_unit_test(a_waiver_excuses_only_what_it_matches_and_goes_stale),
        cmocka_unit_test(behaviour_is_observed_where_the_level_leaves_a_choice),
        cmocka_unit_test(a_run_can_stop_at_its_first_failure),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
