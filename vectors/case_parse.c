/* From the words of a line to a case. */
#include "vectors/case.h"
#include "vectors/data.h"

const assay_operator *parse_operator(const char *word, GError **error) {
    g_autofree char *name = g_ascii_strdown(word, -1);
    const assay_operator *op = assay_operator_named(name);
    /* The nearest spelling of another library's name may be a different operator. */
    static const char *const known_as[][2] = {{"silu", "swish"},         {"sigmoid", "logistic"},
                                              {"softplus", "soft_relu"}, {"clamp", "lu_brelu"},
                                              {"clip", "lu_brelu"},      {"gemm", "matmul"}};
    for (size_t i = 0; !op && i < G_N_ELEMENTS(known_as); i++) {
        if (strcmp(name, known_as[i][0]) == 0) {
            set_input_error(error, "unknown operator '%s'; did you mean '%s'?", word,
                            known_as[i][1]);
            return NULL;
        }
    }
    if (!op) {
        g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
        for (int32_t i = 0; assay_operator_at(i); i++) {
            g_ptr_array_add(names, (gpointer)assay_operator_at(i)->name);
        }
        set_unknown_error(error, "operator", word, (const char *const *)names->pdata);
    }
    return op;
}

static bool set_data(Case *c, const char *value, GError **error) {
    c->data = parse_name("kind of data", value, data_kind_names(), error);
    return c->data >= 0;
}

static bool set_seed(Case *c, const char *value, GError **error) {
    return parse_integer(value, 0, INT64_MAX, &c->seed, error);
}

static bool set_layout(Case *c, const char *value, GError **error) {
    const int32_t layout =
        parse_name("layout", value, (const char *[]){"nhwc", "nchw", NULL}, error);
    c->nchw = layout == 1;
    return layout >= 0;
}

static bool set_inplace(Case *c, const char *value, GError **error) {
    int64_t flag = 0;
    const bool valid = parse_integer(value, 0, 1, &flag, error);
    c->inplace = flag;
    return valid;
}

static bool set_threads(Case *c, const char *value, GError **error) {
    int64_t threads = 1;
    const bool valid = parse_integer(value, 1, MOST_THREADS, &threads, error);
    c->problem.threads = (int32_t)threads;
    return valid;
}

static const struct {
    const char *key;
    bool (*set)(Case *c, const char *value, GError **error);
} common_keys[] = {
    {"data", set_data},       {"seed", set_seed},       {"layout", set_layout},
    {"inplace", set_inplace}, {"threads", set_threads},
};

static bool set_field(Case *c, const assay_field *field, const char *value, GError **error) {
    g_autoptr(GArray) values = NULL;
    double choice = 0;
    if (field->choices) {
        choice = parse_name(field->key, value, field->choices, error);
    } else {
        values = parse_numbers(value, field->kind == ASSAY_FIELD_REAL, error);
    }
    if (field->choices ? choice < 0 : !values) {
        g_prefix_error(error, "%s: ", field->key);
        return false;
    }
    assay_error cause;
    return assay_field_assign(field, c->params,
                              values ? &g_array_index(values, double, 0) : &choice,
                              values ? (int32_t)values->len : 1, &cause) ||
           REJECT(error, "%s", cause.message);
}

static bool has_key(int32_t slot, int32_t key) {
    return slot != OUT_SLOT || (key != KEY_SHAPE && key != KEY_VALUES && key != KEY_DATA &&
                                key != KEY_RANGE && key != KEY_SEED);
}

/* Where the text of a tensor's key goes, or NULL if the key is no tensor's. */
static char **tensor_key(Case *c, const char *key) {
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const char *name = case_tensor_name(c, slot);
        for (int32_t i = 0; name && g_str_has_prefix(key, name) && i < TENSOR_KEY_COUNT; i++) {
            if (has_key(slot, i) && strcmp(key + strlen(name), tensor_key_suffixes[i]) == 0) {
                return &c->slots[slot].given[i];
            }
        }
    }
    return NULL;
}

static bool reject_key(const Case *c, const char *key, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const int32_t suffixes = strpbrk(key, "._-") ? TENSOR_KEY_COUNT : 1;
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        for (int32_t i = 0; case_tensor_name(c, slot) && i < suffixes; i++) {
            g_autofree char *name =
                g_strconcat(case_tensor_name(c, slot), tensor_key_suffixes[i], NULL);
            g_strv_builder_add_many(builder, has_key(slot, i) ? name : NULL, NULL);
        }
    }
    g_auto(GStrv) fields = g_strsplit(c->traits.op->keys, " ", -1);
    g_strv_builder_addv(builder, (const char **)fields);
    for (size_t i = 0; i < G_N_ELEMENTS(common_keys); i++) {
        g_strv_builder_add(builder, common_keys[i].key);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *kind = g_strconcat(c->traits.op->name, " key", NULL);
    set_unknown_error(error, kind, key, (const char *const *)names);
    return false;
}

static bool set_key(Case *c, const char *key, const char *value, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(common_keys); i++) {
        if (strcmp(key, common_keys[i].key) == 0) {
            const bool valid = common_keys[i].set(c, value, error);
            g_prefix_error(valid ? NULL : error, "%s: ", key);
            return valid;
        }
    }
    const assay_field *field = assay_operator_field(c->traits.op, key);
    if (field) {
        return set_field(c, field, value, error);
    }
    char **given = tensor_key(c, key);
    if (!given) {
        return reject_key(c, key, error);
    }
    *given = g_strdup(value);
    return true;
}

static bool set_keys(Case *c, char *const *words, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char *const *word = words; *word; word++) {
        const char *equals = strchr(*word, '=');
        const bool is_flag = g_ascii_strcasecmp(*word, "inplace") == 0;
        if (!is_flag && (!equals || equals == *word || !equals[1])) {
            return REJECT(error,
                          "'%.60s' is not key=value, with no space on either side of =", *word);
        }
        char *key = g_ascii_strdown(*word, is_flag ? -1 : equals - *word);
        if (!g_hash_table_add(seen, key)) {
            return REJECT(error, "%s is given twice", key);
        }
        if (!set_key(c, key, is_flag ? "1" : equals + 1, error)) {
            return false;
        }
    }
    return true;
}

static bool check_limits(const Case *c, GError **error) {
    if (case_size(c) > MOST_ELEMENTS) {
        return REJECT(error, "the tensors have %" PRId64 " elements; the limit is %" PRId64,
                      case_size(c), MOST_ELEMENTS);
    }
    if (c->traits.work > MOST_WORK / assay_tensor_count(&c->problem.out)) {
        return REJECT(error,
                      "%" PRId64 " outputs of %" PRId64 " terms each are over the limit of 2^42",
                      assay_tensor_count(&c->problem.out), c->traits.work);
    }
    return true;
}

static GStrv split_line(const char *line, GError **error) {
    if (strlen(line) > LONGEST_LINE) {
        set_input_error(error, "the line has %zu bytes; the limit is %d", strlen(line),
                        LONGEST_LINE);
        return NULL;
    }
    g_autofree char *spaced = g_strdelimit(g_strdup(line), "\r", ' ');
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(spaced, NULL, &words, &cause) &&
        cause->code != G_SHELL_ERROR_EMPTY_STRING) {
        set_input_error(error, "the line has an unmatched quote or backslash");
        return NULL;
    }
    if (!words || strchr(words[0], '=')) {
        set_input_error(error, "a case line is OP TYPE key=value ..., such as: relu f32 x=8");
        return NULL;
    }
    return g_steal_pointer(&words);
}

Case *case_parse(const char *line, GError **error) {
    g_auto(GStrv) words = split_line(line, error);
    return words ? case_from_words(words, error) : NULL;
}

static Case *read_words(char *const *words, bool sealed, GError **error) {
    const assay_operator *op = parse_operator(words[0], error);
    if (!op) {
        return NULL;
    }
    if (!words[1] || strchr(words[1], '=')) {
        set_input_error(error, "a type must follow %s, which has: %s", op->name, op->signatures);
        return NULL;
    }
    g_autoptr(Case) c = g_new0(Case, 1);
    c->traits.op = op;
    c->sealed = sealed;
    c->problem = (assay_problem){.op = op->name, .params = c->params, .threads = 1};
    memcpy(c->params, op->defaults, (size_t)op->family->params_size);
    c->type = parse_type(words[1], error);
    const bool valid = c->type != ASSAY_ABSENT && set_keys(c, words + 2, error) &&
                       case_read_tensors(c, error) && check_limits(c, error) &&
                       case_lay_out(c, error);
    return valid ? g_steal_pointer(&c) : NULL;
}

Case *case_from_words(char *const *words, GError **error) {
    return read_words(words, false, error);
}

Case *case_without_files(char *const *words, GError **error) {
    return read_words(words, true, error);
}
