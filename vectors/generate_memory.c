/* The keys that say how a backend gets a case's tensors, for every family alike. */
#include "vectors/factors.h"

static bool is_constant(const Generator *g, int32_t slot) {
    return slot != OUT_SLOT &&
           (g->op->inputs[slot].flags & (ASSAY_ROLE_CONSTANT | ASSAY_ROLE_BIAS));
}

/* One stride between rows, which is all that most libraries take, and only for what is not constant. */
static void put_rows(Generator *g, int32_t slot, const assay_tensor *tensor) {
    if (!is_constant(g, slot) && tensor->rank > 1 && (slot == 0 || !one_in(g, 4))) {
        put(g, "%s.pad=%d", slot_name(g, slot), draw(g, 1, 17));
    }
}

/* Unused elements after any axis. Constants are mostly left dense, as more libraries take that. */
static void put_gaps(Generator *g, int32_t slot, const assay_tensor *tensor) {
    int64_t gaps[ASSAY_MAX_RANK] = {0};
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        gaps[axis] = draw(g, axis == tensor->rank - 2, tensor->rank > 4 ? 1 : 3);
    }
    if (!is_constant(g, slot) || one_in(g, 3)) {
        put(g, "%s.pad=%s", slot_name(g, slot), integers_text(gaps, tensor->rank, ",").text);
    }
}

/* An innermost axis that is not dense: every other element, or the axes in reverse order. */
static void put_spaced(Generator *g, int32_t slot, const assay_tensor *tensor) {
    const bool reversed = tensor->rank > 1 && one_in(g, 2);
    int64_t strides[ASSAY_MAX_RANK] = {0};
    int64_t stride = (int64_t)assay_type_size(tensor->type) * (reversed ? 1 : 2);
    for (int32_t place = 0; place < tensor->rank; place++) {
        const int32_t axis = reversed ? place : tensor->rank - 1 - place;
        strides[axis] = stride;
        stride *= tensor->shape[axis];
    }
    if (slot == 0 || one_in(g, 2)) {
        put(g, "%s.strides=%s", slot_name(g, slot), integers_text(strides, tensor->rank, ",").text);
    }
}

/* Where the case cannot be NCHW or in place, it has padded rows instead. */
static void put_layout(Generator *g) {
    g_autofree char *line = line_so_far(g);
    g_autoptr(GError) error = NULL;
    g_autoptr(Case) c = case_parse(line, &error);
    g_assert_no_error(error);
    const bool nchw = level_is(g, "memory", "nchw") && c->problem.in[0].rank == 4;
    const bool inplace = level_is(g, "memory", "inplace") && c->traits.may_run_in_place;
    if (nchw || inplace) {
        put(g, nchw ? "layout=nchw" : "inplace=1");
        if (!one_in(g, 4)) {
            return;
        }
    }
    void (*put_tensor)(Generator *, int32_t, const assay_tensor *) =
        level_is(g, "memory", "gaps")     ? put_gaps
        : level_is(g, "memory", "spaced") ? put_spaced
                                          : put_rows;
    for (int32_t slot = 0; slot < (inplace ? OUT_SLOT : SLOT_COUNT); slot++) {
        if (case_tensor(c, slot)->type != ASSAY_ABSENT) {
            put_tensor(g, slot, case_tensor(c, slot));
        }
    }
}

/* Each tensor on its own, since a kernel may check one address and assume the others. */
static void put_misalignment(Generator *g) {
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const bool own = slot == OUT_SLOT ? !has_text(g, " inplace=1")
                                          : g->types[slot] && has_key(g, slot, KEY_TENSOR);
        if (own) {
            const int32_t size = assay_type_size(g->types[slot]);
            const int32_t elements = one_in(g, 4) ? 0 : draw(g, 1, MISALIGN_MODULUS / size - 1);
            put(g, "%s.misalign=%d", slot_name(g, slot), elements * size);
        }
    }
}

const char *put_memory(Generator *g) {
    const bool laid_out = level(g, "memory") && !level_is(g, "memory", "dense");
    if (laid_out) {
        put_layout(g);
    }
    const bool misaligned = g->combination ? level_is(g, "misalign", "1") : one_in(g, 8);
    if (misaligned) {
        put_misalignment(g);
    }
    const int32_t threads = g->combination ? draw_level(g, "threads")
                            : one_in(g, 8) ? draw(g, 2, 8)
                                           : 1;
    if (threads > 1 && !has_text(g, " threads=")) {
        put(g, "threads=%d", threads);
    }
    if (laid_out || has_text(g, " threads=")) {
        return misaligned ? " MEM-4 MEM-5" : " MEM-4";
    }
    return misaligned ? " MEM-5" : "";
}
