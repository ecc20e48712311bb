#include <math.h>

#include "vectors/generate_rows.h"

static const char *value_clauses(const Generator *g) {
    if (is_operator(g, "reduce_max")) {
        return "RED-1 RED-6";
    }
    if (is_operator(g, "reduce_sum")) {
        return g->quantized ? "RED-1 RED-3 QUANT-1 QUANT-2 QUANT-3" : "RED-1 RED-2";
    }
    return g->quantized ? "RED-1 RED-5 QUANT-1 QUANT-2" : "RED-1 RED-4";
}

/* A sum gets an output that holds `size` codes of one sign, or about their spread if signs mix. */
static void put_scales(Generator *g, int64_t size, bool one_sign) {
    const double scale = draw_scale(g, -8, -4);
    if (is_operator(g, "reduce_sum")) {
        put_centered(g, 0, scale);
        put_centered(g, OUT_SLOT,
                     scale * (one_sign ? (double)size : sqrt((double)size)) * draw_scale(g, 0, 1));
    } else if (one_in(g, is_operator(g, "reduce_max") ? 8 : 2)) {
        put_scale(g, 0, scale);
        put_scale(g, OUT_SLOT, scale * draw_scale(g, -1, 2));
    }
}

/* One sign shows a wrong start value or divisor. In `exact` and `sparse` data every element counts. */
static void put_kind(Generator *g, int64_t size, const char *kind) {
    const bool small = strcmp(kind, "exact") == 0 || strcmp(kind, "sparse") == 0;
    put(g, "data=%s", kind);
    if (g->quantized && small && is_operator(g, "reduce_sum")) {
        put_scale(g, 0, draw_scale(g, -8, -4));
    } else if (g->quantized) {
        put_scales(g, size, strcmp(kind, "uniform") != 0);
    } else if (!g->is_float && is_operator(g, "reduce_sum")) {
        put(g, "x.range=-%" PRId64 ",%" PRId64, INT32_MAX / size, INT32_MAX / size);
    }
}

/* In a long row of uniform data, the maximum is rarely in the tail. */
static const char *usual_kinds(const Generator *g) {
    return is_operator(g, "reduce_max") ? "peaks peaks peaks uniform negative sparse"
                                        : "uniform exact negative positive exact sparse";
}

static void put_values(Generator *g, int64_t size) {
    put_kind(g, size, draw_word(g, usual_kinds(g)).text);
}

/* Along the last axis kernels vectorize the group; along another, the outputs. */
static void lengths(Generator *g) {
    for (int32_t length = 1; length <= longest_row(g); length = next_length(g, length)) {
        put(g, "x=%dx%d axes=-1", draw(g, 3, 6), length);
        put_values(g, length);
        emit(g, value_clauses(g));
    }
    for (int32_t length = 1; length <= amount(g, g->weight, 70); length++) {
        const int32_t size = draw(g, 2, 17);
        put(g, "x=2x%dx%d axes=1", size, g->full ? length : draw(g, 1, 70));
        put_values(g, size);
        emit(g, value_clauses(g));
    }
}

/* Puts x and the axes of a mask, starting from any of them. No axis means the default. */
static void put_axes(Generator *g, int32_t rank, int32_t mask) {
    int64_t shape[ASSAY_MAX_RANK] = {0};
    int64_t axes[ASSAY_MAX_RANK];
    int32_t count = 0;
    int64_t size = 1;
    put_drawn_shape(g, rank, shape);
    const int32_t first = draw(g, 0, rank - 1);
    for (int32_t i = 0; i < rank; i++) {
        const int32_t axis = (first + i) % rank;
        if (mask >> axis & 1) {
            axes[count++] = draw_spelling(g, axis, rank);
        }
        size *= !mask || (mask >> axis & 1) ? shape[axis] : 1;
    }
    if (count) {
        put(g, "axes=%s", integers_text(axes, count, ",").text);
    }
    put_values(g, size);
}

static void axis_sets(Generator *g) {
    for (int32_t rank = 1; rank <= ASSAY_MAX_RANK; rank++) {
        const int32_t masks = 1 << rank;
        for (int32_t turn = 0;
             turn < amount(g, is_main_signature(g) || rank % 2 == 0, MIN(masks, 16)); turn++) {
            put_axes(g, rank, g->full && masks <= 16 ? turn : draw(g, 0, masks - 1));
            emit(g, value_clauses(g));
        }
    }
}

static void add_combined(Generator *g) {
    const int32_t rows = draw_level(g, "rows");
    const int32_t length = draw_level(g, "length");
    const int64_t extents[] = {draw(g, 1, 2), 2, rows, length};
    int64_t size = 1;
    for (int32_t axis = 0; axis < 4; axis++) {
        size *= strchr(level(g, "axes"), '0' + axis) ? extents[axis] : 1;
    }
    put(g, "x=%s axes=%s", integers_text(extents, 4, "x").text, level(g, "axes"));
    put_kind(g, size, level(g, "data"));
    emit(g, value_clauses(g));
}

static void combinations(Generator *g) {
    const Factor factors[] = {
        {"length", LENGTH_LEVELS " 257-600"},
        {"rows", "1 2-7 9-19"},
        {"axes", "3 | 2 1,2 0,3 0,1,2,3"},
        {"data", usual_kinds(g)},
        {"memory", IMAGE_MEMORY},
        {NULL, NULL},
    };
    combine(g, factors, 16, add_combined);
}

/* Long enough to overflow a 16-bit sum of codes, and to stall a 16-bit float one. */
static void long_groups(Generator *g) {
    for (int32_t turn = 0; turn < amount(g, 2, 12); turn++) {
        const int32_t size = draw(g, 2100, amount(g, 3000, 30000));
        put(g, turn % 2 ? "x=%dx3 axes=0" : "x=3x%d axes=1 threads=2", size);
        put_values(g, size);
        emit(g, value_clauses(g));
    }
    for (int32_t turn = 0; g->quantized && turn < 4; turn++) {
        const int32_t size = turn < 2 ? 128 : amount(g, 601, 70001);
        put(g, "x=2x%d axes=1 data=%s", size, turn % 2 ? "lowest" : "highest");
        if (turn < 2) {
            put_centered(g, 0, 1);
        } else {
            put_scales(g, size, true);
        }
        emit(g, value_clauses(g));
    }
}

static void values(Generator *g) {
    static const Values kinds[] = {EDGE_VALUES, {"data=offset", NULL}, {"data=lowest", "NUM-6"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        for (int32_t turn = 0; turn < amount(g, 1, 4); turn++) {
            put(g, turn % 2 ? "x=%dx41 axes=0 %s" : "x=41x%d axes=1 %s", draw(g, 2, 4 + 9 * turn),
                kinds[i].keys);
            emit(g, kinds[i].clauses ? kinds[i].clauses : value_clauses(g));
        }
    }
}

/* Every element counts, so that one which no thread or index reaches shows. */
static void add_counted(Generator *g, int64_t size) {
    put_kind(g, size, is_operator(g, "reduce_max") ? "peaks" : "exact");
    emit(g, value_clauses(g));
}

/* One output, which threads can share only by splitting its group, and then each axis of a matrix. */
static void add_edge(Generator *g, int32_t length) {
    put(g, "x=1x%d axes=1", length);
    add_counted(g, length);
    if (g->full && length > BYTE_LIMIT) {
        put(g, "x=%dx2 axes=0", length);
        add_counted(g, length);
        put(g, "x=2x%d axes=0", length);
        add_counted(g, 2);
    }
}

/* Kernels merge neighbouring axes, so three axes show each pattern of kept and reduced ones. When all
 * are reduced, they merge only if the tensor is dense. */
static void merged_axes(Generator *g) {
    static const char *const sets[] = {"0,2", "0,1", "1,2"};
    static const char *const placements[] = {"spaced", "rows", "gaps"};
    for (int32_t turn = 0; turn < 3 && (g->full || turn < g->weight - 1); turn++) {
        const int32_t side = draw(g, 3, 9);
        put(g, "x=%dx%dx%d axes=%s", side, side, side, sets[turn]);
        add_counted(g, (int64_t)side * side);
        g->placement = placements[turn];
        put(g, "x=3x%d", side);
        add_counted(g, INT64_C(3) * side);
    }
}

void generate_reduction(Generator *g) {
    lengths(g);
    axis_sets(g);
    combinations(g);
    long_groups(g);
    values(g);
    merged_axes(g);
    edge_lengths(g, is_main_signature(g) ? SHORT_LIMIT : BLOCK_LIMIT, SHORT_LIMIT, add_edge);
    if (g->quantized) {
        put(g, "x=67x3 axes=1");
        put_overshoot(g);
        emit(g, "NUM-6");
    }
    if (g->quantized && g->full) {
        put(g, "x=67x3 axes=1");
        put_overshoot_both_ways(g);
        emit(g, "NUM-6");
    }
}
