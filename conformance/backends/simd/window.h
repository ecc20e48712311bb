/* The windows of POOL-1, for pooling and convolutions. */
#ifndef SIMD_WINDOW_H
#define SIMD_WINDOW_H

#include "conformance/backends/simd/runs.h"

/* How a window moves along one axis. */
typedef struct {
    int64_t extent;
    int64_t window;
    int64_t stride;
    int64_t dilation;
    int64_t before;
    int64_t after;
} Slide;

/* The cells from `first` to before `end`. Cell i lies at origin + i * dilation. */
typedef struct {
    int64_t origin;
    int64_t first;
    int64_t end;
} Cells;

/* The slide down (axis 0) or across (axis 1) the images of x. */
static inline Slide slide_of(const assay_tensor *x, int64_t axis, int64_t window,
                             const int32_t *stride, const int32_t *pad, const int32_t *dilation) {
    return (Slide){x->shape[1 + axis], window,        stride[axis],
                   dilation[axis],     pad[2 * axis], pad[2 * axis + 1]};
}

/* The number of a window's cells that lie less than `distance` from its origin. */
static inline int64_t cells_within(const Slide *slide, int64_t distance) {
    if (distance <= 0) {
        return 0;
    }
    const bool all = distance > (slide->window - 1) * slide->dilation;
    return all ? slide->window : divide_up(distance, slide->dilation);
}

static inline Cells real_cells(const Slide *slide, int64_t position) {
    const int64_t origin = position * slide->stride - slide->before;
    return (Cells){origin, cells_within(slide, -origin),
                   cells_within(slide, slide->extent - origin)};
}

/* One output pixel and the real cells of its window. */
typedef struct {
    int64_t image;
    int64_t row;
    int64_t column;
    Cells down;
    Cells across;
} Window;

static inline Window first_window(const Slide *slides) {
    return (Window){.down = real_cells(&slides[0], 0), .across = real_cells(&slides[1], 0)};
}

/* After the last window, `image` is the number of images. */
static inline void next_window(Window *window, const Slide *slides, const assay_tensor *out) {
    if (++window->column == out->shape[2]) {
        window->column = 0;
        if (++window->row == out->shape[1]) {
            window->row = 0;
            window->image++;
        }
        window->down = real_cells(&slides[0], window->row);
    }
    window->across = real_cells(&slides[1], window->column);
}

/* The number of windows, from this one on in its row, that have the same real cells. */
static inline int64_t alike_windows(const Window *window, const Slide *slides,
                                    const assay_tensor *out) {
    const Slide *slide = &slides[1];
    const int64_t room =
        slide->extent - 1 - (window->across.origin + (slide->window - 1) * slide->dilation);
    return window->across.origin < 0 || room < 0
               ? 1
               : lesser(room / slide->stride + 1, out->shape[2] - window->column);
}

/* Moves past `count` windows of one row. */
static inline void skip_windows(Window *window, const Slide *slides, const assay_tensor *out,
                                int64_t count) {
    window->column += count - 1;
    next_window(window, slides, out);
}

/* The channels of the real cell in row v and column u of a window. */
static inline Run cell_run(const assay_tensor *x, const Slide *slides, const Window *window,
                           int64_t v, int64_t u) {
    return pixel_run(x, window->image, window->down.origin + v * slides[0].dilation,
                     window->across.origin + u * slides[1].dilation);
}

static inline Run output_run(const assay_tensor *out, const Window *window) {
    return pixel_run(out, window->image, window->row, window->column);
}

#endif
