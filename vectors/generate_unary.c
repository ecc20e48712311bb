#include "vectors/generate_unary.h"

#include "vectors/factors.h"

typedef struct {
    void (*put_keys)(Generator *g);
    const char *clauses;
} Unary;

/* Short rows of unusual values put them in the tail of a vector, which has code of its own. */
static void add_combined(Generator *g) {
    const Unary *unary = g->context;
    put_combined_image(g, draw_level(g, "length"));
    put(g, "data=%s", level(g, "data"));
    unary->put_keys(g);
    emit(g, unary->clauses);
}

void generate_unary_shapes(Generator *g, void (*put_keys)(Generator *g), const char *clauses) {
    const int32_t widest = MAX(assay_type_size(g->types[0]), assay_type_size(g->types[OUT_SLOT]));
    for (int32_t length = 1; length <= LONGEST_TAIL / widest; length = next_length(g, length)) {
        put(g, "x=%d", length);
        put_keys(g);
        emit(g, clauses);
    }
    const bool rounds = !assay_type_is_float(g->types[OUT_SLOT]);
    const Factor factors[] = {
        {"length", LENGTH_LEVELS},
        {"rows", "1 2-8 9-30"},
        {"data", !g->is_float ? "uniform uniform extremes"
                 : rounds     ? "uniform ties special binades"
                              : "uniform midpoints special binades"},
        {"memory", MAP_MEMORY},
        {NULL, NULL},
    };
    g->context = &(Unary){put_keys, clauses};
    combine(g, factors, 8, add_combined);
    g->context = NULL;
    if (g->full || g->weight > 1) {
        put(g, "x=2x1x%dx1x131x67 threads=%d", amount(g, 1, is_main_signature(g) ? 19 : 4),
            draw(g, 2, 4));
        put_keys(g);
        emit(g, clauses);
    }
}
