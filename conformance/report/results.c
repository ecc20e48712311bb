#include "conformance/report/results.h"

#include <stdlib.h>

#include "assay/words.h"
#include "conformance/report/behaviour.h"
#include "conformance/report/findings.h"
#include "vectors/policy.h"

const char *const status_names[] = {"conformant", "partial", "nonconformant", "absent", NULL};

static void increment(json_t *object, const char *key) {
    json_t *count = json_object_get(object, key);
    if (count) {
        json_integer_set(count, json_integer_value(count) + 1);
    } else {
        json_object_set_new(object, key, json_integer(1));
    }
}

static json_t *no_verdicts(void) {
    json_t *counts = json_object();
    for (int32_t verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        json_object_set_new(counts, verdict_names[verdict], json_integer(0));
    }
    return counts;
}

static int64_t failures_in(const json_t *counts) {
    int64_t failures = 0;
    for (int32_t verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        failures += verdict_is_failure(verdict) ? json_count(counts, verdict_names[verdict]) : 0;
    }
    return failures;
}

/* The group of the records that agree on some members, which it starts with. */
static json_t *group_of(json_t *groups, const json_t *record, const char *const *members) {
    g_autoptr(GString) key = g_string_new(NULL);
    for (const char *const *member = members; *member; member++) {
        g_string_append_c(g_string_append(key, json_text(record, *member)), ' ');
    }
    json_t *group = json_object_get(groups, key->str);
    if (!group) {
        group = json_object();
        for (const char *const *member = members; *member; member++) {
            json_object_set_new(group, *member, json_string(json_text(record, *member)));
        }
        json_object_set_new(groups, key->str, group);
    }
    return group;
}

/* An object's values, in the order in which they were added. */
static json_t *values_of(json_t *groups) {
    json_t *list = json_array();
    const char *key;
    json_t *group;
    json_object_foreach(groups, key, group) {
        json_array_append(list, group);
    }
    return list;
}

static void count_in_operator(json_t *operators, const json_t *record) {
    json_t *row = group_of(operators, record, (const char *[]){"op", "signature", NULL});
    if (!json_object_get(row, "summary")) {
        json_object_update_new(row, json_pack("{so si s{} s{}}", "summary", no_verdicts(),
                                              "mandatory_declined", 0, "declined", "declarations"));
    }
    behaviour_add(row, record);
    increment(json_object_get(row, "summary"), verdict_names[record_verdict(record)]);
    if (record_verdict(record) == VERDICT_UNSUPPORTED) {
        increment(json_object_get(row, "declined"), json_text(record, "reason"));
        if (!*json_text(record, "needs")) {
            increment(row, "mandatory_declined");
        }
    } else if (*json_text(record, "declarations")) {
        increment(json_object_get(row, "declarations"), json_text(record, "declarations"));
    }
}

static Status status_of(const json_t *row) {
    const json_t *counts = json_object_get(row, "summary");
    if (failures_in(counts) + json_count(counts, verdict_names[VERDICT_WAIVED]) > 0) {
        return STATUS_NONCONFORMANT;
    }
    if (json_count(counts, verdict_names[VERDICT_PASS]) == 0) {
        return STATUS_ABSENT;
    }
    return json_count(row, "mandatory_declined") ? STATUS_PARTIAL : STATUS_CONFORMANT;
}

const char *const lowering_declarations[] = {"accumulator=f16", "accumulator=bf16", "winograd=1",
                                             "winograd=4", NULL};

static char *qualifier_of(const json_t *row) {
    GString *qualifier = g_string_new(NULL);
    for (const char *const *lowering = lowering_declarations; *lowering; lowering++) {
        bool declared = false;
        const char *declarations;
        json_t *count;
        json_object_foreach(json_object_get(row, "declarations"), declarations, count) {
            declared = declared || assay_has_word(declarations, *lowering);
        }
        if (declared) {
            g_string_append_printf(qualifier, "%s%s", qualifier->len ? " " : "", *lowering);
        }
    }
    return g_string_free(qualifier, FALSE);
}

json_t *results_new(const char *source, int32_t level) {
    return json_pack("{si ss ss ss}", "format", RESULTS_FORMAT, "spec_version", ASSAY_SPEC_VERSION,
                     "source", source, "level", level_name(level));
}

void results_set_cases(json_t *results, json_t *cases) {
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(json_t) operators = json_object();
    json_t *summary = no_verdicts();
    size_t position;
    json_t *record;
    json_array_foreach(cases, position, record) {
        digest_line(digest, json_text(record, "case"));
        increment(summary, verdict_names[record_verdict(record)]);
        count_in_operator(operators, record);
    }
    const char *key;
    json_t *row;
    json_object_foreach(operators, key, row) {
        g_autofree char *qualifier = qualifier_of(row);
        record_set_text(row, "status", status_names[status_of(row)]);
        record_set_text(row, "qualifier", qualifier);
    }
    json_object_update_new(results, json_pack("{ss so so so so}", "suite_digest",
                                              g_checksum_get_string(digest), "summary", summary,
                                              "operators", values_of(operators), "findings",
                                              findings_of(cases), "cases", cases));
}

bool results_finished(const json_t *results) {
    const int64_t planned = json_count(results, "planned");
    return planned ? planned == (int64_t)json_array_size(json_object_get(results, "cases"))
                   : json_is_true(json_object_get(results, "complete"));
}

bool results_are_partial_shard(const json_t *results) {
    return json_count(json_object_get(results, "shard"), "count") > 1;
}

static char *member_text(const json_t *value) {
    return value ? json_dumps(value, JSON_ENCODE_ANY) : g_strdup("none");
}

bool members_agree(const json_t *a, const json_t *b, const char *const *members, GError **error) {
    for (const char *const *member = members; *member; member++) {
        const json_t *first = json_object_get(a, *member);
        const json_t *second = json_object_get(b, *member);
        if (first != second && !json_equal(first, second)) {
            g_autofree char *one = member_text(first);
            g_autofree char *other = member_text(second);
            return REJECT(error, "'%s' is %.200s in one and %.200s in the other", *member, one,
                          other);
        }
    }
    return true;
}

int64_t results_failures(const json_t *results) {
    return failures_in(json_object_get(results, "summary"));
}

const json_t *results_minimal_record(const json_t *results, const json_t *finding) {
    return record_minimal(
        json_array_get(json_object_get(results, "cases"), (size_t)json_count(finding, "record")));
}

static void append_case(GString *command, const char *line) {
    g_autofree char *word = g_shell_quote(line ? line : "");
    g_string_append_printf(command, " --case %s", word);
}

char *results_replay(const json_t *results, const json_t *record) {
    GString *command = g_string_new(json_text(results, "command"));
    const json_t *earlier = json_object_get(record, "after");
    g_string_append(command, json_array_size(earlier) ? " -j 1" : "");
    size_t position;
    const json_t *line;
    json_array_foreach(earlier, position, line) {
        append_case(command, json_string_value(line));
    }
    append_case(command, json_text(record, "case"));
    return g_string_free(command, FALSE);
}
