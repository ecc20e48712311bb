/* The matrix product behind convolutions: tiles of a block's rows meet the packed weights. */
#ifndef SIMD_PRODUCT_H
#define SIMD_PRODUCT_H

#include "conformance/backends/simd/kernels/layout.h"

/* A tile's sums take three quarters of the registers. */
#define TILE_ROWS 6
#define TILE_STRIPS (REGISTERS / 8)
/* Up to this many rows are quicker one by one than as a tile. */
#define FEW_ROWS 2

/* The channels of one column of tiles. */
typedef struct {
    const Vector *strip; /* the first */
    int64_t length;      /* of each strip */
    int64_t steps;
    int64_t offset;   /* the bytes from a row's `out` to the first channel */
    int64_t stride;   /* of the output's channels */
    int64_t channels; /* from the first to the end of the group */
    int32_t out_type;
    bool is_narrow;
    Limits limits;
} Panel;

static ASSAY_INLINE void store_row(int32_t type, const Panel *panel, char *out, int64_t strips,
                                   const Vector *sums) {
    for (int64_t s = 0; s < strips; s++) {
        store_sum(type, run_from((Run){out + panel->offset, panel->stride}, s * LANES),
                  panel->channels - s * LANES, sums[s], panel->strip + s * panel->length,
                  panel->limits);
    }
}

/* For any type and stride. */
__attribute__((noinline)) static void store_tile(Panel panel, const Row *rows, int64_t height,
                                                 int64_t strips, Vector sums[][TILE_STRIPS]) {
    for (int64_t r = 0; r < height; r++) {
        if (panel.out_type == ASSAY_S32) {
            store_row(ASSAY_S32, &panel, rows[r].out, strips, sums[r]);
        } else {
            WITH_TYPE(panel.out_type, store_row, &panel, rows[r].out, strips, sums[r]);
        }
    }
}

/* Computes `height` rows by `strips` vectors of channels. Where the tile is taller than the rows that
 * are `left`, it repeats the last of them. `kind` is f32 for any float type, and qu8 for any codes. */
static ASSAY_INLINE void multiply_tile(int32_t kind, int64_t height, int64_t strips,
                                       const Panel *panel, const Row *rows, int64_t left) {
    const bool is_narrow = kind != ASSAY_F32 && height == 1 && panel->is_narrow;
    const char *terms[TILE_ROWS];
    Vector sums[TILE_ROWS][TILE_STRIPS];
    UNROLLED for (int64_t r = 0; r < height; r++) {
        terms[r] = rows[lesser(r, left - 1)].terms;
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            sums[r][s] = panel->strip[s * panel->length + STRIP_BIAS];
        }
    }
    for (int64_t step = 0; step < panel->steps; step++) {
        UNROLLED for (int64_t r = 0; r < height; r++) {
            const Vector x = repeated(ASSAY_S32, terms[r] + step * sizeof(float));
            UNROLLED for (int64_t s = 0; s < strips; s++) {
                const Vector w = step_of(panel->strip + s * panel->length, step, is_narrow);
                sums[r][s] = accumulate(kind, sums[r][s], x, w);
            }
        }
    }
    /* The usual outputs go straight from the registers. Codes of both signs store alike. */
    const int64_t size = assay_type_size(kind);
    if (assay_type_size(panel->out_type) == size && panel->stride == size &&
        panel->channels >= strips * LANES && left >= height) {
        UNROLLED for (int64_t r = 0; r < height; r++) {
            char *out = rows[r].out + panel->offset;
            UNROLLED for (int64_t s = 0; s < strips; s++) {
                store_sum(kind, (Run){out + s * LANES * size, size}, LANES, sums[r][s],
                          panel->strip + s * panel->length, panel->limits);
            }
        }
        return;
    }
    /* Indexing `sums` by a variable would keep it out of the registers. */
    Vector totals[TILE_ROWS][TILE_STRIPS];
    UNROLLED for (int64_t r = 0; r < height; r++) {
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            totals[r][s] = sums[r][s];
        }
    }
    store_tile(*panel, rows, lesser(height, left), strips, totals);
}

static ASSAY_INLINE void multiply_panel(int32_t kind, int64_t strips, const Panel *panel,
                                        const Row *rows, int64_t height) {
    int64_t r = 0;
    for (; height - r > FEW_ROWS; r += TILE_ROWS) {
        multiply_tile(kind, TILE_ROWS, strips, panel, rows + r, height - r);
    }
    for (; r < height; r++) {
        multiply_tile(kind, 1, strips, panel, rows + r, 1);
    }
}

static ASSAY_INLINE void multiply_block(int32_t kind, const Convolution *job, const Row *rows,
                                        int64_t height, int64_t group) {
    const Weights *weights = &job->weights;
    const int64_t channels = weights->groups.channels;
    const int64_t stride = job->out.strides[3];
    for (int64_t channel = 0; channel < channels;) {
        const Panel panel = {.strip = strip_at(weights, group, channel),
                             .length = strip_length(weights),
                             .steps = weights->steps,
                             .offset = channel * stride,
                             .stride = stride,
                             .channels = channels - channel,
                             .out_type = job->out.type,
                             .is_narrow = weights->is_narrow,
                             .limits = job->limits};
        const int64_t strips = divide_up(panel.channels, LANES);
        /* A tile of one strip has too few sums to keep the multipliers busy, so 5 are 3 and 2. */
        if (TILE_STRIPS > 2 && (strips == 3 || strips == 5)) {
            multiply_panel(kind, TILE_STRIPS - 1, &panel, rows, height);
            channel += (TILE_STRIPS - 1) * LANES;
        } else if (strips >= TILE_STRIPS) {
            multiply_panel(kind, TILE_STRIPS, &panel, rows, height);
            channel += TILE_STRIPS * LANES;
        } else if (TILE_STRIPS > 2 && strips == 2) {
            multiply_panel(kind, 2, &panel, rows, height);
            channel += 2 * LANES;
        } else {
            multiply_panel(kind, 1, &panel, rows, height);
            channel += LANES;
        }
    }
}

/* Functions of their own leave the loops all the registers. */
__attribute__((noinline)) static void multiply_reals(const Convolution *job, const Row *rows,
                                                     int64_t height, int64_t group) {
    multiply_block(ASSAY_F32, job, rows, height, group);
}

__attribute__((noinline)) static void multiply_codes(const Convolution *job, const Row *rows,
                                                     int64_t height, int64_t group) {
    multiply_block(ASSAY_QU8, job, rows, height, group);
}

/* `block` is from allocate_block(). */
static inline void convolve(const Convolution *job, char *block) {
    for (int64_t group = 0; group < job->weights.groups.count; group++) {
        Window window = first_window(job->slides);
        while (window.image < job->out.shape[0]) {
            Row rows[BLOCK_ROWS];
            const int64_t height =
                WITH_TYPE(job->x.type, lay_out_block, job, &window, group, block, rows);
            (assay_type_is_float(job->x.type) ? multiply_reals : multiply_codes)(job, rows, height,
                                                                                 group);
        }
    }
}

#endif
