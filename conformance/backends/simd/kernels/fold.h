/* Tallies over the real cells of a window. */
#ifndef SIMD_FOLD_H
#define SIMD_FOLD_H

#include "conformance/backends/simd/kernels/elements.h"
#include "conformance/backends/simd/window.h"

/* Takes one more cell into a window's tally. */
typedef Vector (*Fold)(int32_t type, Vector tally, Vector cell);

static inline Vector add_square(int32_t type, Vector tally, Vector cell) {
    (void)type;
    return (Vector){.reals = multiply_add(cell.reals, cell.reals, tally.reals)};
}

static ASSAY_INLINE Vector fold_window(int32_t type, const assay_tensor *x, const Slide *slides,
                                       const Window *window, int64_t channel, Fold fold,
                                       Vector tally) {
    for (int64_t v = window->down.first; v < window->down.end; v++) {
        for (int64_t u = window->across.first; u < window->across.end; u++) {
            const Run cell = run_from(cell_run(x, slides, window, v, u), channel);
            tally = fold(type, tally,
                         load_centered(type, cell, x->shape[3] - channel, x->quantization.zero));
        }
    }
    return tally;
}

#endif
