/* The lengths at which kernels change their path, for every family alike. */
#include "vectors/generator.h"

#define WIDEST_VECTOR 64
#define LIMIT_RATIO (BLOCK_LIMIT / BYTE_LIMIT)

/* Enough lies past the limit to show in a sum, and no count of threads up to 10 divides it. */
static int32_t draw_past(Generator *g, int32_t limit) {
    int32_t length = (limit + limit / 16 + draw(g, 0, 63)) | 1;
    while (length % 3 == 0 || length % 5 == 0 || length % 7 == 0) {
        length += 2;
    }
    return length;
}

void edge_lengths(Generator *g, int32_t smoke, int32_t full,
                  void (*add)(Generator *g, int32_t length)) {
    const int32_t whole = WIDEST_VECTOR * draw(g, 1, 2);
    g->placement = "misaligned";
    add(g, whole);
    if (!g->full && is_main_signature(g)) {
        add(g, whole + 1);
    }
    static const struct {
        const char *placement;
        bool threaded;
    } turns[] = {{"misaligned", true}, {"inplace", true}, {"dense", false}};
    for (int32_t limit = amount(g, smoke, BYTE_LIMIT); limit && limit <= amount(g, smoke, full);
         limit *= LIMIT_RATIO) {
        const int32_t count =
            limit == SHORT_LIMIT ? 1 : amount(g, 1 + is_main_signature(g), G_N_ELEMENTS(turns));
        for (int32_t turn = 0; turn < count; turn++) {
            g->placement = turns[turn].placement;
            put(g, "threads=%d", turns[turn].threaded ? draw(g, 2, 4) : 1);
            add(g, draw_past(g, limit));
        }
    }
}
