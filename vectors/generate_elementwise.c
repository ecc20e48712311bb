/* The elementwise cases about lengths, broadcasting and memory. */
#include "vectors/generate_elementwise.h"

#include <math.h>

void emit_elementwise(Generator *g, const char *more) {
    const Plan *plan = elementwise_plan(g);
    const char *own = g->is_float    ? plan->float_clauses
                      : g->quantized ? plan->code_clauses
                                     : plan->integer_clauses;
    g_autofree char *clauses =
        g_strconcat(own, g->quantized ? " QUANT-1 QUANT-2 " : " ", more, NULL);
    emit(g, clauses);
}

double put_pixelwise_scale(Generator *g, int32_t turn) {
    const int32_t divisor = turn < 16 ? 1 << turn : 255;
    put(g, "scale=1/%d", divisor);
    return 1.0 / divisor;
}

void put_elementwise_choices(Generator *g, int32_t turn) {
    if (has_integers(g) && takes(g, "overflow") && elementwise_plan(g)->growth != SELECTION) {
        put(g, "overflow=%s", turn % 2 ? "wrap" : "saturate");
    }
    if (has_integers(g) && takes(g, "round")) {
        put(g, "round=%s", assay_operator_field(g->op, "round")->choices[1 + turn % 3]);
    }
    static const char *const keys[] = {"norm", "range"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (takes(g, keys[i])) {
            put(g, "%s=%s", keys[i], assay_operator_field(g->op, keys[i])->choices[turn % 2]);
        }
    }
}

void put_both_ranges(Generator *g, double reach) {
    for (int32_t side = 0; side < 2; side++) {
        const assay_format *format = assay_format_of(g->types[side]);
        put(g, "%s.range=%.0f,%.0f", g->op->inputs[side].name, MAX(-floor(reach), format->lowest),
            MIN(floor(reach), format->highest));
    }
}

double fitting_root(const Generator *g, double factor) {
    const int32_t type = g->types[takes(g, "overflow") ? OUT_SLOT : 0];
    return sqrt(assay_format_of(type)->highest / factor);
}

static void put_like_scales(Generator *g) {
    const double scale = ldexp(draw_scale(g, 0, 2), -8 * assay_type_size(g->types[0]));
    const int32_t zero = draw_zero(g, 0);
    put_quantization(g, 0, scale, zero);
    put_quantization(g, 1, scale, zero);
}

/* Draws the parameters of a case that is about shapes. Returns the magnitude of its results. */
static double put_drawn(Generator *g) {
    const Growth growth = elementwise_plan(g)->growth;
    double factor = 1;
    if (takes(g, "scale")) {
        /* Large shifts would leave nothing of a product of bytes. */
        const int32_t turn = draw(g, 0, 10);
        factor = put_pixelwise_scale(g, turn <= 8 ? turn : 16);
    }
    put_elementwise_choices(g, draw(g, 0, 5));
    if (g->quantized && growth == SELECTION && !one_in(g, 3)) {
        put_like_scales(g);
    } else if (level_is(g, "scales", "round")) {
        const double scale = ldexp(2, -8 * assay_type_size(g->types[0]));
        put_scale(g, 0, scale);
        put_scale(g, 1, scale);
        put_scale(g, OUT_SLOT, factor * natural_scale(g, scale, scale));
    }
    if (has_integers(g) && growth >= PRODUCT && !one_in(g, 4)) {
        put_both_ranges(g, 2 * fitting_root(g, factor));
    }
    return has_integers(g) ? assay_format_of(g->types[OUT_SLOT])->highest : factor;
}

static void emit_drawn(Generator *g, const char *clauses) {
    const double magnitude = put_drawn(g);
    const bool clamps = g->combination ? level_is(g, "clamp", "1")
                                       : takes(g, "clamp") && one_in(g, has_integers(g) ? 8 : 3);
    if (clamps) {
        put_clamp(g, magnitude);
    }
    g_autofree char *all = g_strconcat(clauses,
                                       !clamps           ? ""
                                       : has_integers(g) ? " ELT-6"
                                                         : " NUM-7",
                                       NULL);
    emit_elementwise(g, all);
}

/* Kernels for two rows and for a row and one element are written separately. */
static void lengths(Generator *g) {
    const int32_t longest = LONGEST_TAIL / assay_type_size(g->types[0]);
    for (int32_t length = 1; length <= longest;
         length = (is_main(g) ? next_length : next_far_length)(g, length)) {
        put(g, "x=%d y=%d", length, length);
        emit_drawn(g, "ELT-1");
        if (is_main(g) || (g->full && length % 3 == 2)) {
            const bool x_is_row = one_in(g, 2);
            put(g, "x=%d y=%d", x_is_row ? length : 1, x_is_row ? 1 : length);
            emit_drawn(g, "ELT-2");
        }
    }
}

/* On each axis both inputs vary, or only x, or only y: one digit of `pattern` in base 3. */
static void broadcast(Generator *g, int32_t rank, int32_t pattern) {
    int64_t shapes[2][ASSAY_MAX_RANK];
    for (int32_t axis = 0; axis < rank; axis++, pattern /= 3) {
        const int32_t extent = draw(g, 2, axis == rank - 1 ? 37 : 3);
        shapes[0][axis] = pattern % 3 == 1 ? 1 : extent;
        shapes[1][axis] = pattern % 3 == 2 ? 1 : extent;
    }
    for (int32_t side = 0; side < 2; side++) {
        int32_t first = 0;
        while (first < rank - 1 && shapes[side][first] == 1 && one_in(g, 2)) {
            first++;
        }
        put(g, "%s=%s", g->op->inputs[side].name,
            integers_text(shapes[side] + first, rank - first, "x").text);
    }
    emit_drawn(g, "ELT-2");
}

static void broadcasts(Generator *g) {
    int32_t patterns = 3;
    for (int32_t rank = 2; rank <= ASSAY_MAX_RANK; rank++) {
        patterns *= 3;
        const bool every = rank <= share(g, is_main_signature(g) ? 2 : 0, 3, 4);
        for (int32_t i = 0; i < (every ? patterns : share(g, rank == 3 || g->weight > 1, 5, 20));
             i++) {
            broadcast(g, rank, every ? i : draw(g, 0, patterns - 1));
        }
    }
}

/* Which operand is whole, a row, a column or one element: each has a loop of its own. */
static void add_combined(Generator *g) {
    const int32_t length = draw_level(g, "length");
    const int32_t rows = draw_level(g, "rows");
    const int32_t height = rows > 1 ? 2 : 1;
    for (int32_t side = 0; side < 2; side++) {
        const char form = level(g, "operands")[side];
        const bool tall = form == 'w' || form == 'c';
        put(g, "%s=1x%dx%dx%d", slot_name(g, side), tall ? height : 1, tall ? rows : 1,
            form == 'w' || form == 'r' ? length : 1);
    }
    put(g, "data=%s", level(g, "data"));
    emit_drawn(g, "ELT-1 ELT-2");
}

static void combinations(Generator *g) {
    const Factor factors[] = {
        {"length", LENGTH_LEVELS},
        {"rows", "1 2-9"},
        {"operands", "ww ww wr wc w1 1w rw cr"},
        {"data", g->is_float ? "uniform uniform special" : "uniform uniform extremes"},
        {"clamp", takes(g, "clamp") ? "0 1" : "0"},
        {"memory", MAP_MEMORY},
        {NULL, NULL},
    };
    combine(g, factors, is_main(g) ? 56 : 14, add_combined);
    if (g->full || g->weight > 1) {
        put(g, "x=%dx131x67 y=131x67 threads=2", share(g, 2, 5, 37));
        emit_drawn(g, "ELT-2");
    }
}

static void emit_bias(Generator *g, int32_t turn, const char *clauses) {
    static const char *const activations[] = {"-inf,inf", "0,inf", "0,6"};
    put(g, "x.range=-8,8 clamp=%s", activations[turn % 3]);
    emit_elementwise(g, clauses);
}

static void add_combined_bias(Generator *g) {
    const int32_t channels = draw_level(g, "length");
    put_combined_image(g, channels);
    put(g, "bias=%d", channels);
    emit_bias(g, draw_level(g, "activation"), "ELT-18 NUM-7");
}

static void biases(Generator *g) {
    for (int32_t length = 1; length <= 130; length = next_length(g, length)) {
        put(g, "x=%dx%d bias=%d", draw(g, 1, 9), length, length);
        emit_bias(g, draw(g, 0, 2), "ELT-18 NUM-7");
    }
    for (int32_t pixels = 1; pixels <= amount(g, 9, 66); pixels++) {
        for (int32_t turn = 0; turn < amount(g, 1, 3); turn++) {
            const int32_t blocks = draw(g, 1, 5);
            put(g, "x=%dx%dx4 bias=%d block=4 inplace=%d", blocks, pixels, 4 * blocks,
                one_in(g, 3));
            emit_bias(g, pixels + turn, "ELT-19 NUM-7");
        }
    }
    static const Factor factors[] = {{"length", LENGTH_LEVELS},
                                     {"rows", "1 2-8 9-30"},
                                     {"activation", "0 1 2"},
                                     {"memory", MAP_MEMORY},
                                     {NULL, NULL}};
    combine(g, factors, 12, add_combined_bias);
    bias_values(g);
}

static const Plan plans[] = {
    {"add", SUM, "NUM-1", "ELT-3", "ELT-5", NULL},
    {"sub", SUM, "NUM-1", "ELT-7", "ELT-5", NULL},
    {"mul", PRODUCT, "NUM-1", "ELT-4 QUANT-3", "ELT-5", NULL},
    {"div", PRODUCT, "ELT-8 ELT-9", NULL, NULL, NULL},
    {"min", SELECTION, "ELT-10", "ELT-11", "ELT-10", NULL},
    {"max", SELECTION, "ELT-10", "ELT-11", "ELT-10", NULL},
    {"squared_diff", SQUARE, "ELT-12", "ELT-13", "ELT-5", NULL},
    {"power", PRODUCT, "ELT-14 ELT-15", NULL, NULL, power_operands},
    {"prelu", SLOPE, "ELT-16", "ELT-17 QUANT-3", "ELT-5 ELT-16", prelu_slopes},
    {"pixelwise_mul", PRODUCT, "ELT-23", "ELT-24 QUANT-3", "ELT-5 ELT-22", pixelwise_factors},
    {"bias_add", SUM, "ELT-1", NULL, NULL, biases},
    {"magnitude", SUM, NULL, NULL, "ELT-25 ELT-26", gradient_operands},
    {"phase", SUM, NULL, NULL, "ELT-27 ELT-28 ELT-29", gradient_operands},
    {"add_overflows", SUM, NULL, NULL, "ELT-20", NULL},
    {"mul_overflows", PRODUCT, NULL, NULL, "ELT-20", NULL},
};

const Plan *elementwise_plan(const Generator *g) {
    return OPERATOR_ROW(g, plans);
}

void generate_elementwise(Generator *g) {
    /* A bias does not broadcast, so its operator has only cases of its own. */
    if (!takes(g, "block")) {
        lengths(g);
        broadcasts(g);
        combinations(g);
        elementwise_values(g);
    }
    if (elementwise_plan(g)->own_cases) {
        elementwise_plan(g)->own_cases(g);
    }
}
