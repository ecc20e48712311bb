#include "vectors/generator.h"
#include "vectors/random.h"

const char *const suite_names[] = {"smoke", "full", NULL};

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

void suite_generate(GPtrArray *entries, Suite suite, int64_t seed, const assay_operator *op,
                    const char *signature) {
    g_autoptr(GString) line = g_string_new(NULL);
    Generator g = {
        .op = op,
        .full = suite == SUITE_FULL,
        .key = absorb(absorb(random_bits((uint64_t)seed, suite), op->name), signature),
        .line = line,
        .entries = entries,
    };
    set_types(&g, signature);
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++) {
        if (strcmp(generators[i].family, op->family->name) == 0) {
            generators[i].generate(&g);
        }
    }
}
