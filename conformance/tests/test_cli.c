/* The commands, as users type them. */
#include "conformance/tests/support.h"

static guint count_lines(const char *arguments) {
    g_auto(Outcome) outcome = shell(0, "assay %s | wc -l", arguments);
    return (guint)g_ascii_strtoull(outcome.out, NULL, 10);
}

static void assert_prints(int status, const char *command, const char *text) {
    g_auto(Outcome) outcome = shell(status, "%s", command);
    assert_contains(outcome.out, text);
}

TEST(bad_input_names_its_cause) {
    static const char *const refusals[][2] = {
        {"assay rnu", "did you mean 'run'"},
        {"assay run --sute smoke", "did you mean '--suite'"},
        {"assay run --suite", "--suite"},
        {"assay run --suite ful", "did you mean 'full'"},
        {"assay run --op conv", "did you mean 'conv2d'"},
        {"assay run --op ''", "unknown operator"},
        {"assay run --type f64", "unknown type 'f64'"},
        {"assay run --op relu --type s16", "holds no case"},
        {"assay run --seed -1", "--seed"},
        {"assay run --level stirct", "did you mean 'strict'"},
        {"assay run -j 0", "-j"},
        {"assay run --timeout 0", "--timeout"},
        {"assay run simd", "follows -b"},
        {"assay run --exec \"'\"", "--exec"},
        {"assay run -b smid", "did you mean 'simd'"},
        {"assay run -o no/folder.json", "cannot write no/folder.json"},
        {"assay run -o .", "not the name of a file"},
        {"assay run --case 'relu f32 x=1' --seed 3", "their own seed"},
        {"assay run --case 'relu f32 x=1 sead=3'", "did you mean 'seed'"},
        {"assay run --cases absent", "absent"},
        {"assay run --op relu -b absent.so", "cannot load the plug-in: ./absent.so"},
        {"assay run --op relu -b $PLUGINS/future.so", "built for version 2"},
        {"assay run --op relu -b $PLUGINS/tableless.so", "does not export assay_backend_table"},
        {"assay run --op relu -b $PLUGINS/misspelt.so", "the unknown type 'fp32'"},
        {"assay run --op relu -b $PLUGINS/unruly.so:falut=x", "it takes: fault"},
        {"assay run --op relu -b $PLUGINS/unruly.so:fault", "key=value"},
        {"assay run --op relu -b $PLUGINS/unruly.so:fault=refuse", "install a driver"},
        {"assay run --op relu -b $PLUGINS/unruly.so:fault=abort_in_open", "no device today"},
        {"assay run -b $PLUGINS/mirror.so --case 'relu qu8 x=1 x.values=256'", "x[0] is 256"},
        {"assay list", "ops, backends, cases or clauses"},
        {"assay list op", "did you mean 'ops'"},
        {"assay list ops rleu", "did you mean 'relu'"},
        {"assay list cases relu", "unexpected 'relu'"},
        {"assay list ops --type f32", "'list cases' only"},
        {"assay list ops > /dev/full", "cannot write to standard output"},
        {"assay ref", "OP TYPE key=value"},
        {"assay ref relu f32 x=4", "needs -o"},
        {"assay ref relu f32 x=4 -o /dev/full", "cannot write /dev/full"},
        {"assay ref relu f32 x=4 out.axes=nchw -o a.npy", "4 axes"},
        {"assay ref relu f32 x=4 -o a.npy --declare rounding=dubble", "did you mean 'double'"},
        {"assay ref relu f32 x=4 -o a.npy --declare roundng=fp32", "did you mean 'rounding'"},
        {"assay ref relu f32 x=4 -o a.npy --declare winograd", "KEY=VALUE"},
        {"assay ref relu f32 x=4 -o a.npy --declare accumulator=u8", "f32, f16 or bf16"},
        {"assay judge relu f32 x=4", "needs --actual"},
        {"assay judge relu f32 x=4 --actual absent.npy", "no such file"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        assert_bad_input(refusals[i][0], refusals[i][1]);
    }
}

TEST(every_command_has_help_with_an_example) {
    static const char *const commands[] = {"run", "list", "ref", "judge", "show"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *command = g_strdup_printf("assay %s --help", commands[i]);
        g_autofree char *example = g_strdup_printf("Example:\n  assay %s ", commands[i]);
        assert_prints(0, command, example);
        assert_prints(0, "assay --help", commands[i]);
    }
    assert_prints(0, "assay --version", ASSAY_SPEC_VERSION);
    assert_prints(2, "assay 2>&1", "Usage");
}

TEST(list_shows_operators_backends_and_clauses) {
    assert_prints(0, "assay list ops", "x (nhwc) w (ohwi) [bias]");
    assert_prints(0, "assay list ops max_pool", "top,bottom,left,right");
    assert_prints(0, "assay list backends", "simd ");
    assert_prints(0, "assay list clauses", "POOL-3    Empty windows\n");
    assert_prints(0, "assay list cases --suite smoke --op relu --clauses", " # ACT-1");
}

TEST(a_selection_is_a_part_of_the_whole_suite) {
    ASSERT_EXITS(0,
                 "assay list cases --suite smoke | grep '^add qu8 ' | grep -v type= > a; "
                 "assay list cases --suite SMOKE --op ADD --type qu8 | grep -v type= | cmp - a && "
                 "test -s a");
    assert_int_equal(count_lines("list cases --suite smoke --op add,mul"),
                     count_lines("list cases --suite smoke --op add --op mul"));
    assert_int_equal(
        count_lines("list cases --suite smoke --op conv2d --type s32 | grep -v -e bias= -e s32"),
        0);
    assert_true(count_lines("list cases --suite smoke --op conv2d --type s32 | grep -v s32") > 0);
}

TEST(a_file_of_cases_may_be_saved_in_any_style) {
    put_file("cases",
             "\xef\xbb\xbf# a comment\r\n\r\n  RELU\tF32  X=2X3 DATA=Exact # why\r\nrelu f32 x=1",
             -1);
    g_auto(Outcome) listed = shell(0, "assay list cases --cases cases");
    assert_string_equal(listed.out,
                        "relu f32 x=2x3 data=exact seed=0\nrelu f32 x=1 data=uniform seed=0\n");
    put_file("cases", "relu f32 x=1\n\nrelu f32 y=1\n", -1);
    assert_bad_input("assay list cases --cases cases", "cases:3: unknown relu key 'y'");
    put_file("cases", "\xff\xfer\0e\0", 6);
    assert_bad_input("assay list cases --cases cases", "save it as UTF-8");
}

TEST(judge_passes_what_ref_wrote_and_fails_another_output) {
    const char *line = "conv2d qu8 x=1x9x9x3 w=5x3x3x3 bias=5 pad=1,1,1,1";
    g_auto(Outcome) passed = shell(
        0, "assay ref %s -o a.npy && assay judge '%s' --actual a.npy --level strict", line, line);
    assert_contains(passed.out, "405 elements judged");
    g_auto(Outcome) failed = shell(1, "assay judge %s seed=1 --actual a.npy", line);
    assert_contains(failed.out, "clause   LIN-2");
    assert_bad_input("assay judge relu qu8 x=405 --actual a.npy",
                     "has the shape 1x9x9x5, but the output has 405");
    assert_prints(0,
                  "assay ref relu f32 x=2 x.values=1 -o a.npy; assay judge relu f32 x=2 "
                  "x.values=1,nan --actual a.npy",
                  "1 elements judged; the other 1 may be anything");
    assert_bad_input("assay judge relu f32 x=2 x.values=nan --actual a.npy", "nothing was judged");
    assert_prints(0, "assay judge copy f32 x=1 x.values=1 out=2 --actual a.npy",
                  "what they were before");
    assert_prints(0, "assay judge reduce_max f32 x=2x3 x.values=1 axes=1 --actual a.npy", "PASS");
    assert_bad_input("assay judge relu f32 x=2x2 --actual a.npy", "has the shape 2,");
    ASSERT_EXITS(0, "assay ref quantize f32 x=2x3 out=2x3 -o a.npy && assay judge quantize f32 "
                    "x=2x3 --actual a.npy");
}

TEST(declarations_reach_the_oracle) {
#define TIE "conv2d qu8 x=1x1x1x1 x.values=5 w=1x1x1x1 w.values=1 out.scale=4"
    assert_prints(
        0, "assay ref " TIE " --declare rounding=Q31 -o a.npy; assay judge " TIE " --actual a.npy",
        "PASS");
    assert_prints(1, "assay judge " TIE " --actual a.npy --level strict",
                  "got 2, expected 1, interval [1, 1]");
    assert_prints(0, "assay judge " TIE " --actual a.npy --level strict --declare rounding=double",
                  "PASS");
}

TEST(files_may_have_other_axis_orders_and_names_with_spaces) {
    ASSERT_EXITS(
        0, "assay ref relu f32 x=1x2x3x4 data=positive -o nhwc.npy --inputs in && "
           "cmp in/x.npy nhwc.npy && "
           "assay ref relu f32 x=nhwc.npy out.axes=NCHW -o 'my nchw.npy' && "
           "assay ref relu f32 'x=my nchw.npy' x.axes=nchw -o back.npy && cmp back.npy nhwc.npy");
    assert_prints(1,
                  "assay ref relu f32 x=1x2x2x2 data=positive -o cube.npy; assay judge relu f32 "
                  "x=cube.npy x.axes=nchw --actual cube.npy",
                  "out.axes gives its order");
    assert_prints(0, "head -c 80 'my nchw.npy' | tail -c 70", "(1, 4, 2, 3)");
    assert_prints(0, "assay judge relu f32 x=nhwc.npy out.axes=nchw --actual 'my nchw.npy'",
                  "PASS");
    assert_prints(
        0, "tail -c 96 nhwc.npy > dump; assay judge relu f32 x=dump x.shape=1x2x3x4 --actual dump",
        "PASS");
}

TEST(judge_never_rounds_the_actual_values) {
    assert_prints(1,
                  "assay ref relu f32 x=1 x.values=1.5 -o half.npy; "
                  "assay judge add qu8 x=1 x.values=3 x.scale=0.5 y=1 y.values=0 out.scale=1 "
                  "--actual half.npy",
                  "got 1.5, expected 2, interval [1, 2]");
}

TEST(a_large_case_gives_the_same_bytes_on_any_number_of_cores) {
    ASSERT_EXITS(
        0, "for j in 1 4; do assay ref tanh f32 x=300001 -j$j -o $j.npy; done; cmp 1.npy 4.npy");
    g_auto(Outcome) one = shell(1, "assay judge tanh f32 x=300001 seed=1 -j1 --actual 1.npy");
    g_auto(Outcome) four = shell(1, "assay judge tanh f32 x=300001 seed=1 -j4 --actual 1.npy");
    assert_string_equal(one.out, four.out);
}

TEST(show_prints_an_array) {
    g_auto(Outcome) plain =
        shell(0, "assay ref copy f32 x=2x2 x.values=1/3,-10,inf,5 -o a.npy && assay show a.npy");
    assert_string_equal(plain.out, "0.333333      -10\n     inf        5\n");
    assert_string_equal(plain.err, "f32 2x2\n");
    assert_prints(0, "assay show a.npy --precision full --no-align --delimiter ,",
                  "0.333333343,-10\ninf,5\n");
    assert_prints(0, "assay show a.npy --precision 2", "0.33  -10\n");
    assert_prints(0, "assay ref copy bf16 x=1 x.values=-2.5 -o b.npy && assay show b.npy",
                  "49184\n");
    assert_prints(0, "assay show b.npy --type bf16", "-2.5\n");
    assert_prints(0, "printf 'AB' > dump; assay show dump --type u8 --shape 2", "65 66\n");
    assert_bad_input("assay show a.npy --type u8", "u8 cannot hold");
    assert_bad_input("assay show dump --shape 2", "--type");
    assert_bad_input("assay show a.npy --precision most", "--precision");
    assert_bad_input("assay show", "one file");
}

TEST(no_file_that_a_case_reads_is_overwritten) {
    ASSERT_EXITS(0, "assay ref relu f32 x=4 -o y.npy && cp y.npy kept.npy");
    assert_bad_input("assay ref add f32 x=y.npy y=4 --inputs . -o sum.npy", "would be overwritten");
    assert_bad_input("assay ref abs f32 x=./y.npy -o y.npy", "would be overwritten");
    assert_bad_input("assay ref abs f32 x=4 -o x.npy --inputs .", "is the output too");
    ASSERT_EXITS(0, "cmp y.npy kept.npy");
}

TEST(an_output_goes_through_a_link_or_into_a_pipe) {
    ASSERT_EXITS(
        0, "touch real.npy && ln -s real.npy link.npy && assay ref relu f32 x=4 -o link.npy && "
           "test -L link.npy && assay ref relu f32 x=4 -o /dev/stdout | cmp - real.npy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_input_names_its_cause),
        cmocka_unit_test(every_command_has_help_with_an_example),
        cmocka_unit_test(list_shows_operators_backends_and_clauses),
        cmocka_unit_test(a_selection_is_a_part_of_the_whole_suite),
        cmocka_unit_test(a_file_of_cases_may_be_saved_in_any_style),
        cmocka_unit_test(judge_passes_what_ref_wrote_and_fails_another_output),
        cmocka_unit_test(declarations_reach_the_oracle),
        cmocka_unit_test(files_may_have_other_axis_orders_and_names_with_spaces),
        cmocka_unit_test(judge_never_rounds_the_actual_values),
        cmocka_unit_test(a_large_case_gives_the_same_bytes_on_any_number_of_cores),
        cmocka_unit_test(show_prints_an_array),
        cmocka_unit_test(no_file_that_a_case_reads_is_overwritten),
        cmocka_unit_test(an_output_goes_through_a_link_or_into_a_pipe),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
