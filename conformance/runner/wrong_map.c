#include "conformance/runner/wrong_map.h"

/* An axis, cut into cells. The axis before the first has one element. */
typedef struct {
    int64_t extent;
    int64_t step;
} Ruler;

static Ruler ruler_of(const assay_tensor *output, int32_t axis, int64_t most_cells) {
    const int64_t extent = axis < 0 ? 1 : output->shape[axis];
    return (Ruler){extent, (extent + most_cells - 1) / most_cells};
}

static int64_t cell_size(Ruler ruler, int64_t cell) {
    return MIN(ruler.step, ruler.extent - cell * ruler.step);
}

static int32_t count_views(const assay_tensor *output) {
    return CLAMP(output->rank - 1, 1, MAP_VIEWS);
}

void wrong_map_add(WrongMap *map, const assay_tensor *output, const int64_t *at) {
    for (int32_t view = 0; view < count_views(output); view++) {
        const int32_t axis = output->rank - 1 - view;
        const int64_t row = axis ? at[axis - 1] / ruler_of(output, axis - 1, MAP_ROWS).step : 0;
        map->wrong[view][row][at[axis] / ruler_of(output, axis, MAP_COLUMNS).step]++;
    }
}

static json_t *view_json(const WrongMap *map, const assay_tensor *output, int32_t view) {
    const int32_t axis = output->rank - 1 - view;
    const Ruler down = ruler_of(output, axis - 1, MAP_ROWS);
    const Ruler across = ruler_of(output, axis, MAP_COLUMNS);
    const int64_t depth = assay_tensor_count(output) / down.extent / across.extent;
    g_autoptr(GString) cells = g_string_new(NULL);
    for (int64_t row = 0; cell_size(down, row) > 0; row++) {
        g_string_append(cells, row ? "/" : "");
        for (int64_t column = 0; cell_size(across, column) > 0; column++) {
            const int64_t wrong = map->wrong[view][row][column];
            const int64_t all = depth * cell_size(down, row) * cell_size(across, column);
            g_string_append(cells, wrong == 0 ? "." : wrong < all ? "+" : "#");
        }
    }
    return json_pack("{si ss}", "axis", axis, "cells", cells->str);
}

json_t *wrong_map_json(const WrongMap *map, const assay_tensor *output) {
    json_t *views = json_array();
    for (int32_t view = count_views(output) - 1; view >= 0; view--) {
        json_array_append_new(views, view_json(map, output, view));
    }
    return json_pack("{ss so}", "shape", shape_text(output).text, "views", views);
}
