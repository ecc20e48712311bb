/* The geometry of a window that slides along one axis of an image (POOL-1). */
#ifndef REFERENCE_SLIDE_H
#define REFERENCE_SLIDE_H

#include "reference/method.h"

/* The most that a window, stride, pad or dilation may be. */
#define LARGEST_STEP (1 << 20)

#define SLIDE_FIELDS(params)                                                                       \
    FIELD(params, stride, ASSAY_FIELD_INTEGER, 1, LARGEST_STEP, "height,width between windows"),   \
        FIELD(params, pad, ASSAY_FIELD_INTEGER, 0, LARGEST_STEP, "top,bottom,left,right"),         \
        FIELD(params, dilation, ASSAY_FIELD_INTEGER, 1, LARGEST_STEP,                              \
              "height,width between cells")

typedef struct {
    int64_t extent; /* of the input */
    int64_t window;
    int64_t stride;
    int64_t dilation;
    int64_t before; /* the pads */
    int64_t after;
} Slide;

/* The cells i of one window with first <= i < end, which lie at origin + i * dilation. */
typedef struct {
    int64_t origin;
    int64_t first;
    int64_t end;
} Cells;

/* Axis 0 is the height and 1 the width of the NHWC image x. */
static inline Slide slide_of(const assay_tensor *x, int32_t axis, int64_t window,
                             const int32_t *stride, const int32_t *pad, const int32_t *dilation) {
    const int32_t *pads = axis ? pad + 2 : pad;
    return (Slide){x->shape[1 + axis], window, stride[axis], dilation[axis], pads[0], pads[1]};
}

/* Sets `out` to N x H x W x channels, or says why a window does not fit. */
bool assay_slide_shape(const Slide *slides, bool ceil, int64_t batch, int64_t channels,
                       assay_tensor *out, assay_error *error);

/* The cells of window j that lie in the image, or also in its padding. */
Cells assay_slide_cells(const Slide *slide, int64_t j, bool with_padding);

/* The capabilities that two slides need. */
uint32_t assay_slide_needs(const Slide *slides);

#endif
