#include "vectors/array_file.h"

#include <math.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_SIZE 6
#define NATIVE_ORDER (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>')

static char kind_of(int32_t type) {
    if (assay_type_is_float(type)) {
        return type == ASSAY_BF16 ? 'u' : 'f';
    }
    return assay_format_of(type)->lowest < 0 ? 'i' : 'u';
}

/* What follows a key of the header, which is a Python dictionary. `regex` keeps the compiled form. */
static char *header_value(const char *header, GRegex **regex, const char *key,
                          const char *pattern) {
    static GMutex lock;
    g_mutex_lock(&lock);
    if (!*regex) {
        g_autofree char *whole = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
        *regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    }
    g_mutex_unlock(&lock);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(*regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool parse_element(ArrayFile *array, const char *description, int32_t type, GError **error) {
    const char *code = description + (*description && strchr("<>|=", *description));
    const bool is_bits = type == ASSAY_BF16 && strcmp(code, "V2") == 0;
    static const char *const numeric[] = {"f2", "f4", "f8", "i1", "i2", "i4", "i8",
                                          "u1", "u2", "u4", "u8", "b1", NULL};
    if (!is_bits && !g_strv_contains(numeric, code)) {
        return REJECT(error, "it holds %s ('%.20s'), not real numbers of up to 64 bits",
                      *code == 'O' ? "Python objects" : "another kind of element", description);
    }
    array->kind = (char)(is_bits ? 'u' : code[0]);
    array->size = code[1] - '0';
    array->swapped = strchr("<>", *description) && *description != NATIVE_ORDER;
    return true;
}

static bool parse_extents(assay_tensor *view, const char *tuple, GError **error) {
    g_auto(GStrv) parts = g_strsplit_set(tuple, ", L", -1);
    for (char **part = parts; *part; part++) {
        if (**part && view->rank == ASSAY_MAX_RANK) {
            return REJECT(error, "it has more than %d axes", ASSAY_MAX_RANK);
        }
        if (**part && !parse_integer(*part, 1, INT64_MAX, &view->shape[view->rank++], NULL)) {
            return REJECT(error, "its shape (%.60s) is empty or too large", tuple);
        }
    }
    if (view->rank == 0) {
        view->shape[view->rank++] = 1;
    }
    return true;
}

/* Returns where the elements start, or 0. */
static size_t parse_header(ArrayFile *array, const uint8_t *bytes, size_t size, int32_t type,
                           bool *fortran_order, GError **error) {
    if (size < MAGIC_SIZE + 6) {
        return REJECT(error, "it is cut off in its header");
    }
    const uint8_t version = bytes[MAGIC_SIZE];
    if (version < 1 || version > 3) {
        return REJECT(error, "its format version is %d, not 1 to 3", version);
    }
    const size_t start = MAGIC_SIZE + (version == 1 ? 4 : 6);
    size_t length = 0;
    for (size_t i = start; i > MAGIC_SIZE + 2; i--) {
        length = length << 8 | bytes[i - 1];
    }
    if (length > size - start) {
        return REJECT(error, "it is cut off in its header");
    }
    g_autofree char *header = g_strndup((const char *)bytes + start, MIN(length, UINT16_MAX));
    static GRegex *regexes[3];
    g_autofree char *description = header_value(header, &regexes[0], "descr", "['\"]([^'\"]*)");
    g_autofree char *order = header_value(header, &regexes[1], "fortran_order", "(True|False)");
    g_autofree char *tuple = header_value(header, &regexes[2], "shape", "\\(([^)]*)\\)");
    if (!description || !order || !tuple) {
        return REJECT(error, "its header does not describe a plain array of numbers");
    }
    *fortran_order = *order == 'T';
    const bool valid =
        parse_element(array, description, type, error) && parse_extents(&array->view, tuple, error);
    return valid ? start + length : 0;
}

static bool lay_out(ArrayFile *array, size_t available, bool fortran_order, GError **error) {
    assay_tensor *view = &array->view;
    guint64 stride = (guint64)array->size;
    for (int32_t i = 0; i < view->rank; i++) {
        const int32_t axis = fortran_order ? i : view->rank - 1 - i;
        view->strides[axis] = (int64_t)stride;
        if (!g_uint64_checked_mul(&stride, stride, (guint64)view->shape[axis])) {
            return REJECT(error, "the size of its shape %s overflows", shape_text(view).text);
        }
    }
    return stride == available ||
           REJECT(error, "it is %s: the shape %s takes %" PRIu64 " bytes, and it holds %zu",
                  stride > available ? "cut off" : "too long", shape_text(view).text,
                  (uint64_t)stride, available);
}

static bool describe(ArrayFile *array, int32_t type, const assay_tensor *raw_shape,
                     GError **error) {
    gsize size;
    char *bytes = (char *)g_bytes_get_data(array->bytes, &size);
    bool fortran_order = false;
    size_t start = 0;
    if (size >= MAGIC_SIZE && memcmp(bytes, MAGIC, MAGIC_SIZE) == 0) {
        start = parse_header(array, (const uint8_t *)bytes, size, type, &fortran_order, error);
        if (!start) {
            return false;
        }
    } else if (raw_shape && !g_str_has_suffix(array->path, ".npy")) {
        array->view.rank = raw_shape->rank;
        memcpy(array->view.shape, raw_shape->shape, sizeof raw_shape->shape);
        array->kind = kind_of(type);
        array->size = assay_type_size(type);
    } else if (size >= 2 && memcmp(bytes, "PK", 2) == 0) {
        return REJECT(error, "it is a zip archive such as .npz; save one array with numpy.save");
    } else if (size == 0) {
        return REJECT(error, "it is empty, and so not in the .npy format");
    } else {
        return REJECT(error, "it is not in the .npy format; a raw dump needs another extension and "
                             "its shape, such as x.shape=1x8x8x3");
    }
    const bool half_integers = array->kind != 'f' && array->size == 2;
    if (half_integers && type == ASSAY_F16) {
        return REJECT(
            error, "its 16-bit integers could be the bits of f16 or numbers; save it as float16");
    }
    if (half_integers && type == ASSAY_BF16) {
        array->kind = 'B';
    }
    if (!lay_out(array, size - start, fortran_order, error)) {
        return false;
    }
    array->view.data = bytes + start;
    return true;
}

ArrayFile *array_open(const char *path, int32_t type, const assay_tensor *raw_shape,
                      GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        set_input_error(error, "%s: %s", path,
                        g_file_test(path, G_FILE_TEST_EXISTS) ? "it is not a regular file"
                                                              : "there is no such file");
        return NULL;
    }
    g_autoptr(GMappedFile) mapping = g_mapped_file_new(path, FALSE, error);
    g_autoptr(GBytes) bytes = mapping ? g_mapped_file_get_bytes(mapping) : NULL;
    return bytes ? array_parse(bytes, path, type, raw_shape, error) : NULL;
}

ArrayFile *array_parse(GBytes *bytes, const char *path, int32_t type, const assay_tensor *raw_shape,
                       GError **error) {
    g_autoptr(ArrayFile) array = g_new0(ArrayFile, 1);
    array->path = g_strdup(path);
    array->bytes = g_bytes_ref(bytes);
    if (!describe(array, type, raw_shape, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return g_steal_pointer(&array);
}

void array_close(ArrayFile *array) {
    if (array) {
        g_clear_pointer(&array->bytes, g_bytes_unref);
        g_free(array->path);
        g_free(array);
    }
}

static char array_kind_of(int32_t type) {
    return (char)(type == ASSAY_BF16 ? 'B' : kind_of(type));
}

bool array_has_type(const ArrayFile *array, int32_t type) {
    return array->size == assay_type_size(type) && array->kind == array_kind_of(type);
}

ShortText array_type_text(const ArrayFile *array) {
    ShortText name = {"bool"};
    if (array->kind != 'b') {
        g_snprintf(name.text, sizeof name.text, "%s%" PRId32,
                   array->kind == 'f'   ? "float"
                   : array->kind == 'i' ? "int"
                                        : "uint",
                   8 * array->size);
    }
    return name;
}

/* The type that the elements can be loaded as in one sweep, or ASSAY_ABSENT. */
static int32_t plain_type(const ArrayFile *array) {
    for (int32_t type = ASSAY_F32; !array->swapped && type < ASSAY_TYPE_COUNT; type++) {
        if (array_has_type(array, type)) {
            assay_tensor typed = array->view;
            typed.type = type;
            return assay_tensor_is_dense(&typed) ? type : ASSAY_ABSENT;
        }
    }
    return ASSAY_ABSENT;
}

static double element_value(const ArrayFile *array, const uint8_t *bytes) {
    union {
        uint8_t bytes[8];
        double f8;
        float f4;
        int64_t i8;
        uint64_t u8;
        int32_t i4;
        uint32_t u4;
        int16_t i2;
        uint16_t u2;
        int8_t i1;
    } element = {{0}};
    for (int32_t i = 0; i < array->size; i++) {
        element.bytes[i] = bytes[array->swapped ? array->size - 1 - i : i];
    }
    const bool is_signed = array->kind == 'i';
    double value;
    switch (array->size) {
    case 8:
        return array->kind == 'f' ? element.f8
               : is_signed        ? (double)element.i8
                                  : (double)element.u8;
    case 4:
        return array->kind == 'f' ? element.f4
               : is_signed        ? (double)element.i4
                                  : (double)element.u4;
    case 2:
        assay_load(array->kind == 'B' ? ASSAY_BF16
                   : is_signed        ? ASSAY_S16
                                      : ASSAY_F16,
                   &element, 0, 1, &value);
        return array->kind == 'u' ? element.u2 : value;
    default:
        return is_signed ? element.i1 : element.bytes[0];
    }
}

void array_read(const ArrayFile *array, int64_t first, int64_t count, double *values) {
    const assay_tensor *view = &array->view;
    const int32_t type = plain_type(array);
    if (type != ASSAY_ABSENT) {
        assay_load(type, (const char *)view->data + first * array->size, array->size, count,
                   values);
        return;
    }
    int64_t at[ASSAY_MAX_RANK];
    assay_tensor_coordinates(view, first, at);
    for (int64_t i = 0; i < count; i++) {
        values[i] = element_value(array, assay_tensor_at(view, at));
        for (int32_t axis = view->rank - 1; axis >= 0 && ++at[axis] == view->shape[axis]; axis--) {
            at[axis] = 0;
        }
    }
}

bool type_holds(int32_t type, double value) {
    const double held = assay_round_to(type, value);
    return assay_type_is_float(type) ? isfinite(held) || !isfinite(value) : held == value;
}

bool reorder_axes(assay_tensor *view, const char *from, const char *to, GError **error) {
    if (strlen(from) != (size_t)view->rank) {
        return REJECT(error, "'%.20s' names %zu axes, but the shape is %s", from, strlen(from),
                      shape_text(view).text);
    }
    for (int32_t axis = 0; axis < view->rank; axis++) {
        if (strrchr(from, from[axis]) != from + axis) {
            return REJECT(error, "'%s' names an axis twice", from);
        }
        if (!strchr(to, from[axis]) && view->shape[axis] != 1) {
            return REJECT(error, "the axis '%c' of '%s' is not among '%.20s'", from[axis], from,
                          to);
        }
    }
    if (strlen(to) > ASSAY_MAX_RANK) {
        return REJECT(error, "'%.20s' names more than %d axes", to, ASSAY_MAX_RANK);
    }
    const assay_tensor given = *view;
    view->rank = (int32_t)strlen(to);
    for (int32_t axis = 0; axis < view->rank; axis++) {
        const char *found = strchr(from, to[axis]);
        view->shape[axis] = found ? given.shape[found - from] : 1;
        view->strides[axis] = found ? given.strides[found - from] : 0;
    }
    return true;
}

GBytes *npy_new(assay_tensor *tensor, GError **error) {
    const int32_t size = assay_type_size(tensor->type);
    g_autoptr(GString) header = g_string_new_len(MAGIC "\1\0\0\0", MAGIC_SIZE + 4);
    g_string_append_printf(header, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%s%s), }",
                           size == 1 ? '|' : NATIVE_ORDER, kind_of(tensor->type), size,
                           integers_text(tensor->shape, tensor->rank, ", ").text,
                           tensor->rank == 1 ? "," : "");
    g_string_append_printf(header, "%*s\n", (int)(63 - header->len % 64), "");
    const size_t length = header->len - MAGIC_SIZE - 4;
    header->str[MAGIC_SIZE + 2] = (char)(length & 0xff);
    header->str[MAGIC_SIZE + 3] = (char)(length >> 8);

    const size_t total = header->len + (size_t)(assay_tensor_count(tensor) * size);
    char *bytes = g_try_malloc(total);
    if (!bytes) {
        set_input_error(error, "out of memory for %zu bytes", total);
        return NULL;
    }
    memcpy(bytes, header->str, header->len);
    assay_tensor_init(tensor, tensor->type, tensor->rank, tensor->shape, bytes + header->len, NULL);
    return g_bytes_new_take(bytes, total);
}

ArrayFile *array_new(assay_tensor *tensor, GError **error) {
    GBytes *bytes = npy_new(tensor, error);
    if (!bytes) {
        return NULL;
    }
    ArrayFile *array = g_new(ArrayFile, 1);
    *array = (ArrayFile){.bytes = bytes,
                         .view = *tensor,
                         .kind = array_kind_of(tensor->type),
                         .size = assay_type_size(tensor->type)};
    array->view.type = ASSAY_ABSENT;
    return array;
}
