/* Failures of one kind that need the same capabilities are a group. The plainest group starts a
 * finding, which takes the groups that need more capabilities, unless their cases fail far more
 * often. So a fault that needs no capability is one finding, and one of NCHW still shows beside it. */
#include "conformance/report/findings.h"

#include <math.h>

#include "assay/words.h"

/* When a group's share of failures is too high for the fault of a plainer group to explain. */
#define LEAST_FAILURES 4
#define LEAST_RATIO 1.5
#define LEAST_DEVIATIONS 4

typedef struct {
    const json_t *record;
    guint position;
    int64_t needs; /* how many capabilities */
    int64_t size;
    bool minor; /* a near miss among worse failures, which is no good witness of them */
} Failure;

typedef struct Group {
    char *kind;
    GArray *failures; /* the plainest first */
    const Failure *witness;
    double ran;             /* the cases of its signature and capabilities */
    struct Group *taken_by; /* NULL if it starts a finding */
    bool has_rival;
    int64_t count;    /* the failures of its finding */
    json_t *patterns; /* name -> how many of those show it */
} Group;

static void group_free(gpointer data) {
    Group *group = data;
    g_free(group->kind);
    g_array_unref(group->failures);
    json_decref(group->patterns);
    g_free(group);
}

bool is_near_miss(const json_t *record) {
    const json_t *evidence = json_object_get(record, "evidence");
    const char *signature = json_text(record, "signature");
    const double got = evidence_value(evidence, "got");
    return evidence && strcmp(record_cause(record), "values") == 0 &&
           !g_str_has_suffix(signature, "f32") && !g_str_has_suffix(signature, "f16") &&
           got >= evidence_value(evidence, "lo") - 1 && got <= evidence_value(evidence, "hi") + 1;
}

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
    return 8 * ORDER(a->needs, b->needs) + 4 * ORDER(a->minor, b->minor) +
           2 * ORDER(a->size, b->size) + ORDER(a->position, b->position);
}

static gint by_position(gconstpointer a, gconstpointer b) {
    return ORDER((*(Group *const *)a)->witness->position, (*(Group *const *)b)->witness->position);
}

/* A name for the records of one operator and signature that have something else in common. */
static char *class_of(const json_t *record, const char *common) {
    return g_strjoin("\n", json_text(record, "op"), json_text(record, "signature"), common, NULL);
}

/* Adds to the tally of a record's class, and returns the sum. */
static int64_t tally(json_t *tallies, const json_t *record, const char *common, int64_t change) {
    g_autofree char *name = class_of(record, common);
    const int64_t sum = json_count(tallies, name) + change;
    json_object_set_new(tallies, name, json_integer(sum));
    return sum;
}

/* Also tallies in `ran` the cases that ran with each set of capabilities. */
static GArray *sorted_failures(const json_t *cases, json_t *ran) {
    GArray *failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    g_autoptr(json_t) near_lead = json_object();
    size_t position;
    const json_t *record;
    json_array_foreach(cases, position, record) {
        const int32_t verdict = record_verdict(record);
        if (verdict != VERDICT_UNSUPPORTED) {
            tally(ran, record, json_text(record, "needs"), 1);
        }
        if (verdict_is_failure(verdict)) {
            const Failure failure = {record, (guint)position,
                                     count_words(json_text(record, "needs")),
                                     json_count(record, "size"), is_near_miss(record)};
            g_array_append_val(failures, failure);
            tally(near_lead, record, record_cause(record), failure.minor ? 1 : -1);
        }
    }
    /* A gross fault misses narrowly now and then, and a fault of rounding always does. */
    for (guint i = 0; i < failures->len; i++) {
        Failure *failure = &g_array_index(failures, Failure, i);
        failure->minor &= tally(near_lead, failure->record, record_cause(failure->record), 0) <= 0;
    }
    g_array_sort(failures, by_plainness);
    return failures;
}

static char *kind_of(const Failure *failure) {
    const json_t *record = failure->record;
    const bool rounding = !failure->minor && is_near_miss(record);
    g_autofree char *way = g_strjoin(" ", json_text(record, "verdict"),
                                     rounding ? "rounding" : record_cause(record), NULL);
    return class_of(record, way);
}

/* The plainest failure that was looked into, or else the plainest. */
static const Failure *witness_of(const GArray *failures) {
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = &g_array_index(failures, Failure, i);
        if (json_object_get(failure->record, "shrunk") ||
            json_object_get(failure->record, "note")) {
            return failure;
        }
    }
    return &g_array_index(failures, Failure, 0);
}

static double share_of(const Group *group) {
    return group->failures->len / group->ran;
}

/* The usual test of two proportions. */
static bool fails_far_more(const Group *group, const Group *plainer) {
    const double pooled =
        (group->failures->len + plainer->failures->len) / (group->ran + plainer->ran);
    const double deviation = sqrt(pooled * (1 - pooled) * (1 / group->ran + 1 / plainer->ran));
    return group->failures->len >= LEAST_FAILURES &&
           share_of(group) > LEAST_RATIO * share_of(plainer) &&
           share_of(group) > share_of(plainer) + LEAST_DEVIATIONS * deviation;
}

static bool needs_no_more(const Group *group, const Group *other) {
    g_auto(GStrv) needs = g_strsplit(json_text(group->witness->record, "needs"), " ", -1);
    bool within = true;
    for (char **need = needs; within && *need; need++) {
        within = assay_has_word(json_text(other->witness->record, "needs"), *need);
    }
    return within;
}

/* `starters` are the earlier groups of its kind that no other took. */
static void place(Group *group, GPtrArray *starters) {
    Group *likeliest = NULL;
    for (guint i = 0; i < starters->len; i++) {
        Group *starter = g_ptr_array_index(starters, i);
        if (needs_no_more(starter, group) &&
            (!likeliest || share_of(starter) > share_of(likeliest))) {
            likeliest = starter;
        }
    }
    group->has_rival = likeliest && fails_far_more(group, likeliest);
    group->taken_by = group->has_rival ? NULL : likeliest;
    if (!group->taken_by) {
        g_ptr_array_add(starters, group);
    }
}

/* The groups, the plainest first. */
static GPtrArray *groups_of(const json_t *cases) {
    g_autoptr(json_t) ran = json_object();
    g_autoptr(GArray) failures = sorted_failures(cases, ran);
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = &g_array_index(failures, Failure, i);
        const char *needs = json_text(failure->record, "needs");
        g_autofree char *kind = kind_of(failure);
        g_autofree char *name = g_strjoin("\n", kind, needs, NULL);
        Group *group = g_hash_table_lookup(named, name);
        if (!group) {
            group = g_new(Group, 1);
            *group = (Group){.kind = g_steal_pointer(&kind),
                             .failures = g_array_new(FALSE, FALSE, sizeof(Failure)),
                             .ran = (double)tally(ran, failure->record, needs, 0),
                             .patterns = json_object()};
            g_hash_table_insert(named, g_steal_pointer(&name), group);
            g_ptr_array_add(groups, group);
        }
        g_array_append_val(group->failures, *failure);
    }
    g_autoptr(GHashTable) starters =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < groups->len; i++) {
        Group *group = g_ptr_array_index(groups, i);
        group->witness = witness_of(group->failures);
        if (!g_hash_table_contains(starters, group->kind)) {
            g_hash_table_insert(starters, group->kind, g_ptr_array_new());
        }
        place(group, g_hash_table_lookup(starters, group->kind));
    }
    return groups;
}

static void lead_clear(gpointer lead) {
    g_array_unref(((Lead *)lead)->positions);
}

GArray *leads_of(const json_t *cases) {
    g_autoptr(GPtrArray) groups = groups_of(cases);
    GArray *leads = g_array_new(FALSE, FALSE, sizeof(Lead));
    g_array_set_clear_func(leads, lead_clear);
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = g_ptr_array_index(groups, i);
        if (!group->taken_by) {
            const Lead lead = {g_array_new(FALSE, FALSE, sizeof(guint)), group->has_rival};
            for (guint j = 0; j < group->failures->len; j++) {
                g_array_append_val(lead.positions,
                                   g_array_index(group->failures, Failure, j).position);
            }
            g_array_append_val(leads, lead);
        }
    }
    return leads;
}

/* A small case often shows no pattern, or one by chance: it takes a third of the failures. */
static const char *common_pattern(const Group *finding) {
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

static json_t *finding_json(const Group *finding) {
    const json_t *first = finding->witness->record;
    const json_t *minimal = record_minimal(first);
    return json_pack("{ss ss ss ss sI ss* ss sI}", "op", json_text(first, "op"), "signature",
                     json_text(first, "signature"), "verdict", json_text(first, "verdict"),
                     "clause", json_text(minimal, "clause"), "count", (json_int_t)finding->count,
                     "pattern", common_pattern(finding), "minimal", json_text(minimal, "case"),
                     "record", (json_int_t)finding->witness->position);
}

static void count_in(Group *finding, const GArray *failures) {
    for (guint i = 0; i < failures->len; i++) {
        const char *pattern = json_text(g_array_index(failures, Failure, i).record, "pattern");
        json_object_set_new(finding->patterns, pattern,
                            json_integer(json_count(finding->patterns, pattern) + 1));
    }
    finding->count += failures->len;
}

json_t *findings_of(const json_t *cases) {
    g_autoptr(GPtrArray) groups = groups_of(cases);
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    /* Findings of a kind whose minimal cases need the same capabilities are one. */
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < groups->len; i++) {
        Group *group = g_ptr_array_index(groups, i);
        const json_t *witness = (group->taken_by ? group->taken_by : group)->witness->record;
        g_autofree char *name =
            g_strjoin("\n", group->kind, json_text(record_minimal(witness), "needs"), NULL);
        if (!g_hash_table_contains(named, name)) {
            g_hash_table_insert(named, g_strdup(name), group);
            g_ptr_array_add(findings, group);
        }
        count_in(g_hash_table_lookup(named, name), group->failures);
    }
    g_ptr_array_sort(findings, by_position);
    json_t *list = json_array();
    for (guint i = 0; i < findings->len; i++) {
        json_array_append_new(list, finding_json(g_ptr_array_index(findings, i)));
    }
    return list;
}
