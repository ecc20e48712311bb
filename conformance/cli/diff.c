/* assay diff */
#include <stdio.h>

#include "conformance/cli/command.h"
#include "conformance/report/diff_text.h"

#define DEFAULT_GROWTH 1.25

static bool parse_growth(const char *text, double *growth, GError **error) {
    g_autoptr(GArray) values = text ? parse_numbers(text, false, NULL) : NULL;
    *growth = !text                        ? DEFAULT_GROWTH
              : values && values->len == 1 ? g_array_index(values, double, 0)
                                           : 0;
    return (*growth >= 1 && *growth <= 1e6) ||
           REJECT(error, "--growth is a factor from 1 to 1000000");
}

static ExitStatus diff(Invocation *invocation, GError **error) {
    char *growth_text = NULL;
    gboolean all = FALSE;
    const GOptionEntry options[] = {
        FLAG_OPTION("all", &all, "Lists every changed case, and not an example of each group"),
        TEXT_OPTION("growth", 0, &growth_text, "FACTOR",
                    "How much an error may grow; " G_STRINGIFY(DEFAULT_GROWTH) " by default"),
        G_OPTION_ENTRY_NULL,
    };
    char **paths = parse_options(invocation, options, NULL, error);
    double growth;
    const bool valid =
        paths &&
        (g_strv_length(paths) == 2 || REJECT(error, "name two results files, OLD and NEW")) &&
        parse_growth(growth_text, &growth, error);
    g_autoptr(json_t) old = valid ? results_load(paths[0], error) : NULL;
    g_autoptr(json_t) new = old ? results_load_beside(paths[1], old, error) : NULL;
    if (!new) {
        return EXIT_BAD_INPUT;
    }
    /* Under other rules, a verdict that differs says nothing about the kernel. */
    if (!members_agree(old, new, (const char *[]){"spec_version", "level", NULL}, error)) {
        g_prefix_error(error, "%s and %s cannot be compared: ", paths[0], paths[1]);
        return EXIT_BAD_INPUT;
    }
    g_auto(Diff) changes = diff_results(old, new, growth);
    print_diff(&changes, all);
    const int64_t regressions = diff_regressions(&changes);
    if (regressions) {
        printf("REGRESSED: %" PRId64 " change%s for the worse.\n", regressions,
               regressions == 1 ? "" : "s");
    }
    if (!diff_is_whole(&changes, error)) {
        g_prefix_error(error, "%s and %s cannot be fully compared: ", paths[0], paths[1]);
        return EXIT_BAD_INPUT;
    }
    fputs(regressions ? "" : "No regression.\n", stdout);
    return regressions ? EXIT_SOMETHING_FAILED : EXIT_NOTHING_FAILED;
}

const Command diff_command = {
    "diff", "OLD NEW", "Lists what changed between two results files, and fails on a regression",
    "assay diff baseline.json results.json", diff};
