/* The elementwise cases about values and parameters. */
#include <math.h>

#include "vectors/generate_elementwise.h"

static const char *const float_kinds[][2] = {
    {"uniform", "NUM-1"},  {"exact", "NUM-1"},   {"offset", "NUM-1"},    {"binades", "NUM-6"},
    {"extremes", "NUM-6"}, {"special", "NUM-4"}, {"subnormal", "NUM-5"},
};

static void float_values(Generator *g) {
    for (size_t i = 0; i < G_N_ELEMENTS(float_kinds); i++) {
        /* The later kinds are those at the edges of the format. */
        for (int32_t form = 0; form < amount(g, is_main_signature(g) || i >= 3, 4); form++) {
            const int32_t length = amount(g, 1021, 8191);
            put(g, form < 2 ? "x=%d y=%d" : "x=%dx1 y=1x%d", form < 2 ? length : 101,
                form < 2 ? length : 67);
            put(g, "data=%s", float_kinds[i][0]);
            const double factor = takes(g, "scale") ? put_pixelwise_scale(g, draw(g, 0, 23)) : 1;
            if (form % 2) {
                put_clamp(g, factor);
            }
            emit_elementwise(g, float_kinds[i][1]);
        }
    }
    /* Near neighbours, whose difference cancels. */
    put(g, "x=1021 y=1021 x.range=1,1.03 y.range=1,1.03");
    emit_elementwise(g, "ELT-1");
    /* Both operands at one end of the format, or where their product reaches it. */
    const assay_format *format = assay_format_of(g->types[0]);
    const double tops[] = {0.999 * format->highest, 8 * format->min_normal,
                           2 * sqrt(format->highest), 2 * sqrt(format->min_normal)};
    for (size_t i = 0; i < (g->full || is_main_signature(g) ? G_N_ELEMENTS(tops) : 1); i++) {
        put(g, "x=521 y=521 x.range=%.9g,%.9g y.range=%.9g,%.9g", -tops[i], tops[i], tops[i] / 8,
            tops[i]);
        emit_elementwise(g, "NUM-6");
    }
    if (g->full) {
        put(g, "x=65536 y=65536 x.data=all");
        emit_elementwise(g, "NUM-4 NUM-5");
    }
}

/* Each of a list of numbers meets each of another. */
static void put_table(Generator *g, const char *xs, const char *ys) {
    g_auto(GStrv) rows = g_strsplit(xs, ",", -1);
    g_auto(GStrv) columns = g_strsplit(ys, ",", -1);
    put(g, "x=%ux1 x.values=%s y=%u y.values=%s", g_strv_length(rows), xs, g_strv_length(columns),
        ys);
}

static void float_corners(Generator *g) {
    static const char corners[] = "0,-0,1,-1,0.5,-0.5,2,-2,3,-3,inf,-inf,nan";
    put_table(g, corners, corners);
    emit_elementwise(g, "NUM-4");
}

/* Every pair of bytes, or every 16-bit value with a random partner. */
static void put_all(Generator *g, bool as_table) {
    if (assay_type_size(g->types[0]) > 1) {
        put(g, "x=65536 y=65536 %s.data=all", as_table ? "y" : "x");
    } else if (assay_type_size(g->types[1]) > 1) {
        put(g, "x=65536 y=65536 y.data=all");
    } else {
        put(g, as_table ? "x=256x1 y=1x256 data=all" : "x=65536 y=65536 data=all");
    }
}

double natural_scale(const Generator *g, double x_scale, double y_scale) {
    const double codes = ldexp(1, 8 * assay_type_size(g->types[0]));
    const double larger = MAX(x_scale, y_scale);
    const double scales[] = {
        [SUM] = 2 * larger,
        [SELECTION] = 2 * MIN(x_scale, y_scale),
        [PRODUCT] = codes / 8 * x_scale * y_scale,
        [SLOPE] = 2 * x_scale,
        [SQUARE] = codes / 2 * larger * larger,
    };
    return scales[elementwise_plan(g)->growth];
}

/* With powers of two, which make ties, and with scales far apart. */
static void code_values(Generator *g) {
    const int32_t turns = share(g, is_main(g) ? 3 : 2, 6, 24);
    for (int32_t turn = 0; turn < turns; turn++) {
        const bool ties = turn % 3 == 1;
        const int32_t apart = 1 + turn / 3 * (is_main(g) ? 1 : 4);
        const double x_scale = ties ? 0x1p-4 : draw_scale(g, -12, 4);
        /* Slopes are useful up to a few units. */
        const double y_usual = elementwise_plan(g)->growth == SLOPE
                                   ? ldexp(2, -8 * assay_type_size(g->types[1]))
                                   : x_scale;
        const double y_scale = y_usual * (ties ? 1 << draw(g, 0, 1) : draw_scale(g, -apart, apart));
        put_all(g, turn % 4 == 3);
        put_scale(g, 0, x_scale);
        put_scale(g, 1, y_scale);
        const double factor =
            takes(g, "scale") ? put_pixelwise_scale(g, draw(g, 0, ties ? 15 : 23)) : 1;
        if (turn % 3) {
            const double natural = factor * natural_scale(g, x_scale, y_scale);
            put_scale(g, OUT_SLOT, natural * (ties ? 1 : draw_scale(g, is_main(g) ? -7 : -2, 1)));
        }
        emit_elementwise(g, "ELT-1");
    }
    put(g, "x=1021 y=1021 data=extremes overflow=wrap");
    emit_elementwise(g, "ELT-5 NUM-6");
}

/* The ends of a type, and the factors whose products lie on either side of an end. */
static char *edges_of(int32_t type) {
    static const int64_t magnitudes[] = {0,
                                         1,
                                         2,
                                         16,
                                         127,
                                         128,
                                         181,
                                         182,
                                         255,
                                         256,
                                         32767,
                                         32768,
                                         46340,
                                         46341,
                                         65536,
                                         16777217,
                                         1 << 30,
                                         INT32_MAX,
                                         -(int64_t)INT32_MIN};
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(magnitudes) - 1; i++) {
        const int64_t value = i % 2 ? -magnitudes[(i + 1) / 2] : magnitudes[i / 2];
        if (assay_round_to(type, (double)value) == (double)value) {
            g_string_append_printf(list, "%s%" PRId64, i ? "," : "", value);
        }
    }
    return g_string_free(list, FALSE);
}

static void integer_values(Generator *g) {
    static const char *const kinds[] = {"extremes", "binades", "exact"};
    g_autofree char *xs = edges_of(g->types[0]);
    g_autofree char *ys = edges_of(g->types[1]);
    for (int32_t turn = 0; turn < 2; turn++) {
        put_table(g, xs, ys);
        put_elementwise_choices(g, turn);
        emit_elementwise(g, "ELT-2");
        for (size_t i = 0; i < (g->full ? G_N_ELEMENTS(kinds) : 1); i++) {
            put(g, "x=%d y=%d data=%s", amount(g, 521, 4099), amount(g, 521, 4099), kinds[i]);
            put_elementwise_choices(g, turn);
            emit_elementwise(g, "ELT-1");
        }
        if (g->full) {
            put_all(g, turn);
            put_elementwise_choices(g, turn);
            emit_elementwise(g, "ELT-1");
        }
    }
}

/* Explicit rounding of codes: scales that make ties, and then scales with full mantissas. */
static void rounded_codes(Generator *g) {
    for (int32_t turn = 0; turn < amount(g, 3, 9); turn++) {
        const double scale = turn < 6 ? 0x1p-4 : draw_scale(g, -6, -2);
        put(g, "x=4099 y=4099 round=%s",
            assay_operator_field(g->op, "round")->choices[1 + turn % 3]);
        put_centered(g, 0, scale);
        put_centered(g, 1, scale);
        const double factor = put_pixelwise_scale(g, draw(g, 0, turn < 6 ? 15 : 23));
        if (turn < 3) {
            put(g, "y.data=exact");
        }
        const double step = turn < 3 ? 4 * scale * scale : natural_scale(g, scale, scale);
        put_scale(g, OUT_SLOT, factor * step);
        emit_elementwise(g, "ELT-21");
    }
}

void pixelwise_factors(Generator *g) {
    const int32_t choices = has_integers(g) ? 6 : 1;
    for (int32_t turn = amount(g, 16, 0); turn <= 16; turn++) {
        for (int32_t choice = 0; choice < choices; choice++) {
            const double factor = put_pixelwise_scale(g, turn);
            put_elementwise_choices(g, choice);
            if (turn == 16 && g->full && has_integers(g)) {
                put_all(g, false);
            } else {
                put(g, "x=2053 y=2053");
            }
            if (turn < 16 && has_integers(g)) {
                put_both_ranges(g, 2 * fitting_root(g, factor));
            } else if (g->is_float) {
                /* Scaled products of smaller values would be subnormal in f16. */
                put_both_ranges(g, 200);
            }
            emit_elementwise(g, "ELT-21");
        }
    }
    for (int32_t turn = 0; turn < amount(g, 1, 6); turn++) {
        put(g, "x=521 y=521 scale=%.9g", draw_scale(g, -9, -3));
        put_elementwise_choices(g, turn);
        emit_elementwise(g, "ELT-21");
    }
    /* Random products are rarely ties at a large shift. These are odd multiples of half a step. */
    for (int32_t turn = amount(g, 39, 0); has_integers(g) && turn < 45; turn++) {
        const int32_t shift = 1 + turn / 3;
        put(g, "x=4099 x.range=%d,255 y=4099 y.values=%d", g->types[0] == ASSAY_U8 ? 0 : -255,
            1 << MIN(shift - 1, g->types[1] == ASSAY_U8 ? 7 : 14));
        put_pixelwise_scale(g, shift);
        put_elementwise_choices(g, turn);
        emit_elementwise(g, "ELT-21");
    }
    if (g->quantized) {
        rounded_codes(g);
    }
}

void power_operands(Generator *g) {
    static const char *const operands[] = {
        "x.range=-4,4 y.data=exact",
        "x.range=-4,4",
        "x.range=0.99,1.01 y.range=-900,900",
        "x.data=binades y.range=-1,1",
        "x.range=1.9,2.1 y.range=-140,140",
        "x.range=-4,4 y.values=2",
        "y.values=0.5",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
        put(g, "x=%d y=%d %s", amount(g, 521, 4099), amount(g, 521, 4099), operands[i]);
        emit_elementwise(g, "NUM-6");
    }
}

void prelu_slopes(Generator *g) {
    put(g, "x=1x3x3x3 y=3");
    emit_elementwise(g, "ELT-2");
    if (g->is_float) {
        put(g, "x=19x67 y=67 y.range=-4,4");
        emit_elementwise(g, "ELT-2");
    }
}

void gradient_operands(Generator *g) {
    static const char *const operands[] = {"x.range=-40,40 y.range=-40,40", "x.range=-200,200",
                                           "y.range=-200,200", "y.range=-2,2",
                                           "x.range=-23170,23170 y.range=-23170,23170"};
    for (int32_t turn = 0; turn < 2 * (int32_t)G_N_ELEMENTS(operands); turn++) {
        put(g, "x=%d y=%d %s", amount(g, 1021, 16381), amount(g, 1021, 16381), operands[turn / 2]);
        put_elementwise_choices(g, turn);
        emit_elementwise(g, "ELT-1");
    }
}

void bias_values(Generator *g) {
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(float_kinds); i++) {
        put(g, i % 2 ? "x=17x19x4 block=4" : "x=19x68");
        put(g, "bias=68 data=%s", float_kinds[i / 2][0]);
        emit_elementwise(g, float_kinds[i / 2][1]);
    }
}

void elementwise_values(Generator *g) {
    if (g->is_float) {
        float_values(g);
        float_corners(g);
    } else if (g->quantized) {
        code_values(g);
    } else {
        integer_values(g);
    }
}
