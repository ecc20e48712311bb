/* The certificate, and the manual's page for a certifier. */
#include "conformance/report/certificate.h"
#include "conformance/report/site/certificate.h"
#include "conformance/tests/support.h"

#define RUN "assay run -j1 --no-shrink -b $PLUGINS/subtle.so:fault="

static gboolean decode(const GMatchInfo *match, GString *text, G_GNUC_UNUSED gpointer data) {
    g_autofree char *code = g_match_info_fetch(match, 1);
    if (code && *code) {
        g_string_append_unichar(text, (gunichar)g_ascii_strtoull(code, NULL, 10));
    }
    return FALSE;
}

/* What a reader sees of the certificate of r.json, which `command` writes. */
static void assert_page(const char *command, bool certifies, const char *const *parts) {
    ASSERT_EXITS(0, "rm -f r.json; %s; test -s r.json", command);
    g_autoptr(json_t) results = results_load("r.json", NULL);
    g_autoptr(GString) page = g_string_new(NULL);
    put_certificate_page(page, results, 1);
    assert_null(strstr(page->str, "@include"));
    assert_null(strstr(page->str, "<script"));
    g_autoptr(GRegex) markup =
        g_regex_new("&#(\\d+);|<[^>]*>|@(?:end)?htmlonly|@ref \\w+ ", 0, 0, NULL);
    g_autofree char *text = g_regex_replace_eval(markup, page->str, -1, 0, 0, decode, NULL, NULL);
    assert_contains(text, certifies ? " is certified for 1 operator " : " is not certified by");
    assert_int_equal(strstr(text, "\"relu\"Yes") != NULL, certifies);
    for (const char *const *part = parts; *part; part++) {
        assert_contains(text, *part);
    }
}
#define CERTIFIES(command, ...) assert_page(command, true, (const char *[]){__VA_ARGS__, NULL})
#define REFUSES(command, ...) assert_page(command, false, (const char *[]){__VA_ARGS__, NULL})
#define EDITED(filter) "jq '" filter "' whole.json >r.json"

static int make_whole_results(void **state) {
    const int status = enter_scratch_folder(state);
    ASSERT_EXITS(0, "assay run -j1 -b $PLUGINS/mirror.so --op relu --seed 77 -o whole.json");
    return status;
}

TEST(the_whole_suite_of_one_operator_certifies_it) {
    g_auto(Outcome) digest = shell(0, "sha256sum $PLUGINS/mirror.so | head -c 64");
    g_auto(Outcome) suite =
        shell(0, "assay list cases --op relu --seed 77 | sha256sum | head -c 64");
    CERTIFIES(EDITED("."), ("Specification" ASSAY_SPEC_VERSION), "Levelcore", "Seed77\n",
              digest.out, suite.out, "mirror.so --suite full --seed 77 --op relu\n",
              "✓ conformant f32", "not certified: \"relu6\"");
    CERTIFIES("assay run -j1 -b simd --op relu,exp --seed 5 -o x.json; jq '.cases |= .[:-1]' "
              "x.json >r.json",
              "of the 2 that ran", "\"exp\"No only ");
    CERTIFIES(EDITED(".cases[0].declarations = \"accumulator=f16\""),
              "conformant with accumulator=f16 f32", "\"relu\"accumulator=f16 f32");
    CERTIFIES(EDITED(".backend.libraries[] = null"), "not known", "Under `--exec`");
}

TEST(the_command_on_the_page_repeats_the_run) {
    static const char *const selections[] = {
        "--suite smoke --op add,RELU --type qu8,f16 --seed 3 --level strict --shard 2/3",
        "--case 'relu f32 x=3' --case 'add qu8 x=2 y=2'"};
    for (size_t i = 0; i < G_N_ELEMENTS(selections); i++) {
        g_autoptr(json_t) results = run_results(0, "-j1 -b $PLUGINS/mirror.so %s", selections[i]);
        g_autofree char *commands = repeating_commands(results);
        ASSERT_EXITS(0, "%s -o again.json && cmp results.json again.json", commands);
    }
}

TEST(each_reason_for_not_certifying_is_stated) {
    REFUSES(RUN "none --op relu --suite smoke -o r.json", "not the full suite", "(the default,");
    REFUSES(RUN "none --case 'relu f32 x=1' -o r.json", "hand-picked cases");
    REFUSES(RUN "none --op relu --type f32 -o r.json", "\"relu\"No only ");
    REFUSES(RUN "none --op relu --shard 1/9 -o r.json", "one shard, without the others");
    REFUSES(RUN "none --op relu --shard 1/3 -o s.json; assay merge s.json -o r.json",
            "2 of 3 shards are missing: 2,3");
    REFUSES(RUN "remainder --op relu -o r.json", "of its cases failed✗ nonconformant f32");
    REFUSES("echo 'relu * : r' >w; " RUN "remainder --op relu --waivers w -o r.json",
            "failed under a waiver");
    REFUSES(RUN "none --op exp -o r.json", "every case was declined");
    REFUSES(EDITED(".cases[] |= if .size > 50 then .verdict = \"unsupported\" else . end"),
            "mandatory cases were declined");
    REFUSES(EDITED(".complete = false | .closing = \"x\" | .spec_version = \"0\""), "cut short",
            "crashed as it closed", "another version");
}

TEST(a_certificate_from_files_covers_values_only) {
    CERTIFIES(EDITED(".source = \"files\" | .answers_withheld = true | del(.backend.libraries) | "
                     ".cases[1].declarations = \"rounding=fp32\""),
              "covers values only", "None were recorded",
              "assay vectors --suite full --seed 77 --op relu --level core --declare rounding=fp32 "
              "--inputs-only -o bundle\nassay verify");
    REFUSES(EDITED(".source = \"files\" | .answers_withheld = false"), "held the answers");
    REFUSES(EDITED(".source = \"files\""), "held the answers");
}

TEST(shards_of_a_bundle_merge_and_certify) {
    CERTIFIES(
        "assay vectors --op relu --seed 9 -o answers && mkdir outputs && jq -r '.cases[] | "
        "\"answers/\\(.tensors.out.file) outputs/\\(.id).npy\"' "
        "answers/manifest.json | /usr/bin/python3 -c 'import shutil, sys; "
        "[shutil.copy(*pair.split()) for pair in sys.stdin]' && "
        "for i in 1 2; do assay vectors --op relu --seed 9 --inputs-only --shard $i/2 -o b$i && "
        "assay verify b$i --outputs outputs -o $i.json; done; assay merge 1.json 2.json -o r.json",
        "covers values only");
}

TEST(the_cases_are_recounted_and_no_summary_is_trusted) {
    REFUSES(EDITED(".cases[9].verdict = \"fail\""), "1 of its cases failed");
    REFUSES(EDITED("del(.cases[9]) | .planned -= 1"), "\"relu\"No only ");
    REFUSES(EDITED(".cases[9] = .cases[8]"), "not those of the seed");
    REFUSES(EDITED(".cases += [.cases[0]]"), "not those of the seed");
    REFUSES(EDITED(".seed = 78"), "\"relu\"No ");
    REFUSES(EDITED(".cases[0].signature = \"f16\""), "not those of the seed");
    REFUSES(EDITED(".cases[0] += {verdict: \"unsupported\", needs: \"nchw\"}"),
            "not those of the seed");
}

TEST(a_vendors_text_stays_text) {
#define ODD "@include x <script> */"
    REFUSES(EDITED("\"" ODD
                   "\" as $m | .command = \"a run -b \" + $m | .level = $m | .types = $m | "
                   ".backend = {name: $m, version: $m, device: $m, options: $m, libraries: {($m + "
                   "\".\"): $m}} | "
                   ".cases[0] += {op: $m, signature: $m, declarations: $m}"),
            "Device" ODD, ODD "No the specification has no such operator");
}

TEST(the_commands_of_the_manual_work) {
    g_free(run_manual_page("certifying.md"));
    ASSERT_EXITS(0, "grep -q ' is certified for 1 operator<' site/certificate_1.html");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_whole_suite_of_one_operator_certifies_it),
        cmocka_unit_test(the_command_on_the_page_repeats_the_run),
        cmocka_unit_test(each_reason_for_not_certifying_is_stated),
        cmocka_unit_test(a_certificate_from_files_covers_values_only),
        cmocka_unit_test(shards_of_a_bundle_merge_and_certify),
        cmocka_unit_test(the_cases_are_recounted_and_no_summary_is_trusted),
        cmocka_unit_test(a_vendors_text_stays_text),
        cmocka_unit_test(the_commands_of_the_manual_work),
    };
    return cmocka_run_group_tests(tests, make_whole_results, leave_scratch_folder);
}
