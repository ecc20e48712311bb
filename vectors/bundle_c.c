/* Choosing the cases that fit in a budget, and writing them as C. */
#include <assay_vectors.inc>

#include "vectors/bundle.h"
#include "vectors/c_source.h"
#include "vectors/case_json.h"
#include "vectors/folder.h"
#include "vectors/policy.h"

/* The checker's code and the definitions that follow the cases. */
#define CHECKER_BYTES 2048
#define POINTER_BYTES 8
/* A case that takes more than this part of the budget waits for the others. */
#define LARGE_SHARE 16
/* Every case has at least this much beside its elements. */
#define LEAST_OVERHEAD 448

typedef struct {
    guint position;
    int64_t least_bytes;
    guint tier; /* small before large, and then mandatory before optional */
    guint turn; /* among the cases of its operator, signature and tier */
    guint shuffle;
} Candidate;

typedef struct {
    const BundlePlan *plan;
    int64_t max_bytes;
    int64_t used;     /* but for the output's room */
    int64_t out_room; /* in bytes */
    int64_t least_refused;
    GHashTable *ids;
    GString **sources; /* for each entry, or NULL if it is left out */
} Image;

static gint compare(guint a, guint b) {
    return (a > b) - (a < b);
}

static gint by_shuffle(gconstpointer left, gconstpointer right) {
    return compare(((const Candidate *)left)->shuffle, ((const Candidate *)right)->shuffle);
}

static gint by_turn(gconstpointer left, gconstpointer right) {
    const Candidate *a = left;
    const Candidate *b = right;
    return 2 * compare(a->tier, b->tier) + compare(a->turn, b->turn);
}

static Case *parse_entry(const BundlePlan *plan, guint position, GError **error) {
    return case_parse(((const Entry *)g_ptr_array_index(plan->entries, position))->line, error);
}

/* The signatures take turns, and each offers its cases in a scattered order, so that a small budget
 * still gets some of everything. */
static GArray *rank_candidates(const BundlePlan *plan, int64_t max_bytes, GError **error) {
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
    for (guint position = 0; position < plan->entries->len; position++) {
        g_autoptr(Case) c = parse_entry(plan, position, error);
        if (!c) {
            return NULL;
        }
        Candidate candidate = {position, LEAST_OVERHEAD, .shuffle = position * 2654435761U};
        for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
            const assay_tensor *tensor = case_tensor(c, slot);
            candidate.least_bytes += tensor->type == ASSAY_ABSENT ? 0 : assay_tensor_span(tensor);
        }
        candidate.tier =
            2 * (candidate.least_bytes > max_bytes / LARGE_SHARE) + (c->problem.needs != 0);
        g_array_append_val(candidates, candidate);
        g_ptr_array_add(groups, g_strdup_printf("%s %s %u", c->problem.op, c->traits.signature,
                                                candidate.tier));
    }
    g_array_sort(candidates, by_shuffle);
    json_t *turns = json_object();
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        const char *group = g_ptr_array_index(groups, candidate->position);
        candidate->turn = (guint)json_integer_value(json_object_get(turns, group));
        json_object_set_new(turns, group, json_integer(candidate->turn + 1));
    }
    json_decref(turns);
    g_array_sort(candidates, by_turn);
    return g_steal_pointer(&candidates);
}

/* Takes a case if it fits. */
static bool offer(Image *image, const Candidate *candidate, GError **error) {
    const BundlePlan *plan = image->plan;
    if (image->used + image->out_room + candidate->least_bytes > image->max_bytes) {
        image->least_refused = MIN(image->least_refused, image->used + candidate->least_bytes);
        return true;
    }
    g_autoptr(Case) c = parse_entry(plan, candidate->position, error);
    g_auto(AnswerKey) key = {0};
    if (!c || !case_load(c, plan->jobs, error) ||
        !answer_key_compute(&key, c, &plan->policy, plan->jobs, error)) {
        return false;
    }
    g_autoptr(GString) source = g_string_new(NULL);
    json_t *described = case_json(c);
    const int64_t used = image->used + POINTER_BYTES +
                         append_c_case(source, candidate->position,
                                       bundle_new_id(image->ids, described), c, described, &key);
    json_decref(described);
    const int64_t out_room = MAX(image->out_room, (assay_tensor_span(&c->problem.out) + 3) / 4 * 4);
    if (used + out_room > image->max_bytes) {
        image->least_refused = MIN(image->least_refused, used + out_room);
        return true;
    }
    image->used = used;
    image->out_room = out_room;
    image->sources[candidate->position] = g_steal_pointer(&source);
    return true;
}

static void append_ending(GString *source, const Image *image, guint kept) {
    const assay_policy *policy = &image->plan->policy;
    g_autofree char *declared = declarations_text(&policy->declarations);
    g_autofree char *text =
        g_strconcat("specification " ASSAY_SPEC_VERSION ", level ", level_name(policy->level),
                    *declared ? ", " : "", declared, NULL);
    const int64_t bytes = image->out_room;
    g_string_append_printf(source,
                           "static union { float f32[%" PRId64 "]; int32_t s32[%" PRId64
                           "]; int16_t s16[%" PRId64 "]; uint8_t u8[%" PRId64 "]; } out;\n"
                           "void *const assay_vectors_out = &out;\n"
                           "const uint32_t assay_vector_count = %u;\n"
                           "const uint32_t assay_vectors_left_out = %u;\n"
                           "const char assay_vectors_policy[] = ",
                           bytes / 4, bytes / 4, bytes / 2, bytes, kept,
                           image->plan->entries->len - kept);
    append_c_string(source, text);
    g_string_append(source, ";\n");
}

static bool write_in(const char *folder, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool write_image(const Image *image, CBundleSize *size, GError **error) {
    const BundlePlan *plan = image->plan;
    g_autoptr(GString) source = g_string_new(
        "/* Written by 'assay vectors --format c'. */\n#include \"assay_vectors.h\"\n\n");
    g_autoptr(GString) table = g_string_new("const assay_vector *const assay_vectors[] = {\n");
    g_autoptr(GString) left_out = g_string_new(NULL);
    *size = (CBundleSize){0, image->used + image->out_room};
    for (guint i = 0; i < plan->entries->len; i++) {
        if (image->sources[i]) {
            g_string_append(source, image->sources[i]->str);
            g_string_append_printf(table, "    &case_%u,\n", i);
            size->kept++;
        } else {
            g_string_append_printf(left_out, "%s\n",
                                   ((const Entry *)g_ptr_array_index(plan->entries, i))->line);
        }
    }
    if (size->kept == 0) {
        return REJECT(error,
                      "no case fits in --max-bytes %" PRId64 "; the smallest takes %" PRId64
                      " or more",
                      image->max_bytes, image->least_refused);
    }
    g_string_append(g_string_append(source, table->str), "};\n");
    append_ending(source, image, size->kept);
    g_autofree char *stage = make_unique_folder(g_get_tmp_dir(), "assay-XXXXXX", error);
    if (!stage) {
        return false;
    }
    const bool done = write_in(stage, "assay_vectors.h", assay_vectors_header, error) &&
                      write_in(stage, "assay_vectors.c", source->str, error) &&
                      write_in(stage, C_LEFT_OUT, left_out->str, error) &&
                      check_folder(C_BUNDLE_KIND, plan->folder, error) &&
                      publish_folder(C_BUNDLE_KIND, stage, plan->folder, error);
    remove_tree(stage);
    return done;
}

bool bundle_write_c(const BundlePlan *plan, int64_t max_bytes, CBundleSize *size, GError **error) {
    g_autoptr(GArray) candidates = rank_candidates(plan, max_bytes, error);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree GString **sources = g_new0(GString *, plan->entries->len);
    Image image = {plan, max_bytes, CHECKER_BYTES, 0, INT64_MAX, ids, sources};
    bool done = candidates != NULL;
    for (guint i = 0; done && i < candidates->len; i++) {
        done = offer(&image, &g_array_index(candidates, Candidate, i), error);
    }
    done = done && write_image(&image, size, error);
    for (guint i = 0; i < plan->entries->len; i++) {
        if (sources[i]) {
            g_string_free(sources[i], TRUE);
        }
    }
    return done;
}
