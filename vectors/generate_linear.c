#include "vectors/generate_linear.h"

#define ANY_KIND "exact exact uniform uniform sparse"

static void maybe_bias(Generator *g, int32_t channels) {
    if (g->combination ? level_is(g, "bias", "1") : !one_in(g, 4)) {
        put(g, "bias=%d", channels);
    }
}

static Sums put_conv2d(Generator *g, const Sizes *sizes) {
    const int32_t *window = sizes->sliding.window;
    const int32_t channels = sizes->outputs * sizes->groups;
    put_sliding(g, &sizes->sliding, sizes->batch, sizes->inputs * sizes->groups);
    put(g, "w=%dx%dx%dx%d groups=%d", channels, window[0], window[1], sizes->inputs, sizes->groups);
    maybe_bias(g, channels);
    return (Sums){window[0] * window[1] * sizes->inputs, channels};
}

/* The transpose of that convolution, so the sliding's image is the output. */
static Sums put_deconv2d(Generator *g, const Sizes *sizes) {
    const Sliding *s = &sizes->sliding;
    Sizes transposed = *sizes;
    int32_t adjust[2];
    int32_t terms = sizes->inputs;
    for (size_t axis = 0; axis < 2; axis++) {
        const int32_t reach = sliding_reach(s, (int32_t)axis);
        const int32_t room = s->image[axis] + s->pad[2 * axis] + s->pad[2 * axis + 1] - reach;
        transposed.sliding.image[axis] = room / s->stride[axis] + 1;
        adjust[axis] = room % s->stride[axis];
        terms *= (s->window[axis] - 1) / s->stride[axis] + 1;
    }
    put(g, "adjust=%d,%d", adjust[0], adjust[1]);
    return (Sums){terms, put_conv2d(g, &transposed).channels};
}

static Sums put_depthwise(Generator *g, const Sizes *sizes) {
    const int32_t *window = sizes->sliding.window;
    const int32_t channels = sizes->inputs * sizes->outputs;
    put_sliding(g, &sizes->sliding, sizes->batch, sizes->inputs);
    put(g, "w=%dx%dx%d", window[0], window[1], channels);
    maybe_bias(g, channels);
    return (Sums){window[0] * window[1], channels};
}

static int32_t rows_of(const Sizes *sizes) {
    return sizes->batch * sizes->sliding.image[0] * sizes->sliding.image[1];
}

static Sums put_fully_connected(Generator *g, const Sizes *sizes) {
    put(g, "x=%dx%d w=%dx%d", rows_of(sizes), sizes->inputs, sizes->outputs, sizes->inputs);
    maybe_bias(g, sizes->outputs);
    return (Sums){sizes->inputs, sizes->outputs};
}

static Sums put_matmul(Generator *g, const Sizes *sizes) {
    put(g, "x=%dx%d y=%dx%d", rows_of(sizes), sizes->inputs, sizes->inputs, sizes->outputs);
    return (Sums){sizes->inputs, sizes->outputs};
}

static void add_any(Generator *g, const Sizes *sizes) {
    add_linear_case(g, sizes, ANY_KIND, linear_clauses(g));
}

static Sizes plain_sizes(int32_t height, int32_t width, int32_t window, int32_t inputs,
                         int32_t outputs) {
    return (Sizes){square_sliding(height, width, window, 1, window / 2), 1, inputs, outputs, 1};
}

/* The lengths of tiles() in fewer cases: each case varies all three axes. */
static void joint_tiles(Generator *g, int32_t window) {
    for (int32_t length = 1; length <= 130; length = next_length(g, length)) {
        const Sizes sizes =
            plain_sizes(1 + window / 2, 1 + length % 40 / window, window, 131 - length, length);
        if (window == 1 || length % 5 == 2 || (!g->full && length > 30)) {
            add_any(g, &sizes);
        }
    }
}

/* Every length of the three axes that a matrix kernel tiles: rows, columns and terms. */
static void tiles(Generator *g, int32_t window) {
    if (!is_main_signature(g)) {
        joint_tiles(g, window);
        return;
    }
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

static void add_geometry(Generator *g) {
    Sizes sizes = {.sliding = combined_sliding(g)};
    sizes.batch = draw_level(g, "batch");
    sizes.inputs = draw_level(g, "inputs");
    sizes.outputs = draw_level(g, "outputs");
    sizes.groups = draw_level(g, "groups");
    add_combined_values(g, &sizes, g->context);
}

static void geometries(Generator *g, const char *clauses) {
    const bool depthwise = is_operator(g, "depthwise_conv2d");
    const Factor factors[] = {
        {"window", "1 2 3 3 5 1,2-9 2-9,1 2-7"},
        SLIDING_FACTORS,
        {"inputs", depthwise ? "1 2-7 8-32 9-31 33-70" : "1 2-4 8 5-19 33-37"},
        {"outputs", depthwise ? "1 1 1 2 3-5" : "1 2-7 8-32 9-23 33-37"},
        {"groups", depthwise ? "1" : "1 | 2 3-4"},
        {"bias", "0 1"},
        linear_values_factor(g),
        linear_clamp_factor(g),
        {NULL, NULL},
    };
    g->context = clauses;
    combine(g, factors, 64, add_geometry);
}

/* The square windows that libraries specialize, at each width and height of their output tiles. */
static void common_windows(Generator *g, int32_t most_outputs) {
    const int32_t count = portion(g, 1, 12);
    for (int32_t width = 1; width <= (g->full ? 20 : portion(g, 9, 0)); width++) {
        for (int32_t form = 0; form < count; form++) {
            const int32_t choice = count == 12 ? form : draw(g, 0, 11);
            const int32_t window = 1 + 2 * (choice % 3);
            const int32_t pad = one_in(g, 3) ? 0 : window / 2;
            const int32_t margin = window - 1 - 2 * pad;
            const int32_t stride = 1 + choice / 3 % 2;
            const int32_t columns = width * stride - draw(g, 0, stride - 1);
            Sizes sizes = {.batch = 1, .groups = 1};
            sizes.sliding =
                square_sliding(draw(g, 1, 9) + margin, columns + margin, window, stride, pad);
            sizes.inputs = draw(g, 1, 18);
            sizes.outputs = draw(g, 1, most_outputs);
            put(g, choice >= 6 ? "layout=nchw" : "layout=nhwc");
            add_linear_case(g, &sizes, "exact uniform sparse",
                            window == 3 ? "LIN-1 LIN-2 LIN-9" : "LIN-1 LIN-2");
        }
    }
}

/* Long sums, unusual values, and enough work to share among threads. */
static void fixed_sizes(Generator *g, const Sizes *deep, const Sizes *small, const Sizes *large) {
    add_long_sums(g, deep);
    add_linear_values(g, small);
    put(g, "threads=%d", draw(g, 2, 4));
    add_linear_case(g, large, "exact", "LIN-1");
}

/* One axis at a time that is longer than any block, shared among threads. */
static void long_axes(Generator *g, int32_t window) {
    const int32_t longest = amount(g, 1031, LONG_AXIS);
    const bool depthwise = is_operator(g, "depthwise_conv2d");
    const Sizes sizes[] = {
        plain_sizes(1, longest, window, 2, depthwise ? 1 : 3),
        plain_sizes(1, 2, window, depthwise ? longest : 3, depthwise ? 1 : longest),
        plain_sizes(longest, 1, window, 2, depthwise ? 1 : 3),
        plain_sizes(amount(g, 35, 261), amount(g, 67, 263), window, 3, depthwise ? 1 : 3),
    };
    const size_t count = window == 1 ? 2 : G_N_ELEMENTS(sizes);
    for (size_t i = 0; (g->full || is_main_signature(g)) && i < count; i++) {
        for (int32_t nchw = 0; nchw <= (i == 3); nchw++) {
            put(g, "threads=%d layout=%s", draw(g, 2, 4), nchw ? "nchw" : "nhwc");
            add_linear_case(g, &sizes[i], "exact uniform", linear_clauses(g));
        }
    }
}

static void dense_window(Generator *g, int32_t window) {
    const Sizes deep = plain_sizes(3, 3, window, amount(g, 301, 1153), 5);
    const Sizes small = plain_sizes(5, 6, window, 19, 21);
    const Sizes large = plain_sizes(portion(g, 9, 29), 27, window, 35, 67);
    fixed_sizes(g, &deep, &small, &large);
}

/* The shapes that libraries give to Winograd. A bias would hide its error on sums of a term or two. */
static void winograd_shapes(Generator *g) {
    for (int32_t turn = 0; g->is_float && turn < amount(g, 1, 8); turn++) {
        const int32_t channels = 8 << turn % 4;
        const int32_t side = draw(g, 11, 14 + turn);
        put(g, "x=1x%dx%dx%d w=%dx3x3x%d pad=1,1,1,1 data=sparse", side, side + 1, channels,
            turn ? channels : 4, channels);
        emit(g, "LIN-4 LIN-9 NUM-2");
    }
}

static void conv2d_cases(Generator *g) {
    tiles(g, 1);
    tiles(g, 3);
    if (g->full || is_main_signature(g)) {
        dense_window(g, 1);
    }
    dense_window(g, 3);
    winograd_shapes(g);
    common_windows(g, 18);
    long_axes(g, 3);
    geometries(g, "LIN-1 LIN-2 LIN-7 NUM-7");
}

/* Libraries split a strided transpose into one convolution for each phase of the output, and have
 * a kernel of its own for a window as large as the stride. */
static void deconv2d_cases(Generator *g) {
    for (int32_t length = 1; length <= 130; length = next_length(g, length)) {
        const int32_t stride = draw(g, 1, 3);
        const int32_t window = MAX(2, stride + draw(g, 0, 2));
        const int32_t pad = draw(g, 0, (window - 1) / 2);
        const int32_t inputs = g->full && is_main_signature(g) ? 131 - length : draw(g, 1, 19);
        const Sizes sizes = {square_sliding(window + 1, window + length % 9, window, stride, pad),
                             1, inputs, length, 1};
        add_linear_case(g, &sizes, ANY_KIND, "LIN-13 LIN-14");
    }
    dense_window(g, 3);
    long_axes(g, 3);
    geometries(g, "LIN-7 LIN-13 LIN-14 NUM-7");
}

static void depthwise_cases(Generator *g) {
    for (int32_t channels = 1; channels <= most_channels(g);
         channels = next_far_length(g, channels)) {
        for (int32_t window = 3; window <= 5; window += g->full && is_main_signature(g) ? 2 : 3) {
            const Sizes sizes = plain_sizes(3, 4, window, channels, 1);
            add_any(g, &sizes);
        }
    }
    const Sizes deep = plain_sizes(17, 18, 17, 9, 1);
    const Sizes small = plain_sizes(5, 6, 3, 35, 1);
    const Sizes large = plain_sizes(portion(g, 12, 57), 59, 3, 35, 1);
    fixed_sizes(g, &deep, &small, &large);
    common_windows(g, 1);
    long_axes(g, 3);
    geometries(g, "LIN-1 LIN-2 LIN-8 NUM-7");
    for (int32_t multiplier = 3; multiplier <= amount(g, 4, 18); multiplier++) {
        const Sizes sizes = plain_sizes(3, 4, 3, draw(g, 1, 9), multiplier);
        add_linear_case(g, &sizes, "exact uniform", "LIN-8");
    }
}

static void matmul_batches(Generator *g) {
    static const char *const batches[][2] = {{"3x", "3x"},   {"3x", ""},
                                             {"", "3x"},     {"2x1x", "1x3x"},
                                             {"1x", "2x3x"}, {"2x1x3x2x", "3x1x"}};
    for (int32_t turn = 0; turn < amount(g, MAX(3, 2 * g->weight), 48); turn++) {
        const int32_t terms = draw(g, 1, 20);
        const int32_t rows = draw(g, 1, 9);
        const char *const *batch = batches[(size_t)turn % G_N_ELEMENTS(batches)];
        put(g, "x=%s%dx%d y=%s%dx%d", batch[0], rows, terms, batch[1], terms, draw(g, 1, 35));
        put_linear_data(g, terms, "exact");
        emit(g, "LIN-10");
    }
}

static void add_matrix(Generator *g) {
    const int32_t rows = draw_level(g, "rows");
    const int32_t inputs = draw_level(g, "inputs");
    const Sizes sizes = plain_sizes(1, rows, 1, inputs, draw_level(g, "outputs"));
    add_combined_values(g, &sizes, g->context);
}

static void matrix_cases(Generator *g, const char *clauses) {
    tiles(g, 1);
    const Sizes deep = plain_sizes(1, 3, 1, amount(g, 4099, 32771), 5);
    const Sizes small = plain_sizes(1, 13, 1, 19, 21);
    const Sizes large = plain_sizes(1, portion(g, 67, 259), 1, 261, 263);
    fixed_sizes(g, &deep, &small, &large);
    long_axes(g, 1);
    /* A single row has kernels of its own. */
    for (int32_t turn = 0; turn < portion(g, 4, 80); turn++) {
        const int32_t terms = draw(g, 1, 130);
        const Sizes row = plain_sizes(1, 1, 1, terms, draw(g, 1, 130));
        add_linear_case(g, &row, ANY_KIND, clauses);
    }
    const Factor factors[] = {
        {"rows", "1 2-3 4 5-7 9-23 33-67"},
        {"inputs", "1 2-7 8-32 9-31 33-130 513-1100"},
        {"outputs", "1 2-7 8-32 9-31 33-70 129-140"},
        {"bias", is_operator(g, "matmul") ? "0" : "0 1"},
        {"memory", MATRIX_MEMORY},
        linear_values_factor(g),
        linear_clamp_factor(g),
        {NULL, NULL},
    };
    g->context = clauses;
    combine(g, factors, 48, add_matrix);
}

static void fully_connected_cases(Generator *g) {
    matrix_cases(g, "LIN-3 LIN-15");
}

static void matmul_cases(Generator *g) {
    matrix_cases(g, linear_clauses(g));
    matmul_batches(g);
}

typedef struct {
    const char *op;
    Sums (*put)(Generator *g, const Sizes *sizes);
    void (*own_cases)(Generator *g);
} Form;

static const Form forms[] = {
    {"conv2d", put_conv2d, conv2d_cases},
    {"depthwise_conv2d", put_depthwise, depthwise_cases},
    {"deconv2d", put_deconv2d, deconv2d_cases},
    {"fully_connected", put_fully_connected, fully_connected_cases},
    {"matmul", put_matmul, matmul_cases},
};

static const Form *form_of(const Generator *g) {
    return OPERATOR_ROW(g, forms);
}

Sums put_linear_tensors(Generator *g, const Sizes *sizes) {
    return form_of(g)->put(g, sizes);
}

void generate_linear(Generator *g) {
    form_of(g)->own_cases(g);
}
