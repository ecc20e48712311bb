#include "conformance/cli/save.h"

#include <stdio.h>

#include "conformance/report/record.h"
#include "vectors/bundle.h"
#include "vectors/folder.h"

typedef struct {
    GPtrArray *entries;
    json_t *extras;
    GHashTable *seen;
} Saved;

bool check_save(const char *folder, GError **error) {
    return check_folder(BUNDLE_KIND, folder, error);
}

/* `key` is the member of the record that has the line. */
static void add_line(Saved *saved, const json_t *record, const char *key, const char *aims,
                     const char *saved_as) {
    const char *line = json_text(record, key);
    const char *declarations = json_text(record, "declarations");
    if (*line && g_hash_table_add(saved->seen, g_strconcat(declarations, "\n", line, NULL))) {
        entries_add(saved->entries, g_strdup(line), g_strdup(aims));
        json_array_append_new(saved->extras, json_pack("{ss ss}", "saved_as", saved_as,
                                                       "declarations", declarations));
    }
}

static void gather(const json_t *cases, Saved *saved) {
    size_t position;
    const json_t *record;
    json_array_foreach(cases, position, record) {
        const json_t *shrunk = json_object_get(record, "shrunk");
        add_line(saved, shrunk, "case", NULL, "minimal");
        add_line(saved, shrunk, "variant", NULL, "variant");
    }
    json_array_foreach(cases, position, record) {
        if (verdict_is_failure(record_verdict(record))) {
            add_line(saved, record, "case", json_text(record, "aims"), "failing");
            add_line(saved, record, "variant", NULL, "variant");
        }
    }
}

void save_failures(const json_t *results, const RunPlan *plan, const char *folder, GError **error) {
    g_autoptr(GPtrArray) entries = entries_new();
    g_autoptr(json_t) extras = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gather(json_object_get(results, "cases"), &(Saved){entries, extras, seen});
    g_autofree char *name = printable(folder, -1);
    if (entries->len == 0) {
        fprintf(stderr, "No case failed, so %s was left as it was.\n", name);
        return;
    }
    const BundlePlan bundle = {.folder = folder,
                               .entries = entries,
                               .policy = {.level = plan->level},
                               .extras = extras,
                               .jobs = plan->jobs};
    g_autoptr(GError) cause = NULL;
    if (bundle_write(&bundle, &cause)) {
        fprintf(stderr, "Saved %u case%s in %s.\n", entries->len, entries->len == 1 ? "" : "s",
                name);
    } else if (*error) {
        g_prefix_error(error, "--save: %s; ", cause->message);
    } else {
        set_input_error(error, "--save: %s", cause->message);
    }
}
