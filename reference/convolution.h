/* The windows of a convolution. */
#ifndef REFERENCE_CONVOLUTION_H
#define REFERENCE_CONVOLUTION_H

#include "reference/products.h"
#include "reference/slide.h"

typedef struct {
    Slide slides[2];
    int64_t depth;    /* the input channels of one group */
    int64_t channels; /* of the output */
} Geometry;

/* The window of one output pixel. Its cells are numbered row by row. */
typedef struct {
    const Geometry *geometry;
    bool transposed;
    const int64_t *at; /* the output's coordinates */
} Patch;

static inline int64_t cell_count(const Geometry *g) {
    return g->slides[0].window * g->slides[1].window;
}

/* The weights of a cell, from input channel 0 and output channel o. */
static inline const float *weights_at(const assay_oracle *oracle, const Geometry *g, int64_t cell,
                                      int64_t o) {
    return ((const Weights *)oracle->prepared)->values + cell * g->depth * g->channels + o;
}

/* LIN-9: replaces the magnitudes and the profile of some terms with those of their tile. They are of one
 * group, and of the outputs from `first_output`. */
void assay_measure_tile(const assay_oracle *oracle, const Patch *patch, int64_t first_input,
                        int64_t first_output, const Terms *terms);

/* LIN-9: takes such sums to the output. */
void assay_settle_winograd(const assay_oracle *oracle, const Geometry *g, const Dots *dots,
                           int64_t count, Intervals *intervals);

#endif
