/* What the generators of normalization and reduction share. */
#ifndef VECTORS_GENERATE_ROWS_H
#define VECTORS_GENERATE_ROWS_H

#include "vectors/factors.h"

/* Keys that choose the values of a case, and the clauses that they aim at, or NULL for the usual. */
typedef struct {
    const char *keys;
    const char *clauses;
} Values;

/* The float inputs that the shared accuracy rules are about. */
#define EDGE_VALUES                                                                                \
    {"x.data=extremes", "NUM-6"}, {"x.data=special", "NUM-4"}, {"x.data=subnormal", "NUM-5"},      \
        {"x.data=binades", NULL}, {                                                                \
        "x.data=constant", NULL                                                                    \
    }

/* The longest row that the cases on vector tails need. */
static inline int32_t longest_row(const Generator *g) {
    return LONGEST_TAIL / amount(g, 4, assay_type_size(g->types[0]));
}

/* Puts x with a drawn shape of `rank` axes, the last of them the longest. */
static inline void put_drawn_shape(Generator *g, int32_t rank, int64_t *shape) {
    for (int32_t axis = 0; axis < rank; axis++) {
        shape[axis] = draw(g, 1, axis == rank - 1 ? 35 : rank > 4 ? 3 : 6);
    }
    put(g, "x=%s", integers_text(shape, rank, "x").text);
}

/* The axis itself, or half the time the negative number that means it. */
static inline int32_t draw_spelling(Generator *g, int32_t axis, int32_t rank) {
    return one_in(g, 2) ? axis : axis - rank;
}

#endif
