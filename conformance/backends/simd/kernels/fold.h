/* Tallies over the real cells of windows, for each channel: pooling and depthwise convolution. */
#ifndef SIMD_FOLD_H
#define SIMD_FOLD_H

#include "conformance/backends/simd/kernels/weights.h"
#include "conformance/backends/simd/window.h"

/* The tallies that are kept at once, so that none waits for its own last step. */
#define TALLIES 4

/* Neighbouring windows with the same real cells. All steps are in bytes. */
typedef struct {
    Run x; /* the first real cell of the first window */
    Run out;
    int64_t x_step; /* to the next window */
    int64_t out_step;
    int64_t windows;
    int64_t cells[2]; /* down and across */
    int64_t cell_steps[2];
    int64_t channels;
    int32_t zero;
    int32_t out_type;
    Limits limits;
    /* A tally starts from its strip's bias. Without weights, one strip serves all the channels. */
    const Vector *strips;
    int64_t strip_length;
    int64_t first_weight;
    int64_t weights_in_row;
} Stretch;

/* Takes one more cell into a tally. Codes come with their zero point. */
typedef Vector (*Fold)(int32_t type, int32_t zero, Vector tally, Vector cell, const Vector *weight);

/* Stores the first `count` results of a tally. */
typedef void (*Finish)(int32_t type, const Stretch *stretch, Run out, int64_t count, Vector tally,
                       const Vector *strip);

static inline Vector add_square(int32_t type, int32_t zero, Vector tally, Vector cell,
                                const Vector *weight) {
    (void)type;
    (void)zero;
    (void)weight;
    return (Vector){.reals = multiply_add(cell.reals, cell.reals, tally.reals)};
}

/* Its caller sets the limits and the strips. */
static ASSAY_INLINE Stretch stretch_of(const assay_tensor *x, const assay_tensor *out,
                                       const Slide *slides, const Window *window) {
    const Cells *down = &window->down;
    const Cells *across = &window->across;
    const bool is_empty = down->first == down->end || across->first == across->end;
    return (Stretch){
        .x = is_empty ? pixel_run(x, 0, 0, 0)
                      : cell_run(x, slides, window, down->first, across->first),
        .out = output_run(out, window),
        .x_step = is_empty ? 0 : slides[1].stride * x->strides[2],
        .out_step = out->strides[2],
        .windows = alike_windows(window, slides, out),
        .cells = {is_empty ? 0 : down->end - down->first, across->end - across->first},
        .cell_steps = {slides[0].dilation * x->strides[1], slides[1].dilation * x->strides[2]},
        .channels = x->shape[3],
        .zero = x->quantization.zero,
        .out_type = out->type};
}

/* Folds `tallies` vectors, from a window and a channel: those of the next windows or, if `is_deep`,
 * of the next channels. Several must be whole and have adjacent elements. */
static ASSAY_INLINE void fold_vectors(int32_t type, const Stretch *stretch, Fold fold,
                                      Finish finish, int64_t tallies, bool is_deep, int64_t window,
                                      int64_t channel) {
    const int64_t size = assay_type_size(type);
    const int64_t count = tallies > 1 ? LANES : stretch->channels - channel;
    const int64_t stride = tallies > 1 ? size : stretch->x.stride;
    const int64_t x_step = is_deep ? LANES * size : stretch->x_step;
    const int64_t out_step = is_deep ? LANES * stretch->out.stride : stretch->out_step;
    const int64_t strip_step = is_deep ? stretch->strip_length : 0;
    const Vector *strip = stretch->strips + (uint64_t)channel / LANES * stretch->strip_length;
    char *x = stretch->x.data + window * stretch->x_step + channel * stride;
    Vector sums[TALLIES];
    UNROLLED for (int64_t t = 0; t < tallies; t++) {
        sums[t] = strip[t * strip_step + STRIP_BIAS];
    }
    for (int64_t v = 0; v < stretch->cells[0]; v++) {
        const Vector *weights = strip + stretch->first_weight + v * stretch->weights_in_row;
        for (int64_t u = 0; u < stretch->cells[1]; u++) {
            char *cell = x + v * stretch->cell_steps[0] + u * stretch->cell_steps[1];
            UNROLLED for (int64_t t = 0; t < tallies; t++) {
                const Run run = {cell + t * x_step, stride};
                sums[t] = fold(type, stretch->zero, sums[t], load(type, run, count),
                               weights + t * strip_step + u);
            }
        }
    }
    char *out = run_from(stretch->out, channel).data + window * stretch->out_step;
    UNROLLED for (int64_t t = 0; t < tallies; t++) {
        finish(type, stretch, (Run){out + t * out_step, tallies > 1 ? size : stretch->out.stride},
               count, sums[t], strip + t * strip_step);
    }
}

static ASSAY_INLINE void fold_stretch(int32_t type, const Stretch *stretch, Fold fold,
                                      Finish finish) {
    const int64_t size = assay_type_size(type);
    const bool adjoin = stretch->x.stride == size && stretch->out.stride == size &&
                        assay_type_size(stretch->out_type) == size;
    const int64_t whole = adjoin ? stretch->channels / LANES * LANES : 0;
    const int64_t abreast = stretch->windows / TALLIES * TALLIES;
    for (int64_t window = 0; window < abreast; window += TALLIES) {
        for (int64_t c = 0; c < whole; c += LANES) {
            fold_vectors(type, stretch, fold, finish, TALLIES, false, window, c);
        }
    }
    for (int64_t window = whole < stretch->channels ? 0 : abreast; window < stretch->windows;
         window++) {
        int64_t c = window < abreast ? whole : 0;
        for (; c + TALLIES * LANES <= whole; c += TALLIES * LANES) {
            fold_vectors(type, stretch, fold, finish, TALLIES, true, window, c);
        }
        for (; c < stretch->channels; c += LANES) {
            fold_vectors(type, stretch, fold, finish, 1, false, window, c);
        }
    }
}

#endif
