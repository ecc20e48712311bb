#include "vectors/derive.h"

GStrv case_words(const Case *c) {
    g_autofree char *line = case_format(c);
    GStrv words = NULL;
    g_shell_parse_argv(line, NULL, &words, NULL);
    return words;
}

void words_set(GStrv *words, const char *name, const char *suffix, const char *value) {
    g_autofree char *key = g_strconcat(name, suffix, NULL);
    *words = value ? g_environ_setenv(*words, key, value, TRUE) : g_environ_unsetenv(*words, key);
}

Case *words_parse(char *const *words) {
    return case_from_words(words, NULL);
}

static bool varies(const Case *c, int32_t slot) {
    return c->slots[slot].drawn && !(case_role(c, slot)->flags & ASSAY_ROLE_CONSTANT);
}

Case *case_redrawn(const Case *c) {
    g_auto(GStrv) words = NULL;
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        if (varies(c, slot)) {
            char seed[24];
            g_snprintf(seed, sizeof seed, "%" PRId64, c->slots[slot].seed ^ 1);
            words = words ? words : case_words(c);
            words_set(&words, case_tensor_name(c, slot), tensor_key_suffixes[KEY_SEED], seed);
        }
    }
    return words ? words_parse(words) : NULL;
}

/* Adds `change` to an axis of the first input, counted from its last. With `together`, so too in the
 * other inputs that have the same extent there. */
static Case *with_other_extent(const Case *c, int32_t from_last, int64_t change, bool together) {
    const assay_tensor *first = case_tensor(c, 0);
    const int64_t extent = first->shape[first->rank - 1 - from_last];
    g_auto(GStrv) words = case_words(c);
    for (int32_t slot = 0; slot < (together ? ASSAY_MAX_INPUTS : 1); slot++) {
        assay_tensor tensor = *case_tensor(c, slot);
        const int32_t axis = tensor.rank - 1 - from_last;
        if (varies(c, slot) && axis >= 0 && tensor.shape[axis] == extent) {
            tensor.shape[axis] += change;
            words_set(&words, case_tensor_name(c, slot), "", shape_text(&tensor).text);
        }
    }
    g_autoptr(Case) other = words_parse(words);
    return other && other->problem.needs == c->problem.needs ? g_steal_pointer(&other) : NULL;
}

Case *case_reshaped(const Case *c) {
    if (!varies(c, 0)) {
        return NULL;
    }
    /* The last axis is the channels, which kernels fix when they are prepared. The seed picks among
     * the others, and whether the tensor grows or shrinks. */
    const int32_t rank = case_tensor(c, 0)->rank;
    const int32_t from_last = rank == 1 ? 0 : 1 + (int32_t)(c->seed % (rank - 1));
    const int64_t changes[] = {c->seed / 8 % 2 ? -1 : 3, 1};
    Case *other = NULL;
    for (size_t i = 0; !other && i < 2 * G_N_ELEMENTS(changes); i++) {
        other = with_other_extent(c, from_last, changes[i / 2], i % 2 == 0);
    }
    return other;
}
