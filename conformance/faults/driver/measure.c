#include "conformance/faults/driver/measure.h"

#include "assay/words.h"
#include "conformance/runner/run.h"
#include "vectors/suite.h"

/* A fault that hangs need not be waited for as long as a slow kernel. */
#define HANG_TIMEOUT 2.0
#define TIMEOUT 120.0

/* The records of the entries under the plug-in's option `role=name`. */
static json_t *run_plugin(const char *role, const char *name, double timeout, RunPlan plan,
                          GError **error) {
    g_autofree char *plugin = program_file("faults.so");
    g_autofree char *given = g_strdup_printf("%s:%s=%s", plugin, role, name);
    g_autoptr(Backend) backend = backend_new(given, NULL, timeout, error);
    if (!backend) {
        return NULL;
    }
    g_free(backend->command[0]);
    backend->command[0] = program_file("../assay-worker");
    plan.backend = backend;
    plan.jobs = 1;
    plan.quiet = true;
    GError *trouble = NULL;
    g_autoptr(json_t) records = run_cases(&plan, NULL, &trouble);
    if (trouble) {
        g_propagate_prefixed_error(error, trouble, "%s: ", name);
        return NULL;
    }
    return g_steal_pointer(&records);
}

/* Sets `found` to the first entry that fails, or NULL. The kernel must pass that case without the
 * fault, or the failure would say nothing about the fault. */
static bool find_failure(const Fault *fault, const GPtrArray *entries, const Entry **found,
                         GError **error) {
    RunPlan plan = {.entries = entries, .level = fault->level, .fail_fast = true};
    const double timeout = strcmp(fault->clause, "RUN-2") == 0 ? HANG_TIMEOUT : TIMEOUT;
    g_autoptr(json_t) records = run_plugin("fault", fault->name, timeout, plan, error);
    const size_t count = json_array_size(records);
    *found = NULL;
    if (count == 0 || !verdict_is_failure(record_verdict(json_array_get(records, count - 1)))) {
        return records != NULL;
    }
    *found = g_ptr_array_index(entries, count - 1);
    g_autoptr(GPtrArray) one = entries_new();
    entries_add(one, g_strdup((*found)->line), NULL);
    plan.entries = one;
    g_autoptr(json_t) control = run_plugin("control", fault->name, timeout, plan, error);
    return control &&
           (record_verdict(json_array_get(control, 0)) == VERDICT_PASS ||
            REJECT(error, "%s: this case does not pass without the fault: %s\n  %s", fault->name,
                   (*found)->line, json_text(json_array_get(control, 0), "message")));
}

bool check_witness(const Fault *fault, GError **error) {
    g_autoptr(GPtrArray) entries = entries_new();
    entries_add(entries, g_strjoin(" ", fault->op, fault->witness, NULL), NULL);
    const Entry *found;
    return find_failure(fault, entries, &found, error) &&
           (found || REJECT(error, "%s: its witness does not fail", fault->name));
}

bool measure_fault(const Fault *fault, int64_t seed, json_t *row, GError **error) {
    for (int32_t suite = 0; suite_names[suite]; suite++) {
        if (suite == SUITE_LARGE && fault->kind != SIZE) {
            continue;
        }
        g_autoptr(GPtrArray) entries = entries_new();
        suite_generate(entries, (Suite)suite, seed, assay_operator_named(fault->op),
                       fault->signature);
        const Entry *found = NULL;
        if (entries->len > 0 && !find_failure(fault, entries, &found, error)) {
            return false;
        }
        record_set_text(row, suite_names[suite], found ? found->line : NULL);
    }
    return true;
}

static bool serves(const Honest *honest, const char *op, const char *signature) {
    for (const assay_kernel *kernel = honest->kernels; kernel->op; kernel++) {
        if (strcmp(kernel->op, op) == 0 && assay_has_word(kernel->signatures, signature)) {
            return true;
        }
    }
    return false;
}

json_t *measure_honest(const Honest *honest, bool full, int64_t seed, GError **error) {
    g_autoptr(GPtrArray) entries = entries_new();
    for (int32_t i = 0; assay_operator_at(i); i++) {
        const assay_operator *op = assay_operator_at(i);
        g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
        for (char **signature = signatures; *signature; signature++) {
            if (serves(honest, op->name, *signature)) {
                suite_generate(entries, full ? SUITE_FULL : SUITE_SMOKE, seed, op, *signature);
            }
        }
    }
    const RunPlan plan = {.entries = entries, .level = honest->level};
    g_autoptr(json_t) records = run_plugin("honest", honest->name, TIMEOUT, plan, error);
    if (!records) {
        return NULL;
    }
    g_autoptr(json_t) alarms = json_array();
    json_int_t judged = 0;
    size_t position;
    json_t *record;
    json_array_foreach(records, position, record) {
        judged += record_verdict(record) != VERDICT_UNSUPPORTED;
        if (verdict_is_failure(record_verdict(record))) {
            json_array_append(alarms, json_object_get(record, "case"));
        }
    }
    if (judged == 0) {
        set_input_error(error, "%s declined every case", honest->name);
        return NULL;
    }
    return json_pack("{sI sO}", "cases", judged, "alarms", alarms);
}
