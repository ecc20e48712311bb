#include "conformance/report/waivers.h"

#include "vectors/files.h"

/* Keys that are a record's and not its line's. The last three only a failure has. */
static const char *const record_keys[] = {"needs", "kernel", "verdict", "clause", "pattern", NULL};
#define FIRST_FAILURE_KEY 2

static bool is_glob(const char *word) {
    return strpbrk(word, "*?") != NULL;
}

static json_t *parse_waiver(const char *line, GError **error) {
    g_auto(GStrv) halves = g_regex_split_simple("\\s*:\\s+|\\s+:\\s*|:$", line, 0, 0);
    g_autofree char *reason = g_strjoinv(": ", halves + 1);
    g_autofree char *pattern = g_ascii_strdown(halves[0], -1);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", pattern, 0, 0);
    if (g_strv_length(words) < 2 || strchr(words[1], '=') || !*reason) {
        set_input_error(error, "a waiver is OP TYPE key=glob ... : reason");
        return NULL;
    }
    if ((!is_glob(words[0]) && !parse_operator(words[0], error)) ||
        (!is_glob(words[1]) && !strchr(words[1], '>') &&
         parse_type(words[1], error) == ASSAY_ABSENT)) {
        return NULL;
    }
    g_autoptr(json_t) list = json_array();
    for (char **word = words; *word; word++) {
        if (word - words >= 2 && !strchr(*word, '=')) {
            set_input_error(error, "'%.60s' is not key=glob", *word);
            return NULL;
        }
        json_array_append_new(list, json_string(*word));
    }
    json_t *waiver = json_pack("{sO}", "words", list);
    record_set_text(waiver, "line", line);
    record_set_text(waiver, "reason", reason);
    return waiver;
}

json_t *waivers_load(const char *path, GError **error) {
    g_auto(GStrv) lines = read_lines(path, error);
    g_autoptr(json_t) waivers = lines ? json_array() : NULL;
    for (size_t i = 0; lines && lines[i]; i++) {
        if (*lines[i] && json_array_append_new(waivers, parse_waiver(lines[i], error)) != 0) {
            g_prefix_error(error, "%s:%zu: ", path, i + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&waivers);
}

static bool glob_matches(const char *glob, const char *text) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return g_pattern_match_simple(glob, lower);
}

/* A parameter that the line leaves out has its default, and any other key is empty. */
static char *value_in(const json_t *record, char **line, const char *key) {
    const assay_operator *op = assay_operator_named(json_text(record, "op"));
    const assay_field *field = assay_operator_field(op, key);
    const char *given =
        g_strv_contains(record_keys, key) ? json_text(record, key) : g_environ_getenv(line, key);
    return given ? g_strdup(given) : field ? field_text(field, op->defaults) : g_strdup("");
}

static const char *word_at(const json_t *waiver, size_t position) {
    return json_string_value(json_array_get(json_object_get(waiver, "words"), position));
}

static bool matches(const json_t *waiver, const json_t *record) {
    GStrv split = NULL;
    if (!glob_matches(word_at(waiver, 0), json_text(record, "op")) ||
        !g_shell_parse_argv(json_text(record, "case"), NULL, &split, NULL)) {
        return false;
    }
    g_auto(GStrv) line = split;
    const char *type = word_at(waiver, 1);
    bool matching =
        glob_matches(type, strchr(type, '>') ? json_text(record, "signature") : line[1]);
    for (size_t i = 2; matching && word_at(waiver, i); i++) {
        g_auto(GStrv) parts = g_strsplit(word_at(waiver, i), "=", 2);
        g_autofree char *value = value_in(record, line, parts[0]);
        matching = glob_matches(parts[1], value) ||
                   (record_verdict(record) == VERDICT_PASS &&
                    g_strv_contains(record_keys + FIRST_FAILURE_KEY, parts[0]));
    }
    return matching;
}

void waivers_apply(json_t *waivers, json_t *cases) {
    g_autoptr(GHashTable) reasons = g_hash_table_new(NULL, NULL);
    size_t i;
    json_t *waiver;
    json_array_foreach(waivers, i, waiver) {
        json_int_t ran = 0;
        json_int_t waived = 0;
        size_t position;
        json_t *record;
        json_array_foreach(cases, position, record) {
            const int32_t verdict = record_verdict(record);
            const bool matching = verdict != VERDICT_UNSUPPORTED && matches(waiver, record);
            ran += matching;
            waived += matching && verdict_is_failure(verdict);
            if (matching && verdict_is_failure(verdict)) {
                g_hash_table_insert(reasons, record, (gpointer)json_text(waiver, "reason"));
            }
        }
        json_object_update_new(
            waiver, json_pack("{sI sI sb}", "ran", ran, "waived", waived, "stale", ran && !waived));
        json_object_del(waiver, "words");
    }
    GHashTableIter walk;
    gpointer record;
    gpointer reason;
    g_hash_table_iter_init(&walk, reasons);
    while (g_hash_table_iter_next(&walk, &record, &reason)) {
        record_set_verdict(record, VERDICT_WAIVED);
        record_set_text(record, "reason", reason);
    }
}
