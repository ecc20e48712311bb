#include "reference/slide.h"

static int64_t reach(const Slide *slide) {
    return slide->dilation * (slide->window - 1) + 1;
}

bool assay_slide_shape(const Slide *slides, bool ceil, int64_t batch, int64_t channels,
                       assay_tensor *out, assay_error *error) {
    *out = (assay_tensor){.rank = 4, .shape = {batch, 0, 0, channels}};
    for (int32_t axis = 0; axis < 2; axis++) {
        const Slide *slide = &slides[axis];
        const int64_t padded = slide->extent + slide->before + slide->after;
        if (slide->window - 1 > (padded - 1) / slide->dilation) {
            return FAIL(error,
                        "the window does not fit: its %s is %" PRId64 " at dilation %" PRId64
                        ", and that of x is %" PRId64 " with padding",
                        axis ? "width" : "height", slide->window, slide->dilation, padded);
        }
        const int64_t room = padded - reach(slide) + (ceil ? slide->stride - 1 : 0);
        out->shape[1 + axis] = room / slide->stride + 1;
    }
    return true;
}

static bool transposed_extent(const Slide *slide, int64_t adjust, const char *name, int64_t *extent,
                              assay_error *error) {
    if (adjust >= slide->stride) {
        return FAIL(
            error, "adjust is less than the stride, but in %s it is %" PRId64 " at stride %" PRId64,
            name, adjust, slide->stride);
    }
    if (slide->extent > INT64_MAX / 4 / slide->stride ||
        slide->window > INT64_MAX / 4 / slide->dilation) {
        return FAIL(error, "the output's %s is too large", name);
    }
    const int64_t whole = slide->stride * (slide->extent - 1) + reach(slide) + adjust;
    *extent = whole - slide->before - slide->after;
    return *extent > 0 ||
           FAIL(error, "the pads remove all of the output's %s, which is %" PRId64 " without them",
                name, whole);
}

bool assay_slide_transposed_shape(const Slide *slides, const int32_t *adjust, int64_t batch,
                                  int64_t channels, assay_tensor *out, assay_error *error) {
    *out = (assay_tensor){.rank = 4, .shape = {batch, 0, 0, channels}};
    return transposed_extent(&slides[0], adjust[0], "height", &out->shape[1], error) &&
           transposed_extent(&slides[1], adjust[1], "width", &out->shape[2], error);
}

int64_t assay_slide_transposed_terms(const Slide *slide) {
    /* Euclid's algorithm: the cells that meet pixels are stride / gcd(stride, dilation) apart. */
    int64_t divisor = slide->stride;
    for (int64_t rest = slide->dilation; rest > 0;) {
        const int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    const int64_t period = slide->stride / divisor;
    return lesser_count((slide->window + period - 1) / period, slide->extent);
}

/* How many of the window's cells lie before a position. */
static int64_t cells_before(const Slide *slide, int64_t origin, int64_t position) {
    const int64_t distance = position > origin ? position - origin : 0;
    return lesser_count((distance + slide->dilation - 1) / slide->dilation, slide->window);
}

Cells assay_slide_cells(const Slide *slide, int64_t j, bool with_padding) {
    const int64_t origin = j * slide->stride - slide->before;
    const int64_t start = with_padding ? -slide->before : 0;
    const int64_t stop = slide->extent + (with_padding ? slide->after : 0);
    return (Cells){origin, cells_before(slide, origin, start), cells_before(slide, origin, stop)};
}

uint32_t assay_slide_needs(const Slide *slides) {
    uint32_t needs = 0;
    for (int32_t axis = 0; axis < 2; axis++) {
        const Slide *slide = &slides[axis];
        needs |= slide->dilation > 1 ? ASSAY_CAN_DILATION : 0;
        needs |=
            slide->before >= reach(slide) || slide->after >= reach(slide) ? ASSAY_CAN_WIDE_PAD : 0;
    }
    return needs;
}
