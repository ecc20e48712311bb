#include "conformance/report/waiver_keys.h"

#include <math.h>

static const char *const record_keys[] = {"needs", "kernel", "verdict", "clause", "pattern", NULL};
#define FIRST_FAILURE_KEY 2
static const char *const evidence_keys[] = {"got", "expected", "error", NULL};
/* The keys of every line, with their defaults, and one that follows from the line. */
static char *common_keys[] = {"data=",     "seed=",  "layout=nhwc", "inplace=0",
                              "threads=1", "terms=", NULL};

bool subject_init(Subject *subject, const json_t *record) {
    const char *variant = json_text(record, "variant");
    *subject = (Subject){.record = record};
    if (!g_shell_parse_argv(*variant ? variant : json_text(record, "case"), NULL, &subject->words,
                            NULL)) {
        return false;
    }
    subject->c = case_from_words(subject->words, NULL);
    return subject->words[1] != NULL;
}

void subject_clear(Subject *subject) {
    g_strfreev(subject->words);
    case_free(subject->c);
}

static char *shown_by(const json_t *evidence, const char *key) {
    if (!evidence) {
        return g_strdup("");
    }
    const double value =
        strcmp(key, "error") == 0
            ? fabs(evidence_value(evidence, "got") - evidence_value(evidence, "expected"))
            : evidence_value(evidence, key);
    return g_strdup(number_text(value).text);
}

/* What the canonical line leaves out about a tensor, or NULL. */
static char *implied_by_tensor(const Subject *subject, int32_t slot, const char *suffix) {
    const assay_tensor *tensor = case_tensor(subject->c, slot);
    if (!*suffix) {
        return g_strdup(shape_text(tensor).text);
    }
    if (strcmp(suffix, tensor_key_suffixes[KEY_TYPE]) == 0) {
        return g_strdup(assay_format_of(tensor->type)->name);
    }
    const bool inherited = strcmp(suffix, tensor_key_suffixes[KEY_DATA]) == 0 ||
                           strcmp(suffix, tensor_key_suffixes[KEY_SEED]) == 0;
    return inherited && subject->c->slots[slot].drawn
               ? g_strdup(g_environ_getenv(subject->words, suffix + 1))
               : NULL;
}

static char *implied_by_case(const Subject *subject, const char *key) {
    const Case *c = subject->c;
    const assay_field *field = assay_operator_field(c->traits.op, key);
    if (field) {
        return field_text(field, c->params);
    }
    if (strcmp(key, "terms") == 0) {
        return g_strdup_printf("%" PRId64, c->traits.work);
    }
    g_autofree char *name = g_strndup(key, strcspn(key, "."));
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (g_strcmp0(name, case_tensor_name(c, slot)) == 0 &&
            case_tensor(c, slot)->type != ASSAY_ABSENT) {
            return implied_by_tensor(subject, slot, key + strlen(name));
        }
    }
    return NULL;
}

char *subject_value(const Subject *subject, const char *key) {
    if (g_strv_contains(evidence_keys, key)) {
        return shown_by(json_object_get(subject->record, "evidence"), key);
    }
    const char *given = g_strv_contains(record_keys, key) ? json_text(subject->record, key)
                                                          : g_environ_getenv(subject->words, key);
    char *value = given ? g_strdup(given) : subject->c ? implied_by_case(subject, key) : NULL;
    const char *usual = g_environ_getenv(common_keys, key);
    return value ? value : g_strdup(usual ? usual : "");
}

static void add_names(json_t *keys, const char *const *names) {
    for (const char *const *name = names; *name; name++) {
        json_object_setn(keys, *name, strcspn(*name, "="), json_true());
    }
}

static void add_tensor_keys(json_t *keys, const char *tensor) {
    for (int32_t i = 0; i < TENSOR_KEY_COUNT; i++) {
        g_autofree char *key = g_strconcat(tensor, tensor_key_suffixes[i], NULL);
        json_object_set(keys, key, json_true());
    }
}

void add_waiver_keys(const assay_operator *op, json_t *keys) {
    for (const assay_role *role = op->inputs; role->name; role++) {
        add_tensor_keys(keys, role->name);
    }
    add_tensor_keys(keys, "out");
    g_auto(GStrv) fields = g_strsplit(op->keys, " ", -1);
    add_names(keys, (const char *const *)fields);
    add_names(keys, (const char *const *)common_keys);
    add_names(keys, record_keys);
    add_names(keys, evidence_keys);
}

bool is_failure_key(const char *key) {
    return g_strv_contains(record_keys + FIRST_FAILURE_KEY, key) ||
           g_strv_contains(evidence_keys, key);
}
