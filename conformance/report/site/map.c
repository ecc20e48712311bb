#include "conformance/report/site/map.h"

#include "conformance/report/site/markup.h"

enum {
    CELL = 12,       /* its side in the picture */
    MOST_CELLS = 256 /* along an axis */
};

static void describe_axis(GString *text, const assay_tensor *shape, int64_t axis, int64_t cells) {
    const int64_t step = (shape->shape[axis] + cells - 1) / cells;
    g_string_append_printf(text, "axis %" PRId64, axis);
    if (step > 1) {
        g_string_append_printf(text, " (%" PRId64 " to a cell)", step);
    }
}

/* The cells that hold a sign, as one path. */
static void put_cells(GString *page, GStrv rows, char sign, const char *kind, const char *outline) {
    g_string_append_printf(page, "<path class=\"%s\" d=\"", kind);
    for (int32_t row = 0; rows[row]; row++) {
        for (int32_t column = 0; rows[row][column]; column++) {
            if (!sign || rows[row][column] == sign) {
                g_string_append_printf(page, "M%d %d%s", CELL * column + 1, CELL * row + 1,
                                       outline);
            }
        }
        g_string_append_c(page, '\n');
    }
    g_string_append(page, "\"/>");
}

static bool is_grid(GStrv rows) {
    bool fits =
        rows[0] && *rows[0] && strlen(rows[0]) <= MOST_CELLS && g_strv_length(rows) <= MOST_CELLS;
    for (char **row = rows; fits && *row; row++) {
        fits = strlen(*row) == strlen(rows[0]) && strspn(*row, ".+#") == strlen(*row);
    }
    return fits;
}

static void put_view(GString *page, const json_t *view, const assay_tensor *shape) {
    static const char square[] = "h10v10h-10z";
    const int64_t axis = json_count(view, "axis");
    g_auto(GStrv) rows = g_strsplit(json_text(view, "cells"), "/", -1);
    if (axis < 0 || axis >= shape->rank || !is_grid(rows)) {
        return;
    }
    const int32_t height = (int32_t)g_strv_length(rows);
    const int32_t width = (int32_t)strlen(rows[0]);
    if (width * height == 1) {
        return;
    }
    g_autoptr(GString) caption = g_string_new(NULL);
    if (axis > 0) {
        describe_axis(g_string_append(caption, "↓ "), shape, axis - 1, height);
    }
    describe_axis(g_string_append(caption, axis > 0 ? ", → " : "→ "), shape, axis, width);
    open_figure(page, "map", caption->str, CELL * width, CELL * height);
    put_cells(page, rows, '\0', "cell", square);
    put_cells(page, rows, '+', "wrong", "h10l-10 10z");
    put_cells(page, rows, '#', "wrong", square);
    g_string_append(page, "</svg>");
    close_figure(page);
}

void put_map(GString *page, const char *label, const char *line, const json_t *map) {
    assay_tensor shape = {0};
    g_autoptr(GString) views = g_string_new(NULL);
    const bool shaped = map && parse_shape(json_text(map, "shape"), &shape, NULL);
    for (size_t i = 0; shaped && i < json_array_size(json_object_get(map, "views")); i++) {
        put_view(views, json_array_get(json_object_get(map, "views"), i), &shape);
    }
    if (views->len) {
        put_label(page, label);
        put_between(page, "<div>" LITERAL, line, "</span></div>");
        g_string_append_printf(page,
                               "<div>%s</div>" NOTE
                               "Output of shape %s. Of a cell's elements, ■ all, ◤ some or "
                               "□ none are wrong.</span></td></tr>\n",
                               views->str, shape_text(&shape).text);
    }
}
