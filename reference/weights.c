/* Repacking the second input of a linear operator. */
#include <stdlib.h>

#include "reference/products.h"

#define LINE 64 /* the bytes of a cache line */

/* Few enough that the cache keeps a line of each, however far apart they lie in the input. */
#define COLUMNS_AT_ONCE 64

/* Repacking a weight takes about as long as this many multiply-adds. */
#define PACKING_COST 16

typedef struct {
    const assay_oracle *oracle;
    const assay_tensor *view;
    Weights *weights;
} Packing;

/* Neighbouring columns of one matrix. */
static STAGE void pack_columns(const Packing *packing, int64_t matrix, int64_t column,
                               int64_t count) {
    const assay_oracle *oracle = LOCAL(packing->oracle);
    const Weights weights = *packing->weights;
    assay_tensor part = *packing->view;
    const int32_t last = part.rank - 1;
    part.data = (char *)part.data + column * part.strides[last];
    part.shape[last] = count;
    double zeros[COLUMNS_AT_ONCE];
    double profiles[PROFILE_ROWS * COLUMNS_AT_ONCE];
    for (int64_t i = 0; i < count; i++) {
        zeros[i] = assay_tensor_zero(&part, column + i);
        put_profile(profiles, COLUMNS_AT_ONCE, i, EMPTY_PROFILE);
    }
    float *row = weights.values + matrix * weights.depth * weights.columns + column;
    FOR_EACH_RUN(run, &part, matrix * weights.depth * count, weights.depth * count) {
        double values[COLUMNS_AT_ONCE];
        float *packed = row + run.done / count * weights.columns;
        assay_load(part.type, assay_tensor_at(&part, run.at), part.strides[last], count, values);
        FOR_EACH(i, count) {
            const double value = values[i] - zeros[i];
            packed[i] = (float)value;
            profile_add_at(oracle, profiles, COLUMNS_AT_ONCE, i, value);
        }
    }
    for (int64_t i = 0; i < count; i++) {
        put_profile(weights.profiles, weights.pitch, matrix * weights.columns + column + i,
                    profile_at(profiles, COLUMNS_AT_ONCE, i));
    }
}

static void pack(void *context, int64_t first, int64_t count) {
    const Packing *packing = context;
    const int64_t columns = packing->weights->columns;
    const assay_tensor all = {.rank = 2, .shape = {packing->weights->pitch / columns, columns}};
    for (Run run = first_run(&all, first, count, COLUMNS_AT_ONCE); run.count;
         next_run(&all, &run)) {
        pack_columns(packing, run.at[0], run.at[1], run.count);
    }
}

Weights *assay_pack_weights(const assay_oracle *oracle, const assay_tensor *view, int64_t depth) {
    const int64_t count = assay_tensor_count(view);
    const int64_t pitch = count / depth;
    /* The header takes one line, then come the values, and then the profiles. */
    const int64_t lines = 1 + (count * (int64_t)sizeof(float) + LINE - 1) / LINE;
    const double size = (double)lines * LINE + (double)pitch * sizeof(Profile);
    Weights *weights = size < (double)(SIZE_MAX / 2)
                           ? aligned_alloc(LINE, ((size_t)size + LINE - 1) / LINE * LINE)
                           : NULL;
    if (weights) {
        char *start = (char *)weights;
        *weights = (Weights){depth, view->shape[view->rank - 1], pitch,
                             (double *)(start + lines * LINE), (float *)(start + LINE)};
        oracle->for_each(pitch, depth * PACKING_COST, oracle->threads, pack,
                         &(Packing){oracle, view, weights});
    }
    return weights;
}
