#include "vectors/policy.h"

#include "assay/rounding.h"

static const char *const level_names[] = {"core", "strict", NULL};

/* In the order of the members of assay_declarations. */
static const char *const keys[] = {"rounding",   "accumulator", "winograd", "read_before",
                                   "read_after", "alignment",   NULL};
enum {
    ROUNDING,
    ACCUMULATOR,
    KEY_COUNT = G_N_ELEMENTS(keys) - 1
};

typedef union {
    assay_declarations named;
    int32_t values[KEY_COUNT];
} Declared;
G_STATIC_ASSERT(sizeof(assay_declarations) == KEY_COUNT * sizeof(int32_t));

const char *level_name(int32_t level) {
    return level_names[level];
}

static bool parse_rounding(const char *text, int32_t *scheme, GError **error) {
    g_autofree char *name = g_ascii_strdown(text, -1);
    *scheme = assay_rounding_named(name);
    if (*scheme < 0) {
        const char *names[ASSAY_ROUNDING_COUNT + 1];
        for (int32_t i = 0; i <= ASSAY_ROUNDING_COUNT; i++) {
            names[i] = assay_rounding_name(i);
        }
        set_unknown_error(error, "rounding scheme", text, names);
    }
    return *scheme >= 0;
}

static bool parse_declaration(const char *text, Declared *declared, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    if (g_strv_length(parts) != 2) {
        return REJECT(error, "a declaration is KEY=VALUE, not '%.60s'", text);
    }
    const int32_t key = parse_name("declaration", parts[0], keys, error);
    if (key == ROUNDING) {
        return parse_rounding(parts[1], &declared->named.rounding, error);
    }
    if (key == ACCUMULATOR) {
        declared->named.accumulator = parse_type(parts[1], error);
        return declared->named.accumulator != ASSAY_ABSENT;
    }
    int64_t value;
    if (key < 0 || !parse_integer(parts[1], 0, INT32_MAX, &value, error)) {
        return false;
    }
    declared->values[key] = (int32_t)value;
    return true;
}

bool parse_policy(const char *level, char *const *declarations, assay_policy *policy,
                  GError **error) {
    *policy = (assay_policy){0};
    policy->level = level ? parse_name("level", level, level_names, error) : ASSAY_CORE;
    if (policy->level < 0) {
        return false;
    }
    Declared declared = {.values = {0}};
    for (char *const *text = declarations; text && *text; text++) {
        if (!parse_declaration(*text, &declared, error)) {
            return false;
        }
    }
    policy->declarations = declared.named;
    assay_error cause;
    return assay_declarations_check(&declared.named, &cause) || REJECT(error, "%s", cause.message);
}

char *declarations_text(const assay_declarations *declarations) {
    const Declared declared = {.named = *declarations};
    GString *text = g_string_new(NULL);
    for (int32_t key = 0; key < KEY_COUNT; key++) {
        const int32_t value = declared.values[key];
        if (value != 0 && !(key == ACCUMULATOR && value == ASSAY_F32)) {
            g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", keys[key],
                                   key == ROUNDING      ? assay_rounding_name(value)
                                   : key == ACCUMULATOR ? assay_format_of(value)->name
                                                        : number_text(value).text);
        }
    }
    return g_string_free(text, FALSE);
}

char *capabilities_text(uint32_t capabilities) {
    GString *text = g_string_new(NULL);
    for (int32_t bit = 0; assay_capability_name(bit); bit++) {
        if (capabilities >> bit & 1) {
            g_string_append_printf(text, "%s%s", text->len ? " " : "", assay_capability_name(bit));
        }
    }
    return g_string_free(text, FALSE);
}
