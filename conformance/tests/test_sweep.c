/* A sweep meets every bit pattern once, and says where the wrong ones lie. */
#include "conformance/report/sweeps.h"
#include "conformance/tests/support.h"
#include "vectors/suite.h"

/* It adds 100 to any result between 7.99 and 8. */
#define RARE "assay sweep -b $PLUGINS/subtle.so:fault=rare_value --op relu "

TEST(the_blocks_cover_each_pattern_once) {
    static const char *const lines[] = {"tanh f32", "exp bf16", "relu qs8", "cast s32 out.type=s8"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(GPtrArray) entries = entries_new();
        assert_true(sweep_generate(entries, lines[i], NULL));
        int64_t next = 0;
        int32_t size = 0;
        for (guint j = 0; j < entries->len; j++) {
            g_autoptr(Case) c = case_parse(((Entry *)entries->pdata[j])->line, NULL);
            require(c && c->seed == next, "%s has a gap at block %u", lines[i], j);
            next += assay_tensor_count(case_tensor(c, 0));
            size = assay_type_size(c->type);
        }
        assert_int_equal(next, INT64_C(1) << 8 * size);
    }
}

TEST(signalling_nans_reach_the_kernel_as_they_are) {
    g_autoptr(Case) c = loaded_case("relu f32 x=5000 data=patterns seed=%u", 0x7f7fffffU);
    const uint32_t *bits = case_tensor(c, 0)->data;
    for (uint32_t i = 0; i < 5000; i++) {
        assert_int_equal(bits[i], 0x7f7fffffU + i);
    }
}

TEST(two_wrong_inputs_among_all_are_found) {
    g_auto(Outcome) outcome = shell(1, RARE "--type f16");
    assert_contains(outcome.out, "inputs   65536 of 65536\n");
    assert_contains(outcome.out, "x from 7.9921875 to 7.9960938: 2 of those 2 inputs\n");
    assert_contains(outcome.out, "ULP at x = 7.9921875: got 108, expected 7.9921875\n");
    assert_contains(outcome.out, "FAIL relu f16 x=1 x.values=7.99");
}

TEST(a_block_of_f32_is_judged_whole) {
    g_auto(Outcome) outcome = shell(1, RARE "--type f32 --shard 4160/16384");
    assert_contains(outcome.out, "x from 7.9900002 to 7.9999995: 20971 of those 20971 inputs\n");
    assert_contains(outcome.out, "minimal  relu f32 x=1 x.values=7.99");
    ASSERT_EXITS(0, RARE "--type f32 --shard 4161/16384");
}

TEST(one_run_of_a_block_still_shows_stray_reads_and_unwritten_elements) {
    ASSERT_EXITS(1, "assay sweep -b $PLUGINS/subtle.so:fault=reads_on --op relu --type f32 "
                    "--no-shrink --shard 7/16384");
    g_auto(Outcome) outcome =
        shell(1, "assay sweep -b $PLUGINS/subtle.so:fault=skips_nan --op "
                 "relu --type f32 --level strict --no-shrink --shard 8177/16384");
    assert_contains(outcome.out, "never written");
}

TEST(shards_merge_into_the_whole_sweep_and_its_page) {
    ASSERT_EXITS(0, "for i in 1 2 3; do " RARE
                    "--type f16 --shard $i/3 -o $i.json; test $? -le 1 || exit; done");
    g_auto(Outcome) merged = shell(1, "assay merge 3.json 1.json 2.json -o all.json");
    assert_contains(merged.out, "inputs   65536 of 65536\n");
    assert_contains(merged.out, "x from 7.9921875 to 7.9960938: 2 of those 2 inputs\n");
    g_auto(Outcome) page =
        shell(0, "assay sweep --op relu,tanh --type qu8 -o codes.json && assay report all.json "
                 "codes.json -o site && cat site/site_sweeps.html");
    assert_contains(page.out, "Positive inputs");
    assert_contains(page.out, "All inputs");
    assert_contains(page.out, "2 of those 2 inputs");
}

TEST(parameters_reach_every_block) {
    g_auto(Outcome) outcome = shell(0, "assay sweep --op ELU --type bf16 alpha=0.5");
    assert_contains(outcome.out, "SWEEP      elu bf16 alpha=0.5\n  inputs   65536 of 65536\n");
}

TEST(what_cannot_be_swept_is_refused) {
    assert_bad_input("assay sweep --op tanh", "--type");
    assert_bad_input("assay sweep --op softmax --type f32", "one input to one output");
    assert_bad_input("assay sweep --op add --type f32", "y");
    assert_bad_input("assay sweep --op tanh --type f32 x.values=1", "every input");
    assert_bad_input("assay sweep --op tanh --type f32 x=4", "x");
    assert_bad_input("assay sweep --op tanh --type s32", "s32");
}

TEST(a_large_second_run_that_differs_late_is_caught) {
    g_autoptr(json_t) results =
        run_results(1, "-b $PLUGINS/subtle.so:fault=late --case 'relu f32 x=200000' --no-shrink");
    const json_t *record = case_record(results, 0);
    assert_string_equal(json_text(record, "clause"), "RUN-4");
    assert_int_equal(json_count(json_object_get(record, "evidence"), "wrong"), 1);
}

TEST(the_manual_works) {
    g_autofree char *printed = run_manual_page("sweeps.md");
    assert_contains(printed, "65536 of 65536");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_blocks_cover_each_pattern_once),
        cmocka_unit_test(signalling_nans_reach_the_kernel_as_they_are),
        cmocka_unit_test(two_wrong_inputs_among_all_are_found),
        cmocka_unit_test(a_block_of_f32_is_judged_whole),
        cmocka_unit_test(one_run_of_a_block_still_shows_stray_reads_and_unwritten_elements),
        cmocka_unit_test(shards_merge_into_the_whole_sweep_and_its_page),
        cmocka_unit_test(parameters_reach_every_block),
        cmocka_unit_test(what_cannot_be_swept_is_refused),
        cmocka_unit_test(a_large_second_run_that_differs_late_is_caught),
        cmocka_unit_test(the_manual_works),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
