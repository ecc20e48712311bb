#include "conformance/report/site/sweeps.h"

#include <math.h>

#include "conformance/report/site/markup.h"
#include "conformance/report/site/plot.h"
#include "conformance/report/sweeps.h"
#include "vectors/data.h"

/* A series has at most this many points, each the largest error in its stretch of the axis. */
#define STRETCHES 160
#define MOST_RANGES_SHOWN 8

/* The logarithm of |x|, drawn out near 1, where most that matters lies. */
static double place_of_magnitude(double x) {
    return asinh(log2(fabs(x)) / 4);
}

/* `sign` is that of the floats to take, or 0 for integers. */
static GArray *points_of(const json_t *sweep, const PlotAxis *axis, int32_t sign) {
    PlotPoint largest[STRETCHES] = {{0, 0}};
    size_t position;
    const json_t *block;
    json_array_foreach(json_object_get(sweep, "blocks"), position, block) {
        const json_t *deviation = json_object_get(block, "largest");
        const double x = pattern_value((int32_t)json_count(sweep, "type"),
                                       (uint32_t)json_count(deviation, "pattern"));
        const PlotPoint point = {sign ? place_of_magnitude(x) : x,
                                 json_number_value(json_object_get(deviation, "error"))};
        if (isfinite(point.x) && x * sign >= 0) {
            const double share = (point.x - axis->low) / (axis->high - axis->low);
            PlotPoint *kept = &largest[(size_t)(CLAMP(share, 0, 1) * (STRETCHES - 1))];
            *kept = point.y > kept->y ? point : *kept;
        }
    }
    GArray *points = g_array_new(FALSE, FALSE, sizeof(PlotPoint));
    for (size_t i = 0; i < STRETCHES; i++) {
        g_array_append_vals(points, &largest[i], largest[i].y > 0);
    }
    return points;
}

/* `sweeps` are of one line, and each has its `backend`. */
static void put_error_plot(GString *page, const json_t *sweeps, int32_t sign) {
    static const char *const magnitudes[] = {"1e-30", "1e-8", "0.01", "1", "100", "1e8", "1e30"};
    PlotTick ticks[G_N_ELEMENTS(magnitudes)];
    for (size_t i = 0; i < G_N_ELEMENTS(ticks); i++) {
        ticks[i] =
            (PlotTick){place_of_magnitude(g_ascii_strtod(magnitudes[i], NULL)), magnitudes[i]};
    }
    const json_t *first = json_array_get(sweeps, 0);
    const assay_format *format = assay_format_of((int32_t)json_count(first, "type"));
    const double least = 2 * format->unit * format->min_normal;
    const size_t beyond = format->highest < 1e8 ? 2 : 0;
    Plot plot = {
        .title = sign > 0   ? "Positive inputs"
                 : sign < 0 ? "Negative inputs"
                            : "All inputs",
        .x = sign ? (PlotAxis){"|x|", false, place_of_magnitude(least),
                               place_of_magnitude(format->highest), ticks + beyond,
                               G_N_ELEMENTS(ticks) - 2 * beyond}
                  : (PlotAxis){.title = "x", .low = format->lowest, .high = format->highest},
        .y = {.title = json_text(first, "unit"), .logarithmic = true, .low = 0.5, .high = 10},
        .series_count = json_array_size(sweeps),
    };
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree PlotSeries *series = g_new(PlotSeries, plot.series_count);
    for (size_t i = 0; i < plot.series_count; i++) {
        const json_t *sweep = json_array_get(sweeps, i);
        GArray *points = points_of(sweep, &plot.x, sign);
        g_ptr_array_add(lists, points);
        series[i] =
            (PlotSeries){json_text(sweep, "backend"), (void *)points->data, points->len, false};
        for (guint j = 0; j < points->len; j++) {
            plot.y.high = CLAMP(series[i].points[j].y, plot.y.high, 1e8);
        }
    }
    plot.series = series;
    put_plot(page, &plot);
}

static void put_row(GString *page, const json_t *sweep) {
    g_autofree char *error = sweep_error_text(sweep, "largest");
    const json_t *ranges = json_object_get(sweep, "failing");
    const size_t count = json_array_size(ranges);
    put_between(page, "<tr><td>", json_text(sweep, "backend"), "");
    g_string_append_printf(page, NOTE "%" PRId64 " inputs</span></td><td>",
                           json_count(sweep, "inputs"));
    put_text(page, error ? error : "none");
    g_string_append_printf(page, "</td><td>%s", count ? "" : "none");
    for (size_t i = 0; i < MIN(count, MOST_RANGES_SHOWN); i++) {
        g_autofree char *range = sweep_range_text(sweep, json_array_get(ranges, i));
        put_between(page, i ? "<br>" : "", range, "");
    }
    if (count > MOST_RANGES_SHOWN) {
        g_string_append_printf(page, "<br>and %zu more ranges", count - MOST_RANGES_SHOWN);
    }
    g_string_append(page, "</td></tr>\n");
}

/* An object from each line to its sweeps on the backends. */
static json_t *group_by_line(const json_t *files) {
    json_t *groups = json_object();
    size_t position;
    const json_t *results;
    json_array_foreach(files, position, results) {
        const json_t *backend = json_object_get(results, "backend");
        g_autofree char *label = g_strdup_printf(
            "%s%s%s at %s", json_text(backend, "name"), *json_text(backend, "options") ? ":" : "",
            json_text(backend, "options"), json_text(results, "level"));
        g_autoptr(json_t) sweeps = sweeps_of(results);
        const char *line;
        json_t *sweep;
        json_object_foreach(sweeps, line, sweep) {
            json_object_set_new(sweep, "backend", json_string(label));
            json_object_update_missing_new(groups, json_pack("{s[]}", line));
            json_array_append(json_object_get(groups, line), sweep);
        }
    }
    return groups;
}

void put_sweeps_page(GString *page, const json_t *sweeps) {
    g_string_append(
        page,
        "/** @page " SWEEPS_PAGE " Error plots\n"
        "`assay sweep` tries every bit pattern of an input. A point is the largest distance from "
        "the "
        "reference's rounded result among its neighbours, and where there is no point the results "
        "are equal. Near a zero of the function, many ULP may still be within the budget.\n\n");
    g_autoptr(json_t) groups = group_by_line(sweeps);
    size_t number = 0;
    const char *line;
    const json_t *group;
    json_object_foreach(groups, line, group) {
        g_string_append_printf(page, "<h2 id=\"sweep_%zu\">", ++number);
        put_text(page, line);
        g_string_append(page, "</h2>\n");
        const bool is_float =
            assay_type_is_float((int32_t)json_count(json_array_get(group, 0), "type"));
        for (int32_t sign = is_float ? -1 : 0; sign <= 1; sign += 2) {
            put_error_plot(page, group, sign);
        }
        g_string_append(
            page,
            "<table>\n<tr><th>backend</th><th>largest error</th><th>failing inputs</th></tr>\n");
        for (size_t i = 0; i < json_array_size(group); i++) {
            put_row(page, json_array_get(group, i));
        }
        g_string_append(page, "</table>\n\n");
    }
    g_string_append(page, "*/\n");
}
