/* Each third-party library fails in the known ways, and in no others.
 *
 * A backend's folder holds known.waivers, which explains every failure that the library can have on
 * any processor, and witnesses.cases, whose lines must fail. A line "#: OPTIONS" there gives the
 * options of `assay run` for the lines after it. ASSAY_VENDORS and ASSAY_SUITE choose what runs. */
#include "conformance/tests/support.h"

static const char *setting(const char *variable, const char *otherwise) {
    const char *value = g_getenv(variable);
    return value && *value ? value : otherwise;
}

static GStrv vendors(void) {
    return g_strsplit(setting("ASSAY_VENDORS", "xnnpack onednn"), " ", -1);
}

/* The exit status is not looked at: a waiver for another processor's fault is stale on this one. */
TEST(every_failure_is_explained) {
    g_auto(GStrv) backends = vendors();
    for (char **backend = backends; *backend; backend++) {
        g_autofree char *name = g_strndup(*backend, strcspn(*backend, ":"));
        g_auto(Outcome) outcome =
            shell(0,
                  "rm -f r.json; assay run -b %s --suite %s --waivers "
                  "$ASSAY_SOURCE/conformance/backends/%s/known.waivers -o r.json; test $? -le 1",
                  *backend, setting("ASSAY_SUITE", "smoke"), name);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_failure_is_explained),
        cmocka_unit_test(every_witness_still_fails),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
