/* assay diff, and the manual's page for a library's CI. */
#include "conformance/tests/support.h"

#define SUBTLE "assay run -j1 -b $PLUGINS/subtle.so:fault="
#define UNRULY                                                                                     \
    "assay run -j1 --no-shrink --case 'relu f32 x=7' --case 'relu f32 x=2' -b "                    \
    "$PLUGINS/unruly.so:fault="

static void save_runs(const char *old, const char *new) {
    ASSERT_EXITS(
        0,
        "rm -f old.json new.json; %s -o old.json; %s -o new.json; test -s old.json -a -s new.json",
        old, new);
}

static void assert_diff(int status, const char *arguments, const char *const *parts) {
    g_auto(Outcome) outcome = shell(status, "assay diff %s 2>&1", arguments);
    assert_int_equal(strstr(outcome.out, "No regression") != NULL, status == 0);
    for (const char *const *part = parts; *part; part++) {
        assert_contains(outcome.out, *part);
    }
}
#define DIFF(status, arguments, ...)                                                               \
    assert_diff(status, arguments, (const char *[]){__VA_ARGS__, NULL})
#define FORWARD "old.json new.json"
#define BACK "new.json old.json"

TEST(each_change_of_a_verdict_is_named) {
    save_runs(UNRULY "none", UNRULY "abort");
    DIFF(1, FORWARD, "New failures: 1 case\n  relu f32, pass -> crash RUN-1",
         "--case 'relu f32 x=7", "REGRESSED: 1 change ");
    DIFF(0, BACK, "Fixed: 1 case\n  relu f32: 1 case\n    relu f32 x=7");
    DIFF(0, "new.json new.json", "2 cases compared, 1 still failing.");
    save_runs(UNRULY "none", UNRULY "decline");
    DIFF(1, FORWARD, "No longer supported: 1 case", "sevens are unlucky");
    DIFF(0, BACK, "Newly supported: 1 case");
    save_runs(UNRULY "abort", UNRULY "decline");
    DIFF(1, FORWARD, "No longer supported: 1 case");
    DIFF(1, BACK, "unsupported -> crash");
    save_runs(UNRULY "none", UNRULY "half");
    DIFF(1, FORWARD, "Lowered precision: 1 case", "declares accumulator=f16");
    DIFF(0, BACK, "2 cases compared");
    save_runs(UNRULY "none", UNRULY "abort_in_close");
    DIFF(1, FORWARD, "New crash as the backend closed");
}

TEST(a_waiver_or_an_older_failure_hides_no_new_one) {
#define TAIL " --no-shrink --case 'relu f32 x=43'"
    put_file("waivers", "relu f32 : known\n", -1);
    save_runs(SUBTLE "none" TAIL, SUBTLE "remainder --waivers waivers" TAIL);
    DIFF(1, FORWARD, "pass -> waived", "reason   known");
    save_runs(SUBTLE "remainder" TAIL, SUBTLE "remainder --waivers waivers" TAIL);
    DIFF(0, FORWARD, "1 still failing");
    save_runs(SUBTLE "remainder" TAIL, SUBTLE "crash" TAIL);
    DIFF(1, FORWARD, "fail -> crash");
    DIFF(0, BACK, "1 still failing");
}

TEST(an_error_that_grows_within_the_interval_is_a_regression) {
#define SUM " --case 'add f32 x=1 x.values=1.75 y=1 y.values=0x1p-25'"
    save_runs(SUBTLE "none" SUM, SUBTLE "sloppy" SUM);
    DIFF(1, FORWARD, "Grown error: 1 case", "error    0 -> 1 ULP", "got 1.7500001");
    DIFF(0, BACK, "1 case compared");
}

/* `shares` are those of three cases of one kernel. */
static void save_shares(const char *path, const char *member, const char *shares) {
    ASSERT_EXITS(0,
                 "jq -n '{format: 1, backend: {name: \"b\"}, complete: true, source: \"%s\", "
                 "observed: (\"%s\" == \"observed\"), cases: [[%s] | to_entries[] | {case: "
                 "\"c\\(.key)\", op: \"relu\", "
                 "signature: \"f32\", verdict: \"pass\", %s: {worst: {share: .value, error: "
                 ".value}}}]}' >%s",
                 member, member, shares, member, path);
}

TEST(a_case_is_held_to_the_worst_error_of_its_kernel) {
    static const struct {
        const char *old;
        const char *new;
        int status;
    } pairs[] = {{"0.1, 0.4, 0", "0.4, 0.1, 0.49", 0},
                 {"0.1, 0.4, 0", "0.1, 0.4, 0.51", 1},
                 {"900, 0.4, 0", "1000, 1.2, 0", 0},
                 {"900, 0.4, 0", "900, 1.3, 0", 1}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(pairs); i++) {
        save_shares("old.json", i % 2 ? "sweep" : "observed", pairs[i / 2].old);
        save_shares("new.json", i % 2 ? "sweep" : "observed", pairs[i / 2].new);
        DIFF(pairs[i / 2].status, FORWARD, "3 cases compared");
    }
    DIFF(0, FORWARD " --growth 2", "3 cases compared");
    save_shares("old.json", "observed", "0.9, (range(40) | 0.2)");
    save_shares("new.json", "observed", "0.9, (range(40) | 0.4)");
    DIFF(1, FORWARD, "Grown error: 40 cases");
    save_shares("new.json", "observed", "0.9, (range(20) | 0.4, 0.1)");
    DIFF(0, FORWARD, "41 cases compared");
    ASSERT_EXITS(0, "jq '.cases[].observed.worst.share = 1' old.json >new.json");
    DIFF(0, FORWARD, "41 cases compared");
    assert_bad_input("assay diff " FORWARD " --growth 0.5", "--growth is a factor");
}

TEST(files_that_cannot_be_compared_never_pass) {
#define RELU SUBTLE "none --suite smoke --op relu"
    static const char *const others[][2] = {
        {RELU " --seed 1", "'seed' is"},
        {RELU " --level strict", "cannot be compared: 'level' is"},
        {RELU " --op add", "run both with one selection"},
        {RELU " --shard 1/2", "'shard' is"},
        {SUBTLE "remainder --suite smoke --op relu --fail-fast --no-shrink",
         "results are incomplete"}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        save_runs(RELU, others[i][0]);
        DIFF(2, FORWARD, others[i][1]);
        DIFF(2, BACK, others[i][1]);
    }
    DIFF(2, "new.json new.json", "results are incomplete");
    save_runs(UNRULY "none --case 'relu f32 x=2'", UNRULY "none");
    DIFF(2, FORWARD, "1 cases are only in the old results and 0 only in the new");
    save_runs(UNRULY "none", "assay run --case 'relu f32 x=2' --case 'relu f32 x=7'");
    DIFF(0, FORWARD, "2 cases compared");
    assert_bad_input("assay diff old.json", "name two results files");
    assert_bad_input("assay diff old.json absent.json", "absent.json");
}

TEST(thousands_of_changes_stay_readable) {
    ASSERT_EXITS(0,
                 "jq -n '{format: 1, backend: {name: \"b\"}, complete: true, cases: [range(3000) | "
                 "{case: \"c\\(.)\", op: \"op\\(. %% 3)\", signature: \"s\\(. %% 100)\", size: "
                 "(5000 - .), verdict: \"pass\"}]}' "
                 ">old.json && jq '.cases[].verdict = \"fail\"' old.json >new.json");
    DIFF(1, FORWARD,
         "New failures: 3000 cases\n  op0 s0, pass -> fail : 10 cases, such as\n    c2700\n",
         "and more cases: op2 940, op0 930, op1 930\n", "--all lists every change");
    ASSERT_EXITS(0, "test $(assay diff " FORWARD " | wc -l) -lt 60 && "
                    "test $(assay diff " FORWARD " --all | grep -c '^    c') = 3000");
}

TEST(the_commands_of_the_manual_work) {
    g_autofree char *printed = run_manual_page("regression.md");
    assert_contains(printed, "No regression.");
    assert_contains(printed, "shard 4/4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_change_of_a_verdict_is_named),
        cmocka_unit_test(a_waiver_or_an_older_failure_hides_no_new_one),
        cmocka_unit_test(an_error_that_grows_within_the_interval_is_a_regression),
        cmocka_unit_test(a_case_is_held_to_the_worst_error_of_its_kernel),
        cmocka_unit_test(files_that_cannot_be_compared_never_pass),
        cmocka_unit_test(thousands_of_changes_stay_readable),
        cmocka_unit_test(the_commands_of_the_manual_work),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
