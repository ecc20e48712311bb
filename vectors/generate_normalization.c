#include "vectors/generate_rows.h"

/* What sets an operator's cases apart. */
typedef struct Kind Kind;
struct Kind {
    const char *op;
    const char *clauses;
    /* Puts the parameters and the other inputs, for a last axis of that length. */
    void (*put_rest)(Generator *g, int32_t length);
    void (*own_cases)(Generator *g, const Kind *kind);
    const char *memory;
};

static void finish(Generator *g, const Kind *kind, int32_t length, const char *clauses) {
    kind->put_rest(g, length);
    emit(g, clauses        ? clauses
            : g->quantized ? "NORM-5 NORM-6 NORM-8 QUANT-1 QUANT-2"
                           : kind->clauses);
}

/* Each kind of values on rows of drawn lengths. */
static void sweep(Generator *g, const Kind *kind, const Values *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (int32_t turn = 0; turn < amount(g, 1, 4); turn++) {
            const int32_t length = draw(g, 3, amount(g, 40, 16 + 16 * turn));
            put(g, "x=1x5x7x%d %s", length, values[i].keys);
            finish(g, kind, length, values[i].clauses);
        }
    }
}

/* The default alpha hides the window, so most cases have a larger one. */
static void put_lrn(Generator *g, int32_t length) {
    (void)length;
    if (!has_text(g, " size=")) {
        put(g, "size=%s", draw_word(g, "3 3 5 5 7 9").text);
    }
    put(g, "beta=%s", draw_word(g, "0.5 0.75 0.75 1 0.3 2").text);
    put(g, "scaled=%d", !one_in(g, 3));
    if (!one_in(g, 8)) {
        put(g, "alpha=%.6g", draw_scale(g, -5, 0));
    }
    if (!has_text(g, " kappa=")) {
        put(g, "kappa=%s", draw_word(g, "1 1 2 0.5 1.75 0.01").text);
    }
}

static void lrn_cases(Generator *g, const Kind *kind) {
    static const char *const regions[] = {"in_map_1d", "in_map_2d", "cross_map"};
    for (int32_t turn = 0; turn < amount(g, 6 * g->weight, 216); turn++) {
        const int32_t height = draw(g, 1, 6);
        const int32_t width = g->full ? 1 + turn / 6 : draw(g, 1, 19);
        const int32_t channels = draw(g, 1, 9);
        put(g, "x=2x%dx%dx%d region=%s layout=%s", height, width, channels, regions[turn % 3],
            turn % 6 < 3 ? "nhwc" : "nchw");
        put(g, "size=%s", draw_word(g, "1 3 3 3 5 5 7 11").text);
        put(g, "data=%s", draw_word(g, "uniform uniform uniform sparse special").text);
        finish(g, kind, channels, NULL);
    }
    static const Values values[] = {{"x.range=-200,200", NULL}, {"data=sparse kappa=0", "NORM-2"}};
    sweep(g, kind, values, G_N_ELEMENTS(values));
}

/* Codes span enough that a few of them carry the row, or long rows would round to all zeros. */
static void put_softmax(Generator *g, int32_t length) {
    if (one_in(g, 5)) {
        put(g, "beta=%.6g", draw_scale(g, -2, 2));
    }
    if (g->quantized && !has_text(g, " x.scale=")) {
        put_scale(g, 0, draw_scale(g, length < 32 ? -7 : -4, length < 32 ? -2 : 0));
    }
    if (g->quantized && one_in(g, 8)) {
        put_scale(g, OUT_SLOT, draw_scale(g, -9, -7));
    }
}

static void softmax_axes(Generator *g, const Kind *kind) {
    for (int32_t rank = 1; rank <= ASSAY_MAX_RANK; rank++) {
        for (int32_t turn = 0; turn < amount(g, is_main_signature(g) || rank == 3, 2 * rank);
             turn++) {
            int64_t shape[ASSAY_MAX_RANK] = {0};
            const int32_t axis = g->full ? turn / 2 : draw(g, 0, rank - 1);
            put_drawn_shape(g, rank, shape);
            put(g, "axis=%d", draw_spelling(g, axis, rank));
            finish(g, kind, (int32_t)shape[axis], NULL);
        }
    }
    for (int32_t length = 1; length <= amount(g, 2, 40); length++) {
        const int32_t inner = g->full ? length : draw(g, 2, 40);
        put(g, "x=2x%dx%d axis=1", draw(g, 2, 19), inner);
        finish(g, kind, 1, NULL);
    }
}

/* Equal codes fill an integer sum to the brim. A few peaks over a floor of many small exponentials
 * show how finely those are kept. */
static void softmax_codes(Generator *g, const Kind *kind) {
    static const int32_t lengths[] = {513, 3000, 1024, 30000};
    for (int32_t i = 0; i < amount(g, 2, G_N_ELEMENTS(lengths)); i++) {
        put(g, "x=2x%d data=constant", lengths[i]);
        finish(g, kind, lengths[i], NULL);
        put(g, "x=%dx%d data=sparse", amount(g, 2, 8), lengths[i]);
        put_quantization(g, 0, 0.06, (int32_t)assay_format_of(g->types[0])->lowest);
        finish(g, kind, lengths[i], NULL);
    }
    /* How far the floor lies under the peaks decides what a coarse table does to it. */
    for (int32_t step = 0; g->full && step < 6; step++) {
        put(g, "x=8x30000 data=sparse");
        put_quantization(g, 0, 0.04 + 0.01 * step, (int32_t)assay_format_of(g->types[0])->lowest);
        finish(g, kind, 30000, NULL);
    }
    for (int32_t turn = 0; turn < amount(g, 2, 16); turn++) {
        put(g, "x=%dx2", amount(g, 300, 2000));
        put_scale(g, 0, draw_scale(g, -8, 4));
        finish(g, kind, 2, NULL);
    }
}

static void softmax_cases(Generator *g, const Kind *kind) {
    static const Values values[] = {
        {"x.range=-25,25", NULL},    {"x.range=-120,120", NULL},      {"x.range=80,100", NULL},
        {"x.range=-110,-90", NULL},  {"x.range=-30000,30000", NULL},  {"data=offset", NULL},
        {"x.range=-700,-600", NULL}, {"data=masked", "NORM-5 NUM-4"},
    };
    softmax_axes(g, kind);
    if (g->quantized) {
        softmax_codes(g, kind);
        return;
    }
    sweep(g, kind, values, G_N_ELEMENTS(values));
    put(g, "x=3x5 x.values=1,-inf,2,-inf,0,-inf,-inf,-inf,-inf,-inf,8,18,28,38,48");
    emit(g, "NORM-5 NUM-4");
}

static void put_norm(Generator *g, int32_t length) {
    const int32_t form = draw(g, 0, 7);
    if (form != 0 && form != 1) {
        put(g, "gamma=%d", length);
    }
    if (form != 0 && form != 2) {
        put(g, "bias=%d", length);
    }
    if (!has_text(g, " epsilon=") && one_in(g, 2)) {
        put(g, "epsilon=%s", draw_word(g, "1e-12 1e-6 1e-3 0.1").text);
    }
}

static void put_batch_norm(Generator *g, int32_t length) {
    put_norm(g, length);
    put(g, "mean=%d variance=%d", length, length);
}

/* A large mean defeats a one-pass variance, and small rows show where epsilon is added. The ranges
 * are the furthest from zero at which f16 and bf16 still vary. */
static void norm_cases(Generator *g, const Kind *kind) {
    static const Values values[] = {
        {"x.data=offset", NULL},     {"x.range=1020,1024", NULL},
        {"x.range=-256,-250", NULL}, {"x.range=-0.004,0.004", NULL},
        {"x.range=-500,500", NULL},  {"x.data=sparse epsilon=0", "NORM-2"},
        {"data=special", "NUM-4"},   {"data=subnormal", "NUM-5"},
    };
    sweep(g, kind, values, G_N_ELEMENTS(values));
}

static void batch_norm_cases(Generator *g, const Kind *kind) {
    static const Values values[] = {
        {"x.range=99,101 mean.range=99,101", NULL},
        {"variance.range=0,0.001", NULL},
        {"variance.data=binades", NULL},
        {"variance.range=-1,4", "NORM-2"},
        {"data=special", "NUM-4"},
        {"data=subnormal", "NUM-5"},
    };
    sweep(g, kind, values, G_N_ELEMENTS(values));
    for (int32_t width = 1; width <= amount(g, 2, 36); width++) {
        put(g, "x=2x1x%dx3 layout=nchw", width);
        finish(g, kind, 3, NULL);
    }
}

static void add_combined(Generator *g) {
    const int32_t length = draw_level(g, "length");
    put_combined_image(g, length);
    if (level_is(g, "data", "offset")) {
        put_offset(g);
    } else if (level_is(g, "data", "far")) {
        /* An exponential overflows if the maximum misses the peak. */
        put(g, "x.data=peaks x.range=-100,100");
    } else {
        put(g, "x.data=%s", level(g, "data"));
    }
    finish(g, g->context, length, NULL);
}

static void common_cases(Generator *g, const Kind *kind) {
    for (int32_t length = 1; length <= longest_row(g); length = next_length(g, length)) {
        put(g, "x=1x1x%dx%d", draw(g, 2, 5), length);
        finish(g, kind, length, NULL);
    }
    const Factor factors[] = {
        {"length", LENGTH_LEVELS " 257-600"},
        {"rows", "1 2-7 9-19"},
        {"data", g->is_float ? "uniform uniform negative offset far special"
                             : "uniform uniform negative peaks masked"},
        {"memory", kind->memory},
        {NULL, NULL},
    };
    g->context = kind;
    combine(g, factors, 20, add_combined);
    static const int32_t long_rows[] = {1000, 768, 4099, 30000};
    for (int32_t i = 0; i < amount(g, 1, G_N_ELEMENTS(long_rows)); i++) {
        put(g, "x=1x1x3x%d threads=2", long_rows[i]);
        finish(g, kind, long_rows[i], NULL);
    }
    if (g->full || is_main_signature(g)) {
        put(g, "x=1x%dx131x3 threads=3", amount(g, 11, LONG_AXIS / 131));
        finish(g, kind, 3, NULL);
    }
    static const Values values[] = {EDGE_VALUES, {"x.data=negative", NULL}};
    sweep(g, kind, values, G_N_ELEMENTS(values));
}

/* Threads can share a lone row only by splitting it. */
static void add_edge(Generator *g, int32_t length) {
    put(g, "x=1x1x%dx%d", length > BLOCK_LIMIT ? 1 : 3, length);
    finish(g, g->context, length, NULL);
}

void generate_normalization(Generator *g) {
    static const Kind kinds[] = {
        {"lrn", "NORM-1 NORM-3 NORM-4", put_lrn, lrn_cases, IMAGE_MEMORY},
        {"softmax", "NORM-1 NORM-5 NORM-6 NORM-7", put_softmax, softmax_cases, MAP_MEMORY},
        {"log_softmax", "NORM-1 NORM-5 NORM-6 NORM-9", put_softmax, softmax_cases, MAP_MEMORY},
        {"layer_norm", "NORM-1 NORM-10 NORM-11", put_norm, norm_cases, MAP_MEMORY},
        {"rms_norm", "NORM-1 NORM-10 NORM-12", put_norm, norm_cases, MAP_MEMORY},
        {"batch_norm", "NORM-1 NORM-10 NORM-13", put_batch_norm, batch_norm_cases, MAP_MEMORY},
    };
    const Kind *kind = OPERATOR_ROW(g, kinds);
    common_cases(g, kind);
    kind->own_cases(g, kind);
    edge_lengths(g, BLOCK_LIMIT, SHORT_LIMIT, add_edge);
}
