#include <math.h>

#include "vectors/generator.h"

/* The sizes of one problem, whichever operator it is for. */
typedef struct {
    Sliding sliding; /* a matrix product takes its rows from the image's pixels */
    int32_t batch;
    int32_t inputs;  /* the channels of x */
    int32_t outputs; /* for a depthwise convolution, those of each input */
    int32_t groups;
} Sizes;

typedef struct {
    const char *op;
    /* Puts the tensors and the geometry, and returns the terms of one sum. */
    int32_t (*put)(Generator *g, const Sizes *sizes);
    void (*own_cases)(Generator *g);
} Form;

static const Form *form_of(const Generator *g);

static void maybe_bias(Generator *g, int32_t channels) {
    if (!one_in(g, 4)) {
        put(g, "bias=%d", channels);
    }
}

static int32_t put_conv2d(Generator *g, const Sizes *sizes) {
    const int32_t *window = sizes->sliding.window;
    put_sliding(g, &sizes->sliding, sizes->batch, sizes->inputs * sizes->groups);
    put(g, "w=%dx%dx%dx%d groups=%d", sizes->outputs * sizes->groups, window[0], window[1],
        sizes->inputs, sizes->groups);
    maybe_bias(g, sizes->outputs * sizes->groups);
    return window[0] * window[1] * sizes->inputs;
}

static int32_t put_depthwise(Generator *g, const Sizes *sizes) {
    const int32_t *window = sizes->sliding.window;
    put_sliding(g, &sizes->sliding, sizes->batch, sizes->inputs);
    put(g, "w=%dx%dx%d", window[0], window[1], sizes->inputs * sizes->outputs);
    maybe_bias(g, sizes->inputs * sizes->outputs);
    return window[0] * window[1];
}

static int32_t put_matmul(Generator *g, const Sizes *sizes) {
    const int32_t rows = sizes->batch * sizes->sliding.image[0] * sizes->sliding.image[1];
    put(g, "x=%dx%d y=%dx%d", rows, sizes->inputs, sizes->inputs, sizes->outputs);
    return sizes->inputs;
}

static const char *value_clauses(const Generator *g) {
    return g->quantized ? "LIN-1 LIN-2 LIN-3 LIN-5 QUANT-1 QUANT-2 QUANT-3"
                        : "LIN-1 LIN-2 LIN-3 LIN-4 NUM-2 NUM-3";
}

/* Each kind sees what the others miss: `exact` a dropped term, `sparse` lost precision. With small
 * codes the multiplier is a power of two near 1, so that single terms show and ties are common. */
static void put_data(Generator *g, int32_t terms, const char *kind) {
    put(g, "data=%s", kind);
    if (g->quantized && strcmp(kind, "uniform") != 0) {
        const bool exact = strcmp(kind, "exact") == 0;
        const double deviation = exact ? 7.5 * sqrt(terms) : 74 * 74 * 2;
        const double steps = ldexp(1, MAX(1, ilogb(deviation) - 4));
        put_centered(g, 0, 0x1p-5);
        put_centered(g, 1, 0x1p-6);
        put_centered(g, OUT_SLOT, 0x1p-11 * steps * (exact ? 1 : draw_scale(g, 0, 1)));
    }
}

static void add_case(Generator *g, const Sizes *sizes, const char *kinds, const char *clauses) {
    const int32_t terms = form_of(g)->put(g, sizes);
    put_data(g, terms, draw_word(g, kinds).text);
    if (one_in(g, 4)) {
        put_clamp(g, sqrt(terms));
    }
    emit(g, clauses);
}

static void add_any(Generator *g, const Sizes *sizes) {
    add_case(g, sizes, "exact exact uniform uniform sparse", value_clauses(g));
}

static Sizes plain_sizes(int32_t height, int32_t width, int32_t window, int32_t inputs,
                         int32_t outputs) {
    return (Sizes){square_sliding(height, width, window, 1, window / 2), 1, inputs, outputs, 1};
}

/* Every length of the three axes that a matrix kernel tiles: rows, columns and terms. */
static void tiles(Generator *g, int32_t window) {
    for (int32_t length = 1; length <= 130; length = next_length(g, length)) {
        const int32_t other = draw(g, 1, 9);
        const int32_t rows = draw(g, 1, 7);
        const Sizes by_outputs = plain_sizes(1, rows, window, other, length);
        const Sizes by_inputs = plain_sizes(1, rows, window, length, other + 8);
        const Sizes by_rows = plain_sizes(1 + window / 2, length, window, other, rows + 12);
        add_any(g, &by_outputs);
        add_any(g, &by_inputs);
        if (length <= 40) {
            add_any(g, &by_rows);
        }
    }
}

/* Long sums, and codes at the ends of their range in both inputs at once. */
static void long_sums(Generator *g, const Sizes *sizes) {
    static const char *const kinds[] = {"uniform", "exact", "sparse"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        add_case(g, sizes, kinds[i], value_clauses(g));
    }
}

static void extremes(Generator *g, const Sizes *sizes) {
    for (int32_t corner = 0; g->quantized && corner < 5; corner++) {
        const int32_t terms = form_of(g)->put(g, sizes);
        for (int32_t side = 0; side < 2; side++) {
            const assay_format *format = assay_format_of(g->types[side]);
            const bool high = corner >> side & 1;
            const double far_end = high ? format->lowest : format->highest;
            put(g, "%s.data=%s", g->op->inputs[side].name,
                corner == 4 ? "extremes"
                : high      ? "highest"
                            : "lowest");
            put_quantization(g, side, 1, format->lowest < 0 && side ? 0 : (int32_t)far_end);
        }
        put_centered(g, OUT_SLOT, terms * 512 * draw_scale(g, 0, 1));
        emit(g, "LIN-5");
    }
}

static void values(Generator *g, const Sizes *sizes) {
    static const char *const kinds[][2] = {{"special", "NUM-4 LIN-2"},
                                           {"subnormal", "NUM-5"},
                                           {"offset", "NUM-2"},
                                           {"positive", "NUM-2"}};
    for (size_t i = 0; g->is_float && i < G_N_ELEMENTS(kinds); i++) {
        add_case(g, sizes, kinds[i][0], kinds[i][1]);
    }
    extremes(g, sizes);
    /* Scales far from 1, and the multipliers at which the shift changes sign or runs out. */
    for (int32_t turn = 0; g->quantized && turn < amount(g, 2, 12); turn++) {
        const double sigma = turn % 2 ? draw_scale(g, -2, 2) : draw_scale(g, -11, -9);
        const double x_scale = draw_scale(g, -16, 8);
        const double w_scale = draw_scale(g, -16, 8);
        form_of(g)->put(g, sizes);
        put(g, turn % 2 ? "data=exact" : "data=uniform");
        put_centered(g, 0, x_scale);
        put_centered(g, 1, w_scale);
        put_scale(g, OUT_SLOT, x_scale * w_scale / sigma);
        emit(g, value_clauses(g));
    }
    if (assay_type_is_quantized(g->types[OUT_SLOT])) {
        form_of(g)->put(g, sizes);
        put(g, "multiplier=%d shift=9", draw(g, 1 << 30, INT32_MAX));
        put_centered(g, 0, 1);
        put_centered(g, 1, 1);
        put_centered(g, OUT_SLOT, 1);
        emit(g, "LIN-6");
    }
}

static void geometries(Generator *g, int32_t most_outputs, const char *clauses) {
    for (int32_t turn = 0; turn < amount(g, 30, 600); turn++) {
        Sizes sizes = {.sliding = draw_sliding(g)};
        sizes.batch = draw(g, 1, 2);
        sizes.inputs = draw(g, 1, 12);
        sizes.outputs = draw(g, 1, most_outputs);
        sizes.groups = one_in(g, 5) ? draw(g, 2, 4) : 1;
        if (turn % 5 == 0) {
            put_layout(g, turn / 5);
        }
        add_case(g, &sizes, "exact exact uniform uniform sparse",
                 turn % 5 ? clauses : "LIN-1 MEM-4 MEM-5");
    }
}

/* The square windows that libraries specialize, at each width and height of their output tiles. */
static void common_windows(Generator *g, int32_t most_outputs) {
    for (int32_t width = 1; width <= amount(g, 9, 20); width++) {
        for (int32_t form = 0; form < amount(g, 1, 12); form++) {
            const int32_t choice = g->full ? form : draw(g, 0, 11);
            const int32_t window = 1 + 2 * (choice % 3);
            const int32_t pad = one_in(g, 3) ? 0 : window / 2;
            const int32_t margin = window - 1 - 2 * pad;
            const int32_t stride = 1 + choice / 3 % 2;
            Sizes sizes = {.batch = 1, .groups = 1};
            sizes.sliding = square_sliding(draw(g, 1, 9) + margin, width * stride + margin, window,
                                           stride, pad);
            sizes.inputs = draw(g, 1, 18);
            sizes.outputs = draw(g, 1, most_outputs);
            put(g, choice >= 6 ? "layout=nchw" : "layout=nhwc");
            add_case(g, &sizes, "exact uniform sparse",
                     window == 3 ? "LIN-1 LIN-2 LIN-9" : "LIN-1 LIN-2");
        }
    }
}

static void threaded(Generator *g, const Sizes *sizes) {
    put(g, "threads=%d", draw(g, 2, 4));
    add_case(g, sizes, "exact", "MEM-4");
}

static void conv2d_cases(Generator *g) {
    for (int32_t window = 1; window <= 3; window += 2) {
        tiles(g, window);
        const Sizes deep = plain_sizes(3, 3, window, amount(g, 301, 1153), 5);
        const Sizes small = plain_sizes(5, 6, window, 19, 21);
        const Sizes large = plain_sizes(amount(g, 9, 29), 27, window, 35, 67);
        long_sums(g, &deep);
        extremes(g, &deep);
        values(g, &small);
        threaded(g, &large);
    }
    common_windows(g, 18);
    geometries(g, 19, "LIN-1 LIN-2 LIN-7 NUM-7");
}

static void depthwise_cases(Generator *g) {
    for (int32_t channels = 1; channels <= 130; channels = next_length(g, channels)) {
        for (int32_t window = 3; window <= 5; window += amount(g, 3, 2)) {
            const Sizes sizes = plain_sizes(3, 4, window, channels, 1);
            add_any(g, &sizes);
        }
    }
    const Sizes deep = plain_sizes(17, 18, 17, 9, 1);
    const Sizes small = plain_sizes(5, 6, 3, 35, 1);
    const Sizes large = plain_sizes(amount(g, 12, 57), 59, 3, 35, 1);
    long_sums(g, &deep);
    extremes(g, &deep);
    values(g, &small);
    threaded(g, &large);
    common_windows(g, 1);
    geometries(g, 2, "LIN-1 LIN-2 LIN-8 NUM-7");
    for (int32_t multiplier = 3; multiplier <= amount(g, 4, 18); multiplier++) {
        const Sizes sizes = plain_sizes(3, 4, 3, draw(g, 1, 9), multiplier);
        add_case(g, &sizes, "exact uniform", "LIN-8");
    }
}

static void matmul_batches(Generator *g) {
    static const char *const batches[][2] = {{"3x", "3x"},   {"3x", ""},
                                             {"", "3x"},     {"2x1x", "1x3x"},
                                             {"1x", "2x3x"}, {"2x1x3x2x", "3x1x"}};
    for (int32_t turn = 0; turn < amount(g, 6, 48); turn++) {
        const int32_t terms = draw(g, 1, 20);
        const int32_t rows = draw(g, 1, 9);
        const char *const *batch = batches[(size_t)turn % G_N_ELEMENTS(batches)];
        put(g, "x=%s%dx%d y=%s%dx%d", batch[0], rows, terms, batch[1], terms, draw(g, 1, 35));
        put_data(g, terms, "exact");
        emit(g, "LIN-10");
    }
}

static void matmul_cases(Generator *g) {
    tiles(g, 1);
    const Sizes deep = plain_sizes(1, 3, 1, amount(g, 4099, 32771), 5);
    const Sizes small = plain_sizes(1, 13, 1, 19, 21);
    const Sizes large = plain_sizes(1, amount(g, 67, 259), 1, 261, 263);
    long_sums(g, &deep);
    extremes(g, &deep);
    values(g, &small);
    threaded(g, &large);
    matmul_batches(g);
    for (int32_t turn = 0; turn < amount(g, 3, 24); turn++) {
        const char *key = turn % 3 == 2 ? "misalign" : "pad";
        put(g, "x.%s=%d", key, 4 * draw(g, 1, 3));
        put(g, "out.%s=%d", key, 4 * draw(g, 1, 3));
        put(g, "y.%s=%d", key, turn % 3 ? 4 * draw(g, 1, 3) : 0);
        add_case(g, &small, "exact uniform", "MEM-4 MEM-5");
    }
}

static const Form forms[] = {
    {"conv2d", put_conv2d, conv2d_cases},
    {"depthwise_conv2d", put_depthwise, depthwise_cases},
    {"matmul", put_matmul, matmul_cases},
};

static const Form *form_of(const Generator *g) {
    const Form *form = forms;
    while (strcmp(form->op, g->op->name) != 0) {
        form++;
    }
    return form;
}

void generate_linear(Generator *g) {
    form_of(g)->own_cases(g);
}
