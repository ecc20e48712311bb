#include "conformance/faults/driver/clause_index.h"

#include "vectors/clauses.h"
#include "vectors/suite.h"

#define MOST_SAMPLES 5

static void count_case(json_t *entry, const assay_operator *op, const char *line) {
    const int64_t earlier = json_count(entry, "cases");
    json_integer_set(json_object_get(entry, "cases"), earlier + 1);
    json_t *operators = json_object_get(entry, "operators");
    const json_t *last = json_array_get(operators, json_array_size(operators) - 1);
    if (g_strcmp0(json_string_value(last), op->name) != 0) {
        json_array_append_new(operators, json_string(op->name));
    }
    /* The latest cases whose numbers are powers of two lie far apart, whatever the count. */
    json_t *samples = json_object_get(entry, "samples");
    if ((earlier & (earlier - 1)) == 0) {
        json_array_append_new(samples, json_string(line));
    }
    if (json_array_size(samples) > MOST_SAMPLES) {
        json_array_remove(samples, 1);
    }
}

static void count_signature(json_t *index, const assay_operator *op, const char *signature) {
    g_autoptr(GPtrArray) entries = entries_new();
    g_auto(GStrv) common = g_strsplit(COMMON_CLAUSES, " ", -1);
    suite_generate(entries, SUITE_FULL, 0, op, signature);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = g_ptr_array_index(entries, i);
        g_auto(GStrv) aims = g_strsplit(entry->clauses, " ", -1);
        for (char **id = common; *id; id++) {
            count_case(json_object_get(index, *id), op, entry->line);
        }
        for (char **id = aims; *id; id++) {
            /* A case may name a clause twice. */
            if (!g_strv_contains((const char *const *)common, *id) &&
                !g_strv_contains((const char *const *)id + 1, *id)) {
                count_case(json_object_get(index, *id), op, entry->line);
            }
        }
    }
}

json_t *clause_index(const json_t *faults) {
    json_t *index = json_object();
    for (const Clause *clause = clauses; clause->id; clause++) {
        json_object_set_new(
            index, clause->id,
            json_pack("{si s[] s[] s[]}", "cases", 0, "operators", "samples", "faults"));
    }
    for (int32_t i = 0; assay_operator_at(i); i++) {
        g_auto(GStrv) signatures = g_strsplit(assay_operator_at(i)->signatures, " ", -1);
        for (char **signature = signatures; *signature; signature++) {
            count_signature(index, assay_operator_at(i), *signature);
        }
    }
    size_t position;
    json_t *fault;
    json_array_foreach(faults, position, fault) {
        json_array_append(
            json_object_get(json_object_get(index, json_text(fault, "clause")), "faults"), fault);
    }
    return index;
}
