/* Splitting a range of elements among threads. */
#ifndef VECTORS_PARALLEL_H
#define VECTORS_PARALLEL_H

#include <stdint.h>

/* The most elements in one call, so that a block of doubles fits in the cache and on the stack. */
#define BLOCK_ELEMENTS 2048

typedef void (*BlockFunction)(void *context, int64_t first, int64_t count);

/* Calls `function` on blocks that cover 0 to `count`. `cost` is the work of one element in
 * multiply-adds; a range that is not worth a thread stays on the caller's. */
void for_each_block(int64_t count, int64_t cost, int32_t threads, BlockFunction function,
                    void *context);

/* The same with stretches of any length, for work that keeps something from block to block. It is an
 * assay_for_each. */
void for_each_stretch(int64_t count, int64_t cost, int32_t threads, BlockFunction function,
                      void *context);

#endif
