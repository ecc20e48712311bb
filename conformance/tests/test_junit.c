/* How a run ends: JUnit files, read back by the tools that CI servers use, and the exit status. */
#include "conformance/tests/support.h"

#define SUBTLE "assay run -j1 --junit j.xml -b $PLUGINS/subtle.so:fault="
#define UNRULY "assay run -j1 --junit j.xml -b $PLUGINS/unruly.so:fault="

/* A line for each test, with its ending. The counts in the file must be those of its tests. */
static char *read_junit(void) {
    put_file("read.py",
             "from junitparser import JUnitXml\n"
             "suite, = JUnitXml.fromfile('j.xml')\n"
             "stated = suite.tests, suite.failures, suite.skipped\n"
             "suite.update_statistics()\n"
             "assert stated == (suite.tests, suite.failures, suite.skipped)\n"
             "for test in suite:\n"
             "    ends = [f'{type(r).__name__} {r.message} {r.text}' for r in test.result]\n"
             "    print(f'{test.classname}|{test.name}|', *ends or ['Passed'])\n",
             -1);
    g_auto(Outcome) outcome = shell(0, "xmllint --noout j.xml && /usr/bin/python3 -Xutf8 read.py");
    return g_steal_pointer(&outcome.out);
}

static void assert_junit(int status, const char *command, const char *const *parts) {
    ASSERT_EXITS(status, "rm -f j.xml; %s", command);
    g_autofree char *tests = read_junit();
    assert_int_equal(strstr(tests, "| Failure") != NULL, status != 0);
    for (const char *const *part = parts; *part; part++) {
        assert_contains(tests, *part);
    }
}
#define JUNIT(status, command, ...)                                                                \
    assert_junit(status, command, (const char *[]){__VA_ARGS__, NULL})

TEST(a_suite_has_a_test_for_each_signature) {
    JUNIT(1, SUBTLE "remainder --suite smoke --op relu",
          "subtle.relu|relu f32| Failure nonconformant: ", "cases fail in this way",
          "replay   assay run -b", "|relu qu8| Skipped absent: 0 pass",
          "|the run is complete| Passed");
    JUNIT(0, SUBTLE "none --suite smoke --op relu", "|relu f32| Passed");
}

TEST(chosen_cases_are_a_test_each) {
    JUNIT(1,
          UNRULY "abort --no-shrink --case 'relu f32 x=7' --case 'relu f32 x=2' "
                 "--case 'relu f32 x=1 x.values=nan' --case 'exp f16 x=1'",
          "x=7 data=uniform seed=0| Failure crash: ", "x=2 data=uniform seed=0| Passed",
          "nan| Skipped unjudged", "exp f16 x=1 data=uniform seed=0| Skipped unsupported: ");
}

TEST(whatever_fails_the_run_is_a_failure_in_the_file) {
    put_file("waivers", "relu * : <mended> & \"gone\" ]]> \001\xef\xbf\xbf\n", -1);
    JUNIT(1, SUBTLE "none --suite smoke --op relu --waivers waivers",
          "|no waiver is stale| Failure STALE", "<mended> & \"gone\" ]]> \\u0001\\uffff");
    JUNIT(0, SUBTLE "remainder --suite smoke --op relu --waivers waivers",
          "|relu f32| Skipped nonconformant", "|no waiver is stale| Passed");
    JUNIT(1, SUBTLE "none --suite smoke --op relu --require conformant",
          "|the requirement is met| Failure REQUIRED relu ");
    JUNIT(0, SUBTLE "none --suite smoke --op relu --require no-partial",
          "|the requirement is met| Passed");
    JUNIT(1, UNRULY "decline --case 'relu f32 x=7' --case 'relu f32 x=2' --require no-partial",
          "REQUIRED relu f32, but 1 mandatory");
    JUNIT(1, UNRULY "abort_in_close --case 'relu f32 x=7'", "|the backend closes| Failure CRASH");
    JUNIT(2, SUBTLE "none --case 'exp f32 x=1'", "complete| Failure no case was judged");
    JUNIT(1, SUBTLE "remainder --suite smoke --op relu --fail-fast --no-shrink",
          "complete| Failure it stopped before");
    JUNIT(2, SUBTLE "none --case 'relu f32 x=1' -o /dev/full", "Failure cannot write /dev/full");
}

TEST(a_stopped_run_leaves_no_worker_and_keeps_what_was_judged) {
    static const char *const signals[] = {"INT", "TERM"};
    put_file("waivers", "relu f32 : a later case fails\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_autofree char *command = g_strdup_printf(
            "rm -f hanging; env --default-signal " UNRULY "hang --waivers waivers -o r.json "
            "--case 'relu f32 x=2' --case 'relu f32 x=7' & "
            "while ! test -s hanging; do sleep 0.05; done; kill -%s $!; wait $!",
            signals[i]);
        JUNIT(2, command, "seed=0| Passed", "complete| Failure the run was interrupted");
        ASSERT_EXITS(0, "! test -d /proc/$(cat hanging) && jq -e '.complete == false and "
                        "(.cases | length) == 1 and .waivers[0].stale == false' r.json");
    }
}

TEST(no_file_of_a_run_is_written_over_another) {
    put_file("waivers", "relu f32 : known\n", -1);
    assert_bad_input("assay run -o same --junit ./same", "named twice");
    ASSERT_EXITS(0, "assay ref relu f32 x=3 -o x.npy && echo 'relu f32 x=x.npy' >m.cases && cp "
                    "$PLUGINS/subtle.so q.so");
    assert_bad_input("assay run --cases m.cases --junit m.cases", "named twice");
    assert_bad_input("assay run --cases m.cases -o ./x.npy", "named twice");
    assert_bad_input("assay bench --cases m.cases -o m.cases", "named twice");
    assert_bad_input("assay sweep -b ./q.so --op relu --type f16 -o q.so", "named twice");
    assert_bad_input("assay run -o waivers --waivers waivers", "named twice");
    assert_bad_input("assay run --junit no/folder.xml", "cannot write no/folder.xml");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_suite_has_a_test_for_each_signature),
        cmocka_unit_test(chosen_cases_are_a_test_each),
        cmocka_unit_test(whatever_fails_the_run_is_a_failure_in_the_file),
        cmocka_unit_test(a_stopped_run_leaves_no_worker_and_keeps_what_was_judged),
        cmocka_unit_test(no_file_of_a_run_is_written_over_another),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
