/* The matrix product behind convolutions. The windows of a block of pixels are laid out as rows,
 * which takes care of padding and strides. Tiles of those rows then meet the packed weights. */
#ifndef SIMD_PRODUCT_H
#define SIMD_PRODUCT_H

#include "conformance/backends/simd/kernels/weights.h"
#include "conformance/backends/simd/window.h"

/* A tile's sums take three quarters of the registers. */
#define TILE_ROWS 6
#define TILE_STRIPS (REGISTERS / 8)
/* The rows that use a tile's weights while those are in the cache. */
#define BLOCK_ROWS (INT64_C(8) * TILE_ROWS)

typedef struct {
    assay_tensor x;
    assay_tensor out;
    Slide slides[2];
    Weights weights;
    Limits limits;
    bool is_transposed;
} Convolution;

/* One output pixel. */
typedef struct {
    const char *terms; /* 4 bytes for each step */
    Run out;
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

static inline char *allocate_block(const Weights *weights) {
    return calloc(BLOCK_ROWS, (size_t)row_size(weights));
}

static ASSAY_INLINE void copy_terms(int32_t type, char *terms, Run run, int64_t count,
                                    int32_t zero) {
    for (int64_t i = 0; i < count; i += LANES) {
        const Vector vector = load_centered(type, run_from(run, i), count - i, zero);
        if (assay_type_is_float(type)) {
            memcpy(terms + i * sizeof(float), &vector.reals, sizeof vector.reals);
        } else {
            const Shorts codes = __builtin_convertvector(vector.codes, Shorts);
            memcpy(terms + i * sizeof(int16_t), &codes, sizeof codes);
        }
    }
}

/* The terms of a window: x itself where it has them in the right form, and otherwise `buffer`. */
static ASSAY_INLINE const char *window_terms(int32_t type, const Convolution *job,
                                             const Window *window, int64_t group, char *buffer) {
    const assay_tensor *x = &job->x;
    const int64_t depth = job->weights.depth;
    const int64_t width = job->slides[1].window;
    const int64_t cell_size = depth * term_size(type);
    const int64_t real_width = window->across.end - window->across.first;
    const bool cells_adjoin = job->slides[1].dilation * x->strides[2] == depth * x->strides[3];
    const int64_t cells_at_once = cells_adjoin ? real_width : 1;
    char *end = buffer;
    for (int64_t v = window->down.first; v < window->down.end; v++) {
        for (int64_t u = window->across.first; u < window->across.end; u += cells_at_once) {
            const Run run = run_from(cell_run(x, job->slides, window, v, u), group * depth);
            const int64_t count = cells_at_once * depth;
            if (type == ASSAY_F32 && count == job->weights.steps && run.stride == sizeof(float)) {
                return run.data;
            }
            char *start = buffer + (v * width + u) * cell_size;
            memset(end, 0, (size_t)(start - end));
            copy_terms(type, start, run, count, x->quantization.zero);
            end = start + cells_at_once * cell_size;
        }
    }
    memset(end, 0, (size_t)(buffer + job->slides[0].window * width * cell_size - end));
    return buffer;
}

/* LIN-14: the terms of an output of deconv2d, with zeros for the weights that meet no pixel. */
static ASSAY_INLINE const char *transposed_terms(int32_t type, const Convolution *job,
                                                 const Window *window, int64_t group,
                                                 char *buffer) {
    const int64_t depth = job->weights.depth;
    const int64_t cell_size = depth * term_size(type);
    char *terms = buffer;
    for (int64_t v = 0; v < job->slides[0].window; v++) {
        const int64_t row = transposed_source(&job->slides[0], window->row, v);
        for (int64_t u = 0; u < job->slides[1].window; u++, terms += cell_size) {
            const int64_t column =
                row < 0 ? -1 : transposed_source(&job->slides[1], window->column, u);
            if (column < 0) {
                memset(terms, 0, (size_t)cell_size);
            } else {
                const Run pixel = pixel_run(&job->x, window->image, row, column);
                copy_terms(type, terms, run_from(pixel, group * depth), depth,
                           job->x.quantization.zero);
            }
        }
    }
    return buffer;
}

static ASSAY_INLINE void store_tile(int32_t type, int64_t strips, const Convolution *job,
                                    const Row *rows, int64_t height, const Vector *strip,
                                    int64_t channel, Vector sums[][TILE_STRIPS]) {
    for (int64_t i = 0; i < lesser(height, TILE_ROWS) * strips; i++) {
        const int64_t r = i / strips;
        const int64_t s = i % strips;
        const int64_t first = channel + s * LANES;
        store_sum(type, run_from(rows[r].out, first), job->weights.groups.channels - first,
                  sums[r][s], strip + s * strip_length(&job->weights), job->limits);
    }
}

/* Computes `height` rows by `strips` vectors of channels, from `channel`. Where the tile is taller
 * than the rows that are left, it repeats the last of them. */
static ASSAY_INLINE void multiply_tile(int32_t type, int64_t strips, const Convolution *job,
                                       const Row *rows, int64_t height, int64_t group,
                                       int64_t channel) {
    const Vector *strip = strip_at(&job->weights, group, channel);
    const int64_t length = strip_length(&job->weights);
    const char *terms[TILE_ROWS];
    Vector sums[TILE_ROWS][TILE_STRIPS];
    UNROLLED for (int64_t r = 0; r < TILE_ROWS; r++) {
        terms[r] = rows[lesser(r, height - 1)].terms;
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            sums[r][s] = strip[s * length + STRIP_BIAS];
        }
    }
    for (int64_t step = 0; step < job->weights.steps; step++) {
        UNROLLED for (int64_t r = 0; r < TILE_ROWS; r++) {
            const Vector x = repeated(ASSAY_S32, terms[r] + step * sizeof(float));
            UNROLLED for (int64_t s = 0; s < strips; s++) {
                sums[r][s] =
                    accumulate(type, sums[r][s], x, strip[s * length + STRIP_STEPS + step]);
            }
        }
    }
    /* Indexing `sums` by a variable would keep it out of the registers. */
    Vector totals[TILE_ROWS][TILE_STRIPS];
    UNROLLED for (int64_t r = 0; r < TILE_ROWS; r++) {
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            totals[r][s] = sums[r][s];
        }
    }
    if (job->out.type == type) {
        store_tile(type, strips, job, rows, height, strip, channel, totals);
    } else {
        store_tile(job->out.type, strips, job, rows, height, strip, channel, totals);
    }
}

static ASSAY_INLINE void multiply_block(int32_t type, const Convolution *job, const Row *rows,
                                        int64_t height, int64_t group) {
    const int64_t channels = job->weights.groups.channels;
    int64_t channel = 0;
    for (; channels - channel > (TILE_STRIPS - 1) * LANES; channel += TILE_STRIPS * LANES) {
        for (int64_t r = 0; r < height; r += TILE_ROWS) {
            multiply_tile(type, TILE_STRIPS, job, rows + r, height - r, group, channel);
        }
    }
    for (; channel < channels; channel += LANES) {
        for (int64_t r = 0; r < height; r += TILE_ROWS) {
            multiply_tile(type, 1, job, rows + r, height - r, group, channel);
        }
    }
}

/* Lays out the rows of the next block, moves `window` past them and returns their number. */
static ASSAY_INLINE int64_t gather_block(int32_t type, const Convolution *job, Window *window,
                                         int64_t group, char *block, Row *rows) {
    int64_t height = 0;
    for (; height < BLOCK_ROWS && window->image < job->out.shape[0]; height++) {
        char *buffer = block + height * row_size(&job->weights);
        rows[height] = (Row){job->is_transposed ? transposed_terms(type, job, window, group, buffer)
                                                : window_terms(type, job, window, group, buffer),
                             group_run(&job->weights.groups, output_run(&job->out, window), group)};
        next_window(window, job->slides, &job->out);
    }
    return height;
}

/* `block` is from allocate_block(). */
static inline void convolve(const Convolution *job, char *block) {
    for (int64_t group = 0; group < job->weights.groups.count; group++) {
        Window window = first_window(job->slides);
        while (window.image < job->out.shape[0]) {
            Row rows[BLOCK_ROWS];
            const int64_t height =
                WITH_TYPE(job->x.type, gather_block, job, &window, group, block, rows);
            WITH_KIND(job->x.type, multiply_block, job, rows, height, group);
        }
    }
}

#endif
