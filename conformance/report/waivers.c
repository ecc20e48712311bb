#include "conformance/report/waivers.h"

#include "conformance/report/waiver_condition.h"
#include "vectors/files.h"

#define FORM "a waiver is OP TYPE key=glob ... : reason"

typedef struct {
    GStrv ops;   /* globs */
    GStrv types; /* globs of a line's TYPE or, if they have an arrow, of its signature */
    GPtrArray *conditions;
    char *reason;
    json_int_t ran;
    json_int_t waived;
} Waiver;

static void waiver_free(Waiver *waiver) {
    g_strfreev(waiver->ops);
    g_strfreev(waiver->types);
    g_ptr_array_unref(waiver->conditions);
    g_free(waiver->reason);
    g_free(waiver);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Waiver, waiver_free)

static bool is_glob(const char *word) {
    return strpbrk(word, "*?") != NULL;
}

/* Adds the keys of the operators that one glob names. */
static bool add_keys_of(char *glob, json_t *keys, GError **error) {
    bool any = false;
    for (int32_t i = 0; assay_operator_at(i); i++) {
        if (globs_match((char *[]){glob, NULL}, assay_operator_at(i)->name)) {
            add_waiver_keys(assay_operator_at(i), keys);
            any = true;
        }
    }
    return any || (is_glob(glob) ? REJECT(error, "no operator matches '%.60s'", glob)
                                 : parse_operator(glob, error) != NULL);
}

static bool check_type(char *glob, GError **error) {
    bool any = strchr(glob, '>');
    for (int32_t type = ASSAY_F32; type < ASSAY_TYPE_COUNT; type++) {
        any = any || globs_match((char *[]){glob, NULL}, assay_format_of(type)->name);
    }
    return any || (is_glob(glob) ? REJECT(error, "no type matches '%.60s'", glob)
                                 : parse_type(glob, error) != ASSAY_ABSENT);
}

static bool parse_pattern(Waiver *waiver, char *const *words, GError **error) {
    waiver->ops = g_strsplit(words[0], "|", -1);
    waiver->types = g_strsplit(words[1], "|", -1);
    g_autoptr(json_t) known = json_object();
    bool valid = (*words[0] && *words[1]) || REJECT(error, FORM);
    for (char **glob = waiver->ops; valid && *glob; glob++) {
        valid = add_keys_of(*glob, known, error);
    }
    for (char **glob = waiver->types; valid && *glob; glob++) {
        valid = check_type(*glob, error);
    }
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    const char *key;
    json_t *unused;
    json_object_foreach(known, key, unused) {
        g_ptr_array_add(keys, (gpointer)key);
    }
    for (char *const *word = words + 2; valid && *word; word++) {
        Condition *condition = condition_parse(*word, (const char *const *)keys->pdata, error);
        g_ptr_array_add(waiver->conditions, condition);
        valid = condition != NULL;
    }
    return valid;
}

static Waiver *parse_waiver(const char *line, GError **error) {
    /* A # that a word follows at once, as in "bug #12", belongs to the reason. */
    g_auto(GStrv) commented = g_regex_split_simple("\\s+#+(\\s|$)", line, 0, 0);
    g_auto(GStrv) halves = g_regex_split_simple("\\s*:\\s+|\\s+:\\s*|:$", commented[0], 0, 0);
    g_autofree char *pattern = g_ascii_strdown(*halves ? *halves : "", -1);
    g_auto(GStrv) words = NULL;
    g_autoptr(Waiver) waiver = g_new0(Waiver, 1);
    waiver->conditions = g_ptr_array_new_with_free_func((GDestroyNotify)condition_free);
    waiver->reason = g_strjoinv(": ", halves + (*halves != NULL));
    if (!g_shell_parse_argv(pattern, NULL, &words, NULL) || !words[1] || strchr(words[1], '=') ||
        !*waiver->reason) {
        set_input_error(error, FORM);
        return NULL;
    }
    return parse_pattern(waiver, words, error) ? g_steal_pointer(&waiver) : NULL;
}

json_t *waivers_load(const char *path, GError **error) {
    g_auto(GStrv) lines = read_lines(path, error);
    g_autoptr(json_t) waivers = lines ? json_array() : NULL;
    for (size_t i = 0; lines && lines[i]; i++) {
        if (!*lines[i]) {
            continue;
        }
        g_autofree char *line = printable(lines[i], -1);
        g_autoptr(Waiver) waiver = parse_waiver(line, error);
        if (!waiver) {
            g_prefix_error(error, "%s:%zu: ", path, i + 1);
            return NULL;
        }
        json_array_append_new(waivers,
                              json_pack("{ss ss}", "line", line, "reason", waiver->reason));
    }
    return g_steal_pointer(&waivers);
}

static bool matches(const Waiver *waiver, const Subject *subject) {
    bool matching = false;
    for (char **glob = waiver->types; *glob && !matching; glob++) {
        matching = globs_match((char *[]){*glob, NULL},
                               strchr(*glob, '>') ? json_text(subject->record, "signature")
                                                  : subject->words[1]);
    }
    for (guint i = 0; matching && i < waiver->conditions->len; i++) {
        matching = condition_holds(g_ptr_array_index(waiver->conditions, i), subject);
    }
    return matching;
}

/* Every waiver that matches counts the case, and the last one gives the reason. */
static void apply_to(const GPtrArray *waivers, json_t *record) {
    const bool failed = verdict_is_failure(record_verdict(record));
    const char *reason = NULL;
    g_auto(Subject) subject = {0};
    for (guint i = 0; i < waivers->len; i++) {
        Waiver *waiver = g_ptr_array_index(waivers, i);
        if (!globs_match(waiver->ops, json_text(record, "op"))) {
            continue;
        }
        if (!subject.record && !subject_init(&subject, record)) {
            return;
        }
        if (matches(waiver, &subject)) {
            waiver->ran++;
            waiver->waived += failed;
            reason = waiver->reason;
        }
    }
    if (failed && reason) {
        record_set_verdict(record, VERDICT_WAIVED);
        record_set_text(record, "reason", reason);
    }
}

void waivers_apply(json_t *waivers, json_t *cases) {
    g_autoptr(GPtrArray) parsed = g_ptr_array_new_with_free_func((GDestroyNotify)waiver_free);
    size_t i;
    json_t *item;
    json_array_foreach(waivers, i, item) {
        g_ptr_array_add(parsed, parse_waiver(json_text(item, "line"), NULL));
    }
    json_array_foreach(cases, i, item) {
        if (record_verdict(item) != VERDICT_UNSUPPORTED) {
            apply_to(parsed, item);
        }
    }
    json_array_foreach(waivers, i, item) {
        const Waiver *waiver = g_ptr_array_index(parsed, i);
        json_object_update_new(item,
                               json_pack("{sI sI sb}", "ran", waiver->ran, "waived", waiver->waived,
                                         "stale", waiver->ran && !waiver->waived));
    }
}
