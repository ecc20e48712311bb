/* What a waiver matches, and which waivers are refused. */
#include "conformance/report/waivers.h"
#include "conformance/tests/support.h"

#define LINE                                                                                       \
    "conv2d qs8 x=1x5x7x3 x.scale=0.5 x.data=extremes w=2x3x3x3 w.scale=0.25,4 out.scale=8 "       \
    "stride=1,3 pad=0,0,2,0 data=exact"

static json_t *failure_of(const char *line) {
    g_autoptr(Case) c = case_parse(line, NULL);
    json_t *record = record_new(c);
    record_failure(record, VERDICT_FAIL, "LIN-5", "wrong");
    record_set_text(record, "kernel", "jit:AVX2");
    record_set_text(record, "pattern", "off by one");
    json_object_set_new(record, "evidence", json_pack("{sf sf}", "got", -3.0, "expected", -2.0));
    return record;
}

/* Applies a file of waivers to one record, and returns them. */
static json_t *applied(const char *text, json_t *record) {
    put_file("waivers", text, -1);
    g_autoptr(GError) error = NULL;
    json_t *waivers = waivers_load("waivers", &error);
    require(waivers, "%s: %s", text, error->message);
    g_autoptr(json_t) cases = json_pack("[O]", record);
    waivers_apply(waivers, cases);
    return waivers;
}

static bool waives(const char *pattern, const json_t *failure) {
    g_autofree char *text = g_strconcat(pattern, " : reason", NULL);
    g_autoptr(json_t) record = json_deep_copy(failure);
    json_decref(applied(text, record));
    return record_verdict(record) == VERDICT_WAIVED;
}

TEST(each_condition_tells_a_match_from_its_neighbour) {
    static const char *const pairs[][2] = {
        {"x=1x5*", "x=1x6*"},
        {"x[1]=5", "x[1]=7"},
        {"x[-1]>=3", "x[-1]>3"},
        {"x[-4]<=1", "x[-5]<=1"},
        {"x[3]<4", "x[4]<4"},
        {"stride>=3 stride<2", "stride>3"},
        {"stride>out[2]/1.5", "stride[0]>=out[2]"},
        {"pad[2]<w[2]", "pad[2]>=w[2]"},
        {"out=1x3x3x2", "out=1x5x7x2"},
        {"terms>=27", "terms>100"},
        {"x.scale*w.scale/out.scale<=1/64", "x.scale*w.scale/out.scale<0x1p-6"},
        {"x.scale*w.scale/out.scale>0.24", "x.scale*w.scale/out.scale>2.5e-1"},
        {"-1*w.scale<-3", "-1*w.scale<-4"},
        {"clamp[1]>=inf", "clamp[0]>-inf"},
        {"layout=nhwc threads=1 inplace=0 dilation=1,1", "layout=nchw"},
        {"w.type=qs8 out.type=qs8", "out.type=s32"},
        {"x.data=extremes w.data=exact", "x.data=exact"},
        {"bias= x.pad=", "bias>0"},
        {"clause=num-7|lin-*", "clause=num-7|mem-*"},
        {"clause!=num-7|mem-*", "clause!=num-7|lin-*"},
        {"kernel=jit:avx2", "kernel>0"},
        {"pattern='off by one'", "pattern='off by'"},
        {"error<=1 got/expected>1.4", "error<1"},
    };
    g_autoptr(json_t) failure = failure_of(LINE);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(pairs); i++) {
        g_autofree char *pattern = g_strconcat("conv2d qs8 ", pairs[i / 2][i % 2], NULL);
        require(waives(pattern, failure) == (i % 2 == 0), "%s", pattern);
    }
    assert_true(waives("matmul|conv* f32|qs8", failure));
    assert_true(waives("* f32|qs8 y= w=*", failure));
    assert_false(waives("matmul|deconv2d qs8", failure));
    assert_false(waives("conv2d f32|*->s32", failure));
}

TEST(the_line_that_failed_is_the_one_that_is_matched) {
    g_autoptr(json_t) failure = failure_of("relu f32 x=16");
    record_set_text(failure, "variant", "relu f32 x=19");
    assert_true(waives("relu f32 x>16", failure));
    assert_false(waives("relu f32 x=16", failure));
    record_set_text(failure, "variant", "relu f32 x=gone.npy");
    assert_true(waives("relu f32 x=*.npy", failure));
}

TEST(a_case_that_passed_counts_whatever_failure_is_named) {
    g_autoptr(json_t) record = failure_of(LINE);
    record_set_verdict(record, VERDICT_PASS);
    g_autoptr(json_t) waivers =
        applied("conv2d qs8 error>9 clause!=* : a\nconv2d qs8 x[0]>1 : b", record);
    assert_true(json_is_true(json_object_get(json_array_get(waivers, 0), "stale")));
    assert_int_equal(json_count(json_array_get(waivers, 0), "ran"), 1);
    assert_true(json_is_false(json_object_get(json_array_get(waivers, 1), "stale")));
    assert_int_equal(record_verdict(record), VERDICT_PASS);
}

TEST(a_file_is_read_as_it_is_typed) {
    g_autoptr(json_t) record = failure_of(LINE);
    g_autoptr(json_t) waivers = applied(
        "\xef\xbb\xbf\r\n  # a: comment\r\n\tCONV2D\tQS8  X[-1]>=3\tKernel=JIT:* :\tbug #12: "
        "C# too\t# since May\r\n\r\nconv2d qs8 x=9: other #\r\n",
        record);
    assert_int_equal(json_array_size(waivers), 2);
    assert_string_equal(json_text(record, "reason"), "bug #12: C# too");
    assert_string_equal(json_text(json_array_get(waivers, 1), "reason"), "other");
    assert_int_equal(json_count(json_array_get(waivers, 0), "waived"), 1);
}

TEST(a_waiver_that_cannot_match_is_refused) {
    static const char *const refused[][2] = {
        {"conv2d f32 strides=2,2 : r", "unknown key 'strides'; did you mean 'stride'?"},
        {"relu f32 window=2,2 : r", "unknown key 'window'"},
        {"*_pool f32 x[1]<w[1] : r", "unknown key 'w'"},
        {"*pool2d f32 : r", "no operator matches '*pool2d'"},
        {"relu|rleu f32 : r", "did you mean 'relu'?"},
        {"relu f32|i* : r", "no type matches 'i*'"},
        {"relu f32 x>1x2 : r", "'1x2' is not a number"},
        {"relu f32 x> : r", "the value is missing"},
        {"relu f32 x>1,2 : r", "takes one number"},
        {"relu f32 x[1>2 : r", "lacks its ]"},
        {"relu f32 x[]>2 : r", "not a whole number"},
        {"relu f32 x*2=4 : r", "= takes one key"},
        {"relu f32 x==4 : r", "is not key=glob"},
        {"relu f32 x=>4 : r", "is not key=glob"},
        {"relu f32 x >= 4 : r", "is not key=glob"},
        {"relu f32 pattern='off : r", "a waiver is"},
        {"relu f32 : # only a comment", "a waiver is"},
        {"'' f32 : r", "a waiver is"},
        {": r", "a waiver is"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        put_file("waivers", refused[i][0], -1);
        g_autoptr(GError) error = NULL;
        require(!waivers_load("waivers", &error), "%s was taken", refused[i][0]);
        assert_contains(error->message, "waivers:1: ");
        assert_contains(error->message, refused[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_condition_tells_a_match_from_its_neighbour),
        cmocka_unit_test(the_line_that_failed_is_the_one_that_is_matched),
        cmocka_unit_test(a_case_that_passed_counts_whatever_failure_is_named),
        cmocka_unit_test(a_file_is_read_as_it_is_typed),
        cmocka_unit_test(a_waiver_that_cannot_match_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
