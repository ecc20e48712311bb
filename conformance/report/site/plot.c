#include "conformance/report/site/plot.h"

#include <math.h>

#include "conformance/report/site/markup.h"

/* The frame, in the units of the picture, which a phone shows at about their size. */
enum {
    WIDTH = 380,
    HEIGHT = 250,
    LEFT = 66,
    RIGHT = 362,
    TOP = 10,
    BOTTOM = 206,
    MOST_TICKS = 6,
    COLOURS = 7 /* as in assay.css */
};

/* The counts of markers, dashes and colours have no common factor. */
static const char *const markers[] = {"m-2.5-2.5h5v5h-5z", "m0-3.5l3.5 6h-7z", "m-3-3l6 6m0-6l-6 6",
                                      "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m0-4l4 4l-4 4l-4-4z"};
static const char *const dashes[] = {"none", "7 4", "2 3", "9 3 2 3", "13 5", "4 7"};

/* An axis on the picture. `low` and `high` are exponents if it is logarithmic. */
typedef struct {
    const PlotAxis *axis;
    bool vertical;
    double low;
    double high;
} Scale;

static double linearized(const PlotAxis *axis, double value) {
    return axis->logarithmic ? log10(value) : value;
}

static bool is_drawn(const Plot *plot, PlotPoint point) {
    return isfinite(linearized(&plot->x, point.x)) && isfinite(linearized(&plot->y, point.y));
}

static void cover(Scale *scale, double value) {
    const double at = linearized(scale->axis, value);
    if (isfinite(at)) {
        scale->low = fmin(scale->low, at);
        scale->high = fmax(scale->high, at);
    }
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(const Scale *scale) {
    const double least = (scale->high - scale->low) / MOST_TICKS;
    const double power = pow(10, floor(log10(least)));
    const double step = power * (least <= power       ? 1
                                 : least <= 2 * power ? 2
                                 : least <= 5 * power ? 5
                                                      : 10);
    return scale->axis->logarithmic ? fmax(step, 1) : step;
}

static Scale scale_of(const Plot *plot, bool vertical) {
    const PlotAxis *axis = vertical ? &plot->y : &plot->x;
    Scale scale = {axis, vertical, linearized(axis, axis->low), linearized(axis, axis->high)};
    if (scale.low < scale.high && isfinite(scale.high - scale.low)) {
        return scale;
    }
    scale.low = INFINITY;
    scale.high = -INFINITY;
    for (size_t i = 0; i < plot->series_count; i++) {
        for (size_t j = 0; j < plot->series[i].count; j++) {
            const PlotPoint point = plot->series[i].points[j];
            cover(&scale, !is_drawn(plot, point) ? NAN : vertical ? point.y : point.x);
        }
    }
    for (size_t i = 0; i < axis->tick_count; i++) {
        cover(&scale, axis->ticks[i].at);
    }
    if (!(scale.low < scale.high)) {
        const double middle = isfinite(scale.low) ? scale.low : 0;
        scale.low = middle - fmax(1, fabs(middle) / 2);
        scale.high = middle + fmax(1, fabs(middle) / 2);
    }
    if (!axis->ticks) {
        const double step = tick_step(&scale);
        scale.low = floor(scale.low / step) * step;
        scale.high = ceil(scale.high / step) * step;
    }
    return scale;
}

static double position(const Scale *scale, double value) {
    const double share = (linearized(scale->axis, value) - scale->low) / (scale->high - scale->low);
    const double within = fmin(fmax(share, 0), 1);
    return scale->vertical ? BOTTOM - within * (BOTTOM - TOP) : LEFT + within * (RIGHT - LEFT);
}

/* Ends the opening tag of a text element. */
static void end_text(GString *page, const char *text) {
    g_string_append_c(page, '>');
    put_escaped(page, text ? text : "");
    g_string_append(page, "</text>\n");
}

static void put_tick(GString *page, const Scale *scale, double value, const char *label) {
    const double at = position(scale, value);
    const char *kind = value == 0 ? "frame" : "grid";
    if (scale->vertical) {
        g_string_append_printf(page,
                               "<path class=\"%s\" d=\"M%d %.1fH%d\"/>"
                               "<text text-anchor=\"end\" x=\"%d\" y=\"%.1f\"",
                               kind, LEFT, at, RIGHT, LEFT - 5, at + 4);
    } else {
        g_string_append_printf(page,
                               "<path class=\"%s\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\"",
                               kind, at, TOP, BOTTOM, at, BOTTOM + 17);
    }
    end_text(page, label);
}

static void put_ticks(GString *page, const Scale *scale) {
    const PlotAxis *axis = scale->axis;
    for (size_t i = 0; i < axis->tick_count; i++) {
        const double at = linearized(axis, axis->ticks[i].at);
        if (at >= scale->low && at <= scale->high) {
            put_tick(page, scale, axis->ticks[i].at, axis->ticks[i].label);
        }
    }
    const double step = tick_step(scale);
    const double slack = 1e-9;
    const double first = ceil(scale->low / step - slack);
    for (int32_t i = 0; !axis->ticks && i <= MOST_TICKS && first + i <= scale->high / step + slack;
         i++) {
        const double value = axis->logarithmic ? pow(10, (first + i) * step) : (first + i) * step;
        g_autofree char *label = g_strdup_printf("%.5g", value);
        put_tick(page, scale, value, label);
    }
}

static void open_path(GString *page, size_t number, bool joined) {
    g_string_append_printf(page, "<path class=\"series colour-%zu\" stroke-dasharray=\"%s\" d=\"",
                           number % COLOURS, dashes[joined ? number % G_N_ELEMENTS(dashes) : 0]);
}

static void put_series(GString *page, const Plot *plot, size_t number, const Scale *x,
                       const Scale *y) {
    const PlotSeries *series = &plot->series[number];
    open_path(page, number, series->joined);
    bool continues = false;
    for (size_t i = 0; i < series->count; i++) {
        const PlotPoint point = series->points[i];
        const bool drawn = is_drawn(plot, point);
        if (drawn) {
            /* A stroke of no length shows a lone point of a line as a dot. */
            const char *mark = series->joined ? "h0" : markers[number % G_N_ELEMENTS(markers)];
            g_string_append_printf(page, "%c%.1f %.1f%s\n", continues ? 'L' : 'M',
                                   position(x, point.x), position(y, point.y),
                                   continues ? "" : mark);
        }
        continues = drawn && series->joined;
    }
    g_string_append(page, "\"/>\n");
}

static void put_key(GString *page, const PlotSeries *series, size_t number) {
    g_string_append(page, "<span class=\"key\"><svg viewBox=\"0 0 32 12\" aria-hidden=\"true\">");
    open_path(page, number, series->joined);
    g_string_append_printf(page, "%s%s\"/></svg>", series->joined ? "M1 6H31" : "M16 6",
                           series->joined ? "" : markers[number % G_N_ELEMENTS(markers)]);
    put_escaped(page, series->label);
    g_string_append(page, "</span>\n");
}

void put_plot(GString *page, const Plot *plot) {
    const Scale x = scale_of(plot, false);
    const Scale y = scale_of(plot, true);
    open_figure(page, "plot", plot->title, WIDTH, HEIGHT);
    put_ticks(page, &x);
    put_ticks(page, &y);
    g_string_append_printf(page,
                           "<path class=\"frame\" d=\"M%d %dV%dH%d\"/><text x=\"%d\" y=\"%d\"",
                           LEFT, TOP, BOTTOM, RIGHT, (LEFT + RIGHT) / 2, HEIGHT - 7);
    end_text(page, plot->x.title);
    g_string_append_printf(page, "<text transform=\"rotate(-90)\" x=\"%d\" y=\"12\"",
                           -(TOP + BOTTOM) / 2);
    end_text(page, plot->y.title);
    for (size_t i = 0; i < plot->series_count; i++) {
        put_series(page, plot, i, &x, &y);
    }
    g_string_append(page, "</svg>\n");
    for (size_t i = 0; i < plot->series_count; i++) {
        if (plot->series[i].label) {
            put_key(page, &plot->series[i], i);
        }
    }
    close_figure(page);
}
