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

/* The same for a transposed convolution (LIN-13). */
bool assay_slide_transposed_shape(const Slide *slides, const int32_t *adjust, int64_t batch,
                                  int64_t channels, assay_tensor *out, assay_error *error);

/* The most cells of a transposed window that meet the image at once. */
int64_t assay_slide_transposed_terms(const Slide *slide);

/* Where cell i of output j's window meets the image, or -1 if it does not. */
static inline int64_t slide_source(const Slide *slide, bool transposed, int64_t j, int64_t i) {
    const int64_t offset = i * slide->dilation - slide->before;
    int64_t source = -1;
    if (!transposed) {
        source = j * slide->stride + offset;
    } else if ((j - offset) % slide->stride == 0) {
        source = (j - offset) / slide->stride;
    }
    return source >= 0 && source < slide->extent ? source : -1;
}

/* The cells of window j that lie in the image, or also in its padding. */
Cells assay_slide_cells(const Slide *slide, int64_t j, bool with_padding);

/* The capabilities that two slides need. */
uint32_t assay_slide_needs(const Slide *slides);

#endif
