#include "assay/words.h"
#include "vectors/generator.h"
#include "vectors/random.h"

const char *const suite_names[] = {"smoke", "full", "large", NULL};

static const struct {
    const char *family;
    void (*generate)(Generator *g);
} generators[] = {
    {"activation", generate_activation}, {"elementwise", generate_elementwise},
    {"pooling", generate_pooling},       {"normalization", generate_normalization},
    {"linear", generate_linear},         {"conversion", generate_conversion},
    {"reduction", generate_reduction},   {"movement", generate_movement},
};

static void entry_free(gpointer pointer) {
    Entry *entry = pointer;
    g_free(entry->line);
    g_free(entry->clauses);
    g_free(entry);
}

GPtrArray *entries_new(void) {
    return g_ptr_array_new_with_free_func(entry_free);
}

void entries_add(GPtrArray *entries, char *line, char *clauses) {
    Entry *entry = g_new(Entry, 1);
    entry->line = line;
    entry->clauses = clauses;
    g_ptr_array_add(entries, entry);
}

static uint64_t absorb(uint64_t key, const char *text) {
    for (const char *at = text; *at; at++) {
        key = random_bits(key, (uint8_t)*at);
    }
    return key;
}

/* "qu8,qs8->qu8" lists the inputs but for a bias, and then the output. "f32" is all of them. */
static void set_types(Generator *g, const char *signature) {
    g_auto(GStrv) names = g_regex_split_simple(",|->", signature, 0, 0);
    const guint last = g_strv_length(names) - 1;
    guint next = 0;
    for (int32_t slot = 0; g->op->inputs[slot].name; slot++) {
        if (g->op->inputs[slot].flags & ASSAY_ROLE_BIAS) {
            g->types[slot] = assay_type_is_quantized(g->types[0]) ? ASSAY_S32 : g->types[0];
        } else {
            g->types[slot] = assay_type_named(names[MIN(next, last)]);
            next++;
        }
    }
    g->types[OUT_SLOT] = assay_type_named(names[last]);
    g->is_float = assay_type_is_float(g->types[0]);
    g->quantized = assay_type_is_quantized(g->types[0]);
}

static bool has_only(const Generator *g, const char *types) {
    bool only = true;
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const bool listed =
            slot == OUT_SLOT || (g->types[slot] && !(g->op->inputs[slot].flags & ASSAY_ROLE_BIAS));
        only = only && (!listed || assay_has_word(types, assay_format_of(g->types[slot])->name));
    }
    return only;
}

/* Networks run on f32 and qu8, then on f16 and qs8. Accumulators go with the codes that they become. */
static int32_t weight_of(const Generator *g, const char *signature) {
    const bool first = strlen(signature) == strcspn(g->op->signatures, " ") &&
                       g_str_has_prefix(g->op->signatures, signature);
    if (first || has_only(g, "f32 qu8") || strcmp(signature, "s32->qu8") == 0) {
        return MAIN_WEIGHT;
    }
    return has_only(g, "f32 qu8 f16 qs8") || strcmp(signature, "s32->qs8") == 0 ? 2 : 1;
}

void suite_generate(GPtrArray *entries, Suite suite, int64_t seed, const assay_operator *op,
                    const char *signature) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GPtrArray) sources = suite == SUITE_LARGE ? entries_new() : NULL;
    Generator g = {
        .op = op,
        .full = suite != SUITE_SMOKE,
        .key = absorb(absorb(random_bits((uint64_t)seed, suite), op->name), signature),
        .line = line,
        .entries = sources ? sources : entries,
    };
    set_types(&g, signature);
    g.weight = weight_of(&g, signature);
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++) {
        if (strcmp(generators[i].family, op->family->name) == 0) {
            generators[i].generate(&g);
        }
    }
    if (sources) {
        g.entries = entries;
        generate_large(&g, sources);
    }
}
