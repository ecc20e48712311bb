/* The windows of a block of pixels, laid out as the rows of a matrix. That takes care of padding,
 * strides and types. */
#ifndef SIMD_LAYOUT_H
#define SIMD_LAYOUT_H

#include "conformance/backends/common/rows.h"
#include "conformance/backends/simd/kernels/weights.h"
#include "conformance/backends/simd/window.h"

/* The rows that use a tile's weights while those are in the cache: a whole number of tiles. */
#define BLOCK_ROWS INT64_C(66)

typedef struct {
    assay_tensor x;
    assay_tensor out;
    Slide slides[2];
    Weights weights;
    Limits limits;
    int64_t dense_size; /* the bytes of x if it has no gaps, or else 0 */
} Convolution;

/* One output pixel. */
typedef struct {
    const char *terms; /* 4 bytes for each step */
    char *out;         /* the first channel of the group */
} Row;

static inline int64_t terms_per_step(int32_t type) {
    return assay_type_is_float(type) ? 1 : 2;
}

static inline int64_t term_size(int32_t type) {
    return (int64_t)sizeof(float) / terms_per_step(type);
}

/* A row has a spare vector at its end, because copy_terms() writes whole vectors. */
static inline int64_t row_size(const Weights *weights) {
    return (divide_up(weights->steps, LANES) + 1) * (int64_t)sizeof(Vector);
}

static inline int64_t dense_size_of(const assay_tensor *x) {
    return row_pitch(x, 0) * assay_type_size(x->type);
}

static inline char *allocate_block(const Weights *weights, int64_t pixels) {
    return aligned_alloc(sizeof(Vector), (size_t)(lesser(pixels, BLOCK_ROWS) * row_size(weights)));
}

static ASSAY_INLINE void copy_terms(int32_t type, char *terms, Run run, int64_t count,
                                    int32_t zero) {
    for (int64_t i = 0; i < count; i += LANES * terms_per_step(type)) {
        const Words words =
            assay_type_is_float(type)
                ? load(type, run_from(run, i), count - i).codes
                : (Words)(load_pairs(type, run_from(run, i), count - i) - (int16_t)zero);
        memcpy(terms + i * term_size(type), &words, sizeof words);
    }
}

/* Copies `count` terms for each of some windows. Whole vectors are quicker than a part of one, so
 * it takes more where x has them. Later terms or zeros overwrite those. */
static ASSAY_INLINE void copy_columns(int32_t type, const Convolution *job, int64_t windows,
                                      char *terms, Run run, int64_t count) {
    const int64_t size = assay_type_size(type);
    const int64_t pitch = row_size(&job->weights);
    const int64_t step = job->slides[1].stride * job->x.strides[2];
    const int32_t zero = job->x.quantization.zero;
    const int64_t at_once = LANES * terms_per_step(type);
    const int64_t rounded = divide_up(count, at_once) * at_once;
    const int64_t end = (run.data - (char *)job->x.data) + (windows - 1) * step + rounded * size;
    if (run.stride == size && (rounded == count || end <= job->dense_size)) {
        for (int64_t i = 0; i < rounded; i += at_once) {
            for (int64_t w = 0; w < windows; w++) {
                copy_terms(type, terms + w * pitch + i * term_size(type),
                           (Run){run.data + w * step + i * size, size}, at_once, zero);
            }
        }
        return;
    }
    for (int64_t w = 0; w < windows; w++) {
        copy_terms(type, terms + w * pitch, (Run){run.data + w * step, run.stride}, count, zero);
    }
}

static inline void clear_columns(const Convolution *job, int64_t windows, char *from,
                                 const char *to) {
    for (int64_t w = 0; from < to && w < windows; w++) {
        memset(from + w * row_size(&job->weights), 0, (size_t)(to - from));
    }
}

/* Gives rows to windows that have the same real cells. Their terms are x itself where it has them
 * in the right form, and otherwise in `buffer`. */
static ASSAY_INLINE void lay_out_windows(int32_t type, const Convolution *job, const Window *window,
                                         int64_t windows, int64_t group, char *buffer, Row *rows) {
    const assay_tensor *x = &job->x;
    const int64_t depth = job->weights.depth;
    const int64_t width = job->slides[1].window;
    const int64_t cell_size = depth * term_size(type);
    const int64_t real_width = window->across.end - window->across.first;
    const bool cells_adjoin = job->slides[1].dilation * x->strides[2] == depth * x->strides[3];
    const int64_t cells_at_once = cells_adjoin ? real_width : 1;
    const int64_t count = cells_at_once * depth;
    const bool is_direct = type == ASSAY_F32 && count > 0 && count == job->weights.steps &&
                           window->down.first < window->down.end && real_width > 0 &&
                           x->strides[3] == sizeof(float);
    const char *terms = buffer;
    int64_t pitch = row_size(&job->weights);
    if (is_direct) {
        terms = run_from(cell_run(x, job->slides, window, 0, 0), group * depth).data;
        pitch = job->slides[1].stride * x->strides[2];
    } else {
        char *end = buffer;
        for (int64_t v = window->down.first; v < window->down.end; v++) {
            for (int64_t u = window->across.first; u < window->across.end; u += cells_at_once) {
                const Run run = run_from(cell_run(x, job->slides, window, v, u), group * depth);
                char *start = buffer + (v * width + u) * cell_size;
                clear_columns(job, windows, end, start);
                copy_columns(type, job, windows, start, run, count);
                end = start + cells_at_once * cell_size;
            }
        }
        clear_columns(job, windows, end, buffer + job->slides[0].window * width * cell_size);
    }
    char *out = group_run(&job->weights.groups, output_run(&job->out, window), group).data;
    const int64_t out_step = job->out.strides[2];
    for (int64_t w = 0; w < windows; w++) {
        rows[w] = (Row){terms + w * pitch, out + w * out_step};
    }
}

/* Lays out the rows of the next block, moves `window` past them and returns their number. */
static ASSAY_INLINE int64_t lay_out_block(int32_t type, const Convolution *job, Window *window,
                                          int64_t group, char *block, Row *rows) {
    int64_t height = 0;
    while (height < BLOCK_ROWS && window->image < job->out.shape[0]) {
        const int64_t windows =
            lesser(alike_windows(window, job->slides, &job->out), BLOCK_ROWS - height);
        lay_out_windows(type, job, window, windows, group, block + height * row_size(&job->weights),
                        rows + height);
        skip_windows(window, job->slides, &job->out, windows);
        height += windows;
    }
    return height;
}

#endif
