#include "conformance/backends/simd/kernels/blocks.h"

/* How the elements of one type move between a run and a buffer. */
typedef struct Mover {
    void (*read)(char *buffer, Run run, int64_t count);
    void (*write)(const char *buffer, Run run, int64_t count);
    int32_t unchanged_size; /* of an element that it only copies, or 0 */
} Mover;

/* The elements that are in whole vectors and adjacent, and so need no test. */
static ASSAY_INLINE int64_t plain_elements(int32_t type, Run run, int64_t count) {
    return run.stride == assay_type_size(type) ? count - count % LANES : 0;
}

static ASSAY_INLINE void read_run(int32_t type, int32_t lane, char *buffer, Run run,
                                  int64_t count) {
    int64_t i = 0;
    for (; i < plain_elements(type, run, count); i += LANES) {
        pack(lane, buffer + i * assay_type_size(lane),
             unpack(type, run.data + i * assay_type_size(type)));
    }
    for (; i < count; i += LANES) {
        pack(lane, buffer + i * assay_type_size(lane), load(type, run_from(run, i), count - i));
    }
}

static ASSAY_INLINE void write_run(int32_t type, int32_t lane, const char *buffer, Run run,
                                   int64_t count) {
    int64_t i = 0;
    for (; i < plain_elements(type, run, count); i += LANES) {
        pack(type, run.data + i * assay_type_size(type),
             unpack(lane, buffer + i * assay_type_size(lane)));
    }
    for (; i < count; i += LANES) {
        store(type, run_from(run, i), count - i, unpack(lane, buffer + i * assay_type_size(lane)));
    }
}

#define MOVER(name, type, lane, unchanged_size)                                                    \
    static void read_##name(char *buffer, Run run, int64_t count) {                                \
        read_run(type, lane, buffer, run, count);                                                  \
    }                                                                                              \
    static void write_##name(const char *buffer, Run run, int64_t count) {                         \
        write_run(type, lane, buffer, run, count);                                                 \
    }                                                                                              \
    static const Mover name##_mover = {read_##name, write_##name, unchanged_size}

MOVER(word, ASSAY_S32, ASSAY_S32, 4);
MOVER(byte, ASSAY_U8, ASSAY_U8, 1);
MOVER(f16, ASSAY_F16, ASSAY_S32, 0);
MOVER(bf16, ASSAY_BF16, ASSAY_S32, 0);
MOVER(u8, ASSAY_U8, ASSAY_S32, 0);
MOVER(s8, ASSAY_S8, ASSAY_S32, 0);
MOVER(s16, ASSAY_S16, ASSAY_S32, 0);

static const Mover *const movers[ASSAY_TYPE_COUNT] = {
    [ASSAY_F32] = &word_mover, [ASSAY_F16] = &f16_mover, [ASSAY_BF16] = &bf16_mover,
    [ASSAY_U8] = &u8_mover,    [ASSAY_S8] = &s8_mover,   [ASSAY_S16] = &s16_mover,
    [ASSAY_S32] = &word_mover, [ASSAY_QU8] = &u8_mover,  [ASSAY_QS8] = &s8_mover,
    [ASSAY_QS16] = &s16_mover,
};

static bool is_buffered(const Blocks *blocks, int32_t tensor) {
    return !blocks->is_direct[tensor] || blocks->count % LANES != 0;
}

static inline char *lanes_of(Blocks *blocks, int32_t tensor) {
    return is_buffered(blocks, tensor) ? (char *)blocks->buffers[tensor]
                                       : blocks->runs[tensor].data;
}

static inline const char *read_input(Blocks *blocks, int32_t tensor) {
    char *lanes = lanes_of(blocks, tensor);
    if (is_buffered(blocks, tensor)) {
        blocks->movers[tensor]->read(lanes, blocks->runs[tensor], blocks->count);
    }
    return lanes;
}

/* A y that repeats is the same in each block of a run, so it is read once. */
static void repeat_y(Blocks *blocks) {
    char *buffer = (char *)blocks->buffers[WALK_Y];
    const Mover *mover = blocks->movers[WALK_Y];
    const int64_t size = mover == &byte_mover ? 1 : sizeof(float);
    const int64_t count = lesser(blocks->left, blocks->most);
    int64_t done = blocks->runs[WALK_Y].stride ? blocks->walk.period : count;
    mover->read(buffer, blocks->runs[WALK_Y], done);
    for (; done < count; done *= 2) {
        memcpy(buffer + done * size, buffer, (size_t)(lesser(done, count - done) * size));
    }
}

/* The elements after the last whole vector of a long run are a block of their own. */
static inline Block read_block(Blocks *blocks) {
    const bool repeats = blocks->has_y && blocks->walk.period;
    if (blocks->left == 0) {
        if (blocks->walk.count == 0) {
            return (Block){0};
        }
        next_runs(&blocks->walk, blocks->runs);
        blocks->left = blocks->walk.length;
        if (repeats) {
            repeat_y(blocks);
        }
    }
    const int64_t whole = blocks->left - blocks->left % LANES;
    const bool is_last = blocks->left <= (repeats ? blocks->most : 8 * LANES);
    blocks->count = is_last ? blocks->left : lesser(whole, blocks->most);
    const char *x = read_input(blocks, WALK_X);
    const char *y = repeats         ? (const char *)blocks->buffers[WALK_Y]
                    : blocks->has_y ? read_input(blocks, WALK_Y)
                                    : x;
    return (Block){x, y, lanes_of(blocks, WALK_OUT), divide_up(blocks->count, LANES)};
}

Block first_block(Blocks *blocks, const assay_problem *problem, bool keeps_bytes) {
    blocks->walk = walk_of(problem, BLOCK_ELEMENTS);
    blocks->left = 0;
    blocks->has_y = problem->in[1].type != ASSAY_ABSENT;
    blocks->most = INT64_MAX;
    for (int32_t t = 0; t < WALK_TENSORS; t++) {
        const Mover *mover = keeps_bytes ? &byte_mover : movers[blocks->walk.views[t].type];
        blocks->movers[t] = mover;
        blocks->is_direct[t] =
            mover->unchanged_size && mover->unchanged_size == blocks->walk.strides[t];
        blocks->most = blocks->is_direct[t] ? blocks->most : BLOCK_ELEMENTS;
    }
    if (blocks->walk.period) {
        blocks->most = whole_periods(blocks->walk.period, BLOCK_ELEMENTS);
    }
    return read_block(blocks);
}

Block next_block(Blocks *blocks) {
    if (is_buffered(blocks, WALK_OUT)) {
        blocks->movers[WALK_OUT]->write(lanes_of(blocks, WALK_OUT), blocks->runs[WALK_OUT],
                                        blocks->count);
    }
    blocks->left -= blocks->count;
    for (int32_t t = 0; t < WALK_TENSORS && blocks->left > 0; t++) {
        if (t != WALK_Y || !blocks->walk.period) {
            blocks->runs[t] = run_from(blocks->runs[t], blocks->count);
        }
    }
    return read_block(blocks);
}
