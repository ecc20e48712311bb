/* --shard and assay merge, and the results file on disk. */
#include "conformance/tests/support.h"

#define SUBTLE "assay run -j1 -b $PLUGINS/subtle.so:fault="
#define RELU SUBTLE "none --suite smoke --op relu"

/* Every shard must exit with 0 or 1, and the files and the report must be those of one run. */
static void assert_merges_to_one_run(int status, int shards, const char *command) {
    ASSERT_EXITS(status, "rm -f s-*; %s -o one.json --junit one.xml >one.txt", command);
    ASSERT_EXITS(status,
                 "for i in $(seq %d); do %s --shard $i/%d -o s-$i.json; test $? -le %d || exit 9; "
                 "done; assay merge $(ls -r s-*) -o all.json --junit all.xml >all.txt",
                 shards, command, shards, status);
    g_autoptr(json_t) one = json_load_file("one.json", 0, NULL);
    g_autoptr(json_t) all = json_load_file("all.json", 0, NULL);
    g_autoptr(GError) error = NULL;
    const char *key;
    json_t *value;
    json_object_foreach(one, key, value) {
        require(members_agree(one, all, (const char *[]){key, NULL}, &error), "%s", error->message);
    }
    assert_true(json_equal(one, all));
    ASSERT_EXITS(0, "cmp one.xml all.xml && cmp one.txt all.txt");
}

TEST(shards_are_every_nth_case) {
#define LIST "assay list cases --suite smoke --op relu,add"
    ASSERT_EXITS(0, LIST " >all && for i in 1 2 7; do " LIST " --shard $i/7 >part && "
                         "sed -n $i~7p all | cmp - part || exit; done");
    static const char *const malformed[] = {"0/2",   "3/2", "1",  "1/0",
                                            "1/2/3", "a/b", "''", "1/100001"};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++) {
        g_autofree char *command = g_strconcat(LIST " --shard ", malformed[i], NULL);
        assert_bad_input(command, "--shard is I/N, with I from 1 to N");
    }
    assert_bad_input("assay run --case 'relu f32 x=1' --shard 1/2", "too few for 2 shards");
}

TEST(a_merge_has_the_findings_and_minimal_cases_of_one_run) {
    assert_merges_to_one_run(1, 3, SUBTLE "two_faults --suite smoke --op conv2d --type f32");
    assert_merges_to_one_run(1, 4,
                             SUBTLE "remainder --suite smoke --op relu,add --type f32 --observe");
    ASSERT_EXITS(0, "jq -e '.findings | length > 0' all.json && grep -q shrunk all.json");
}

TEST(the_shards_of_a_sweep_merge) {
    assert_merges_to_one_run(0, 3, "assay sweep -j1 -b simd --op tanh --type f16");
    ASSERT_EXITS(0, "grep -q 'core, sweep: ' all.txt && assay diff one.json all.json >diff.txt && "
                    "! grep 'No errors' diff.txt");
}

/* Two shards can tell the faults apart, and seven have too few cases each. */
TEST(two_faults_of_one_kernel_stay_apart) {
#define TWOFOLD "assay run -j1 -b $PLUGINS/twofold.so:fault=nchw --cases cases"
    ASSERT_EXITS(0, "for layout in nhwc nchw; do seq -f \"relu qu8 x=2x3x3x%%g layout=$layout\" 30 "
                    "| sed p; done >cases");
    assert_merges_to_one_run(1, 2, TWOFOLD);
    ASSERT_EXITS(0, "for i in $(seq 7); do " TWOFOLD
                    " --shard $i/7 -o s-$i.json; done; assay merge s-* -o all.json; "
                    "jq -se 'map([.findings[].count]) | .[0] == .[1] and (.[0] | length) == 2' "
                    "one.json all.json");
}

TEST(only_the_merge_says_that_a_waiver_is_stale_or_that_nothing_was_judged) {
    put_file("cases", "relu f32 x=17\nrelu f32 x=2\nexp f32 x=2\n", -1);
    put_file("waivers", "relu f32 : the tail\n", -1);
    assert_merges_to_one_run(0, 3, SUBTLE "remainder --cases cases --waivers waivers");
    ASSERT_EXITS(0, "jq -e '.waivers[0] | .ran == 2 and .waived == 1' all.json");
    assert_merges_to_one_run(1, 3, SUBTLE "none --cases cases --waivers waivers");
    ASSERT_EXITS(0, "grep -q 'STALE waiver, whose 2 cases' all.txt");
    assert_bad_input("assay merge s-* --waivers waivers", "the shards ran with --waivers");
    assert_merges_to_one_run(1, 2, SUBTLE "none --cases cases --require conformant");
    assert_merges_to_one_run(1, 3, SUBTLE "remainder --cases cases");
    ASSERT_EXITS(0, "assay merge s-* --waivers waivers");
    ASSERT_EXITS(1, "assay merge s-* --waivers waivers --require conformant");
    assert_merges_to_one_run(2, 2, SUBTLE "none --suite smoke --op exp");
}

static void run_three_shards(void) {
    ASSERT_EXITS(0, "for i in 1 2 3; do " RELU " --shard $i/3 -o $i.json || exit; done");
}

TEST(shards_that_overlap_or_do_not_match_are_refused) {
    static const char *const runs[][2] = {
        {RELU " --shard 1/3", "overlap: both are shard 1/3"},
        {RELU " --shard 2/4", "of 3 and the other of 4"},
        {RELU " --shard 2/3 --seed 1", "'seed' is 0 in one and 1 in the other"},
        {RELU " --shard 2/3 --level strict", "'level'"},
        {RELU " --shard 2/3 --suite full --type f32", "'suite'"},
        {RELU " --shard 2/3 --op add", "different selections"},
        {RELU " --shard 2/3 --observe", "'observed'"},
        {RELU " --shard 2/3 --waivers waivers", "different waivers"},
        {RELU " --shard 2/3 -b $PLUGINS/subtle.so", "'options'"},
        {RELU " --shard 2/3 -b $PLUGINS/mirror.so", "'name'"},
        {RELU " --shard 2/3 -b ./subtle.so:fault=none",
         "only one of them loaded subtle.so with SHA-256"},
        {RELU, "x.json: it is not a shard"}};
    static const char *const edits[][2] = {{".spec_version = \"0.0\"", "'spec_version'"},
                                           {".answers_withheld = true", "'answers_withheld'"},
                                           {".backend.device = \"other\"", "'device'"},
                                           {".cases += .cases", "more cases than its shard"},
                                           {".shard.count = 0", "'shard' is not valid"},
                                           {".shard.index = 4", "'shard' is not valid"}};
    run_three_shards();
    ASSERT_EXITS(0, "echo 'relu f32 : r' >waivers; (cat $PLUGINS/subtle.so; echo) >subtle.so");
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        ASSERT_EXITS(0, "%s -o x.json", runs[i][0]);
        assert_bad_input("assay merge 1.json x.json 3.json -o never.json", runs[i][1]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        ASSERT_EXITS(0, "jq '%s' 2.json >x.json", edits[i][0]);
        assert_bad_input("assay merge 1.json x.json 3.json -o never.json", edits[i][1]);
    }
    assert_bad_input("assay merge 1.json 2.json 3.json -o ./2.json", "would be overwritten");
    assert_bad_input("assay merge -o never.json", "name the results files");
    assert_false(g_file_test("never.json", G_FILE_TEST_EXISTS));
}

TEST(missing_and_unfinished_shards_are_marked) {
    run_three_shards();
    g_auto(Outcome) outcome = shell(2, "jq '.cases |= .[1:]' 3.json >x.json && "
                                       "assay merge x.json 1.json -o all.json --junit all.xml");
    assert_contains(outcome.err, "1 of 3 shards is missing: 2; 1 of 3 shards is unfinished: 3");
    ASSERT_EXITS(
        0,
        "grep -q '<failure message=\"the results are incomplete' all.xml && jq -e "
        "'.complete == false and .shards.missing == [2] and .shards.unfinished == [3]' all.json");
}

TEST(members_that_merge_does_not_know_are_kept) {
    run_three_shards();
    ASSERT_EXITS(
        0, "for i in 1 2 3; do jq --arg i $i '.source = \"files\" | .same = [1] | .node = $i | "
           ".cases[].extra = {i: $i} | .backend.libraries |= with_entries(.key = $i + .key)' "
           "$i.json >x$i.json; done; assay merge x[123].json -o all.json && "
           "jq -e '.complete and .same == [1] and .shards.differences[\"3\"].node == \"3\" and "
           "[.cases[:4][].extra.i] == [\"1\", \"2\", \"3\", \"1\"]' all.json");
}

/* A limit on the size of files fails a write as a full disk does, or kills in the middle of it. */
TEST(a_full_disk_or_a_kill_leaves_the_earlier_file) {
    static const char *const options[] = {"-o", "--junit"};
    run_three_shards();
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        put_file("earlier", "earlier\n", -1);
        g_auto(Outcome) full = shell(
            2, "trap '' XFSZ; prlimit --fsize=300 assay merge [123].json %s earlier", options[i]);
        assert_contains(full.err, "File too large");
        ASSERT_EXITS(0, "test \"$(cat earlier*)\" = earlier");
        ASSERT_EXITS(
            0,
            "prlimit --fsize=300 --core=0 assay merge [123].json %s earlier; "
            "test $(kill -l $?) = XFSZ && test \"$(cat earlier)\" = earlier && rm earlier*",
            options[i]);
    }
}

TEST(a_results_file_may_be_saved_in_any_style) {
    static const char *const styles[] = {"jq -c .", "jq -S --tab .",
                                         "sed 's/$/\\r/; 1s/^/\xef\xbb\xbf/'"};
    static const char *const damages[][2] = {{"head -c -9", "it is cut off"},
                                             {"head -c 0", "it is cut off"},
                                             {"sed '2s/:/=/'", "line 2: unexpected text"},
                                             {"sed '3s/: /: @/'", "line 3: invalid token"},
                                             {"sed '$s/$/ {}/'", "unexpected text"},
                                             {"sed '/^{\"case/s/,$//'", "unexpected text"},
                                             {"jq .cases", "not a results file"},
                                             {"jq '.cases[1].shrunk = {}'", "cases[1] lacks"},
                                             {"jq '.cases[1] = 1'", "cases[1] lacks"}};
    ASSERT_EXITS(
        0,
        RELU " --shard 1/1 -o whole.json && assay merge whole.json -o plain.json && "
             "test $(grep -c '^{\"case\":.*\"verdict\"' plain.json) = $(jq .planned plain.json)");
    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
        ASSERT_EXITS(0,
                     "%s whole.json >styled.json && assay merge styled.json -o again.json && "
                     "jq -se '.[0] == .[1]' plain.json again.json",
                     styles[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        ASSERT_EXITS(0, "%s whole.json >damaged.json", damages[i][0]);
        assert_bad_input("assay merge damaged.json", damages[i][1]);
    }
}

TEST(text_from_a_file_cannot_steer_the_terminal) {
    g_auto(Outcome) outcome = shell(
        1, RELU " --shard 1/1 -o whole.json >/dev/null && jq '\"\\u001b[2J\" as $e | .backend.name "
                "= $e | .closing = $e | "
                ".cases[0] += {verdict: \"fail\", op: $e, signature: $e, case: $e, message: $e}' "
                "whole.json >odd.json; jq '.cases[0].verdict = \"pass\"' odd.json >even.json; "
                "assay merge odd.json --junit odd.xml; xmllint --noout odd.xml && assay diff "
                "even.json odd.json");
    assert_contains(outcome.out, "\\u001b[2J");
    assert_contains(outcome.out, "New failures");
    assert_null(strchr(outcome.out, '\033'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_are_every_nth_case),
        cmocka_unit_test(a_merge_has_the_findings_and_minimal_cases_of_one_run),
        cmocka_unit_test(the_shards_of_a_sweep_merge),
        cmocka_unit_test(two_faults_of_one_kernel_stay_apart),
        cmocka_unit_test(only_the_merge_says_that_a_waiver_is_stale_or_that_nothing_was_judged),
        cmocka_unit_test(shards_that_overlap_or_do_not_match_are_refused),
        cmocka_unit_test(missing_and_unfinished_shards_are_marked),
        cmocka_unit_test(members_that_merge_does_not_know_are_kept),
        cmocka_unit_test(a_full_disk_or_a_kill_leaves_the_earlier_file),
        cmocka_unit_test(a_results_file_may_be_saved_in_any_style),
        cmocka_unit_test(text_from_a_file_cannot_steer_the_terminal),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
