#include "conformance/report/diff.h"

#include <math.h>

#include "assay/words.h"

#define NO_CHANGE CHANGE_KINDS
#define FEWEST_FOR_A_MEAN 30

const json_t *worst_element(const json_t *record) {
    const json_t *sweep = json_object_get(record, "sweep");
    return json_object_get(sweep ? sweep : json_object_get(record, "observed"), "worst");
}

double worst_number(const json_t *record, const char *key) {
    return json_number_value(json_object_get(worst_element(record), key));
}

static double share_of(const json_t *record) {
    return worst_number(record, "share");
}

static bool is_measured(const json_t *results) {
    return strcmp(json_text(results, "source"), "files") != 0;
}

static char *kernel_key(const json_t *record) {
    return g_strconcat(json_text(record, "op"), " ", json_text(record, "signature"), NULL);
}

/* What the cases of one operator and signature that pass in both files took of their intervals. */
typedef struct {
    double old_worst;
    double old_sum;
    double new_sum;
    int64_t count;
} Shares;

static Shares *shares_of(GHashTable *kernels, const json_t *record) {
    g_autofree char *key = kernel_key(record);
    if (!g_hash_table_contains(kernels, key)) {
        g_hash_table_insert(kernels, g_strdup(key), g_new0(Shares, 1));
    }
    return g_hash_table_lookup(kernels, key);
}

/* Any change of the order of a sum makes half of its cases worse, so a case is held to the worst
 * that the kernel did before, unless its cases have become worse as a whole. A worst that is beyond
 * the interval would hide all the others, and holds only for its own case. */
static bool has_grown(const Change *change, const Shares *kernel, double growth) {
    return share_of(change->new) > growth * share_of(change->old) &&
           worst_number(change->new, "error") > worst_number(change->old, "error") &&
           (share_of(change->new) > growth * fmin(kernel->old_worst, 1) ||
            (kernel->count >= FEWEST_FOR_A_MEAN &&
             kernel->new_sum > growth * growth * kernel->old_sum));
}

static void find_grown(Diff *diff, const GArray *passing, double growth) {
    g_autoptr(GHashTable) kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < passing->len; i++) {
        const Change *change = &g_array_index(passing, Change, i);
        Shares *kernel = shares_of(kernels, change->old);
        *kernel = (Shares){
            fmax(kernel->old_worst, share_of(change->old)), kernel->old_sum + share_of(change->old),
            kernel->new_sum + share_of(change->new), kernel->count + (share_of(change->new) > 0)};
    }
    for (guint i = 0; i < passing->len; i++) {
        const Change *change = &g_array_index(passing, Change, i);
        g_array_append_vals(diff->changes[CHANGE_GROWN_ERROR], change,
                            has_grown(change, shares_of(kernels, change->old), growth));
    }
    diff->measured = passing->len;
}

static bool lowers_precision(const Change *change) {
    bool lowers = false;
    for (const char *const *word = lowering_declarations; *word; word++) {
        lowers = lowers || (assay_has_word(json_text(change->new, "declarations"), *word) &&
                            !assay_has_word(json_text(change->old, "declarations"), *word));
    }
    return lowers;
}

/* A crash or a stray write in the place of a wrong value is a new failure. The reverse is not. */
static bool fails_worse(const Change *change) {
    return strcmp(record_cause(change->new), "values") != 0 &&
           strcmp(record_cause(change->new), record_cause(change->old)) != 0;
}

static ChangeKind change_of_verdict(const Change *change) {
    const int32_t before = record_verdict(change->old);
    const int32_t now = record_verdict(change->new);
    if (verdict_is_fault(now)) {
        return !verdict_is_fault(before) || fails_worse(change) ? CHANGE_NEW_FAILURE : NO_CHANGE;
    }
    if (now == VERDICT_UNSUPPORTED) {
        return before == VERDICT_UNSUPPORTED ? NO_CHANGE : CHANGE_NO_LONGER_SUPPORTED;
    }
    if (before == VERDICT_UNSUPPORTED) {
        return CHANGE_NEWLY_SUPPORTED;
    }
    return lowers_precision(change) ? CHANGE_LOWERED_PRECISION
           : before == VERDICT_PASS ? NO_CHANGE
                                    : CHANGE_FIXED;
}

static void compare(Diff *diff, const Change *change, GArray *passing) {
    const ChangeKind kind = change_of_verdict(change);
    const int32_t verdict = record_verdict(change->new);
    diff->compared++;
    diff->still_failing += kind == NO_CHANGE && verdict_is_fault(verdict);
    g_array_append_vals(passing, change, kind == NO_CHANGE && verdict == VERDICT_PASS);
    if (kind != NO_CHANGE) {
        g_array_append_val(diff->changes[kind], *change);
    }
}

Diff diff_results(const json_t *old, const json_t *new, double growth) {
    Diff diff = {.old = old,
                 .new = new,
                 .crashes_on_closing =
                     json_object_get(new, "closing") && !json_object_get(old, "closing")};
    for (int32_t kind = 0; kind < CHANGE_KINDS; kind++) {
        diff.changes[kind] = g_array_new(FALSE, FALSE, sizeof(Change));
    }
    /* A line may be there twice, so it leads to a list of the old records that have no match yet. */
    const json_t *old_cases = json_object_get(old, "cases");
    const size_t count = json_array_size(old_cases);
    g_autofree GSList *links = g_new(GSList, count + 1);
    g_autoptr(GHashTable) waiting = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = count; i-- > 0;) {
        json_t *record = json_array_get(old_cases, i);
        gpointer line = (gpointer)json_text(record, "case");
        links[i] = (GSList){record, g_hash_table_lookup(waiting, line)};
        g_hash_table_insert(waiting, line, &links[i]);
    }
    g_autoptr(GArray) passing = g_array_new(FALSE, FALSE, sizeof(Change));
    size_t position;
    const json_t *record;
    json_array_foreach(json_object_get(new, "cases"), position, record) {
        gpointer line = (gpointer)json_text(record, "case");
        GSList *link = g_hash_table_lookup(waiting, line);
        const Change change = {link ? g_steal_pointer(&link->data) : NULL, record};
        if (link) {
            g_hash_table_insert(waiting, line, link->next);
            compare(&diff, &change, passing);
        } else {
            g_array_append_val(diff.changes[CHANGE_ONLY_NEW], change);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const Change change = {links[i].data, NULL};
        g_array_append_vals(diff.changes[CHANGE_ONLY_OLD], &change, change.old != NULL);
    }
    if (is_measured(old) && is_measured(new)) {
        find_grown(&diff, passing, growth);
    }
    return diff;
}

void diff_clear(Diff *diff) {
    for (int32_t kind = 0; kind < CHANGE_KINDS; kind++) {
        g_clear_pointer(&diff->changes[kind], g_array_unref);
    }
}

int64_t diff_regressions(const Diff *diff) {
    int64_t count = diff->crashes_on_closing;
    for (int32_t kind = 0; kind < CHANGE_FIXED; kind++) {
        count += diff->changes[kind]->len;
    }
    return count;
}

bool diff_is_whole(const Diff *diff, GError **error) {
    if (!results_finished(diff->old) || !results_finished(diff->new)) {
        return REJECT(error, "the %s results are incomplete",
                      results_finished(diff->new) ? "old" : "new");
    }
    const guint only_old = diff->changes[CHANGE_ONLY_OLD]->len;
    const guint only_new = diff->changes[CHANGE_ONLY_NEW]->len;
    if (only_old || only_new) {
        g_autoptr(GError) cause = NULL;
        members_agree(diff->old, diff->new, (const char *[]){"suite", "seed", "shard", NULL},
                      &cause);
        return REJECT(error, "%u cases are only in the old results and %u only in the new; %s",
                      only_old, only_new, cause ? cause->message : "run both with one selection");
    }
    return diff->compared > 0 || REJECT(error, "there is no case");
}
