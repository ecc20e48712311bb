#include "vectors/unary_shapes.h"

void generate_unary_shapes(Generator *g, void (*put_keys)(Generator *g), const char *clauses) {
    const int32_t in_size = assay_type_size(g->types[0]);
    const int32_t out_size = assay_type_size(g->types[OUT_SLOT]);
    const int32_t longest = LONGEST_TAIL / MAX(in_size, out_size);
    for (int32_t length = 1; length <= longest; length = next_length(g, length)) {
        put(g, "x=%d", length);
        put_keys(g);
        emit(g, clauses);
    }
    g_autofree char *memory_clauses = g_strconcat(clauses, " MEM-4 MEM-5", NULL);
    for (int32_t turn = 0; turn < amount(g, 8, 48); turn++) {
        const int32_t rows = draw(g, 1, 5);
        put(g, "x=2x%dx3x%d", rows, draw(g, 1, 70));
        put_keys(g);
        if (turn % 8 >= 6 && in_size == out_size) {
            put(g, turn % 8 == 6 ? "inplace=1" : "inplace=1 x.pad=3");
        } else {
            put_layout(g, turn % 8);
        }
        emit(g, memory_clauses);
    }
    put(g, "x=2x3x2x1x3x5");
    put_keys(g);
    emit(g, clauses);
    put(g, "x=1x%dx131x67 threads=2", amount(g, 1, g->types[0] == ASSAY_F32 ? 37 : 9));
    put_keys(g);
    emit(g, memory_clauses);
}
