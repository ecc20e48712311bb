/* The life of a case, and its canonical line. */
#include "vectors/case.h"

#include "vectors/data.h"

const char *const tensor_key_suffixes[TENSOR_KEY_COUNT] = {
    "",      ".shape", ".axes", ".type", ".scale",   ".zero",     ".values",
    ".data", ".range", ".seed", ".pad",  ".strides", ".misalign",
};

void case_free(Case *c) {
    for (int32_t i = 0; c && i < SLOT_COUNT; i++) {
        Slot *slot = &c->slots[i];
        for (int32_t key = 0; key < TENSOR_KEY_COUNT; key++) {
            g_free(slot->given[key]);
        }
        array_close(slot->file);
        g_clear_pointer(&slot->values, g_array_unref);
        g_free(slot->scales);
        g_free(slot->zeros);
        g_free(case_tensor(c, i)->data);
    }
    g_free(c);
}

const assay_role *case_role(const Case *c, int32_t slot) {
    for (int32_t i = 0; c->traits.op->inputs[i].name; i++) {
        if (i == slot) {
            return &c->traits.op->inputs[i];
        }
    }
    return NULL;
}

const char *case_tensor_name(const Case *c, int32_t slot) {
    const assay_role *role = case_role(c, slot);
    return slot == OUT_SLOT ? "out" : role ? role->name : NULL;
}

const char *case_tensor_axes(const Case *c, int32_t slot) {
    const assay_role *role = case_role(c, slot);
    if (role && role->axes) {
        return role->axes;
    }
    return case_tensor(c, slot)->rank == 4 ? "nhwc" : NULL;
}

int64_t case_size(const Case *c) {
    int64_t size = 0;
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const assay_tensor *tensor = case_tensor(c, slot);
        size += tensor->type == ASSAY_ABSENT ? 0 : assay_tensor_count(tensor);
    }
    return size;
}

bool case_blame(const Case *c, int32_t slot, TensorKey key, GError **error) {
    g_prefix_error(error, "%s%s: ", case_tensor_name(c, slot), tensor_key_suffixes[key]);
    return false;
}

char *field_text(const assay_field *field, const void *params) {
    GString *text = g_string_new(NULL);
    for (int32_t i = 0; i < assay_field_length(field, params); i++) {
        const double value = assay_field_value(field, params, i);
        g_string_append_printf(text, "%s%s", i ? "," : "",
                               field->choices ? field->choices[(size_t)value]
                                              : number_text(value).text);
    }
    return g_string_free(text, FALSE);
}

/* The value that a tensor's key has in the canonical line, or NULL if it is left out. */
static char *tensor_key_text(const Case *c, int32_t slot, TensorKey key) {
    const assay_tensor *tensor = case_tensor(c, slot);
    const char *given = c->slots[slot].given[key];
    const bool quantized = assay_type_is_quantized(tensor->type);
    if (key == KEY_TENSOR && given && !c->slots[slot].file) {
        return g_strdup(shape_text(tensor).text);
    }
    if (key == KEY_TYPE) {
        const assay_role *role = case_role(c, slot);
        const bool implied = role && (role->flags & ASSAY_ROLE_BIAS);
        return implied || tensor->type == c->type ? NULL
                                                  : g_strdup(assay_format_of(tensor->type)->name);
    }
    if (key == KEY_SCALE && quantized && !c->slots[slot].scales) {
        return g_strdup(number_text(tensor->quantization.scale).text);
    }
    if (key == KEY_ZERO && quantized && !c->slots[slot].zeros) {
        return g_strdup(number_text(tensor->quantization.zero).text);
    }
    return given ? quoted(given) : NULL;
}

static void append_tensor(GString *line, const Case *c, int32_t slot) {
    for (int32_t key = 0; key < TENSOR_KEY_COUNT; key++) {
        g_autofree char *text = tensor_key_text(c, slot, (TensorKey)key);
        if (text) {
            g_string_append_printf(line, " %s%s=%s", case_tensor_name(c, slot),
                                   tensor_key_suffixes[key], text);
        }
    }
}

static void append_params(GString *line, const Case *c) {
    const assay_operator *op = c->traits.op;
    for (const assay_field *field = op->family->fields; field->key; field++) {
        g_autofree char *text = field_text(field, c->params);
        g_autofree char *usual = field_text(field, op->defaults);
        if (strcmp(text, usual) != 0) {
            g_string_append_printf(line, " %s=%s", field->key, text);
        }
    }
}

char *case_format(const Case *c) {
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s", c->traits.op->name, assay_format_of(c->type)->name);
    bool generated = false;
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (case_tensor(c, slot)->type != ASSAY_ABSENT) {
            append_tensor(line, c, slot);
            generated |= c->slots[slot].drawn;
        }
    }
    append_params(line, c);
    g_string_append(line, c->nchw ? " layout=nchw" : "");
    g_string_append(line, c->inplace ? " inplace=1" : "");
    if (c->problem.threads != 1) {
        g_string_append_printf(line, " threads=%" PRId32, c->problem.threads);
    }
    if (generated) {
        g_string_append_printf(line, " data=%s seed=%" PRId64, data_kind_names()[c->data], c->seed);
    }
    return g_string_free(line, FALSE);
}
