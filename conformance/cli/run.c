/* assay run */
#include "conformance/cli/conclusion.h"
#include "conformance/cli/save.h"
#include "conformance/cli/selection.h"
#include "conformance/cli/target.h"

static ExitStatus run(Invocation *invocation, GError **error) {
    TargetOptions target = {0};
    SelectionOptions chosen = {0};
    g_auto(Conclusion) conclusion = {0};
    char *save = NULL;
    gboolean observe = FALSE;
    gboolean fail_fast = FALSE;
    gboolean no_shrink = FALSE;
    const GOptionEntry options[] = {
        BACKEND_OPTION(target),
        SELECTION_OPTIONS(chosen),
        TARGET_OPTIONS(target),
        CONCLUSION_OPTIONS(conclusion),
        TEXT_OPTION("save", 0, &save, "DIR", "Writes the failing and minimal cases as a bundle"),
        FLAG_OPTION("observe", &observe, "Reports rounding, worst errors, subnormals and NaN"),
        FLAG_OPTION("fail-fast", &fail_fast, "Stops at the first failure"),
        NO_SHRINK_OPTION(&no_shrink),
        G_OPTION_ENTRY_NULL,
    };
    if (!parse_only_options(invocation, options, error) ||
        !conclusion_prepare(&conclusion, error) || (save && !check_save(save, error))) {
        return EXIT_BAD_INPUT;
    }
    RunPlan plan = {.waivers = conclusion.waivers,
                    .observe = observe,
                    .fail_fast = fail_fast,
                    .investigate = !no_shrink};
    g_autoptr(Backend) backend = parse_target(&target, &plan, error);
    g_auto(Selection) selection = {0};
    if (!backend || !select_cases(&chosen, &selection, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(json_t) results = results_new("run", plan.level);
    plan.results = results;
    plan.echo_output = !selection.suite;
    if (!run_target(invocation, &target, &selection, &plan, &conclusion, error)) {
        return EXIT_BAD_INPUT;
    }
    /* Before anything is printed, so that it is not lost if the reader has gone. */
    if (save) {
        save_failures(results, &plan, save, error);
    }
    return conclude(results, &conclusion, g_steal_pointer(error), error);
}

const Command run_command = {
    "run", "", "Checks a backend's kernels on a suite, or on chosen cases",
    "assay run -b simd:isa=avx2 --suite smoke --op conv2d,add -o results.json", run};
