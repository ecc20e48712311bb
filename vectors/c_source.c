#include "vectors/c_source.h"

#include "vectors/assay_vectors.h"
#include "vectors/manifest.h"

G_STATIC_ASSERT((int)ASSAY_VECTOR_F32 == ASSAY_F32 && (int)ASSAY_VECTOR_QS16 == ASSAY_QS16 &&
                ASSAY_QS16 + 1 == ASSAY_TYPE_COUNT && ASSAY_MAX_RANK == 6);

/* The sizes of the header's structs where a pointer has 8 bytes. They are numbers so that every
 * machine keeps the same cases. */
#define PARAM_BYTES 40
#define TENSOR_BYTES 136
#define VECTOR_BYTES 240
G_STATIC_ASSERT(sizeof(assay_vector_param) <= PARAM_BYTES &&
                sizeof(assay_vector_tensor) <= TENSOR_BYTES &&
                sizeof(assay_vector) <= VECTOR_BYTES);

typedef struct {
    GString *source;
    guint number;
    guint arrays;
    int64_t bytes;
} Unit;

/* Compilers for x86 put an object of 32 bytes or more on such a boundary. */
static void count_object(Unit *unit, int64_t bytes) {
    const int64_t alignment = bytes >= 32 ? 32 : 8;
    unit->bytes += (bytes + alignment - 1) / alignment * alignment;
}

void append_c_string(GString *source, const char *text) {
    g_autofree char *escaped = g_strescape(text, NULL);
    g_autoptr(GString) literal = g_string_new(escaped);
    g_string_replace(literal, "?", "\\?", 0); /* or two could start a trigraph */
    g_string_append_printf(source, "\"%s\"", literal->str);
}

static void add_string(Unit *unit, GString *to, const char *text) {
    append_c_string(to, text);
    g_string_append(to, ", ");
    count_object(unit, (int64_t)strlen(text) + 1);
}

static const char *c_type(int32_t type) {
    static const char *const names[ASSAY_TYPE_COUNT] = {"",        "float",  "uint16_t", "uint16_t",
                                                        "uint8_t", "int8_t", "int16_t",  "int32_t",
                                                        "uint8_t", "int8_t", "int16_t"};
    return names[type];
}

/* Defines an array, and returns the expression for its elements. They are given as bits, since C
 * without <math.h> cannot spell an infinity or a NaN. */
static ShortText add_array(Unit *unit, int32_t type, const void *data, int64_t count) {
    const int32_t size = assay_type_size(type);
    ShortText name;
    g_snprintf(name.text, sizeof name.text, "array_%u_%u", unit->number, unit->arrays++);
    g_string_append_printf(unit->source,
                           "static const union { uint%" PRId32 "_t bits[%" PRId64
                           "]; %s values[%" PRId64 "]; } %s = {{",
                           8 * size, count, c_type(type), count, name.text);
    for (int64_t i = 0; i < count; i++) {
        const uint32_t bits = size == 4   ? ((const uint32_t *)data)[i]
                              : size == 2 ? ((const uint16_t *)data)[i]
                                          : ((const uint8_t *)data)[i];
        char text[24];
        g_snprintf(text, sizeof text, "%s0x%0*" PRIx32 ",",
                   i % (size == 4 ? 8 : 12) ? " " : "\n    ", 2 * size, bits);
        g_string_append(unit->source, text);
    }
    g_string_append(unit->source, "\n}};\n");
    count_object(unit, count * size);
    g_strlcat(name.text, ".values", sizeof name.text);
    return name;
}

/* `value` is a number, a string, an array of them or NULL. Strings that are numbers are infinite. */
static void add_param(Unit *unit, GString *to, const char *key, const json_t *value, bool choice) {
    g_string_append_c(to, '{');
    add_string(unit, to, key);
    if (!value || choice) {
        g_string_append_printf(to, "%d, 0, 0, ", choice);
        choice ? add_string(unit, to, json_string_value(value)) : (void)g_string_append_c(to, '0');
        g_string_append(to, "}, ");
        return;
    }
    const size_t count = json_is_array(value) ? json_array_size(value) : 1;
    g_autofree uint32_t *stored = g_new(uint32_t, count);
    int32_t type = ASSAY_F32;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        const double number = json_is_string(item) ? g_ascii_strtod(json_string_value(item), NULL)
                                                   : json_number_value(item);
        type = json_is_integer(item) ? ASSAY_S32 : ASSAY_F32;
        assay_store(type, stored + i, 0, 1, &number);
    }
    g_string_append_printf(to, type == ASSAY_S32 ? "%zu, %s, 0, 0}, " : "%zu, 0, %s, 0}, ", count,
                           add_array(unit, type, stored, (int64_t)count).text);
}

static void add_tensor(Unit *unit, GString *to, const Case *c, int32_t slot, const char *data,
                       const json_t *described) {
    const assay_tensor *tensor = case_tensor(c, slot);
    const char *name = case_tensor_name(c, slot);
    const json_t *object = json_object_get(json_object_get(described, "tensors"), name);
    g_autofree char *type = g_ascii_strup(assay_format_of(tensor->type)->name, -1);
    g_string_append(to, "\n    {");
    add_string(unit, to, name);
    g_string_append_printf(to, "%s, ASSAY_VECTOR_%s, %" PRId64 ", %" PRId32 ", {%s},\n     ", data,
                           type, assay_tensor_count(tensor), tensor->rank,
                           integers_text(tensor->shape, tensor->rank, ", ").text);
    add_param(unit, to, "scale", json_object_get(object, "scale"), false);
    add_param(unit, to, "zero", json_object_get(object, "zero"), false);
    g_string_append(to, "},");
}

/* Defines an array of structs unless it has none, and adds it and its length to `to`. */
static void add_list(Unit *unit, GString *to, const char *kind, const GString *items, guint count,
                     int64_t size) {
    if (count == 0) {
        g_string_append(to, "0, 0, ");
        return;
    }
    g_string_append_printf(unit->source, "static const assay_vector_%s %ss_%u[] = {%s\n};\n", kind,
                           kind, unit->number, items->str);
    g_string_append_printf(to, "%ss_%u, %u, ", kind, unit->number, count);
    count_object(unit, count * size);
}

static void add_inputs(Unit *unit, GString *to, const Case *c, const json_t *described) {
    g_autoptr(GString) items = g_string_new(NULL);
    guint count = 0;
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        const assay_tensor *tensor = case_tensor(c, slot);
        if (tensor->type != ASSAY_ABSENT) {
            const ShortText data =
                add_array(unit, tensor->type, tensor->data, assay_tensor_count(tensor));
            add_tensor(unit, items, c, slot, data.text, described);
            count++;
        }
    }
    add_list(unit, to, "tensor", items, count, TENSOR_BYTES);
}

static void add_params(Unit *unit, GString *to, const Case *c, json_t *params) {
    g_autoptr(GString) items = g_string_new(NULL);
    const char *key;
    json_t *value;
    json_object_foreach(params, key, value) {
        const assay_field *field = assay_operator_field(c->traits.op, key);
        g_string_append(items, "\n    ");
        add_param(unit, items, key, value, field && field->choices);
    }
    add_list(unit, to, "param", items, (guint)json_object_size(params), PARAM_BYTES);
}

/* An array that repeats an earlier one, or that is all ASSAY_RULE_WITHIN, takes no room. */
static ShortText add_answer(Unit *unit, const AnswerKey *key, AnswerPart part, int32_t out_type,
                            const ShortText *earlier) {
    const assay_tensor *view = &key->parts[part]->view;
    const int64_t count = assay_tensor_count(view);
    const uint8_t *bytes = view->data;
    if (part == ANSWER_RULE && !*bytes && memcmp(bytes, bytes + 1, (size_t)count - 1) == 0) {
        return (ShortText){"0"};
    }
    for (AnswerPart other = 0; part != ANSWER_RULE && other < part; other++) {
        if (g_bytes_equal(key->parts[other]->bytes, key->parts[part]->bytes)) {
            return earlier[other];
        }
    }
    return add_array(unit, answer_part_type(part, out_type), bytes, count);
}

int64_t append_c_case(GString *source, guint number, const char *id, const Case *c,
                      json_t *described, const AnswerKey *key) {
    Unit unit = {source, number, 0, 0};
    g_autoptr(GString) members = g_string_new("\n    ");
    g_autofree char *needs = names_text(json_object_get(described, "needs"));
    const char *const texts[] = {id, json_string_value(json_object_get(described, "case")),
                                 c->problem.op, c->traits.signature, needs};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        add_string(&unit, members, texts[i]);
        g_string_append(members, "\n    ");
    }
    add_inputs(&unit, members, c, described);
    add_params(&unit, members, c, json_object_get(described, "params"));
    ShortText answers[ANSWER_CLAUSE];
    for (AnswerPart part = 0; part < ANSWER_CLAUSE; part++) {
        answers[part] = add_answer(&unit, key, part, c->problem.out.type, answers);
    }
    add_tensor(&unit, members, c, OUT_SLOT, answers[ANSWER_OUT].text, described);
    g_string_append_printf(
        source, "static const assay_vector case_%u = {%s\n    %s, %s, %s, %s,\n};\n\n", number,
        members->str, answers[ANSWER_LO].text, answers[ANSWER_HI].text, answers[ANSWER_RULE].text,
        json_object_get(described, "prior") ? "true" : "false");
    count_object(&unit, VECTOR_BYTES);
    return unit.bytes;
}
