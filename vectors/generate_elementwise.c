#include "vectors/generator.h"

static bool is_add(const Generator *g) {
    return strcmp(g->op->name, "add") == 0;
}

static const char *value_clauses(const Generator *g) {
    if (g->is_float) {
        return "ELT-1 NUM-1";
    }
    return is_add(g) ? "ELT-1 ELT-3 QUANT-1 QUANT-2" : "ELT-1 ELT-4 QUANT-1 QUANT-2 QUANT-3";
}

static void maybe_clamp(Generator *g) {
    if (one_in(g, 3)) {
        put_clamp(g, 1);
    }
}

/* Kernels for two rows and for a row and one element are written separately. */
static void lengths(Generator *g) {
    const int32_t longest = LONGEST_TAIL / assay_type_size(g->types[0]);
    for (int32_t length = 1; length <= longest; length = next_length(g, length)) {
        put(g, "x=%d y=%d", length, length);
        maybe_clamp(g);
        emit(g, value_clauses(g));
        const bool x_is_row = one_in(g, 2);
        put(g, "x=%d y=%d", x_is_row ? length : 1, x_is_row ? 1 : length);
        maybe_clamp(g);
        emit(g, "ELT-2 NUM-7");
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
    maybe_clamp(g);
    emit(g, "ELT-2 NUM-7");
}

static void broadcasts(Generator *g) {
    int32_t patterns = 3;
    for (int32_t rank = 2; rank <= ASSAY_MAX_RANK; rank++) {
        patterns *= 3;
        const bool every = rank <= amount(g, 2, 4);
        for (int32_t i = 0; i < (every ? patterns : amount(g, 2, 20)); i++) {
            broadcast(g, rank, every ? i : draw(g, 0, patterns - 1));
        }
    }
}

static void layouts(Generator *g) {
    const bool may_share = assay_type_size(g->types[0]) == assay_type_size(g->types[OUT_SLOT]);
    for (int32_t turn = 0; turn < amount(g, 8, 64); turn++) {
        const int32_t channels = draw(g, 1, 70);
        put(g, "x=2x3x4x%d y=%sx%d", channels, draw_word(g, "2x3x4 2x3x4 1x1x1 3x1").text,
            channels);
        if (turn % 8 >= 6 && may_share) {
            put(g, turn % 8 == 6 ? "inplace=1" : "inplace=1 x.pad=3");
        } else {
            put_layout(g, turn % 8);
        }
        if (turn % 8 == 1) {
            put(g, "y.pad=%d", draw(g, 1, 5));
        }
        emit(g, "ELT-1 MEM-4 MEM-5");
    }
    put(g, "x=%dx131x67 y=131x67 threads=2", amount(g, 3, 37));
    emit(g, "ELT-2 MEM-4");
}

static void float_values(Generator *g) {
    static const char *const kinds[][2] = {
        {"uniform", "NUM-1"},       {"exact", "NUM-1"},    {"offset", "NUM-1"},
        {"binades", "NUM-1 NUM-6"}, {"extremes", "NUM-6"}, {"special", "NUM-4"},
        {"subnormal", "NUM-5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        for (int32_t form = 0; form < amount(g, 1, 4); form++) {
            const int32_t length = amount(g, 1021, 8191);
            put(g, form < 2 ? "x=%d y=%d" : "x=%dx1 y=1x%d", form < 2 ? length : 101,
                form < 2 ? length : 67);
            put(g, "data=%s", kinds[i][0]);
            if (form % 2) {
                put_clamp(g, 1);
            }
            emit(g, kinds[i][1]);
        }
    }
}

/* Every pair of codes: with powers of two, which make ties, and with scales far apart. */
static void code_values(Generator *g) {
    for (int32_t turn = 0; turn < amount(g, 3, 24); turn++) {
        const bool ties = turn % 3 == 1;
        const double x_scale = ties ? 0x1p-4 : draw_scale(g, -12, 4);
        const double y_scale =
            x_scale * (ties ? 1 << draw(g, 0, 1) : draw_scale(g, -turn / 3 - 1, turn / 3 + 1));
        put(g, turn % 4 == 3 ? "x=256x1 y=1x256 data=all" : "x=65536 y=65536 data=all");
        put_scale(g, 0, x_scale);
        put_scale(g, 1, y_scale);
        if (turn % 3) {
            const double natural = is_add(g) ? 2 * MAX(x_scale, y_scale) : 32 * x_scale * y_scale;
            put_scale(g, OUT_SLOT, natural * (ties ? 1 : draw_scale(g, -7, 1)));
        }
        emit(g, value_clauses(g));
    }
}

void generate_elementwise(Generator *g) {
    lengths(g);
    broadcasts(g);
    layouts(g);
    if (g->is_float) {
        float_values(g);
    } else {
        code_values(g);
    }
}
