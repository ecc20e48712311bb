/* The elements of an output and its broadcast inputs, as blocks of whole vectors with 32-bit lanes.
 * So an operator's loop is compiled once, whatever the types and strides. A block is the tensor's
 * own memory where that has the right form, and otherwise a buffer that stays in the cache. A loop
 * that is worth compiling for 8-bit codes too can ask for those as they are. */
#ifndef SIMD_BLOCKS_H
#define SIMD_BLOCKS_H

#include "conformance/backends/simd/kernels/kernel.h"

#define BLOCK_ELEMENTS 1024

/* With one input, y is x again. */
typedef struct {
    const char *x;
    const char *y;
    char *out;
    int64_t vectors; /* 0 after the last block */
} Block;

typedef struct {
    Vector buffers[WALK_TENSORS][BLOCK_ELEMENTS / LANES];
    Walk walk;
    Run runs[WALK_TENSORS]; /* from the current block on */
    const struct Mover *movers[WALK_TENSORS];
    bool is_direct[WALK_TENSORS]; /* whether whole vectors need no buffer */
    int64_t most;                 /* the elements in a block */
    int64_t left;                 /* the elements in `runs` */
    int64_t count;                /* those of the current block */
    bool has_y;
} Blocks;

#define first_block IN_ISA(first_block)
#define next_block IN_ISA(next_block)

/* With `keeps_bytes`, all the tensors must have 8-bit elements. */
Block first_block(Blocks *blocks, const assay_problem *problem, bool keeps_bytes);

/* Stores the output of the current block first. */
Block next_block(Blocks *blocks);

static ASSAY_INLINE Vector vector_at(const char *lanes, int64_t index) {
    return unpack(ASSAY_S32, lanes + index * sizeof(Vector));
}

static ASSAY_INLINE void set_vector(char *lanes, int64_t index, Vector vector) {
    pack(ASSAY_S32, lanes + index * sizeof(Vector), vector);
}

#endif
