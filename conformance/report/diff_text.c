#include "conformance/report/diff_text.h"

#include <stdio.h>

#include "conformance/report/terminal.h"

/* Of each kind of change: up to this many cases are all shown, and otherwise this many groups. */
#define MOST_SHOWN 20

static const char *const titles[CHANGE_KINDS] = {[CHANGE_NEW_FAILURE] = "New failures",
                                                 [CHANGE_NO_LONGER_SUPPORTED] =
                                                     "No longer supported",
                                                 [CHANGE_LOWERED_PRECISION] = "Lowered precision",
                                                 [CHANGE_GROWN_ERROR] = "Grown error",
                                                 [CHANGE_FIXED] = "Fixed",
                                                 [CHANGE_NEWLY_SUPPORTED] = "Newly supported",
                                                 [CHANGE_ONLY_OLD] = "Only in the old results",
                                                 [CHANGE_ONLY_NEW] = "Only in the new results"};

typedef struct {
    char *heading;
    GPtrArray *changes;
    const Change *example;
} Group;

static void group_free(gpointer pointer) {
    Group *group = pointer;
    g_free(group->heading);
    g_ptr_array_unref(group->changes);
    g_free(group);
}

static const json_t *latest(const Change *change) {
    return change->new ? change->new : change->old;
}

/* The changes of one kind with the same heading are a group. */
static char *heading_of(const Change *change, ChangeKind kind) {
    const json_t *record = latest(change);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s", json_text(record, "op"), json_text(record, "signature"));
    if (kind == CHANGE_NEW_FAILURE) {
        g_string_append_printf(text, ", %s -> %s %s", json_text(change->old, "verdict"),
                               json_text(record, "verdict"), json_text(record, "clause"));
    } else if (kind == CHANGE_LOWERED_PRECISION) {
        g_string_append_printf(text, ", declares %s", json_text(record, "declarations"));
    }
    return g_string_free(text, FALSE);
}

/* The largest error, or else a case that was shrunk, or else the smallest. */
static double rank_of(const Change *change, ChangeKind kind) {
    const json_t *record = latest(change);
    return kind == CHANGE_GROWN_ERROR         ? worst_number(record, "share")
           : record_minimal(record) != record ? 0
                                              : -(double)json_count(record, "size");
}

static GPtrArray *groups_of(const GArray *changes, ChangeKind kind) {
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) by_heading = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < changes->len; i++) {
        Change *change = &g_array_index(changes, Change, i);
        g_autofree char *heading = heading_of(change, kind);
        Group *group = g_hash_table_lookup(by_heading, heading);
        if (!group) {
            group = g_new(Group, 1);
            *group = (Group){g_steal_pointer(&heading), g_ptr_array_new(), change};
            g_hash_table_insert(by_heading, group->heading, group);
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group->changes, change);
        group->example =
            rank_of(change, kind) > rank_of(group->example, kind) ? change : group->example;
    }
    return groups;
}

/* One line, however many the text has. */
static void print_detail(const char *label, const char *text) {
    g_autofree char *line = g_strdelimit(g_strdup(text ? text : ""), "\n", ' ');
    if (*line) {
        print_text("      %-8s %s\n", label, line);
    }
}

static void print_change(const Diff *diff, const Change *change, ChangeKind kind) {
    const json_t *record = latest(change);
    print_text("    %s\n", json_text(record, "case"));
    if (kind == CHANGE_NEW_FAILURE) {
        g_autofree char *evidence = record_evidence_text(record);
        g_autofree char *replay = results_replay(diff->new, record_minimal(record));
        print_detail("problem", json_text(record, "message"));
        print_detail("element", evidence);
        print_detail("replay", *json_text(diff->new, "command") ? replay : NULL);
    } else if (kind == CHANGE_GROWN_ERROR) {
        printf("      %-8s %.3g -> %.3g ULP or codes, %.3g -> %.3g of the interval\n", "error",
               worst_number(change->old, "error"), worst_number(record, "error"),
               worst_number(change->old, "share"), worst_number(record, "share"));
        print_detail("element", json_text(worst_element(record), "element"));
    }
    print_detail("reason", json_text(record, "reason"));
}

static const char *cases_word(int64_t count) {
    return count == 1 ? "case" : "cases";
}

/* The groups that are not shown, as a count for each operator. */
static void print_rest(const GPtrArray *groups) {
    g_autoptr(json_t) counts = json_object();
    for (guint i = MOST_SHOWN; i < groups->len; i++) {
        const Group *group = g_ptr_array_index(groups, i);
        const char *op = json_text(latest(group->example), "op");
        json_object_set_new(counts, op, json_integer(json_count(counts, op) + group->changes->len));
    }
    const char *opening = "  and more cases: ";
    const char *op;
    json_t *count;
    json_object_foreach(counts, op, count) {
        print_text("%s%s %" PRId64, opening, op, (int64_t)json_integer_value(count));
        opening = ", ";
    }
    putchar('\n');
}

/* Returns whether it left cases out. */
static bool print_kind(const Diff *diff, ChangeKind kind, bool all) {
    const GArray *changes = diff->changes[kind];
    const bool whole = all || changes->len <= MOST_SHOWN;
    g_autoptr(GPtrArray) groups = groups_of(changes, kind);
    printf("%s: %u %s\n", titles[kind], changes->len, cases_word(changes->len));
    for (guint i = 0; i < groups->len && (whole || i < MOST_SHOWN); i++) {
        const Group *group = g_ptr_array_index(groups, i);
        const guint count = group->changes->len;
        print_text("  %s: %u %s%s\n", group->heading, count, cases_word(count),
                   whole || count == 1 ? "" : ", such as");
        for (guint j = 0; j < (whole ? count : 1); j++) {
            print_change(diff, whole ? g_ptr_array_index(group->changes, j) : group->example, kind);
        }
    }
    if (!whole && groups->len > MOST_SHOWN) {
        print_rest(groups);
    }
    putchar('\n');
    return !whole;
}

void print_diff(const Diff *diff, bool all) {
    bool cut = false;
    for (int32_t kind = 0; kind < CHANGE_KINDS; kind++) {
        cut = (diff->changes[kind]->len && print_kind(diff, (ChangeKind)kind, all)) || cut;
    }
    if (diff->crashes_on_closing) {
        print_text("New crash as the backend closed: the worker %s\n\n",
                   json_text(diff->new, "closing"));
    }
    fputs("old: ", stdout);
    print_run_totals(diff->old);
    fputs("new: ", stdout);
    print_run_totals(diff->new);
    printf("%" PRId64 " %s compared, %" PRId64 " still failing.%s\n", diff->compared,
           cases_word(diff->compared), diff->still_failing,
           cut ? " --all lists every change." : "");
    if (!diff->measured) {
        puts("No errors were compared. That takes cases that pass in two runs or sweeps.");
    }
}
