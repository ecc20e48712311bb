/* assay merge */
#include "conformance/report/merge.h"

#include "conformance/cli/conclusion.h"

static ExitStatus merge(Invocation *invocation, GError **error) {
    g_auto(Conclusion) conclusion = {0};
    const GOptionEntry options[] = {CONCLUSION_OPTIONS(conclusion), G_OPTION_ENTRY_NULL};
    char **paths = parse_options(invocation, options, NULL, error);
    bool valid = paths && (*paths || REJECT(error, "name the results files of the shards")) &&
                 conclusion_prepare(&conclusion, error);
    for (char **path = paths; valid && *path; path++) {
        valid = conclusion_spares(&conclusion, *path, error);
    }
    g_autoptr(json_t) results = valid ? merge_shards(paths, conclusion.waivers, error) : NULL;
    if (!results || !conclusion_inherit(&conclusion, results, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *gaps = merge_gaps(results);
    GError *trouble = NULL;
    if (gaps) {
        set_input_error(&trouble, "the results are incomplete: %s", gaps);
    }
    return conclude(results, &conclusion, trouble, error);
}

const Command merge_command = {
    "merge", "RESULTS...", "Puts the results of shards together as those of one run",
    "assay merge shard-*.json -o results.json --junit results.xml", merge};
