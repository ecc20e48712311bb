/* Cases whose parameters, sizes, values and memory combine by a covering array. */
#ifndef VECTORS_FACTORS_H
#define VECTORS_FACTORS_H

#include "vectors/generator.h"

/* Levels are words. Those after a `|` need a capability. A word that appears twice comes up twice
 * as often. A numeric word is a list of numbers or ranges: `3`, `5-9`, `1,2-7`. A range that
 * starts at a multiple of 8 gives only whole vectors of 8, and any other range never does. */
typedef struct {
    const char *name; /* NULL ends a list */
    const char *levels;
} Factor;

/* Calls `add` for each row of an array over the factors, and over `threads`, `misalign` and `scales`.
 * emit() applies those three and `memory`. `full` has all pairs, and for the much used signatures 
 * triples too. `smoke` has at most its portion of `smoke` mandatory rows, and half as many
 * others. */
void combine(Generator *g, const Factor *factors, int32_t smoke, void (*add)(Generator *g));

/* The factor's level in the current row, or NULL if there is no such factor or no row. */
const char *level(const Generator *g, const char *factor);

static inline bool level_is(const Generator *g, const char *factor, const char *word) {
    return g_strcmp0(level(g, factor), word) == 0;
}

/* A number from a numeric level's range at `position`, or from its last. */
int32_t draw_level_at(Generator *g, const char *factor, int32_t position);

static inline int32_t draw_level(Generator *g, const char *factor) {
    return draw_level_at(g, factor, 0);
}

/* Below one vector, whole vectors, and one or several with a tail. */
#define LENGTH_LEVELS "1 2-7 9-15 8-32 17-63 64-128 65-140"

/* How the tensors lie. generate_memory.c has the meanings. */
#define MATRIX_MEMORY "dense | rows gaps spaced"
#define IMAGE_MEMORY MATRIX_MEMORY " nchw"
#define MAP_MEMORY IMAGE_MEMORY " inplace"

#define CLAMP_FACTOR                                                                               \
    { "clamp", "0 1" }

/* Puts a clamp if the row has one. */
void put_combined_clamp(Generator *g, double magnitude);

/* With a factor `window`, these make a Sliding. `height` and `width` count windows, and `slack` is
 * whether cells are left over after the last. */
#define SLIDING_FACTORS                                                                            \
    {"stride", "1 1 2 1,2 2,1 1,3-4 3-4,1-4"}, {"pad", "none same half uneven most | high wide"},  \
        {"height", "1 2-3 4-7"}, {"width", "1 2-3 4-7 8-16 9-17 18-35"}, {"slack", "0 1"},         \
        {"dilation", "1 | 2 1-3,2-4"}, {"batch", "1 1 2-3"}, {                                     \
        "memory", IMAGE_MEMORY                                                                     \
    }

Sliding combined_sliding(Generator *g);

/* Puts an image x with `last` channels, and as many pixels as the factor `rows` says. Returns them. */
int32_t put_combined_image(Generator *g, int32_t last);

#endif
