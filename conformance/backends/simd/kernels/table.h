/* A function of 8-bit codes as a table of its 256 results. */
#ifndef SIMD_TABLE_H
#define SIMD_TABLE_H

#include "conformance/backends/simd/kernels/blocks.h"

#define TABLE_SIZE 256

typedef uint8_t ByteQuads __attribute__((vector_size(4 * LANES)));

static ASSAY_INLINE ByteQuads look_up(const uint8_t *table, ByteQuads codes) {
    ByteQuads results = {0};
#if defined(X86)
    /* A shuffle reads 16 entries, and gives 0 for an index from 128. The saturating sum takes every
     * code outside those 16 there. */
    UNROLLED for (int32_t first = 0; first < TABLE_SIZE; first += 16) {
        __m128i entries;
        memcpy(&entries, table + first, sizeof entries);
        const X86_INTEGERS index =
            X86(adds_epu8)((X86_INTEGERS)(codes - (uint8_t)first), X86(set1_epi8)(128 - 16));
        results |= (ByteQuads)X86(shuffle_epi8)(X86_REPEAT(entries), index);
    }
#elif defined(SIMD_NEON) && defined(__aarch64__)
    UNROLLED for (int32_t first = 0; first < TABLE_SIZE; first += 64) {
        results = (ByteQuads)vqtbx4q_u8((uint8x16_t)results, vld1q_u8_x4(table + first),
                                        (uint8x16_t)(codes - (uint8_t)first));
    }
#else
    UNROLLED for (size_t i = 0; i < sizeof codes; i++) {
        results[i] = table[codes[i]];
    }
#endif
    return results;
}

/* Runs `function` on every code, and then looks up those of the problem. */
static inline void map_by_table(const assay_problem *problem,
                                void (*function)(const assay_problem *)) {
    uint8_t table[TABLE_SIZE];
    for (int32_t code = 0; code < TABLE_SIZE; code++) {
        table[code] = (uint8_t)code;
    }
    assay_problem every_code = *problem;
    assay_tensor *tensors[] = {&every_code.in[0], &every_code.out};
    for (size_t i = 0; i < ASSAY_COUNT_OF(tensors); i++) {
        tensors[i]->data = table;
        tensors[i]->rank = 1;
        tensors[i]->shape[0] = TABLE_SIZE;
        tensors[i]->strides[0] = 1;
    }
    function(&every_code);
    Blocks blocks;
    for (Block block = first_block(&blocks, problem, true); block.vectors;
         block = next_block(&blocks)) {
        const int64_t count = block.vectors * LANES;
        int64_t i = 0;
        for (ByteQuads codes; i + 4 * LANES <= count; i += 4 * LANES) {
            memcpy(&codes, block.x + i, sizeof codes);
            codes = look_up(table, codes);
            memcpy(block.out + i, &codes, sizeof codes);
        }
        for (; i < count; i++) {
            block.out[i] = (char)table[(uint8_t)block.x[i]];
        }
    }
}

#endif
