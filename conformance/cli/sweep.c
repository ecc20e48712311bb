/* assay sweep */
#include "conformance/cli/conclusion.h"
#include "conformance/cli/selection.h"
#include "conformance/cli/target.h"
#include "conformance/report/sweeps.h"

static bool add_sweeps(GPtrArray *entries, char **ops, const char *type, char **keys,
                       GError **error) {
    if (!ops || !type) {
        return REJECT(error, "name the operator with --op, and the type of its input with --type");
    }
    g_autoptr(GString) rest = g_string_new(type);
    for (char **key = keys; *key; key++) {
        g_autofree char *word = quoted(*key);
        g_string_append_printf(rest, " %s", word);
    }
    g_autofree char *list = g_strjoinv(",", ops);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (char **name = names; *name; name++) {
        const assay_operator *op = parse_operator(g_strstrip(*name), error);
        g_autofree char *line = op ? g_strconcat(op->name, " ", rest->str, NULL) : NULL;
        if (!op ||
            (g_hash_table_add(seen, (gpointer)op) && !sweep_generate(entries, line, error))) {
            return false;
        }
    }
    return entries->len > 0 || REJECT(error, "--op is empty");
}

static ExitStatus sweep(Invocation *invocation, GError **error) {
    TargetOptions target = {0};
    g_auto(Conclusion) conclusion = {0};
    GStrv ops = NULL;
    char *type = NULL;
    char *shard = NULL;
    gboolean no_shrink = FALSE;
    const GOptionEntry options[] = {
        BACKEND_OPTION(target),
        LIST_OPTION("op", 0, &ops, "OP,...",
                    "Unary operators, such as activations and conversions"),
        TEXT_OPTION("type", 0, &type, "T", "The type of the input"),
        SHARD_OPTION(&shard),
        TARGET_OPTIONS(target),
        CONCLUSION_OPTIONS(conclusion),
        NO_SHRINK_OPTION(&no_shrink),
        G_OPTION_ENTRY_NULL,
    };
    char **keys = parse_options(invocation, options, NULL, error);
    g_auto(Selection) selection = {.entries = entries_new()};
    if (!keys || !conclusion_prepare(&conclusion, error) ||
        !add_sweeps(selection.entries, ops, type, keys, error) ||
        !take_shard(shard, selection.entries, &selection.shard, error)) {
        return EXIT_BAD_INPUT;
    }
    RunPlan plan = {.waivers = conclusion.waivers, .sweeping = true, .investigate = !no_shrink};
    g_autoptr(Backend) backend = parse_target(&target, &plan, error);
    g_autoptr(json_t) results = results_new("sweep", plan.level);
    plan.results = results;
    return backend && run_target(invocation, &target, &selection, &plan, &conclusion, error)
               ? conclude(results, &conclusion, g_steal_pointer(error), error)
               : EXIT_BAD_INPUT;
}

const Command sweep_command = {
    "sweep", "[KEY=VALUE...]", "Checks a unary operator on every bit pattern of its input",
    "assay sweep -b opencl --op elu --type f32 alpha=0.5 -o elu.json", sweep};
