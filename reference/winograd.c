/* The bound of a convolution that is declared to use Winograd's transforms (LIN-9). */
#include "reference/convolution.h"

/* How far from its window the cells of a tile can lie. */
#define TILE_REACH 4

/* The largest magnitudes of the `count` channels from `first` over some rows and columns of an image. */
static STAGE void survey(const assay_oracle *shared, int64_t image, const int64_t *from,
                         const int64_t *to, int64_t first, int64_t count, Profile *profile,
                         double *largest) {
    const assay_oracle *oracle = LOCAL(shared);
    memset(largest, 0, (size_t)count * sizeof *largest);
    for (int64_t row = from[0]; row <= to[0]; row++) {
        for (int64_t column = from[1]; column <= to[1]; column++) {
            PER_OUTPUT(double, x);
            load_run(&shared->problem.in[0], (int64_t[]){image, row, column, first}, count, x);
            profile_add_all(oracle, profile, x, count);
            FOR_EACH(c, count) {
                largest[c] = greater(largest[c], fabs(x[c]));
            }
        }
    }
}

void assay_measure_tile(const assay_oracle *oracle, const Patch *patch, int64_t first_input,
                        int64_t first_output, const Terms *terms) {
    const Geometry *g = patch->geometry;
    int64_t from[2];
    int64_t to[2];
    for (int32_t axis = 0; axis < 2; axis++) {
        const Slide *slide = &g->slides[axis];
        /* A deconvolution is a convolution of pixels that are spread a stride apart. */
        const int64_t extra = (slide->window - 1) * slide->dilation;
        const int64_t spread = patch->transposed ? slide->stride : 1;
        const int64_t origin = patch->transposed
                                   ? patch->at[1 + axis] + slide->before - extra
                                   : patch->at[1 + axis] * slide->stride - slide->before;
        from[axis] = origin > TILE_REACH ? (origin - TILE_REACH + spread - 1) / spread : 0;
        to[axis] = lesser_count(slide->extent - 1, (origin + extra + TILE_REACH) / spread);
    }
    const int64_t count = terms->count;
    double *magnitude = terms->dots->magnitude + terms->start;
    memset(magnitude, 0, (size_t)count * sizeof *magnitude);
    Profile profile = EMPTY_PROFILE;
    PER_OUTPUT(double, largest);
    for (int64_t c = 0; c < g->depth; c++) {
        if (c % BATCH == 0) {
            survey(oracle, patch->at[0], from, to, first_input + c,
                   lesser_count(BATCH, g->depth - c), &profile, largest);
        }
        for (int64_t cell = 0; cell < cell_count(g); cell++) {
            const float *w = weights_at(oracle, g, cell, first_output) + c * g->channels;
            FOR_EACH(o, count) {
                magnitude[o] += largest[c % BATCH] * fabsf(w[o]);
            }
        }
    }
    for (int64_t o = 0; o < count; o++) {
        put_profile(terms->dots->x, BATCH, terms->start + o, profile);
    }
}

/* How much the transforms can magnify, and the roundings on a path through them. */
typedef struct {
    double whole;
    double input;
    double output;
    double roundings;
} Transforms;

static Sum transformed(const assay_oracle *oracle, const Geometry *g, Sum sum, double largest_x,
                       double largest_w) {
    const Transforms t = oracle->declarations.winograd == 4
                             ? (Transforms){88.0 * 88 / 9, 100, 361, 24}
                             : (Transforms){16, 4, 9, 10};
    const double channels = (double)g->depth;
    const double inputs = t.input * largest_x;
    const double weights = (double)cell_count(g) * largest_w;
    sum.magnitude *= t.whole;
    sum.ceiling = greater(sum.ceiling * t.whole, greater(inputs, weights));
    sum.terms = channels * greater(1, (double)cell_count(g) / t.whole);
    sum.roundings += t.roundings;
    sum.flushed +=
        t.output * channels * t.roundings * underflow_error(oracle) * (1 + inputs + weights);
    sum.grain = 0;
    return sum;
}

void assay_settle_winograd(const assay_oracle *oracle, const Geometry *g, const Dots *dots,
                           int64_t count, Intervals *intervals) {
    for (int64_t i = 0; i < count; i++) {
        Sum sum =
            transformed(oracle, g, dot_at(oracle, dots, i), profile_at(dots->x, BATCH, i).largest,
                        profile_at(dots->w, BATCH, i).largest);
        const bool special = sum.special > 0;
        sum_add(oracle, &sum, dots->bias[i]);
        put(intervals, i,
            special ? anything(sum.value, "LIN-9") : sum_interval(oracle, &sum, "LIN-9"));
    }
    assay_settle_floats(oracle, count, intervals);
}
