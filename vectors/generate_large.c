/* The suite `large`: small cases in which one tensor's rows lie gigabytes apart. */
#include "vectors/generator.h"

#define FEWEST_ROWS 4
#define MOST_ROWS 48
#define MOST_SIZE 8192

/* A bias and its like have only one axis, so their elements stand in for rows. */
static int64_t row_count(const assay_tensor *tensor) {
    return assay_tensor_count(tensor) / (tensor->rank > 1 ? tensor->shape[tensor->rank - 1] : 1);
}

static bool is_vector(const Generator *g, int32_t slot) {
    const assay_role *role = slot == OUT_SLOT ? NULL : &g->op->inputs[slot];
    return role && (strcmp(role->name, "bias") == 0 || (role->axes && strlen(role->axes) == 1));
}

/* Mandatory, small and with few rows. */
static bool suits(const Generator *g, const Case *c, int32_t slot) {
    const assay_tensor *tensor = case_tensor(c, slot);
    if (tensor->type == ASSAY_ABSENT || c->problem.needs || case_size(c) > MOST_SIZE) {
        return false;
    }
    const bool shaped = tensor->rank > 1 ? tensor->shape[tensor->rank - 1] > 1 : is_vector(g, slot);
    return shaped && row_count(tensor) >= FEWEST_ROWS && row_count(tensor) <= MOST_ROWS;
}

/* Data in which one row cannot pass for another, in tensors with no layout yet. */
static bool has_plain_values(const char *line) {
    static const char *const kinds[] = {" data=uniform", " data=exact", " data=midpoints",
                                        " data=ties"};
    bool plain = !strstr(line, " data=");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        plain = plain || strstr(line, kinds[i]);
    }
    return plain && !strstr(line, ".values=") && !strstr(line, "clamp=0,") &&
           (!strstr(line, ".data=") || strstr(line, ".data=uniform")) && !strstr(line, ".pad=") &&
           !strstr(line, ".strides=");
}

/* The last row starts at 1.4 times `bytes`: a few rows lie past the boundary, none past the next. */
static char *spread(const char *line, const Case *c, int32_t slot, int64_t bytes) {
    const assay_tensor *tensor = case_tensor(c, slot);
    const int64_t size = assay_type_size(tensor->type);
    const int64_t stride = bytes / 5 * 7 / (row_count(tensor) - 1) / size;
    const char *name = case_tensor_name(c, slot);
    return tensor->rank > 1 ? g_strdup_printf("%s %s.pad=%" PRId64, line, name,
                                              stride - tensor->shape[tensor->rank - 1])
                            : g_strdup_printf("%s %s.strides=%" PRId64, line, name, stride * size);
}

static void add_crossing(Generator *g, const GPtrArray *sources, int32_t slot, int64_t bytes) {
    const guint start = (guint)draw(g, 0, (int32_t)sources->len - 1);
    for (guint i = 0; i < sources->len; i++) {
        const Entry *source = g_ptr_array_index(sources, (start + i) % sources->len);
        g_autoptr(Case) c = has_plain_values(source->line) ? case_parse(source->line, NULL) : NULL;
        if (c && suits(g, c, slot)) {
            entries_add(g->entries, spread(source->line, c, slot, bytes), g_strdup("MEM-4"));
            return;
        }
    }
}

void generate_large(Generator *g, const GPtrArray *sources) {
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        /* From 2^31 bytes to 2^32 elements, which includes 2^32 bytes and 2^31 elements. */
        const int64_t last = g->types[slot] ? (int64_t)assay_type_size(g->types[slot]) << 32 : 0;
        for (int64_t bytes = INT64_C(1) << 31; bytes <= last; bytes *= 2) {
            add_crossing(g, sources, slot, bytes);
        }
    }
}
