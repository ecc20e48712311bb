/* The arrays go to the store and the manifest to a draft, whose renaming is the only step that
 * replaces an earlier bundle. */
#include "vectors/bundle.h"

#include <stdio.h>
#include <unistd.h>

#include "vectors/array_store.h"
#include "vectors/case_json.h"
#include "vectors/files.h"
#include "vectors/folder.h"
#include "vectors/jobs.h"
#include "vectors/manifest.h"
#include "vectors/policy.h"

#define DRAFT ".assay-draft"

typedef struct {
    const BundlePlan *plan;
    ArrayStore *store;
    const char *draft_path;
    GMutex lock; /* for the members below */
    FILE *draft;
    json_t **waiting; /* the cases that are ready before their turn */
    guint written;
    GHashTable *ids;
    GChecksum *digest;
} Writer;

const char *bundle_new_id(GHashTable *ids, const json_t *described) {
    const char *line = json_string_value(json_object_get(described, "case"));
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, line, -1);
    g_auto(GStrv) words = g_strsplit(line, " ", 3);
    char *id = g_strdup_printf("%s-%s-%.12s", words[0], words[1], digest);
    const guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(ids, id));
    if (earlier) {
        char *first = id;
        id = g_strdup_printf("%s-%u", first, earlier + 1);
        g_hash_table_insert(ids, first, GUINT_TO_POINTER(earlier + 1)); // NOLINT(*-int-to-ptr)
    }
    g_hash_table_insert(ids, id, GUINT_TO_POINTER(1)); // NOLINT(*-int-to-ptr)
    return id;
}

static bool add_file(ArrayStore *store, GBytes *bytes, json_t *object, const char *key,
                     GError **error) {
    const char *path = store_put(store, bytes, error);
    return path && json_object_set_new(object, key, json_string(path)) == 0;
}

static bool add_inputs(ArrayStore *store, const Case *c, json_t *described, GError **error) {
    const json_t *tensors = json_object_get(described, "tensors");
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        assay_tensor copy = *case_tensor(c, slot);
        if (copy.type == ASSAY_ABSENT) {
            continue;
        }
        g_autoptr(GBytes) bytes = npy_new(&copy, error);
        if (!bytes) {
            return false;
        }
        memcpy(copy.data, case_tensor(c, slot)->data, (size_t)assay_tensor_span(&copy));
        if (!add_file(store, bytes, json_object_get(tensors, case_tensor_name(c, slot)), "file",
                      error)) {
            return false;
        }
    }
    return true;
}

static bool add_answers(const Writer *writer, const Case *c, int32_t threads, json_t *described,
                        GError **error) {
    assay_policy policy = writer->plan->policy;
    const char *declared = json_string_value(json_object_get(described, "declarations"));
    g_auto(AnswerKey) key = {0};
    bool done =
        (!declared || parse_policy_text(level_name(policy.level), declared, &policy, error)) &&
        answer_key_compute(&key, c, &policy, threads, error) &&
        add_file(writer->store, key.parts[ANSWER_OUT]->bytes,
                 json_object_get(json_object_get(described, "tensors"), "out"), "file", error);
    for (int32_t part = ANSWER_LO; done && part < ANSWER_COUNT && key.parts[part]; part++) {
        done = add_file(writer->store, key.parts[part]->bytes, described, answer_part_names[part],
                        error);
    }
    json_t *cites = json_array();
    for (guint i = 0; done && i < key.cites->len; i++) {
        json_array_append_new(cites, json_string(g_ptr_array_index(key.cites, i)));
    }
    json_object_set_new(described, "cites", cites);
    return done;
}

/* Takes a case, and writes all whose turn has come. */
static bool list_case(Writer *writer, guint position, json_t *described, GError **error) {
    const BundlePlan *plan = writer->plan;
    g_mutex_lock(&writer->lock);
    writer->waiting[position] = described;
    for (; writer->waiting[writer->written]; writer->written++) {
        json_t *next = g_steal_pointer(&writer->waiting[writer->written]);
        digest_line(writer->digest, json_string_value(json_object_get(next, "case")));
        fprintf(writer->draft, "%s\n{\"id\":\"%s\",", writer->written ? "," : "",
                bundle_new_id(writer->ids, next));
        json_dumpf(next, writer->draft, JSON_COMPACT | JSON_EMBED);
        fputc('}', writer->draft);
        json_decref(next);
    }
    const bool going = (!ferror(writer->draft) || cannot_write(writer->draft_path, error)) &&
                       (!plan->advance || plan->advance(plan->context, error));
    g_mutex_unlock(&writer->lock);
    return going;
}

static bool write_case(void *context, guint position, int32_t threads, GError **error) {
    Writer *writer = context;
    const BundlePlan *plan = writer->plan;
    const Entry *entry = g_ptr_array_index(plan->entries, position);
    g_autoptr(Case) c = case_parse(entry->line, error);
    if (!c || !case_load(c, threads, error)) {
        g_prefix_error(error, "%.300s: ", entry->line);
        return false;
    }
    json_t *described = case_json(c);
    json_object_set_new(described, "clauses", words_json(entry->clauses));
    json_object_update(described, json_array_get(plan->extras, position));
    if (!add_inputs(writer->store, c, described, error) ||
        !(plan->inputs_only || add_answers(writer, c, threads, described, error))) {
        json_decref(described);
        return false;
    }
    return list_case(writer, position, described, error);
}

static bool write_draft(Writer *writer, GError **error) {
    const BundlePlan *plan = writer->plan;
    g_autofree char *declared = declarations_text(&plan->policy.declarations);
    json_t *head = json_pack("{si ss ss ss sb}", "format", MANIFEST_FORMAT, "spec_version",
                             ASSAY_SPEC_VERSION, "level", level_name(plan->policy.level),
                             "declarations", declared, "answers_withheld", plan->inputs_only);
    json_object_update(head, plan->head);
    fputc('{', writer->draft);
    json_dumpf(head, writer->draft, JSON_EMBED);
    json_decref(head);
    fputs(",\n\"cases\": [", writer->draft);
    const bool listed = for_each_job(plan->entries->len, plan->jobs, write_case, writer, error);
    fprintf(writer->draft, "\n],\n\"digest\": \"%s\"}\n", g_checksum_get_string(writer->digest));
    for (guint i = writer->written; i < plan->entries->len; i++) {
        json_decref(writer->waiting[i]);
    }
    const bool sound = !ferror(writer->draft);
    const bool closed = fclose(writer->draft) == 0;
    return listed && ((sound && closed) || cannot_write(writer->draft_path, error));
}

bool bundle_write(const BundlePlan *plan, GError **error) {
    ArrayStore *store =
        claim_folder(BUNDLE_KIND, plan->folder, error) ? store_open(plan->folder, error) : NULL;
    if (!store) {
        return false;
    }
    g_autofree char *draft = g_build_filename(plan->folder, DRAFT, NULL);
    g_autofree char *manifest = g_build_filename(plan->folder, MANIFEST_NAME, NULL);
    g_autofree json_t **waiting = g_new0(json_t *, plan->entries->len + 1);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    unlink(draft);
    Writer writer = {
        plan,       store,           draft, .draft = fopen(draft, "wbxe"), .waiting = waiting,
        .ids = ids, .digest = digest};
    g_mutex_init(&writer.lock);
    const bool done = (writer.draft || cannot_write(draft, error)) && write_draft(&writer, error) &&
                      (!g_file_test(manifest, G_FILE_TEST_EXISTS) || store_sync(store, error)) &&
                      (rename(draft, manifest) == 0 || cannot_write(manifest, error));
    g_mutex_clear(&writer.lock);
    unlink(draft);
    store_close(store, done);
    return done;
}
