/* The plainest failure starts a finding, which then takes each failure of the same operator,
 * signature and cause that needs at least the capabilities of its minimal case. So a fault in
 * dilation alone and one in NCHW alone stay apart, and a fault that needs neither absorbs both. */
#include "conformance/report/findings.h"

#include "assay/words.h"

typedef struct {
    const json_t *record;
    size_t position;
    int64_t needs; /* how many capabilities */
    int64_t size;
} Failure;

typedef struct {
    Failure first;
    int64_t count;
    json_t *patterns; /* name -> how many failures show it */
} Finding;

static int64_t count_words(const char *list) {
    int64_t count = *list != '\0';
    for (const char *at = list; *at; at++) {
        count += *at == ' ';
    }
    return count;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static gint by_plainness(gconstpointer left, gconstpointer right) {
    const Failure *a = left;
    const Failure *b = right;
    return 4 * ORDER(a->needs, b->needs) + 2 * ORDER(a->size, b->size) +
           ORDER(a->position, b->position);
}

static gint by_position(gconstpointer a, gconstpointer b) {
    return ORDER(((const Finding *)a)->first.position, ((const Finding *)b)->first.position);
}

static bool explains(const json_t *first, const json_t *record) {
    bool explained = records_fail_alike(first, record);
    g_auto(GStrv) needs =
        explained ? g_strsplit(json_text(record_minimal(first), "needs"), " ", -1) : NULL;
    for (char **need = needs; explained && *need; need++) {
        explained = assay_has_word(json_text(record, "needs"), *need);
    }
    return explained;
}

/* `findings` are those of the failure's operator and signature. */
static Finding *finding_for(GArray *findings, const Failure *failure) {
    for (guint i = 0; i < findings->len; i++) {
        if (explains(g_array_index(findings, Finding, i).first.record, failure->record)) {
            return &g_array_index(findings, Finding, i);
        }
    }
    const Finding fresh = {*failure, 0, json_object()};
    g_array_append_val(findings, fresh);
    return &g_array_index(findings, Finding, findings->len - 1);
}

/* A small case often shows no pattern, or one by chance: it takes a third of the failures. */
static const char *common_pattern(const Finding *finding) {
    const char *common = NULL;
    int64_t most = (finding->count - 1) / 3;
    const char *pattern;
    json_t *count;
    json_object_foreach(finding->patterns, pattern, count) {
        if (*pattern && json_integer_value(count) > most) {
            most = json_integer_value(count);
            common = pattern;
        }
    }
    return common;
}

static json_t *finding_json(const Finding *finding) {
    const json_t *first = finding->first.record;
    const json_t *minimal = record_minimal(first);
    return json_pack("{ss ss ss ss sI ss* ss sI}", "op", json_text(first, "op"), "signature",
                     json_text(first, "signature"), "verdict", json_text(first, "verdict"),
                     "clause", json_text(minimal, "clause"), "count", (json_int_t)finding->count,
                     "pattern", common_pattern(finding), "minimal", json_text(minimal, "case"),
                     "record", (json_int_t)finding->first.position);
}

json_t *findings_of(const json_t *cases) {
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    size_t position;
    const json_t *record;
    json_array_foreach(cases, position, record) {
        if (verdict_is_failure(record_verdict(record))) {
            const Failure failure = {record, position, count_words(json_text(record, "needs")),
                                     json_count(record, "size")};
            g_array_append_val(failures, failure);
        }
    }
    g_array_sort(failures, by_plainness);
    g_autoptr(GHashTable) by_operator =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = &g_array_index(failures, Failure, i);
        g_autofree char *key = g_strconcat(json_text(failure->record, "op"), " ",
                                           json_text(failure->record, "signature"), NULL);
        if (!g_hash_table_contains(by_operator, key)) {
            g_hash_table_insert(by_operator, g_strdup(key),
                                g_array_new(FALSE, FALSE, sizeof(Finding)));
        }
        Finding *finding = finding_for(g_hash_table_lookup(by_operator, key), failure);
        const char *pattern = json_text(failure->record, "pattern");
        json_object_set_new(finding->patterns, pattern,
                            json_integer(json_count(finding->patterns, pattern) + 1));
        finding->count++;
    }

    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_autoptr(GList) groups = g_hash_table_get_values(by_operator);
    for (const GList *group = groups; group; group = group->next) {
        g_array_append_vals(all, ((GArray *)group->data)->data, ((GArray *)group->data)->len);
    }
    g_array_sort(all, by_position);
    json_t *list = json_array();
    for (guint i = 0; i < all->len; i++) {
        json_array_append_new(list, finding_json(&g_array_index(all, Finding, i)));
        json_decref(g_array_index(all, Finding, i).patterns);
    }
    return list;
}
