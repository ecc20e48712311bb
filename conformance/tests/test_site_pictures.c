/* Plots, the operators' illustrations, and maps of wrong elements. */
#include <math.h>

#include "conformance/report/site/illustration.h"
#include "conformance/report/site/map.h"
#include "conformance/report/site/plot.h"
#include "conformance/runner/wrong_map.h"
#include "conformance/tests/support.h"

static char *plotted(PlotAxis x, PlotAxis y, const PlotPoint *points, size_t count) {
    const PlotSeries series[] = {{"<b>one", points, count, true}, {"two", points, count, false}};
    GString *page = g_string_new(NULL);
    put_plot(page, &(Plot){"@endhtmlonly */", x, y, series, G_N_ELEMENTS(series)});
    require(!strstr(page->str, "nan") && !strstr(page->str, "inf"), "%s", page->str);
    return g_string_free(page, FALSE);
}

static void a_plot_places_its_points(G_GNUC_UNUSED void **state) {
    const PlotPoint points[] = {{0, 1}, {5, 10}, {6, 0}, {7, NAN}, {10, 100}};
    g_autofree char *page = plotted((PlotAxis){.title = "x"}, (PlotAxis){.logarithmic = true},
                                    points, G_N_ELEMENTS(points));
    /* A corner, the middle, a break, and the other corner. */
    assert_contains(page, "d=\"M66.0 206.0h0\nL214.0 108.0\nM362.0 10.0h0\n\"");
    assert_contains(page, "M214.0 108.0m0-3.5");
    assert_contains(page, "y=\"112.0\">10</text>");
    assert_contains(page, "&#60;b&#62;one");
    assert_contains(page, "&#64;endhtmlonly &#42;&#47;");
}

static void a_plot_takes_given_ranges_and_odd_data(G_GNUC_UNUSED void **state) {
    const PlotTick ticks[] = {{1, "one"}, {9, "beyond"}};
    const PlotAxis given = {.low = 0, .high = 2, .ticks = ticks, .tick_count = 2};
    g_autofree char *page = plotted(given, (PlotAxis){0}, &(PlotPoint){50, 3}, 1);
    assert_contains(page, "M362.0 108.0h0");
    assert_contains(page, "x=\"214.0\" y=\"223\">one<");
    assert_null(strstr(page, "beyond"));
    const PlotPoint extremes[] = {{-3e38, 1e-45}, {3e38, 3e38}, {INFINITY, 1}};
    for (size_t count = 0; count <= G_N_ELEMENTS(extremes); count++) {
        g_free(plotted((PlotAxis){0}, (PlotAxis){.logarithmic = true}, extremes, count));
    }
}

/* A sign for each cell of a diagram, in rows: its letters, `.` for none, or `_` for a pad. */
static void assert_diagram(const char *op, const char *expected) {
    g_autoptr(GString) page = g_string_new(NULL);
    put_illustration(page, assay_operator_named(op));
    g_auto(GStrv) parts = g_regex_split_simple("<rect class=\"(\\w+ \\w*)\"", page->str, 0, 0);
    g_autoptr(GString) signs = g_string_new(NULL);
    for (guint i = 1; i < g_strv_length(parts); i += 2) {
        const char *letters = strchr(parts[i], ' ') + 1;
        g_string_append(signs, *parts[i] == 'p' ? "_" : *letters ? letters : ".");
    }
    g_autoptr(GString) unspaced = g_string_new(expected);
    g_string_replace(unspaced, " ", "", 0);
    assert_string_equal(signs->str, unspaced->str);
}

static void illustrations_follow_the_reference(G_GNUC_UNUSED void **state) {
    assert_diagram("max_pool",
                   "_______ _AA..._ _AABBB._ _.BBB._ _.BBB._ _....._ _______  A.. .B. ...");
    assert_diagram("reduce_mean", "A.B.. A.B.. A.B..  A.B..");
    g_autoptr(GString) page = g_string_new(NULL);
    put_illustration(page, assay_operator_named("add"));
    assert_int_equal(page->len, 0);
    /* From (-8, 0) to (0, 0), and on to (8, 8). */
    put_illustration(page, assay_operator_named("relu"));
    assert_contains(page->str, "M66.0 206.0h0");
    assert_contains(page->str, "L214.0 206.0\n");
    assert_contains(page->str, "L362.0 10.0\n");
}

/* The map of an output whose elements from `first` on, `step` apart, are wrong. */
static json_t *map_of(const char *shape, int64_t first, int64_t step) {
    assay_tensor output = {0};
    assert_true(parse_shape(shape, &output, NULL));
    WrongMap map = {0};
    for (int64_t index = first; index < assay_tensor_count(&output); index += step) {
        int64_t at[ASSAY_MAX_RANK];
        assay_tensor_coordinates(&output, index, at);
        wrong_map_add(&map, &output, at);
    }
    return wrong_map_json(&map, &output);
}

static const char *cells_of(const json_t *map, size_t view) {
    return json_text(json_array_get(json_object_get(map, "views"), view), "cells");
}

static void a_map_shows_where_the_wrong_elements_lie(G_GNUC_UNUSED void **state) {
    g_autoptr(json_t) channel = map_of("1x2x3x4", 3, 4);
    assert_string_equal(cells_of(channel, 0), "+++/+++");
    assert_string_equal(cells_of(channel, 1), "...#/...#/...#");
    /* Two to a cell, and one in the last. */
    g_autoptr(json_t) tail = map_of("35", 31, 1);
    assert_string_equal(cells_of(tail, 0), "...............+##");
    g_autoptr(json_t) large = map_of("2x3x320x6400", 0, 1001);
    assert_int_equal(strlen(cells_of(large, 1)), MAP_ROWS * (MAP_COLUMNS + 1) - 1);

    g_autoptr(GString) page = g_string_new(NULL);
    put_map(page, "Wrong", NULL, tail);
    assert_contains(page->str, "axis 0 &#40;2 to a cell");
    assert_contains(page->str, "\"wrong\" d=\"M181 1h10l-10 10z\n\"");
    assert_contains(page->str, "\"wrong\" d=\"M193 1h10v10h-10zM205 1h10v10h-10z\n\"");
}

static void a_map_that_does_not_fit_is_left_out(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *shape;
        int axis;
        const char *cells;
    } maps[] = {{"2x2", 2, "##/##"}, {"2x2", -1, "##"}, {"2x2", 1, "##/#"},
                {"2x2", 1, "<b>"},   {"2x2", 1, ""},    {"wide", 0, "##"}};
    g_autoptr(GString) page = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        g_autoptr(json_t) map = json_pack("{ss s[{si ss}]}", "shape", maps[i].shape, "views",
                                          "axis", maps[i].axis, "cells", maps[i].cells);
        put_map(page, "Wrong", "a line", map);
    }
    assert_string_equal(page->str, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plot_places_its_points),
        cmocka_unit_test(a_plot_takes_given_ranges_and_odd_data),
        cmocka_unit_test(illustrations_follow_the_reference),
        cmocka_unit_test(a_map_shows_where_the_wrong_elements_lie),
        cmocka_unit_test(a_map_that_does_not_fit_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
