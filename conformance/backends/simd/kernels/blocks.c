#include "conformance/backends/simd/kernels/blocks.h"

/* How the elements of one type move between a run and a buffer. */
typedef struct {
    void (*read)(Vector *buffer, Run run, int64_t count);
    void (*write)(const Vector *buffer, Run run, int64_t count);
} Mover;

#define MOVER(name, type)                                                                          \
    static void read_##name(Vector *buffer, Run run, int64_t count) {                              \
        for (int64_t i = 0; i < count; i += LANES) {                                               \
            *buffer++ = load(type, run_from(run, i), count - i);                                   \
        }                                                                                          \
    }                                                                                              \
    static void write_##name(const Vector *buffer, Run run, int64_t count) {                       \
        for (int64_t i = 0; i < count; i += LANES) {                                               \
            store(type, run_from(run, i), count - i, *buffer++);                                   \
        }                                                                                          \
    }                                                                                              \
    static const Mover name##_mover = {read_##name, write_##name}

MOVER(word, ASSAY_S32);
MOVER(f16, ASSAY_F16);
MOVER(bf16, ASSAY_BF16);
MOVER(u8, ASSAY_U8);
MOVER(s8, ASSAY_S8);
MOVER(s16, ASSAY_S16);

static const Mover *const movers[ASSAY_TYPE_COUNT] = {
    [ASSAY_F32] = &word_mover, [ASSAY_F16] = &f16_mover, [ASSAY_BF16] = &bf16_mover,
    [ASSAY_U8] = &u8_mover,    [ASSAY_S8] = &s8_mover,   [ASSAY_S16] = &s16_mover,
    [ASSAY_S32] = &word_mover, [ASSAY_QU8] = &u8_mover,  [ASSAY_QS8] = &s8_mover,
    [ASSAY_QS16] = &s16_mover,
};

static const Mover *mover_of(const Blocks *blocks, int32_t tensor) {
    return movers[blocks->walk.views[tensor].type];
}

static bool is_buffered(const Blocks *blocks, int32_t tensor) {
    return mover_of(blocks, tensor) != &word_mover ||
           blocks->runs[tensor].stride != sizeof(float) || blocks->count % LANES != 0;
}

static char *lanes_of(Blocks *blocks, int32_t tensor) {
    return is_buffered(blocks, tensor) ? (char *)blocks->buffers[tensor]
                                       : blocks->runs[tensor].data;
}

static const char *read_input(Blocks *blocks, int32_t tensor) {
    if (is_buffered(blocks, tensor)) {
        mover_of(blocks, tensor)
            ->read(blocks->buffers[tensor], blocks->runs[tensor], blocks->count);
    }
    return lanes_of(blocks, tensor);
}

/* The elements after a run's last whole vector are a block of their own. */
static Block read_block(Blocks *blocks) {
    if (blocks->left == 0) {
        if (blocks->next_run == blocks->walk.count) {
            return (Block){0};
        }
        walk_runs(&blocks->walk, blocks->next_run++, blocks->runs);
        blocks->left = blocks->walk.length;
    }
    const int64_t whole = lesser(blocks->left - blocks->left % LANES, BLOCK_ELEMENTS);
    blocks->count = whole ? whole : blocks->left;
    const char *x = read_input(blocks, WALK_X);
    return (Block){x, blocks->has_y ? read_input(blocks, WALK_Y) : x, lanes_of(blocks, WALK_OUT),
                   divide_up(blocks->count, LANES)};
}

Block first_block(Blocks *blocks, const assay_problem *problem) {
    blocks->walk = walk_of(problem);
    blocks->next_run = 0;
    blocks->left = 0;
    blocks->has_y = problem->in[1].type != ASSAY_ABSENT;
    return read_block(blocks);
}

Block next_block(Blocks *blocks) {
    if (is_buffered(blocks, WALK_OUT)) {
        mover_of(blocks, WALK_OUT)
            ->write(blocks->buffers[WALK_OUT], blocks->runs[WALK_OUT], blocks->count);
    }
    blocks->left -= blocks->count;
    for (int32_t t = 0; t < WALK_TENSORS && blocks->left > 0; t++) {
        blocks->runs[t] = run_from(blocks->runs[t], blocks->count);
    }
    return read_block(blocks);
}
