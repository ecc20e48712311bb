/* Whatever a backend does costs one case, and is reported as what it is. */
#include "conformance/tests/support.h"

#define UNRULY "-b $PLUGINS/unruly.so"

typedef struct {
    const char *fault;
    const char *line;
    const char *verdict;
    const char *clause;
    const char *message;
} Expectation;

/* The faulty case stands between two sound ones, which one worker after another must still run. */
static void check_fault(const Expectation *expected) {
    const bool fails = *expected->clause;
    const bool hangs = strcmp(expected->verdict, "timeout") == 0;
    g_autoptr(json_t) results = run_results(
        fails,
        UNRULY ":fault=%s --no-shrink -j1 --timeout %s --case 'relu f32 x=6' --case '%s' --case "
               "'relu f32 x=8'",
        expected->fault, hangs ? "1" : "60", expected->line ? expected->line : "relu f32 x=7");
    const json_t *record = case_record(results, 1);
    require(strcmp(json_text(record, "verdict"), expected->verdict) == 0 &&
                strcmp(json_text(record, "clause"), expected->clause) == 0 &&
                strstr(json_text(record, "message"), expected->message),
            "%s gave %s", expected->fault, json_dumps(record, 0));
    assert_int_equal(record_verdict(case_record(results, 0)), VERDICT_PASS);
    assert_int_equal(record_verdict(case_record(results, 2)), VERDICT_PASS);
}

TEST(each_fault_gets_its_verdict_and_clause) {
    static const Expectation expectations[] = {
        {"tail", NULL, "fail", "ACT-2", "1 of 7 elements is wrong"},
        {"second_run", NULL, "fail", "RUN-4", "second run"},
        {"unwritten", NULL, "fail", "MEM-3", "wrong"},
        {"segfault", NULL, "crash", "RUN-1", "near no tensor"},
        {"abort", NULL, "crash", "RUN-1", "signal 6"},
        {"abort_in_describe", NULL, "crash", "RUN-1", "in describe"},
        {"abort_in_release", NULL, "crash", "RUN-1", "in release"},
        {"exit", NULL, "crash", "RUN-1", "exited with status 0 in run"},
        {"garble", NULL, "crash", "RUN-1", "garbled"},
        {"hang", NULL, "timeout", "RUN-2", "run did not return within 1 s"},
        {"hang_printing", NULL, "timeout", "RUN-2", "run did not return"},
        {"error", NULL, "fail", "RUN-3", "run failed: it went wrong"},
        {"error_in_prepare", NULL, "fail", "RUN-3", "prepare failed: no room"},
        {"over_cap", NULL, "fail", "RUN-3", "read_after is from 0 to 128"},
        {"none", "tanh f32 x=7", "fail", "RUN-3", "no run step"},
        {"rounding_mode", NULL, "fail", "RUN-5", "mode changed in run"},
        {"over_read", NULL, "crash", "MEM-1", "at byte 28 of x, which has bytes 0 to 27"},
        {"under_read", NULL, "crash", "MEM-1", "at byte -4 of x"},
        {"stale_pointer", NULL, "crash", "RUN-4", "that x no longer has"},
        {"read_dropped", "conv2d f32 x=1x1x1x2 w=7x1x1x2", "crash", "MEM-1",
         "that w no longer has"},
        {"write_input", NULL, "crash", "MEM-2", "read-only"},
        {"write_after", NULL, "crash", "MEM-2", "at byte 28 of out"},
        {"write_after", "relu f32 x=7 out.misalign=0", "fail", "MEM-2", "at byte 28 of out"},
        {"write_slack", NULL, "fail", "MEM-2", "at byte 28 of out"},
        {"write_before", NULL, "fail", "MEM-2", "at byte -4 of out"},
        {"write_gap", "relu f32 x=7 out.strides=8", "fail", "MEM-2", "in a gap"},
        {"nan_tail", "copy f32 x=3 out=7", "fail", "RUN-4", "1 of 7"},
        {"none", "copy f32 x=3 out=7", "pass", "", ""},
        {"write_gap", "relu f32 x=7 out.strides=1000000000", "fail", "MEM-2", "in a gap"},
        {"none", "relu f32 x=7 x.strides=1000000000 out.strides=800000000", "pass", "", ""},
        {"add_to_gap", "relu f32 x=7 out.strides=8", "fail", "MEM-2", "in a gap"},
        {"clamp_gap", "relu f32 x=7 out.strides=8", "fail", "MEM-2", "in a gap"},
        {"mode_in_open", NULL, "fail", "RUN-5", "mode changed in run"},
        {"print", NULL, "pass", "", ""},
        {"declared_over_read", NULL, "pass", "", ""},
        {"aligned", "relu f32 x=7 out.misalign=4", "pass", "", ""},
        {"expect_misaligned", "relu f32 x=7 out.misalign=12", "pass", "", ""},
        {"decline", NULL, "unsupported", "", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expectations); i++) {
        check_fault(&expectations[i]);
    }
}

TEST(an_unwritten_element_fails_even_where_the_first_fill_is_right) {
    const Expectation nan = {"unwritten --level strict", "relu f32 x=7 x.values=nan", "fail",
                             "MEM-3", "wrong"};
    check_fault(&nan);
}

TEST(a_failure_shows_its_evidence_and_a_command_that_replays_it) {
    g_auto(Outcome) first =
        shell(1, "assay run " UNRULY ":fault=tail --case 'relu f32 x=7 x.values=1,2,3,4,5,6,0.5'");
    assert_contains(first.out, "clause   ACT-2: Float limits are exact\n");
    assert_contains(first.out, "out[6]: got 1.5, expected 0.5, interval [0.5, 0.5]\n");
    assert_contains(first.out, "relu      nonconformant 0/1\n");
    assert_null(strchr(first.out, '\033'));
    assert_contains(first.out, "  replay   ");
    g_auto(GStrv) rest =
        g_strsplit(strstr(first.out, "  replay   ") + strlen("  replay   "), "\n", 2);
    g_auto(Outcome) again = shell(1, "%s", rest[0]);
    assert_string_equal(again.out, first.out);
}

TEST(what_a_backend_prints_stays_off_standard_output) {
    g_auto(Outcome) passed = shell(0, "assay run " UNRULY ":fault=print --case 'relu f32 x=7'");
    assert_null(strstr(passed.out, "read"));
    assert_contains(passed.err, "000 read -1");
    g_auto(Outcome) crashed = shell(1, "assay run " UNRULY ":fault=segfault --case 'relu f32 x=7'");
    assert_contains(crashed.out, "printed  last words");
}

static const char *status_of(const json_t *results, size_t position) {
    return json_text(json_array_get(json_object_get(results, "operators"), position), "status");
}

TEST(a_status_follows_from_the_mandatory_cases) {
    g_autoptr(json_t) sound = run_results(0, UNRULY " --suite smoke --op relu");
    assert_string_equal(status_of(sound, 0), "conformant");
    assert_string_equal(status_of(sound, 1), "absent");
    assert_true(json_count(json_object_get(json_array_get(json_object_get(sound, "operators"), 0),
                                           "declined"),
                           "lacks the capability inplace") > 0);
    g_autoptr(json_t) choosy =
        run_results(0, UNRULY ":fault=decline --suite smoke --op relu --type f32");
    assert_string_equal(status_of(choosy, 0), "partial");
    g_auto(Outcome) half = shell(0, "assay run " UNRULY ":fault=half --case 'relu f32 x=7'");
    assert_contains(half.out, "conformant 1/1 with accumulator=f16");
    g_auto(Outcome) mixed =
        shell(0, "assay run -b $PLUGINS/mirror.so --suite smoke --op quantize --type f32");
    assert_contains(mixed.out, "operator  mixed types\nquantize  3 conformant\n");
    g_auto(Outcome) nothing = shell(2, "assay run " UNRULY " --case 'add f32 x=1 y=1'");
    assert_contains(nothing.err, "no case was judged");
    assert_contains(nothing.out, "has no such kernel");
}

TEST(failures_are_grouped_under_the_smallest) {
    ASSERT_EXITS(0, "(for i in $(seq 30); do echo relu f32 x=7 x.strides=8 seed=$i; done; "
                    "echo relu f32 x=7 seed=99) > cases");
    g_autoptr(json_t) results = run_results(1, UNRULY ":fault=tail --no-shrink --cases cases");
    const json_t *findings = json_object_get(results, "findings");
    assert_int_equal(json_array_size(findings), 1);
    assert_int_equal(json_count(json_array_get(findings, 0), "count"), 31);
    assert_string_equal(json_text(json_array_get(findings, 0), "minimal"),
                        "relu f32 x=7 data=uniform seed=99");
}

TEST(the_results_name_what_was_tested_and_do_not_depend_on_the_cores) {
    g_autoptr(json_t) one =
        run_results(1, UNRULY ":fault=abort --suite smoke --op relu --seed 5 -j 1");
    g_autoptr(json_t) three =
        run_results(1, UNRULY ":fault=abort --suite smoke --op relu --seed 5 -j 3");
    assert_true(json_equal(one, three));
    const json_t *backend = json_object_get(one, "backend");
    assert_string_equal(json_text(backend, "device"), "a test");
    assert_int_equal(json_count(one, "seed"), 5);
    g_autofree char *plugin = build_path("tests/plugins/unruly.so");
    g_auto(Outcome) digest = shell(0, "sha256sum < $PLUGINS/unruly.so | cut -d' ' -f1");
    assert_string_equal(json_text(json_object_get(backend, "libraries"), plugin),
                        g_strchomp(digest.out));
}

TEST(a_backend_that_cannot_be_reopened_is_not_blamed_for_the_remaining_cases) {
    g_autoptr(json_t) results =
        run_results(2, UNRULY ":fault=open_once -j1 --case 'relu f32 x=7' --case 'relu f32 x=8'");
    assert_true(json_is_false(json_object_get(results, "complete")));
    assert_int_equal(json_array_size(json_object_get(results, "cases")), 1);
}

TEST(a_crash_as_the_backend_closes_fails_the_run) {
    g_auto(Outcome) outcome =
        shell(1, "assay run " UNRULY ":fault=abort_in_close --case 'relu f32 x=1'");
    assert_contains(outcome.out, "CRASH as the backend closed");
    g_auto(Outcome) late =
        shell(1, "assay run " UNRULY ":fault=late_exit_in_close --timeout 1 --case 'relu f32 x=1'");
    assert_contains(late.out, "exited with status 3");
}

TEST(a_run_that_checked_less_than_it_seems_to_says_so) {
    g_auto(Outcome) free_values =
        shell(2, "assay run " UNRULY " --case 'relu f32 x=3 x.values=nan'");
    assert_contains(free_values.err, "no case was judged");
    g_autoptr(json_t) biased =
        run_results(0, "-b $PLUGINS/mirror.so --suite smoke --op fully_connected --type s32");
    assert_true(json_is_false(json_object_get(biased, "complete")));
    ASSERT_EXITS(0, "assay run " UNRULY " --suite smoke --op relu --require no-partial");
    ASSERT_EXITS(1, "assay run " UNRULY " --suite smoke --op relu --require conformant");
    g_auto(Outcome) partial =
        shell(1, "assay run " UNRULY
                 ":fault=decline --case 'relu f32 x=7' --case 'relu f32 x=8' --require no-partial");
    assert_contains(partial.out, "REQUIRED relu f32, but 1 mandatory");
    assert_bad_input("assay run --require conformnt", "did you mean 'conformant'");
}

TEST(an_interrupted_run_keeps_what_it_judged_and_leaves_no_worker) {
    ASSERT_EXITS(2, "rm -f hanging; assay run " UNRULY
                    ":fault=hang -j1 --timeout 600 -o cut.json --case 'relu f32 x=6' "
                    "--case 'relu f32 x=7' & until test -s hanging; do sleep 0.05; done; kill "
                    "-TERM $!; wait $!");
    ASSERT_EXITS(0, "! kill -0 $(cat hanging)");
    g_autoptr(json_t) results = results_load("cut.json", NULL);
    assert_true(json_is_false(json_object_get(results, "complete")));
    assert_int_equal(json_array_size(json_object_get(results, "cases")), 1);
    assert_int_equal(verdicts(results, "pass"), 1);
}

TEST(a_worker_can_be_started_by_a_command) {
    g_autoptr(json_t) results =
        run_results(0, UNRULY " --exec 'env X=1 assay-worker' --case 'relu f32 x=70000'");
    assert_int_equal(verdicts(results, "pass"), 1);
    static const char *const faults[][2] = {{"abort", "signal 6"},
                                            {"exit", "status 0"},
                                            {"over_read", "at byte 28"},
                                            {"hang --timeout 0.5", "did not return"},
                                            {"abort_in_close", "as the backend closed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_auto(Outcome) outcome = shell(
            1,
            "assay run --no-shrink --exec assay-worker --case 'relu f32 x=7' " UNRULY ":fault=%s",
            faults[i][0]);
        assert_contains(outcome.out, faults[i][1]);
    }
    g_auto(Outcome) dropped = shell(
        2, "assay run -j1 " UNRULY
           " --op relu --exec 'sh -c \"assay-worker | dd bs=1 count=9000 status=none; exec >&-\"'");
    assert_contains(dropped.err, "the link to the worker was lost");
    assert_contains(dropped.out, " 0 fail\n");
    assert_bad_input("assay run --exec 'echo a banner of some length' --suite smoke",
                     "did not answer as");
    assert_bad_input("assay run --exec false --suite smoke", "false exited with status 1");
    assert_bad_input("assay run --exec ./nowhere --suite smoke", "nowhere");
}

TEST(progress_is_a_bar_on_a_terminal_and_lines_in_a_pipe) {
    g_auto(Outcome) piped =
        shell(1, "assay run " UNRULY ":fault=hang --timeout 1.1 --case 'relu f32 x=7' --no-shrink");
    assert_contains(piped.err, ": 1 of 1 cases, 1 failed\n");
    assert_null(strchr(piped.err, '\r'));
    g_auto(Outcome) shown = shell(0, "TERM=xterm script -qec \"assay run " UNRULY
                                     " --op relu --type f32\" /dev/null </dev/null");
    assert_contains(shown.out, "\r[");
    assert_null(strstr(shown.out, " cases, 0 failed"));
}

TEST(the_reference_as_a_backend_passes_every_layout_at_strict) {
    g_autoptr(json_t) results =
        run_results(0, "-b $PLUGINS/mirror.so --suite smoke --level strict");
    assert_int_equal(verdicts(results, "pass"), json_array_size(json_object_get(results, "cases")));
}

TEST(the_backend_in_the_manual_conforms) {
    ASSERT_EXITS(
        0, "sed -n '/^```c$/,/^```$/p' $ASSAY_SOURCE/docs/backends.md | grep -v '^```' > mine.c && "
           "cc -Wall -Wextra -Werror -shared -fPIC -I$ASSAY_SOURCE/spec mine.c -o libmine.so");
    g_autoptr(json_t) results = run_results(0, "-b ./libmine.so --op relu --level strict");
    assert_string_equal(status_of(results, 0), "conformant");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_gets_its_verdict_and_clause),
        cmocka_unit_test(an_unwritten_element_fails_even_where_the_first_fill_is_right),
        cmocka_unit_test(a_failure_shows_its_evidence_and_a_command_that_replays_it),
        cmocka_unit_test(what_a_backend_prints_stays_off_standard_output),
        cmocka_unit_test(a_status_follows_from_the_mandatory_cases),
        cmocka_unit_test(failures_are_grouped_under_the_smallest),
        cmocka_unit_test(the_results_name_what_was_tested_and_do_not_depend_on_the_cores),
        cmocka_unit_test(a_backend_that_cannot_be_reopened_is_not_blamed_for_the_remaining_cases),
        cmocka_unit_test(a_crash_as_the_backend_closes_fails_the_run),
        cmocka_unit_test(a_run_that_checked_less_than_it_seems_to_says_so),
        cmocka_unit_test(an_interrupted_run_keeps_what_it_judged_and_leaves_no_worker),
        cmocka_unit_test(a_worker_can_be_started_by_a_command),
        cmocka_unit_test(progress_is_a_bar_on_a_terminal_and_lines_in_a_pipe),
        cmocka_unit_test(the_reference_as_a_backend_passes_every_layout_at_strict),
        cmocka_unit_test(the_backend_in_the_manual_conforms),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
