#include "vectors/generator.h"

#include <math.h>

#include "vectors/factors.h"
#include "vectors/random.h"

void put(Generator *g, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_c(g->line, ' ');
    g_string_append_vprintf(g->line, format, arguments);
    va_end(arguments);
}

int32_t draw(Generator *g, int32_t lowest, int32_t highest) {
    return (int32_t)random_between(random_bits(g->key, g->draws++), lowest, highest);
}

bool one_in(Generator *g, int32_t times) {
    return draw(g, 1, times) == 1;
}

ShortText draw_word(Generator *g, const char *words) {
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    ShortText word;
    g_strlcpy(word.text, list[draw(g, 1, (int32_t)g_strv_length(list)) - 1], sizeof word.text);
    return word;
}

double draw_scale(Generator *g, int32_t lowest, int32_t highest) {
    const int32_t mantissa = draw(g, 1 << 23, (1 << 24) - 1);
    return ldexp(mantissa, draw(g, lowest, highest - 1) - 23);
}

static int32_t middle_code(int32_t type) {
    const assay_format *format = assay_format_of(type);
    return (int32_t)(format->lowest + format->highest + 1) / 2;
}

int32_t draw_zero(Generator *g, int32_t slot) {
    const int32_t type = g->types[slot];
    const assay_format *format = assay_format_of(type);
    /* The libraries that have qs16 keep it symmetric. */
    if (!assay_type_is_quantized(type) || type == ASSAY_QS16) {
        return 0;
    }
    /* A placed case is often the only one of its kind, and an end could leave it one value. */
    switch (draw(g, g->placement ? 2 : 0, 15)) {
    case 0:
        return (int32_t)format->lowest;
    case 1:
        return (int32_t)format->highest;
    case 2:
    case 3:
        return middle_code(type);
    default:
        return middle_code(type) + draw(g, -64, 64);
    }
}

const char *slot_name(const Generator *g, int32_t slot) {
    return slot == OUT_SLOT ? "out" : g->op->inputs[slot].name;
}

void put_quantization(Generator *g, int32_t slot, double scale, int32_t zero) {
    if (level_is(g, "scales", "round")) {
        scale = ldexp(1, ilogb(1.5 * scale));
    }
    if (assay_type_is_quantized(g->types[slot])) {
        put(g, "%s.scale=%.9g %s.zero=%d", slot_name(g, slot), (float)scale, slot_name(g, slot),
            zero);
    }
}

void put_scale(Generator *g, int32_t slot, double scale) {
    put_quantization(g, slot, scale, draw_zero(g, slot));
}

void put_centered(Generator *g, int32_t slot, double scale) {
    put_quantization(g, slot, scale, middle_code(g->types[slot]));
}

void put_clamp(Generator *g, double magnitude) {
    const double lo = -magnitude * draw_scale(g, -3, -1);
    const double hi = magnitude * draw_scale(g, -3, -1);
    const int32_t form = draw(g, 0, 3);
    put(g, "clamp=%.6g,%.6g",
        form == 0   ? 0
        : form == 1 ? -INFINITY
                    : lo,
        form == 2 ? INFINITY : hi);
}

void put_offset(Generator *g) {
    /* Near 4096, where `offset` lies, 16-bit floats are all equal and sums of f16 overflow. */
    put(g, g->is_float && g->types[0] != ASSAY_F32 ? "x.range=15,17" : "data=offset");
}

void put_overshoot(Generator *g) {
    const double scale = draw_scale(g, -4, -3);
    put_scale(g, 0, scale);
    put_scale(g, OUT_SLOT, scale * draw_scale(g, -9, -8));
}

void put_overshoot_both_ways(Generator *g) {
    put_centered(g, 0, 0x1p-3);
    put_centered(g, OUT_SLOT, 0x1.3p-14);
}

void put_channels(Generator *g, int32_t slot, int32_t scales, int32_t zeros, int32_t only_zero) {
    put(g, "%s.scale=", slot_name(g, slot));
    for (int32_t i = 0; i < scales; i++) {
        g_string_append_printf(g->line, "%s%.9g", i ? "," : "", draw_scale(g, -9, -6));
    }
    put(g, "%s.zero=", slot_name(g, slot));
    for (int32_t i = 0; i < zeros; i++) {
        g_string_append_printf(g->line, "%s%d", i ? "," : "",
                               zeros > 1 ? draw_zero(g, slot) : only_zero);
    }
}

int32_t next_length(Generator *g, int32_t length) {
    if (g->full || (is_main_signature(g) && length < 3)) {
        return length + 1;
    }
    const int32_t least = length * (g->weight == 1 ? 12 : g->weight == 2 ? 6 : 3) / 2 + 1;
    const int32_t next = draw(g, least, least + length / 2 + 2) | 1;
    const int32_t power = 1 << g_bit_storage((gulong)length);
    return is_main_signature(g) && power < next && one_in(g, 2) ? power : next;
}

const void *operator_row(const Generator *g, const void *table, size_t count, size_t size) {
    const char *row = table;
    while (!is_operator(g, *(const char *const *)row)) {
        row += size;
        g_assert(row < (const char *)table + count * size);
    }
    return row;
}

Sliding square_sliding(int32_t height, int32_t width, int32_t window, int32_t stride, int32_t pad) {
    return (Sliding){
        {height, width}, {window, window}, {stride, stride}, {1, 1}, {pad, pad, pad, pad}};
}

void put_sliding(Generator *g, const Sliding *s, int32_t batch, int32_t channels) {
    put(g, "x=%dx%dx%dx%d stride=%d,%d pad=%d,%d,%d,%d dilation=%d,%d", batch, s->image[0],
        s->image[1], channels, s->stride[0], s->stride[1], s->pad[0], s->pad[1], s->pad[2],
        s->pad[3], s->dilation[0], s->dilation[1]);
}

bool has_key(const Generator *g, int32_t slot, TensorKey key) {
    g_autofree char *text =
        g_strconcat(" ", slot_name(g, slot), tensor_key_suffixes[key], "=", NULL);
    return has_text(g, text);
}

static void complete_input(Generator *g, int32_t slot) {
    const assay_role *role = &g->op->inputs[slot];
    const assay_format *format = assay_format_of(g->types[slot]);
    if (g->types[slot] != g->types[0] && !(role->flags & ASSAY_ROLE_BIAS)) {
        put(g, "%s.type=%s", role->name, format->name);
    }
    if (assay_type_is_quantized(g->types[slot]) && !has_key(g, slot, KEY_SCALE)) {
        const double width = role->range[1] > role->range[0] ? role->range[1] - role->range[0] : 2;
        put_scale(g, slot, width / (format->highest - format->lowest) * draw_scale(g, -1, 1));
    }
}

char *line_so_far(const Generator *g) {
    return g_strconcat(g->op->name, " ", assay_format_of(g->types[0])->name, g->line->str, NULL);
}

void emit(Generator *g, const char *clauses) {
    for (int32_t slot = 0; g->op->inputs[slot].name; slot++) {
        if (has_key(g, slot, KEY_TENSOR)) {
            complete_input(g, slot);
        }
    }
    put(g, "out.type=%s seed=%d", assay_format_of(g->types[OUT_SLOT])->name, draw(g, 0, 99999));
    const char *memory_clauses = put_memory(g);
    entries_add(g->entries, line_so_far(g), g_strconcat(clauses, memory_clauses, NULL));
    g_string_truncate(g->line, 0);
    g->placement = NULL;
}
