/* Each third-party library fails in the known ways, and in no others.
 *
 * A backend's folder holds known.waivers, which explains every failure that the library can have on
 * any processor, and witnesses.cases, whose lines must fail. A line "#: OPTIONS" there gives the
 * options of `assay run` for the lines after it. ASSAY_VENDORS and ASSAY_SUITE choose what runs. */
#include "conformance/report/waivers.h"
#include "conformance/tests/support.h"

static const char *setting(const char *variable, const char *otherwise) {
    const char *value = g_getenv(variable);
    return value && *value ? value : otherwise;
}

static GStrv vendors(void) {
    return g_strsplit(setting("ASSAY_VENDORS", "xnnpack onednn"), " ", -1);
}

static bool is_named(const char *backend) {
    g_auto(GStrv) backends = vendors();
    return g_strv_contains((const char *const *)backends, backend);
}

static const char *suite(void) {
    return setting("ASSAY_SUITE", "smoke");
}

/* The exit status is not looked at: a waiver for another processor's fault is stale on this one. */
TEST(every_failure_is_explained) {
    g_auto(GStrv) backends = vendors();
    for (char **backend = backends; *backend; backend++) {
        g_autofree char *name = g_strndup(*backend, strcspn(*backend, ":"));
        /* CLBlast compiles in its first call. */
        const int timeout = strcmp(name, "clblast") == 0 ? 300 : 20;
        g_auto(Outcome) outcome =
            shell(0,
                  "rm -f r.json; assay run -b %s --suite %s --timeout %d --waivers "
                  "$ASSAY_SOURCE/conformance/backends/%s/known.waivers -o r.json; test $? -le 1",
                  *backend, suite(), timeout, name);
        g_autoptr(json_t) results = results_load("r.json", NULL);
        require(results && results_failures(results) == 0, "%s:\n%.900s", *backend, outcome.out);
        assert_true(verdicts(results, "pass") > verdicts(results, "waived"));
    }
}

static void check_witnesses(const char *name) {
    g_autofree char *relative = g_strdup_printf("conformance/backends/%s/witnesses.cases", name);
    g_autofree char *path = source_path(relative);
    g_autofree char *text = NULL;
    require(g_file_get_contents(path, &text, NULL, NULL), "%s is missing", relative);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const char *options = "";
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "#:")) {
            options = *line + 2;
        } else if (**line && **line != '#') {
            ASSERT_EXITS(1, "assay run %s%s %s --no-shrink --case '%s'",
                         strstr(options, "-b ") ? "" : "-b ", strstr(options, "-b ") ? "" : name,
                         options, *line);
        }
    }
}

TEST(every_witness_still_fails) {
    g_auto(GStrv) backends = vendors();
    for (char **backend = backends; *backend; backend++) {
        if (!strchr(*backend, ':')) {
            check_witnesses(*backend);
        }
    }
}

/* With no waiver, one of the minimal cases of `full` must be as `pattern` says. */
static void assert_found(const char *backend, const char *selection, const char *pattern) {
    if (!is_named(backend)) {
        skip();
    }
    g_autoptr(json_t) results = run_results(1, "-b %s --suite full %s", backend, selection);
    g_autoptr(json_t) minimals = json_array();
    size_t position;
    const json_t *finding;
    json_array_foreach(json_object_get(results, "findings"), position, finding) {
        json_array_append_new(minimals, json_deep_copy(results_minimal_record(results, finding)));
    }
    g_autofree char *line = g_strconcat(pattern, " : sought", NULL);
    put_file("sought", line, -1);
    g_autoptr(json_t) sought = waivers_load("sought", NULL);
    waivers_apply(sought, minimals);
    require(json_count(json_array_get(sought, 0), "waived") > 0, "no finding is %s: %.3000s",
            pattern, json_dumps(json_object_get(results, "findings"), 0));
}

TEST(compute_library_leaves_half_of_32_products_unwritten) {
    assert_found("acl-neon", "--op mul --type u8", "mul u8 x=32 y=32 out.type=u8 clause=MEM-3");
}

TEST(compute_library_truncates_an_average_of_four_codes_in_nchw) {
    assert_found("acl-neon", "--op avg_pool --type qu8",
                 "avg_pool qu8 needs=nchw window=2,2 x[0]*x[1]*x[2]*x[3]<=4 out=1x1x1x1 "
                 "error=1 got<expected");
}

TEST(onednn_saturates_a_sum_of_two_products) {
    assert_found("onednn:isa=avx2", "--op matmul --type qu8",
                 "matmul qu8,qs8->s32 x=1x2 y=2x1 got=32767|-32768");
}

/* The one fault of these operators is that of add at tiny ratios of scales. */
TEST(qnnpack_is_bit_exact_under_its_schemes) {
    if (!is_named("qnnpack")) {
        skip();
    }
    put_file("tiny", "add qu8 x.scale/out.scale<0x1p-10 y.scale/out.scale<0x1p-10 : tiny", -1);
    ASSERT_EXITS(
        0,
        "rm -f r.json; assay run -b qnnpack --suite %s --level strict --type qu8 "
        "--op conv2d,depthwise_conv2d,add,avg_pool --waivers tiny -o r.json; test $? -le 1",
        suite());
    g_autoptr(json_t) results = results_load("r.json", NULL);
    assert_true(results && results_failures(results) == 0);
    int32_t exact = 0;
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        exact += json_count(json_object_get(row, "summary"), "pass") >= 20;
    }
    assert_int_equal(exact, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_failure_is_explained),
        cmocka_unit_test(every_witness_still_fails),
        cmocka_unit_test(compute_library_leaves_half_of_32_products_unwritten),
        cmocka_unit_test(compute_library_truncates_an_average_of_four_codes_in_nchw),
        cmocka_unit_test(onednn_saturates_a_sum_of_two_products),
        cmocka_unit_test(qnnpack_is_bit_exact_under_its_schemes),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
