#include "conformance/report/certificate.h"

#include "vectors/suite.h"

static bool is_record_of(const json_t *record, const char *line) {
    if (strcmp(json_text(record, "case"), line) == 0) {
        return true;
    }
    g_autoptr(Case) c = case_parse(line, NULL);
    g_autofree char *canonical = c ? case_format(c) : NULL;
    return g_strcmp0(json_text(record, "case"), canonical) == 0;
}

/* A run with --op or --type also names its suite, so only the cases themselves can tell. */
static bool holds_full_suite(const json_t *cases, int64_t seed) {
    size_t position = 0;
    for (int32_t i = 0; assay_operator_at(i); i++) {
        const assay_operator *op = assay_operator_at(i);
        g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
        g_autoptr(GPtrArray) entries = entries_new();
        for (char **signature = signatures; *signature; signature++) {
            suite_generate(entries, SUITE_FULL, seed, op, *signature);
        }
        for (guint j = 0; j < entries->len; j++) {
            const Entry *entry = g_ptr_array_index(entries, j);
            if (!is_record_of(json_array_get(cases, position++), entry->line)) {
                return false;
            }
        }
    }
    return position == json_array_size(cases);
}

const char *run_shortfall(const json_t *results) {
    if (strcmp(json_text(results, "suite"), suite_names[SUITE_FULL]) != 0) {
        return "not the full suite";
    }
    if (!json_is_true(json_object_get(results, "complete"))) {
        return "the run was cut short";
    }
    if (strcmp(json_text(results, "spec_version"), ASSAY_SPEC_VERSION) != 0) {
        return "another version of the specification";
    }
    return holds_full_suite(json_object_get(results, "cases"), json_count(results, "seed"))
               ? NULL
               : "not every case of the full suite";
}
