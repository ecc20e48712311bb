/* LIN-13 as plain convolutions. Outputs that lie a stride apart form a *phase*: they all meet the same
 * cells of the weights, at neighbouring pixels. So no gap between pixels is ever multiplied. */
#ifndef SIMD_PHASES_H
#define SIMD_PHASES_H

#include "conformance/backends/simd/window.h"

/* A phase's cells lie this far apart. It is also the most phases that have any. */
static inline int64_t phase_period(const Slide *slide) {
    int64_t a = slide->stride;
    for (int64_t b = slide->dilation; b > 0;) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return slide->stride / a;
}

/* The number of phases that have cells. Each is known by its first cell, which is below this. */
static inline int64_t phases_with_cells(const Slide *slide) {
    return lesser(phase_period(slide), slide->window);
}

/* The first cell that meets an output, or phases_with_cells() if none does. */
static inline int64_t phase_at(const Slide *slide, int64_t position) {
    const int64_t count = phases_with_cells(slide);
    int64_t cell = 0;
    while (cell < count && (position + slide->before - cell * slide->dilation) % slide->stride) {
        cell++;
    }
    return cell;
}

static inline int64_t phase_window(const Slide *slide, int64_t phase) {
    return divide_up(slide->window - phase, phase_period(slide));
}

/* Cuts one axis of the weights down to a phase's cells, last first. */
static inline void keep_phase_cells(assay_tensor *w, int32_t axis, const Slide *slide,
                                    int64_t phase) {
    const int64_t period = phase_period(slide);
    w->shape[axis] = phase_window(slide, phase);
    w->data = (char *)w->data + (phase + (w->shape[axis] - 1) * period) * w->strides[axis];
    w->strides[axis] *= -period;
}

/* Cuts one axis of the output down to the phase that starts at a position. */
static inline void keep_phase_outputs(assay_tensor *out, int32_t axis, const Slide *slide,
                                      int64_t position) {
    out->data = (char *)out->data + position * out->strides[axis];
    out->shape[axis] = divide_up(out->shape[axis] - position, slide->stride);
    out->strides[axis] *= slide->stride;
}

/* How those cells move over x to give those outputs. */
static inline Slide phase_slide(const Slide *slide, int64_t phase, int64_t position) {
    const int64_t period = phase_period(slide);
    const int64_t window = phase_window(slide, phase);
    const int64_t last = phase + (window - 1) * period;
    return (Slide){.extent = slide->extent,
                   .window = window,
                   .stride = 1,
                   .dilation = period * slide->dilation / slide->stride,
                   .before = (last * slide->dilation - position - slide->before) / slide->stride};
}

#endif
