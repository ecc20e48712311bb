#include "conformance/report/site/illustration.h"

#include "assay/oracle.h"
#include "conformance/report/site/markup.h"
#include "conformance/report/site/plot.h"

enum {
    CURVE_POINTS = 161,
    MOST_CURVES = 2,
    MOST_CELLS = 64,
    CELL = 26, /* its side in the picture */
    GAP = 44,
    HEADING = 20
};

/* A second setting shows what an activation's parameters do. */
static const char *const second_curves[] = {
    "brelu max=3", "lu_brelu min=-3 max=4",  "leaky_relu alpha=0.25",
    "elu alpha=3", "tanh alpha=2 beta=0.25", "linear alpha=-0.5 beta=2",
    NULL};

/* Small cases whose tensors are matrices, or images with one channel. */
static const char *const diagrams[] = {
    "max_pool x=1x5x5x1 window=3,3 stride=2,2 pad=1,1,1,1",
    "avg_pool x=1x5x6x1 window=2,3 stride=2,2 pad=1,0,1,0",
    "l2_pool x=1x3x5x1 window=2,3 stride=2,3 ceil=1",
    "conv2d x=1x5x5x1 w=1x3x3x1 stride=2,2 pad=1,1,1,1",
    "depthwise_conv2d x=1x6x6x1 w=2x2x1 stride=2,2 dilation=2,2 pad=1,0,1,0",
    "deconv2d x=1x3x3x1 w=1x3x3x1 stride=2,2 pad=1,0,1,0",
    "lrn x=1x5x6x1 region=in_map_2d size=3 alpha=1",
    "softmax x=3x5",
    "reduce_sum x=3x5 axes=1",
    "reduce_mean x=3x5 axes=0",
    "reduce_max x=3x5 axes=1",
    "transpose x=3x5 perm=1,0",
    NULL};

/* What follows the operator's name in its line of a list, or NULL. */
static const char *settings_in(const char *const *lines, const assay_operator *op) {
    for (const char *const *line = lines; *line; line++) {
        if (g_str_has_prefix(*line, op->name) && (*line)[strlen(op->name)] == ' ') {
            return *line + strlen(op->name) + 1;
        }
    }
    return NULL;
}

static Case *load(const assay_operator *op, const char *settings, const char *more) {
    g_autofree char *line = g_strjoin(" ", op->name, "f32", settings, more, NULL);
    Case *c = case_parse(line, NULL);
    if (!c || !case_load(c, 1, NULL)) {
        g_error("the illustration '%s' is not a valid case", line);
    }
    return c;
}

static void compute(const Case *c, float *outputs) {
    assay_problem problem = c->problem;
    problem.out.data = outputs;
    if (!assay_compute(&problem, NULL, NULL)) {
        g_error("the reference cannot compute the illustration of %s", c->traits.op->name);
    }
}

static void trace_curve(const assay_operator *op, const char *settings, PlotPoint *points) {
    g_autofree char *shape = g_strdup_printf("x=%d", CURVE_POINTS);
    g_autoptr(Case) c = load(op, settings, shape);
    const double *range = op->inputs[0].range;
    float *x = c->problem.in[0].data;
    float y[CURVE_POINTS];
    for (int32_t i = 0; i < CURVE_POINTS; i++) {
        x[i] = (float)(range[0] + (range[1] - range[0]) * i / (CURVE_POINTS - 1));
    }
    compute(c, y);
    for (int32_t i = 0; i < CURVE_POINTS; i++) {
        points[i] = (PlotPoint){x[i], y[i]};
    }
}

static void put_curves(GString *page, const assay_operator *op) {
    const char *second = settings_in(second_curves, op);
    PlotPoint points[MOST_CURVES][CURVE_POINTS];
    const PlotSeries series[MOST_CURVES] = {
        {second ? "the defaults" : NULL, points[0], CURVE_POINTS, true},
        {second, points[1], CURVE_POINTS, true}};
    trace_curve(op, "", points[0]);
    if (second) {
        trace_curve(op, second, points[1]);
    }
    const double *range = op->inputs[0].range;
    g_autofree char *title = g_strconcat(op->name, ", as the reference computes it", NULL);
    put_plot(page, &(Plot){title,
                           {.title = "x", .low = range[0], .high = range[1]},
                           {.title = "y"},
                           series,
                           second ? 2 : 1});
}

typedef struct {
    int32_t rows;
    int32_t columns;
    int32_t pad[4];            /* top, bottom, left, right */
    uint8_t marks[MOST_CELLS]; /* bit 0 is A and bit 1 is B */
} Grid;

static Grid grid_of(const assay_tensor *tensor) {
    const int32_t count = (int32_t)assay_tensor_count(tensor);
    g_assert(count <= MOST_CELLS);
    const int32_t rows = (int32_t)tensor->shape[tensor->rank == 4 ? 1 : 0];
    return (Grid){.rows = rows, .columns = count / rows};
}

static int32_t grid_width(const Grid *grid) {
    return CELL * (grid->pad[2] + grid->columns + grid->pad[3]);
}

static int32_t grid_height(const Grid *grid) {
    return CELL * (grid->pad[0] + grid->rows + grid->pad[1]);
}

static void put_grid(GString *page, const Grid *grid, const char *name, int32_t left) {
    static const char *const letters[] = {"", "A", "B", "AB"};
    g_string_append_printf(page, "<text x=\"%d\" y=\"12\">%s</text>\n", left + grid_width(grid) / 2,
                           name);
    for (int32_t row = -grid->pad[0]; row < grid->rows + grid->pad[1]; row++) {
        for (int32_t column = -grid->pad[2]; column < grid->columns + grid->pad[3]; column++) {
            const bool real = row >= 0 && row < grid->rows && column >= 0 && column < grid->columns;
            const char *mark = letters[real ? grid->marks[row * grid->columns + column] : 0];
            const int32_t x = left + CELL * (column + grid->pad[2]);
            const int32_t y = HEADING + CELL * (row + grid->pad[0]);
            g_string_append_printf(page,
                                   "<rect class=\"%s %s\" x=\"%d\" y=\"%d\" width=\"%d\" "
                                   "height=\"%d\"/><text x=\"%d\" y=\"%d\">%s</text>\n",
                                   real ? "cell" : "padding", mark, x + 1, y + 1, CELL - 2,
                                   CELL - 2, x + CELL / 2, y + CELL / 2 + 4, mark);
        }
    }
}

/* Raises each input in turn, and sees which of two outputs move. */
static void mark_dependence(const Case *c, Grid *in, Grid *out) {
    const int32_t chosen[] = {0, out->rows / 2 * out->columns + out->columns / 2};
    float *x = c->problem.in[0].data;
    float before[MOST_CELLS];
    float after[MOST_CELLS];
    compute(c, before);
    for (int32_t i = 0; i < in->rows * in->columns; i++) {
        x[i] += 1;
        compute(c, after);
        x[i] -= 1;
        for (size_t j = 0; j < G_N_ELEMENTS(chosen); j++) {
            in->marks[i] |= (uint8_t)((after[chosen[j]] != before[chosen[j]]) << j);
            out->marks[chosen[j]] |= (uint8_t)(1 << j);
        }
    }
}

static void put_diagram(GString *page, const assay_operator *op, const char *settings) {
    g_autoptr(Case) c = load(op, settings, "x.values=1");
    Grid in = grid_of(&c->problem.in[0]);
    Grid out = grid_of(&c->problem.out);
    mark_dependence(c, &in, &out);
    const assay_field *pad = assay_operator_field(op, "pad");
    /* A transposed convolution's pads are cut from its output. */
    Grid *padded = assay_operator_field(op, "adjust") ? &out : &in;
    for (int32_t side = 0; pad && side < 4; side++) {
        padded->pad[side] = (int32_t)assay_field_value(pad, c->params, side);
    }
    open_figure(page, "diagram", "The inputs that the outputs A and B depend on",
                grid_width(&in) + GAP + grid_width(&out),
                HEADING + MAX(grid_height(&in), grid_height(&out)));
    put_grid(page, &in, "x", 0);
    g_string_append_printf(page, "<text x=\"%d\" y=\"%d\">→</text>\n", grid_width(&in) + GAP / 2,
                           HEADING + CELL / 2 + 4);
    put_grid(page, &out, "out", grid_width(&in) + GAP);
    g_string_append(page, "</svg>\n" LITERAL);
    put_escaped(page, settings);
    g_string_append_printf(page, "</span>%s",
                           strstr(settings, "pad=") ? NOTE "Dashed cells are the pads.</span>"
                                                    : "");
    close_figure(page);
}

void put_illustration(GString *page, const assay_operator *op) {
    const char *settings = settings_in(diagrams, op);
    if (settings) {
        put_diagram(page, op, settings);
    } else if (strcmp(op->family->name, "activation") == 0) {
        put_curves(page, op);
    }
}
