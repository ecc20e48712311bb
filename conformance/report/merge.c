#include "conformance/report/merge.h"

#include "conformance/report/findings.h"
#include "conformance/report/waivers.h"

#define MOST_NAMED_SHARDS 20

typedef struct {
    const char *path;
    json_t *results; /* NULL if the shard is missing */
} Part;

static void part_clear(gpointer part) {
    json_decref(((Part *)part)->results);
}

static int64_t shard_count(const json_t *results, const char *member) {
    return json_count(json_object_get(results, "shard"), member);
}

/* Shard I of N has the cases I, I + N, I + 2N and so on. */
static int64_t cases_lacking(const json_t *results) {
    const int64_t rest = shard_count(results, "cases") - shard_count(results, "index");
    return rest / shard_count(results, "count") + 1 -
           (int64_t)json_array_size(json_object_get(results, "cases"));
}

static bool check_shard(const json_t *results, GError **error) {
    const int64_t index = shard_count(results, "index");
    const int64_t count = shard_count(results, "count");
    if (!json_object_get(results, "shard")) {
        return REJECT(error, "it is not a shard; merge takes the results of runs with --shard I/N");
    }
    if (index < 1 || index > count || count > MOST_SHARDS ||
        count > shard_count(results, "cases")) {
        return REJECT(error, "its member 'shard' is not valid");
    }
    return cases_lacking(results) >= 0 || REJECT(error, "it has more cases than its shard");
}

/* A library may lie at another path on each node. */
static json_t *libraries_of(const json_t *results) {
    json_t *set = json_object();
    const char *path;
    json_t *digest;
    json_object_foreach(json_object_get(json_object_get(results, "backend"), "libraries"), path,
                        digest) {
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *key = g_strjoin(" with SHA-256 ", name, json_string_value(digest), NULL);
        json_object_set_new(set, key, json_true());
    }
    return set;
}

static bool loaded_too(const json_t *results, const json_t *other, GError **error) {
    g_autoptr(json_t) own = libraries_of(results);
    g_autoptr(json_t) others = libraries_of(other);
    const char *library;
    json_t *value;
    json_object_foreach(own, library, value) {
        if (!json_object_get(others, library)) {
            return REJECT(error, "only one of them loaded %s", library);
        }
    }
    return true;
}

static bool have_same_waivers(const json_t *a, const json_t *b, GError **error) {
    const json_t *first = json_object_get(a, "waivers");
    const json_t *second = json_object_get(b, "waivers");
    bool same = json_array_size(first) == json_array_size(second);
    for (size_t i = 0; same && i < json_array_size(first); i++) {
        same = members_agree(json_array_get(first, i), json_array_get(second, i),
                             (const char *[]){"line", NULL}, NULL);
    }
    return same || REJECT(error, "they ran with different waivers");
}

static bool belong_together(const json_t *a, const json_t *b, GError **error) {
    static const char *const asked[] = {"spec_version", "source",   "level",   "suite",
                                        "seed",         "observed", "require", "answers_withheld",
                                        "declarations", NULL};
    const json_t *shards[] = {json_object_get(a, "shard"), json_object_get(b, "shard")};
    return members_agree(a, b, asked, error) &&
           members_agree(json_object_get(a, "backend"), json_object_get(b, "backend"),
                         (const char *[]){"name", "options", "version", "device", NULL}, error) &&
           loaded_too(a, b, error) && loaded_too(b, a, error) && have_same_waivers(a, b, error) &&
           (shard_count(a, "count") == shard_count(b, "count") ||
            REJECT(error,
                   "one is a shard of %" PRId64 " and the other of %" PRId64
                   ", so they may overlap",
                   shard_count(a, "count"), shard_count(b, "count"))) &&
           (members_agree(shards[0], shards[1], (const char *[]){"cases", "digest", NULL}, NULL) ||
            REJECT(error, "they are parts of different selections of cases"));
}

/* Gives `parts` an element for each shard. */
static bool load_parts(char *const *paths, GArray *parts, GError **error) {
    const json_t *first = NULL;
    for (char *const *path = paths; *path; path++) {
        g_autoptr(json_t) results = results_load(*path, error);
        if (!results) {
            return false;
        }
        if (!check_shard(results, error)) {
            g_prefix_error(error, "%s: ", *path);
            return false;
        }
        if (first && !belong_together(first, results, error)) {
            g_prefix_error(error, "%s and %s are not of one run: ", *paths, *path);
            return false;
        }
        g_array_set_size(parts, (guint)shard_count(results, "count"));
        Part *part = &g_array_index(parts, Part, shard_count(results, "index") - 1);
        if (part->results) {
            return REJECT(error, "%s and %s overlap: both are shard %" PRId64 "/%u", part->path,
                          *path, shard_count(results, "index"), parts->len);
        }
        *part = (Part){*path, g_steal_pointer(&results)};
        first = first ? first : part->results;
    }
    return true;
}

static json_t *interleaved_cases(const json_t *shards) {
    json_t *cases = json_array();
    bool more = true;
    for (size_t round = 0; more; round++) {
        more = false;
        for (size_t i = 0; i < json_array_size(shards); i++) {
            json_t *record =
                json_array_get(json_object_get(json_array_get(shards, i), "cases"), round);
            more = (record && json_array_append(cases, record) == 0) || more;
        }
    }
    return cases;
}

/* Beside a rival, a search that lost the lead's capabilities may have strayed to the rival's fault,
 * and would hide this one. */
static bool stands_for(const Lead *lead, const json_t *record) {
    return (json_object_get(record, "shrunk") || json_object_get(record, "note")) &&
           (!lead->has_rival ||
            members_agree(record, record_minimal(record), (const char *[]){"needs", NULL}, NULL));
}

/* Each shard repeated and shrank a failure for each of its own findings. One run would have done
 * so only for the findings of all the cases. */
static void keep_inquiries_of_one_run(json_t *cases) {
    static const char *const members[] = {"shrunk", "note", "after"};
    g_autoptr(json_t) inquired = json_copy(cases);
    size_t position;
    json_t *record;
    json_array_foreach(inquired, position, record) {
        if (verdict_is_fault(record_verdict(record))) {
            json_t *plain = json_copy(record);
            for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
                json_object_del(plain, members[i]);
            }
            json_array_set_new(cases, position, plain);
        }
    }
    g_autoptr(GArray) leads = leads_of(cases);
    for (guint i = 0; i < leads->len; i++) {
        const Lead *lead = &g_array_index(leads, Lead, i);
        for (guint j = 0; j < lead->positions->len; j++) {
            position = g_array_index(lead->positions, guint, j);
            if (stands_for(lead, json_array_get(inquired, position))) {
                json_array_set(cases, position, json_array_get(inquired, position));
                break;
            }
        }
    }
}

static void add_waiver_counts(const json_t *total, const json_t *waivers) {
    size_t i;
    json_t *waiver;
    json_array_foreach(total, i, waiver) {
        for (const char *const *key = (const char *[]){"ran", "waived", NULL}; *key; key++) {
            const uint64_t sum = (uint64_t)json_count(waiver, *key) +
                                 (uint64_t)json_count(json_array_get(waivers, i), *key);
            json_object_set_new(waiver, *key, json_integer((json_int_t)sum));
        }
    }
}

/* The first shard that has a member gives it. Where a later one has another value, that is kept in
 * `differences`, by the shard's number and the member. */
static void merge_head(json_t *merged, json_t *results, json_t *differences) {
    static const char *const own[] = {"shard",        "planned", "complete",
                                      "suite_digest", "summary", "operators",
                                      "findings",     "cases",   NULL};
    g_autofree char *number = g_strdup_printf("%" PRId64, shard_count(results, "index"));
    const char *key;
    json_t *value;
    json_object_foreach(results, key, value) {
        const json_t *earlier = json_object_get(merged, key);
        if (g_strv_contains(own, key)) {
            continue;
        }
        if (!earlier) {
            json_object_set(merged, key, value);
        } else if (strcmp(key, "waivers") == 0) {
            add_waiver_counts(earlier, value);
        } else if (!json_equal(earlier, value)) {
            g_autoptr(json_t) difference = json_pack("{s{sO}}", number, key, value);
            json_object_update_recursive(differences, difference);
        }
    }
}

/* Sets all but the cases, and adds the results of the shards that are there to `present`. */
static json_t *merged_head(const GArray *parts, json_t *present) {
    json_t *merged = json_object();
    g_autoptr(json_t) missing = json_array();
    g_autoptr(json_t) unfinished = json_array();
    g_autoptr(json_t) differences = json_object();
    bool complete = true;
    for (guint i = 0; i < parts->len; i++) {
        json_t *results = g_array_index(parts, Part, i).results;
        complete = complete && json_is_true(json_object_get(results, "complete"));
        if (results) {
            merge_head(merged, results, differences);
            json_array_append(present, results);
        }
        if (!results || cases_lacking(results) || !results_finished(results)) {
            json_array_append_new(results ? unfinished : missing, json_integer(i + 1));
        }
    }
    const json_t *first = json_array_get(present, 0);
    const bool gaps = json_array_size(missing) || json_array_size(unfinished);
    if (json_object_get(first, "planned")) {
        json_object_set_new(merged, "planned", json_integer(shard_count(first, "cases")));
    }
    json_object_set_new(merged, "complete", json_boolean(complete && !gaps));
    if (gaps || json_object_size(differences)) {
        json_object_set_new(merged, "shards",
                            json_pack("{si sO sO sO}", "count", (int)parts->len, "missing", missing,
                                      "unfinished", unfinished, "differences", differences));
    }
    return merged;
}

json_t *merge_shards(char *const *paths, json_t *waivers, GError **error) {
    g_autoptr(GArray) parts = g_array_new(FALSE, TRUE, sizeof(Part));
    g_array_set_clear_func(parts, part_clear);
    if (!load_parts(paths, parts, error)) {
        return NULL;
    }
    g_autoptr(json_t) present = json_array();
    g_autoptr(json_t) merged = merged_head(parts, present);
    if (waivers && json_object_get(merged, "waivers")) {
        set_input_error(error, "the shards ran with --waivers, so merge takes none");
        return NULL;
    }
    json_t *cases = interleaved_cases(present);
    waivers_apply(waivers, cases);
    if (strcmp(json_text(merged, "source"), "files") != 0) {
        keep_inquiries_of_one_run(cases);
    }
    results_set_cases(merged, cases);
    return g_steal_pointer(&merged);
}

char *merge_gaps(const json_t *results) {
    const json_t *shards = json_object_get(results, "shards");
    GString *text = g_string_new(NULL);
    for (const char *const *kind = (const char *[]){"missing", "unfinished", NULL}; *kind; kind++) {
        const json_t *numbers = json_object_get(shards, *kind);
        const size_t count = json_array_size(numbers);
        if (count == 0) {
            continue;
        }
        g_string_append_printf(text, "%s%zu of %" PRId64 " shards %s %s: ", text->len ? "; " : "",
                               count, json_count(shards, "count"), count == 1 ? "is" : "are",
                               *kind);
        for (size_t i = 0; i < MIN(count, MOST_NAMED_SHARDS); i++) {
            g_string_append_printf(text, "%s%" PRId64, i ? "," : "",
                                   (int64_t)json_integer_value(json_array_get(numbers, i)));
        }
        g_string_append(text, count > MOST_NAMED_SHARDS ? ",..." : "");
    }
    return g_string_free(text, text->len == 0);
}
