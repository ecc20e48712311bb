/* From the keys of each tensor to its type, shape, quantization and source of elements. */
#include <math.h>

#include "vectors/case.h"
#include "vectors/data.h"

/* About the spread of a short sum of products of 8-bit codes. */
#define BIAS_RANGE 8192

#define NO_FILE_HERE "it may not name a file here"

static assay_tensor *tensor_of(Case *c, int32_t slot) {
    return slot == OUT_SLOT ? &c->problem.out : &c->problem.in[slot];
}

static bool read_type(Case *c, int32_t slot, GError **error) {
    const char *given = c->slots[slot].given[KEY_TYPE];
    const assay_role *role = case_role(c, slot);
    assay_tensor *tensor = tensor_of(c, slot);
    if (given) {
        tensor->type = parse_type(given, error);
        return tensor->type != ASSAY_ABSENT || case_blame(c, slot, KEY_TYPE, error);
    }
    if (role && (role->flags & ASSAY_ROLE_BIAS)) {
        const int32_t first = c->problem.in[0].type;
        tensor->type = assay_type_is_quantized(first) ? ASSAY_S32 : first;
    } else if (role) {
        tensor->type = c->type;
    }
    return true;
}

static bool looks_like_shape(const char *text) {
    return g_ascii_isdigit(*text) && text[strspn(text, G_CSET_DIGITS "xX")] == '\0';
}

static bool open_file(Case *c, int32_t index, GError **error) {
    Slot *slot = &c->slots[index];
    const char *path = slot->given[KEY_TENSOR];
    assay_tensor raw = {0};
    if (c->sealed) {
        set_input_error(error, NO_FILE_HERE);
        return case_blame(c, index, KEY_TENSOR, error);
    }
    if (slot->given[KEY_SHAPE] && !parse_shape(slot->given[KEY_SHAPE], &raw, error)) {
        return case_blame(c, index, KEY_SHAPE, error);
    }
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        set_input_error(error, "'%.200s' is neither a shape such as 1x8x8x3 nor a file that exists",
                        path);
        return case_blame(c, index, KEY_TENSOR, error);
    }
    slot->file = array_open(path, case_tensor(c, index)->type, raw.rank ? &raw : NULL, error);
    if (!slot->file) {
        return case_blame(c, index, KEY_TENSOR, error);
    }
    assay_tensor *view = &slot->file->view;
    if (raw.rank && strcmp(shape_text(&raw).text, shape_text(view).text) != 0) {
        set_input_error(error, "%s has the shape %s", path, shape_text(view).text);
        return case_blame(c, index, KEY_SHAPE, error);
    }
    const char *axes = slot->given[KEY_AXES];
    const char *logical = case_role(c, index)->axes;
    return !axes || reorder_axes(view, axes, logical ? logical : "nhwc", error) ||
           case_blame(c, index, KEY_AXES, error);
}

static bool read_shape(Case *c, int32_t index, GError **error) {
    const Slot *slot = &c->slots[index];
    assay_tensor *tensor = tensor_of(c, index);
    assay_tensor shape = {0};
    if (index == OUT_SLOT || looks_like_shape(slot->given[KEY_TENSOR])) {
        if (!parse_shape(slot->given[KEY_TENSOR], &shape, error)) {
            return case_blame(c, index, KEY_TENSOR, error);
        }
        if (index != OUT_SLOT && (slot->given[KEY_SHAPE] || slot->given[KEY_AXES])) {
            set_input_error(error, "it describes a file, but the tensor is given as a shape");
            return case_blame(c, index, slot->given[KEY_AXES] ? KEY_AXES : KEY_SHAPE, error);
        }
    } else if (open_file(c, index, error)) {
        shape = slot->file->view;
    } else {
        return false;
    }
    assay_error cause;
    const int32_t type = tensor->type == ASSAY_ABSENT ? c->type : tensor->type;
    return assay_tensor_init(tensor, type, shape.rank, shape.shape, NULL, &cause) ||
           REJECT(error, "%s: %s", case_tensor_name(c, index), cause.message);
}

/* A list, or a .npy file of one. */
static GArray *read_list(const Case *c, const char *text, bool single, GError **error) {
    if (!g_str_has_suffix(text, ".npy")) {
        return parse_numbers(text, single, error);
    }
    if (c->sealed) {
        set_input_error(error, NO_FILE_HERE);
        return NULL;
    }
    g_autoptr(ArrayFile) file = array_open(text, ASSAY_F32, NULL, error);
    if (!file) {
        return NULL;
    }
    const guint count = (guint)MIN(assay_tensor_count(&file->view), MOST_ELEMENTS);
    GArray *values = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(double)), count);
    array_read(file, 0, count, &g_array_index(values, double, 0));
    return values;
}

static bool check_channel_count(const Case *c, int32_t slot, guint count, GError **error) {
    const assay_role *role = case_role(c, slot);
    const assay_tensor *tensor = case_tensor(c, slot);
    if (!role || !(role->flags & ASSAY_ROLE_PER_CHANNEL) || role->channel_axis >= tensor->rank) {
        return count == 1 || REJECT(error, "it takes one value, not %u", count);
    }
    const int64_t channels = tensor->shape[role->channel_axis];
    return count == 1 || count == channels ||
           REJECT(error, "it takes one value, or one for each of %" PRId64 " channels, not %u",
                  channels, count);
}

/* Reads T.scale or T.zero. */
static bool read_quantization_key(Case *c, int32_t index, TensorKey key, GError **error) {
    Slot *slot = &c->slots[index];
    assay_quantization *q = &tensor_of(c, index)->quantization;
    const bool is_scale = key == KEY_SCALE;
    g_autoptr(GArray) list = read_list(c, slot->given[key], is_scale, error);
    if (!list || !check_channel_count(c, index, list->len, error)) {
        return false;
    }
    const double *values = &g_array_index(list, double, 0);
    for (guint i = 0; i < list->len; i++) {
        if (is_scale ? !((float)values[i] > 0)
                     : values[i] != assay_round_to(ASSAY_S32, values[i])) {
            return REJECT(error, "%s is not a %s", number_text(values[i]).text,
                          is_scale ? "positive number" : "code");
        }
    }
    void *stored = is_scale ? (void *)&q->scale : (void *)&q->zero;
    if (list->len > 1) {
        q->channel_axis = case_role(c, index)->channel_axis;
        stored = g_malloc_n(list->len, 4);
        if (is_scale) {
            q->channel_scales = slot->scales = stored;
        } else {
            q->channel_zeros = slot->zeros = stored;
        }
    }
    assay_store(is_scale ? ASSAY_F32 : ASSAY_S32, stored, 4, list->len, values);
    return true;
}

static bool read_quantization(Case *c, int32_t slot, GError **error) {
    for (TensorKey key = KEY_SCALE; key <= KEY_ZERO; key++) {
        if (c->slots[slot].given[key] && !read_quantization_key(c, slot, key, error)) {
            return case_blame(c, slot, key, error);
        }
    }
    return true;
}

static bool read_values(Slot *slot, const assay_tensor *tensor, GError **error) {
    slot->values = parse_numbers(slot->given[KEY_VALUES], tensor->type == ASSAY_F32, error);
    if (!slot->values) {
        return false;
    }
    const int64_t count = assay_tensor_count(tensor);
    return slot->values->len == 1 || slot->values->len == count ||
           REJECT(error, "the shape %s takes %" PRId64 " values, or one for all, not %u",
                  shape_text(tensor).text, count, slot->values->len);
}

static bool read_range(Slot *slot, const assay_role *role, int32_t type, GError **error) {
    const assay_format *format = assay_format_of(type);
    if (slot->given[KEY_RANGE]) {
        g_autoptr(GArray) ends =
            parse_numbers(slot->given[KEY_RANGE], assay_type_is_float(type), error);
        if (!ends) {
            return false;
        }
        slot->range[0] = g_array_index(ends, double, 0);
        slot->range[1] = g_array_index(ends, double, ends->len - 1);
        return (ends->len == 2 && format->lowest <= slot->range[0] &&
                slot->range[0] <= slot->range[1] && slot->range[1] <= format->highest) ||
               REJECT(error, "it is LO,HI within the range of %s", format->name);
    }
    if (assay_type_is_float(type)) {
        const bool usual = role->range[0] == role->range[1];
        slot->range[0] = usual ? -1 : role->range[0];
        slot->range[1] = usual ? 1 : role->range[1];
    } else {
        const bool is_bias = role->flags & ASSAY_ROLE_BIAS;
        slot->range[0] = is_bias ? -BIAS_RANGE : format->lowest;
        slot->range[1] = is_bias ? BIAS_RANGE : format->highest;
    }
    return true;
}

static bool read_source(Case *c, int32_t index, GError **error) {
    Slot *slot = &c->slots[index];
    const bool drawn = slot->given[KEY_DATA] || slot->given[KEY_RANGE] || slot->given[KEY_SEED];
    if ((slot->file != NULL) + (slot->given[KEY_VALUES] != NULL) + drawn > 1) {
        return REJECT(error,
                      "%s comes from only one of a file, .values, or .data, .range and .seed",
                      case_tensor_name(c, index));
    }
    if (slot->given[KEY_VALUES] && !read_values(slot, case_tensor(c, index), error)) {
        return case_blame(c, index, KEY_VALUES, error);
    }
    slot->drawn = !slot->file && !slot->values;
    slot->seed = c->seed;
    if (slot->given[KEY_SEED] &&
        !parse_integer(slot->given[KEY_SEED], 0, INT64_MAX, &slot->seed, error)) {
        return case_blame(c, index, KEY_SEED, error);
    }
    slot->data = slot->given[KEY_DATA]
                     ? parse_name("kind of data", slot->given[KEY_DATA], data_kind_names(), error)
                     : c->data;
    if (slot->data < 0) {
        return case_blame(c, index, KEY_DATA, error);
    }
    return read_range(slot, case_role(c, index), case_tensor(c, index)->type, error) ||
           case_blame(c, index, KEY_RANGE, error);
}

static bool read_input(Case *c, int32_t slot, GError **error) {
    char *const *given = c->slots[slot].given;
    const char *name = case_tensor_name(c, slot);
    if (given[KEY_TENSOR]) {
        return read_type(c, slot, error) && read_shape(c, slot, error) &&
               read_quantization(c, slot, error) && read_source(c, slot, error);
    }
    for (int32_t key = 0; key < TENSOR_KEY_COUNT; key++) {
        if (given[key]) {
            return REJECT(error, "%s%s is given without %s=SHAPE", name, tensor_key_suffixes[key],
                          name);
        }
    }
    return true;
}

static bool read_output(Case *c, GError **error) {
    char *const *given = c->slots[OUT_SLOT].given;
    assay_quantization *q = &c->problem.out.quantization;
    if (!read_type(c, OUT_SLOT, error) || (given[KEY_TENSOR] && !read_shape(c, OUT_SLOT, error))) {
        return false;
    }
    if (given[KEY_TENSOR] && !given[KEY_TYPE]) {
        c->problem.out.type = ASSAY_ABSENT;
    }
    q->scale = 0;
    if (!read_quantization(c, OUT_SLOT, error)) {
        return false;
    }
    const int32_t zero = q->zero;
    assay_error cause;
    if (!assay_problem_complete(&c->problem, &cause)) {
        return REJECT(error, "%s", cause.message);
    }
    /* A given shape came before the type that its strides depend on. */
    const assay_quantization settled = *q;
    assay_tensor *out = &c->problem.out;
    assay_tensor_init(out, out->type, out->rank, out->shape, NULL, NULL);
    *q = settled;
    q->zero = given[KEY_ZERO] ? zero : q->zero;
    return assay_problem_check(&c->problem, &c->traits, &cause) ||
           REJECT(error, "%s", cause.message);
}

/* A scale that would be ignored is more likely a wrong type than a harmless extra. */
static bool check_scales_apply(const Case *c, int32_t slot, GError **error) {
    char *const *given = c->slots[slot].given;
    const int32_t type = case_tensor(c, slot)->type;
    if ((given[KEY_SCALE] || given[KEY_ZERO]) && !assay_type_is_quantized(type)) {
        set_input_error(error, "%s is not a quantized type", assay_format_of(type)->name);
        return case_blame(c, slot, given[KEY_SCALE] ? KEY_SCALE : KEY_ZERO, error);
    }
    return true;
}

bool case_read_tensors(Case *c, GError **error) {
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        char **axes = &c->slots[slot].given[KEY_AXES];
        for (char *letter = *axes; letter && *letter; letter++) {
            *letter = g_ascii_tolower(*letter);
        }
        const bool valid = slot == OUT_SLOT ? read_output(c, error)
                                            : !case_role(c, slot) || read_input(c, slot, error);
        if (!valid || !check_scales_apply(c, slot, error)) {
            return false;
        }
    }
    return true;
}
