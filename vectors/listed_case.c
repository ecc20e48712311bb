#include "vectors/listed_case.h"

#include <math.h>

#include "vectors/array_store.h"
#include "vectors/derive.h"
#include "vectors/files.h"
#include "vectors/parallel.h"
#include "vectors/policy.h"

bool same_shape(const assay_tensor *a, const assay_tensor *b) {
    return a->rank == b->rank &&
           memcmp(a->shape, b->shape, (size_t)a->rank * sizeof *a->shape) == 0;
}

static ArrayFile *open_listed(int bundle, const char *path, int32_t type, const assay_tensor *shape,
                              GError **error) {
    g_autoptr(GBytes) bytes = read_inside(bundle, path, NULL, error);
    g_autoptr(ArrayFile) array = bytes ? array_parse(bytes, path, type, NULL, error) : NULL;
    if (array && !(array_has_type(array, type) && same_shape(&array->view, shape))) {
        set_input_error(error, "%s holds %s %s, but the manifest says %s %s", path,
                        array_type_text(array).text, shape_text(&array->view).text,
                        assay_format_of(type)->name, shape_text(shape).text);
        return NULL;
    }
    return array && check_stored(path, bytes, error) ? g_steal_pointer(&array) : NULL;
}

bool listed_answers(int bundle, const ListedCase *listed, AnswerKey *key, GError **error) {
    const assay_tensor *out = &listed->out.tensor;
    for (AnswerPart part = 0; part < ANSWER_COUNT && listed->answers[part]; part++) {
        key->parts[part] = open_listed(bundle, listed->answers[part],
                                       answer_part_type(part, out->type), out, error);
        if (!key->parts[part]) {
            return false;
        }
    }
    key->cites = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(listed->cites); i++) {
        g_ptr_array_add(key->cites, (gpointer)json_string_value(json_array_get(listed->cites, i)));
    }
    return true;
}

static char *numbers_text(const json_t *numbers) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        g_string_append_printf(text, "%s%.17g", i ? "," : "",
                               json_number_value(json_array_get(numbers, i)));
    }
    return g_string_free(text, FALSE);
}

/* A line may name files on the machine where the bundle was made, and those are never opened. The
 * manifest's shape and quantization take their place. Returns whether the elements were in one. */
static bool detach_tensor(GStrv *words, const ListedCase *listed, const ListedTensor *tensor) {
    const json_t *object =
        json_object_get(json_object_get(listed->object, "tensors"), tensor->name);
    const ShortText shape = shape_text(&tensor->tensor);
    const char *given = g_environ_getenv(*words, tensor->name);
    const bool in_file = given && !parse_shape(given, &(assay_tensor){0}, NULL);
    if (in_file) {
        words_set(words, tensor->name, "", shape.text);
        words_set(words, tensor->name, tensor_key_suffixes[KEY_SHAPE], NULL);
        words_set(words, tensor->name, tensor_key_suffixes[KEY_AXES], NULL);
    }
    for (TensorKey key = KEY_SCALE; key <= KEY_ZERO; key++) {
        const char *suffix = tensor_key_suffixes[key];
        g_autofree char *name = g_strconcat(tensor->name, suffix, NULL);
        given = g_environ_getenv(*words, name);
        if (given && g_str_has_suffix(given, ".npy")) {
            g_autofree char *list = numbers_text(json_object_get(object, suffix + 1));
            words_set(words, tensor->name, suffix, list);
        }
    }
    return in_file;
}

static const ListedTensor *tensor_named(const ListedCase *listed, const char *name) {
    for (int32_t i = 0; name && i < listed->input_count; i++) {
        if (strcmp(listed->inputs[i].name, name) == 0) {
            return &listed->inputs[i];
        }
    }
    return g_strcmp0(name, "out") == 0 ? &listed->out : NULL;
}

static bool agrees(const Case *c, const ListedCase *listed) {
    g_autofree char *needs = capabilities_text(c->problem.needs);
    g_autofree char *listed_needs = names_text(listed->needs);
    bool same = strcmp(c->problem.op, listed->op) == 0 &&
                strcmp(c->traits.signature, listed->signature) == 0 &&
                strcmp(needs, listed_needs) == 0;
    for (int32_t slot = 0; same && slot < SLOT_COUNT; slot++) {
        const assay_tensor *tensor = case_tensor(c, slot);
        const ListedTensor *other = tensor_named(listed, case_tensor_name(c, slot));
        same = other ? other->tensor.type == tensor->type && same_shape(&other->tensor, tensor)
                     : tensor->type == ASSAY_ABSENT;
    }
    return same;
}

Case *listed_parse(const ListedCase *listed, GError **error) {
    g_auto(GStrv) words = NULL;
    const assay_operator *op = g_shell_parse_argv(listed->line, NULL, &words, error)
                                   ? parse_operator(words[0], error)
                                   : NULL;
    if (!op) {
        return NULL;
    }
    bool in_file[ASSAY_MAX_INPUTS] = {0};
    for (int32_t slot = 0; op->inputs[slot].name; slot++) {
        const ListedTensor *input = tensor_named(listed, op->inputs[slot].name);
        in_file[slot] = input && detach_tensor(&words, listed, input);
    }
    detach_tensor(&words, listed, &listed->out);
    g_autoptr(Case) c = case_without_files(words, error);
    if (!c || !(agrees(c, listed) || REJECT(error, "its line and its other members disagree"))) {
        return NULL;
    }
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        c->slots[slot].drawn = c->slots[slot].drawn && !in_file[slot];
    }
    return g_steal_pointer(&c);
}

static bool holds(const ArrayFile *array, const assay_tensor *tensor) {
    const int64_t total = assay_tensor_count(tensor);
    bool same = true;
    for (int64_t first = 0; same && first < total; first += BLOCK_ELEMENTS) {
        const int64_t count = MIN(BLOCK_ELEMENTS, total - first);
        double a[BLOCK_ELEMENTS];
        double b[BLOCK_ELEMENTS];
        array_read(array, first, count, a);
        assay_tensor_read(tensor, first, count, b, NULL);
        for (int64_t i = 0; i < count; i++) {
            same = same && (a[i] == b[i] || (isnan(a[i]) && isnan(b[i])));
        }
    }
    return same;
}

bool listed_load(int bundle, const ListedCase *listed, Case *c, int32_t threads, GError **error) {
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        const ListedTensor *input = tensor_named(listed, case_tensor_name(c, slot));
        if (input) {
            c->slots[slot].file =
                open_listed(bundle, input->file, input->tensor.type, &input->tensor, error);
        }
        if (input && !c->slots[slot].file) {
            return false;
        }
    }
    if (!case_load(c, threads, error)) {
        return false;
    }
    /* Easier data under a suite's line must not pass for that suite. */
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        const ArrayFile *file = c->slots[slot].file;
        if (file && !holds(file, case_tensor(c, slot))) {
            return REJECT(error, "%s is not the %s that the line gives", file->path,
                          case_tensor_name(c, slot));
        }
    }
    return true;
}
