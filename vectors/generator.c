#include "vectors/generator.h"

#include <math.h>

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
    switch (draw(g, 0, 15)) {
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

static const char *slot_name(const Generator *g, int32_t slot) {
    return slot == OUT_SLOT ? "out" : g->op->inputs[slot].name;
}

void put_quantization(Generator *g, int32_t slot, double scale, int32_t zero) {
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

void put_layout(Generator *g, int32_t turn) {
    static const int32_t slots[] = {0, OUT_SLOT};
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        const char *name = slot_name(g, slots[i]);
        const int32_t gap = draw(g, 1, 9);
        const int32_t row_gap = draw(g, 1, 3);
        if (turn % 6 == 0 || turn % 6 == 4) {
            put(g, "%s.pad=%d", name, gap);
        } else if (turn % 6 == 1) {
            put(g, "%s.pad=%d,%d,%d", name, row_gap - 1, row_gap, gap - 1);
        } else if (turn % 6 == 2) {
            put(g, "%s.misalign=%d", name, gap * assay_type_size(g->types[slots[i]]));
        }
    }
    if (turn % 6 == 3 || turn % 6 == 4) {
        put(g, "layout=nchw");
    } else if (turn % 6 == 5) {
        put(g, "threads=%d", draw(g, 2, 5));
    }
}

int32_t next_length(const Generator *g, int32_t length) {
    if (g->full || length < 5) {
        return length + 1;
    }
    const int32_t power = 1 << g_bit_storage((gulong)length - 1);
    return length < power - 1 ? power - 1 : length + 1;
}

Sliding square_sliding(int32_t height, int32_t width, int32_t window, int32_t stride, int32_t pad) {
    return (Sliding){
        {height, width}, {window, window}, {stride, stride}, {1, 1}, {pad, pad, pad, pad}};
}

Sliding draw_sliding(Generator *g) {
    const bool dilated = one_in(g, 5);
    const bool wide = one_in(g, 10);
    const bool padded = wide || !one_in(g, 4);
    Sliding s;
    for (size_t axis = 0; axis < 2; axis++) {
        s.window[axis] = one_in(g, 8) ? draw(g, 6, 9) : draw(g, 1, 5);
        s.stride[axis] = one_in(g, 2) ? 1 : draw(g, 2, 4);
        s.dilation[axis] = dilated ? draw(g, 1, 3) : 1;
        const int32_t reach = s.dilation[axis] * (s.window[axis] - 1) + 1;
        const int32_t most_pad = wide ? reach + 2 : padded ? reach - 1 : 0;
        int32_t *pad = &s.pad[2 * axis];
        pad[0] = draw(g, 0, most_pad);
        pad[1] = draw(g, 0, most_pad);
        const int32_t least = MAX(1, reach - pad[0] - pad[1]);
        s.image[axis] = one_in(g, 4) ? least : least + draw(g, 1, 9);
    }
    return s;
}

void put_sliding(Generator *g, const Sliding *s, int32_t batch, int32_t channels) {
    put(g, "x=%dx%dx%dx%d stride=%d,%d pad=%d,%d,%d,%d dilation=%d,%d", batch, s->image[0],
        s->image[1], channels, s->stride[0], s->stride[1], s->pad[0], s->pad[1], s->pad[2],
        s->pad[3], s->dilation[0], s->dilation[1]);
}

static bool has_key(const Generator *g, int32_t slot, TensorKey key) {
    g_autofree char *text =
        g_strconcat(" ", slot_name(g, slot), tensor_key_suffixes[key], "=", NULL);
    return strstr(g->line->str, text) != NULL;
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

void emit(Generator *g, const char *clauses) {
    for (int32_t slot = 0; g->op->inputs[slot].name; slot++) {
        if (has_key(g, slot, KEY_TENSOR)) {
            complete_input(g, slot);
        }
    }
    put(g, "out.type=%s seed=%d", assay_format_of(g->types[OUT_SLOT])->name, draw(g, 0, 99999));
    entries_add(
        g->entries,
        g_strconcat(g->op->name, " ", assay_format_of(g->types[0])->name, g->line->str, NULL),
        g_strdup(clauses));
    g_string_truncate(g->line, 0);
}
