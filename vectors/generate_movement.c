#include "vectors/factors.h"

typedef struct {
    int32_t rank;
    int64_t shape[ASSAY_MAX_RANK];
} Shape;

typedef struct {
    const char *op;
    const char *clauses;
    /* Puts the parameters, and may change the shape to suit them. */
    void (*put)(Generator *g, Shape *x);
} Form;

static void put_copy(Generator *g, Shape *x) {
    if (g->combination ? level_is(g, "larger", "0") : !one_in(g, 3)) {
        return;
    }
    const int32_t extra = x->rank < ASSAY_MAX_RANK && x->rank != 4 && one_in(g, 4);
    int64_t out[ASSAY_MAX_RANK] = {2};
    for (int32_t axis = 0; axis < x->rank; axis++) {
        out[axis + extra] = x->shape[axis] + draw(g, 0, 2);
    }
    put(g, "out=%s", integers_text(out, x->rank + extra, "x").text);
}

/* A matrix is always transposed, since that is what kernels tile. */
static void put_transpose(Generator *g, Shape *x) {
    int64_t perm[ASSAY_MAX_RANK] = {0};
    for (int32_t axis = 0; axis < x->rank; axis++) {
        const int32_t other = draw(g, 0, axis);
        perm[axis] = perm[other];
        perm[other] = axis;
    }
    if (x->rank > 2) {
        put(g, "perm=%s", integers_text(perm, x->rank, ",").text);
    }
}

static void put_pad(Generator *g, Shape *x) {
    for (int32_t end = 0; end < 2; end++) {
        int64_t added[ASSAY_MAX_RANK];
        for (int32_t axis = 0; axis < x->rank; axis++) {
            added[axis] = one_in(g, 2) ? 0 : draw(g, 1, axis == x->rank - 1 ? 35 : 2);
        }
        put(g, "%s=%s", end ? "after" : "before", integers_text(added, x->rank, ",").text);
    }
}

static void put_shuffle(Generator *g, Shape *x) {
    const int32_t groups = one_in(g, 4) ? draw(g, 5, 9) : draw(g, 2, 4);
    x->shape[x->rank - 1] *= groups;
    put(g, "groups=%d", groups);
}

static const Form forms[] = {
    {"copy", "MOVE-1 MOVE-2", put_copy},
    {"transpose", "MOVE-1 MOVE-3", put_transpose},
    {"pad", "MOVE-1 MOVE-4", put_pad},
    {"channel_shuffle", "MOVE-1 MOVE-5", put_shuffle},
};

static void add_case(Generator *g, Shape x) {
    const Form *form = OPERATOR_ROW(g, forms);
    form->put(g, &x);
    put(g, "x=%s", integers_text(x.shape, x.rank, "x").text);
    emit(g, form->clauses);
}

static void add_combined(Generator *g) {
    Shape x = {.rank = draw_level(g, "rank")};
    for (int32_t axis = 0; axis < x.rank; axis++) {
        x.shape[axis] = axis == x.rank - 1   ? draw_level(g, "length")
                        : axis == x.rank - 2 ? draw_level(g, "rows")
                                             : draw(g, 1, x.rank > 4 ? 2 : 3);
    }
    put(g, "data=%s", level(g, "data"));
    add_case(g, x);
}

void generate_movement(Generator *g) {
    for (int32_t length = 1; length <= amount(g, 40, portion(g, 0, 280));
         length = next_length(g, length)) {
        add_case(g, (Shape){2, {draw(g, 1, 19), length}});
        if (g->full && length <= 70) {
            add_case(g, (Shape){2, {length, draw(g, 1, 19)}});
        }
    }
    const Factor factors[] = {
        {"larger", is_operator(g, "copy") ? "0 | 1" : "0"},
        {"rank", "1 2 3 4 4 5-6"},
        {"length", "1 2-7 8-32 9-31 33-70"},
        {"rows", "1 2-7 8 9-35"},
        {"data", "uniform special"},
        {"memory", IMAGE_MEMORY},
        {NULL, NULL},
    };
    combine(g, factors, 14, add_combined);
    for (int32_t axis = 0; g->full && axis < 2; axis++) {
        add_case(g, (Shape){2, {axis ? 2 : LONG_AXIS, axis ? LONG_AXIS : 2}});
    }
    /* A kernel that moves floats through arithmetic registers can flush or quiet them. */
    static const char *const kinds[] = {"all", "special", "subnormal"};
    for (size_t i = 0; i < (g->is_float ? G_N_ELEMENTS(kinds) : 1); i++) {
        put(g, "data=%s threads=2", kinds[i]);
        add_case(g, (Shape){2, {amount(g, i ? 9 : 67, 257), amount(g, 33, 129)}});
    }
}
