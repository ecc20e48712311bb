#include "vectors/factors.h"

static bool is_max(const Generator *g) {
    return is_operator(g, "max_pool");
}

static const char *value_clauses(const Generator *g) {
    if (is_max(g)) {
        return "POOL-1 POOL-4 POOL-5";
    }
    if (is_operator(g, "l2_pool")) {
        return "POOL-1 POOL-7 POOL-9";
    }
    return g->quantized ? "POOL-1 POOL-7 POOL-8 QUANT-1 QUANT-2" : "POOL-1 POOL-6 POOL-7";
}

static void put_pool(Generator *g, const Sliding *s, int32_t batch, int32_t channels) {
    put_sliding(g, s, batch, channels);
    put(g, "window=%d,%d", s->window[0], s->window[1]);
}

/* One sign shows padding that takes part, and an average that is off by a factor. */
static void put_data(Generator *g) {
    put(g, "data=%s",
        draw_word(g, g->is_float ? "uniform uniform negative positive exact sparse"
                                 : "uniform uniform uniform negative positive")
            .text);
}

/* Kernels vectorize the channels, and change their method above 9 cells. */
static void channel_counts(Generator *g) {
    for (int32_t channels = 1; channels <= most_channels(g);
         channels = next_far_length(g, channels)) {
        const int32_t windows = portion(g, 1, 3);
        for (int32_t turn = 0; turn < windows; turn++) {
            const int32_t size = windows == 3 ? 2 + turn : draw(g, 2, 4);
            const Sliding s = square_sliding(size, size + 2, size, 1, one_in(g, 3));
            put_pool(g, &s, 1, channels);
            put_data(g);
            emit(g, value_clauses(g));
        }
    }
}

/* The windows that libraries specialize, at every width: NCHW kernels vectorize that axis. */
static void widths(Generator *g) {
    for (int32_t width = 1; width <= amount(g, 19, 36); width = next_length(g, width)) {
        const int32_t forms = portion(g, 1, 12);
        for (int32_t form = 0; form < forms; form++) {
            const int32_t choice = forms == 12 ? form : draw(g, 0, 11);
            const int32_t window = 2 + choice % 2;
            const int32_t pad = width < window || one_in(g, 2);
            const Sliding s = square_sliding(4, width, window, 1 + choice / 2 % 3, pad);
            put_pool(g, &s, 1, draw(g, 1, 5));
            put(g, choice >= 6 ? "layout=nchw" : "layout=nhwc");
            put_data(g);
            emit(g, value_clauses(g));
        }
    }
}

static void put_combined_values(Generator *g) {
    put(g, "data=%s", level(g, "data"));
    put_combined_clamp(g, 1);
    if (level_is(g, "rescale", "1")) {
        const double scale = draw_scale(g, -8, -6);
        put_scale(g, 0, scale);
        put_scale(g, OUT_SLOT, scale * draw_scale(g, -2, 2));
    }
}

static void add_geometry(Generator *g) {
    const Sliding s = combined_sliding(g);
    const int32_t batch = draw_level(g, "batch");
    put_pool(g, &s, batch, draw_level(g, "channels"));
    put(g, "ceil=%s exclude_pad=%s", level(g, "ceil"), level(g, "exclude_pad"));
    put_combined_values(g);
    emit(g, "POOL-1 POOL-2 POOL-3 NUM-7");
}

static void add_global(Generator *g) {
    put_combined_image(g, draw_level(g, "channels"));
    put(g, "global=1");
    put_combined_values(g);
    emit(g, value_clauses(g));
}

static void combinations(Generator *g) {
    const Factor data = {"data", g->is_float ? "uniform negative positive exact special"
                                             : "uniform uniform negative positive extremes"};
    const Factor rescale = {"rescale", !g->quantized ? "0" : is_max(g) ? "0 | 1" : "0 1"};
    const Factor geometries[] = {
        {"window", "2 3 3 1,2-9 2-9,1 2-5 6-8 | 1"},
        SLIDING_FACTORS,
        {"channels", "1 2-7 8-32 9-31 33-70"},
        {"ceil", "0 | 1"},
        {"exclude_pad", is_max(g) ? "0" : "0 | 1 1"},
        CLAMP_FACTOR,
        data,
        rescale,
        {NULL, NULL},
    };
    combine(g, geometries, 56, add_geometry);
    const Factor globals[] = {
        {"rows", "2-7 8-49 50-300"},
        {"channels", "1 2-7 8-32 9-70"},
        {"memory", IMAGE_MEMORY},
        CLAMP_FACTOR,
        data,
        rescale,
        {NULL, NULL},
    };
    combine(g, globals, 6, add_global);
}

/* Global pooling has kernels of its own, which take a fixed number of pixels in each pass. */
static void globals(Generator *g) {
    for (int32_t pixels = 1; pixels <= amount(g, 9, 50); pixels = next_length(g, pixels)) {
        const int32_t height = pixels % 3 == 0 ? 3 : 1;
        put(g, "x=2x%dx%dx%d global=1", height, pixels / height, draw(g, 1, 40));
        put_data(g);
        emit(g, value_clauses(g));
    }
    static const char *const long_sums[] = {"data=highest", "data=lowest", "data=positive",
                                            "data=sparse"};
    for (size_t i = g->is_float ? 2 : 0; i < G_N_ELEMENTS(long_sums); i++) {
        put(g, "x=1x%dx37x9 global=1 %s", amount(g, 17, 113), long_sums[i]);
        emit(g, value_clauses(g));
        put(g, "x=1x20x21x5 window=17,19 %s", long_sums[i]);
        emit(g, value_clauses(g));
    }
}

static void values(Generator *g) {
    static const char *const kinds[][2] = {
        {"extremes", "NUM-6"}, {"offset", "POOL-1"},   {"constant", "POOL-1"},
        {"special", "NUM-4"},  {"subnormal", "NUM-5"}, {"binades", "POOL-1"},
    };
    for (size_t i = 0; i < (g->is_float ? G_N_ELEMENTS(kinds) : 3); i++) {
        for (int32_t window = 2; window <= amount(g, 2, 4); window++) {
            const Sliding s = square_sliding(9, 11, window, 2, window == 3);
            put_pool(g, &s, 1, 19);
            if (strcmp(kinds[i][0], "offset") == 0) {
                put_offset(g);
            } else {
                put(g, "data=%s", kinds[i][0]);
            }
            emit(g, kinds[i][1]);
        }
    }
}

/* Enough work to share among threads, along each axis in turn. */
static void large_images(Generator *g) {
    const int32_t longest = amount(g, 1031, LONG_AXIS);
    const int32_t shapes[][4] = {{2, amount(g, 12, 57), 59, 35},
                                 {1, amount(g, 35, 261), 263, 2},
                                 {1, 2, longest, 1},
                                 {1, longest, 2, 1},
                                 {1, 2, 2, longest}};
    for (size_t i = 0; i < (g->full || is_main_signature(g) ? G_N_ELEMENTS(shapes) : 1); i++) {
        const Sliding s = square_sliding(shapes[i][1], shapes[i][2], 3, 2, 1);
        for (int32_t nchw = 0; nchw <= (i == 1); nchw++) {
            put_pool(g, &s, shapes[i][0], shapes[i][3]);
            put(g, "threads=%d layout=%s", draw(g, 2, 4), nchw ? "nchw" : "nhwc");
            emit(g, "POOL-1");
        }
    }
}

/* The width, which is where planar kernels vectorize, and then the pixels of a lone output. */
static void add_edge(Generator *g, int32_t length) {
    if (length < SHORT_LIMIT) { /* large_images() has a longer width */
        const Sliding s = square_sliding(2, length, 2, 1, 0);
        put_pool(g, &s, 1, 2);
        emit(g, value_clauses(g));
    }
    if (g->full) {
        put(g, "x=1x1x%dx1 global=1 data=%s", length, is_max(g) ? "sparse" : "exact");
        if (!has_text(g, " threads=")) {
            put(g, "threads=%d", draw(g, 2, 4));
        }
        emit(g, value_clauses(g));
    }
}

/* How networks halve an even image: with pads at the far ends alone, or by the ceiling. */
static void halvings(Generator *g) {
    for (int32_t turn = 0; turn < amount(g, 1 + is_main_signature(g), 4); turn++) {
        Sliding s = square_sliding(6, 2 * draw(g, 2, 9), 3, 2, 0);
        s.pad[1] = s.pad[3] = turn % 2 == 0;
        put_pool(g, &s, 1, draw(g, 1, 35));
        put(g, "ceil=%d exclude_pad=%d", turn % 2, turn < 2 && !is_max(g));
        put(g, is_max(g) ? "data=negative" : "data=uniform");
        emit(g, "POOL-1 POOL-2 POOL-3");
    }
}

void generate_pooling(Generator *g) {
    channel_counts(g);
    widths(g);
    combinations(g);
    globals(g);
    values(g);
    large_images(g);
    halvings(g);
    edge_lengths(g, BYTE_LIMIT, SHORT_LIMIT, add_edge);
    if (g->quantized) {
        put(g, "x=1x6x7x19 window=2,2");
        put_overshoot(g);
        emit(g, "NUM-6");
    }
    if (g->quantized && g->full) {
        put(g, "x=1x6x7x19 window=2,2");
        put_overshoot_both_ways(g);
        emit(g, "NUM-6");
    }
}
