/* assay bench, the model files, and the page on speed. */
#include <math.h>

#include "conformance/report/site/speed.h"
#include "conformance/report/speed.h"
#include "conformance/tests/support.h"

static json_t *bench(int status, const char *arguments, const char *printed) {
    g_auto(Outcome) outcome = shell(status, "assay bench -j 1 %s -o bench.json", arguments);
    if (!strstr(outcome.out, printed)) {
        fail_msg("'%s' is not in:\n%s", printed, outcome.out);
    }
    json_t *results = results_load("bench.json", NULL);
    assert_string_equal(json_text(results, "source"), "bench");
    return results;
}

static const json_t *timing(const json_t *results, size_t backend, size_t position) {
    return json_object_get(speed_record(results, backend, position), "timing");
}

static void work_is_counted_from_the_shapes(void **state) {
    (void)state;
    g_autoptr(json_t) results =
        bench(0,
              "--case 'conv2d f32 x=1x5x5x4 w=6x3x3x2 groups=2' --case 'matmul qs8 x=2x3x4 y=4x5' "
              "--case 'deconv2d f32 x=1x4x4x2 w=3x3x3x2 stride=2,2' --case 'add f16 x=7x3 y=3'",
              "4 timed, 0 failed, 0 unsupported\n");
    assert_int_equal(json_count(timing(results, 0, 0), "operations"), 2 * 9 * 6 * 18);
    assert_int_equal(json_count(timing(results, 0, 1), "operations"), 2 * 30 * 4);
    assert_int_equal(json_count(timing(results, 0, 2), "operations"), 2 * 16 * 54);
    assert_int_equal(json_count(timing(results, 0, 3), "bytes"), 2 * (21 + 3 + 21));
    const char *const units[] = {" GFLOP/s", " GOP/s", " GFLOP/s", " GB/s"};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        assert_true(g_str_has_suffix(rate_text(case_record(results, i)).text, units[i]));
    }
}

static void only_what_passed_is_timed(void **state) {
    (void)state;
    g_autoptr(json_t) results = bench(1,
                                      "-b simd -b $PLUGINS/unruly.so:fault=tail --case 'relu f32 "
                                      "x=7' --case 'relu f32 x=8' --case 'abs f32 x=8'",
                                      "unruly:fault=tail: FAIL relu f32 x=7");
    assert_non_null(timing(results, 0, 0));
    assert_null(timing(results, 1, 0));
    assert_non_null(timing(results, 1, 1));
    assert_null(timing(results, 1, 2));
    assert_int_equal(json_count(json_object_get(speed_results(results, 1), "speed"), "cases"), 1);
}

static void runs_that_prove_nothing_are_not_timed(void **state) {
    (void)state;
    json_decref(bench(2, "--case 'relu f32 x=8 inplace=1'", "not timed, since in place"));
    json_decref(bench(2, "--case 'exp f32 x=1 x.values=nan'", "since no element was judged"));
    json_decref(bench(2, "-b $PLUGINS/paced.so --case 'abs f32 x=8'", "1 unsupported"));
}

static void a_failure_during_timing_is_a_failure(void **state) {
    (void)state;
    g_autoptr(json_t) results =
        bench(1,
              "-b $PLUGINS/paced.so:pace=abort -b $PLUGINS/paced.so:pace=error -b simd "
              "--case 'relu f32 x=8' --case 'relu f32 x=9'",
              "failed while it was timed");
    assert_int_equal(verdicts(results, "crash"), 2);
    assert_int_equal(verdicts(speed_results(results, 1), "fail"), 2);
    assert_null(timing(results, 0, 1));
    assert_non_null(timing(results, 2, 1));
    assert_null(json_object_get(speed_results(results, 2), "speed"));
}

/* A sleep is never shorter than it was asked to be, however busy the machine. */
static void waiting_for_a_device_counts(void **state) {
    (void)state;
    g_autoptr(json_t) results =
        bench(0, "-b $PLUGINS/paced.so:pace=sleep -b simd --case 'relu f32 x=8'", "elapsed relu");
    assert_true(speed_seconds(case_record(results, 0)) >= 0.002);
    assert_string_equal(json_text(timing(results, 1, 0), "clock"), "elapsed");
    json_decref(bench(0, "--case 'relu f32 x=8 threads=2'", "elapsed relu"));
    json_decref(
        bench(0, "-b $PLUGINS/paced.so:pace=sleep --clock cpu --case 'relu f32 x=8'", "| cpu  "));
}

static json_t *invented(const char *name, double first, double second) {
    json_t *cases = json_array();
    for (int32_t i = 0; i < 2; i++) {
        json_array_append_new(cases, json_pack("{ss ss ss s{sf sf si} s{s{sf sf}}}", "case",
                                               i ? "second" : "first", "verdict", "pass",
                                               "signature", "f32", "timing", "seconds",
                                               i ? second : first, "spread", 0.04, "bytes", 5000000,
                                               "observed", "worst", "share", 0.5, "error", 1.75));
    }
    return json_pack("{s{ss} so sb}", "backend", "name", name, "cases", cases, "observed", true);
}

static void ratios_are_speeds_against_the_first(void **state) {
    (void)state;
    g_autoptr(json_t) results = invented("one", 0.002, 0.001);
    json_object_set_new(results, "others", json_pack("[o]", invented("two", 0.00025, 0.002)));
    g_autoptr(json_t) speed = speed_summary(results, 1);
    assert_true(fabs(json_number_value(json_object_get(speed, "geometric_mean")) - 2) < 1e-12);
    assert_true(json_number_value(json_object_get(speed, "least")) == 0.5);
    assert_string_equal(json_text(speed, "least_case"), "second");
    g_autoptr(json_t) benches = json_pack("[O]", results);
    g_autoptr(GString) page = g_string_new(NULL);
    put_speed_page(page, benches);
    const char *const parts[] = {"20.0 GB", "8.00×", "250 us, spread 4", "1.75 ULP", ">2.00<"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_non_null(strstr(page->str, parts[i]));
    }
}

static void the_site_keeps_a_backends_text_as_text(void **state) {
    (void)state;
    json_decref(bench(0, "-b simd -b $PLUGINS/paced.so --case 'relu f32 x=8' --case 'exp f32 x=8'",
                      "geometric mean"));
    ASSERT_EXITS(0, "assay report bench.json -o site && grep -q ' ULP' site/site_speed.html && "
                    "grep -q '&#60;b&#62;' site/site_speed.html");
}

static void the_models_are_the_default(void **state) {
    (void)state;
    g_autoptr(json_t) results = bench(0, "--op softmax", "softmax f32 x=12x128x128");
    assert_int_equal(verdicts(results, "pass"), 3);
    ASSERT_EXITS(0, "for model in resnet50 resnet50_int8; do test 20 = $(assay list cases --op "
                    "conv2d --cases \"$ASSAY_SOURCE\"/conformance/bench/models/$model.cases | "
                    "sort -u | wc -l) || exit; done");
    g_free(run_manual_page("bench.md"));
}

static void bad_input_is_refused(void **state) {
    (void)state;
    assert_bad_input("assay bench --clock wall", "unknown clock");
    assert_bad_input("assay bench --seed 1", "--seed needs --suite");
    assert_bad_input("assay bench -b simd -b simd:isa=none", "isa 'none'");
    assert_bad_input("assay bench -o missing/speed.json", "missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_is_counted_from_the_shapes),
        cmocka_unit_test(only_what_passed_is_timed),
        cmocka_unit_test(runs_that_prove_nothing_are_not_timed),
        cmocka_unit_test(a_failure_during_timing_is_a_failure),
        cmocka_unit_test(waiting_for_a_device_counts),
        cmocka_unit_test(ratios_are_speeds_against_the_first),
        cmocka_unit_test(the_site_keeps_a_backends_text_as_text),
        cmocka_unit_test(the_models_are_the_default),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
