/* Pooling and reductions: each output gathers a group of inputs and folds it. */
#include <stdlib.h>

#include "conformance/faults/honest_kernel.h"

typedef double Fold(const Job *job, double *terms, int64_t count, float divisor);

static double maximum(const Job *job, double *terms, int64_t count, float divisor) {
    (void)divisor;
    double top = count ? terms[0] : 0;
    for (int64_t i = 1; i < count; i++) {
        top = terms[i] > top || isnan(terms[i]) ? terms[i] : top;
    }
    return assay_type_is_quantized(job->problem->out.type) ? honest_rescale(job, 0, top) : top;
}

static double total(const Job *job, double *terms, int64_t count, float divisor) {
    (void)divisor;
    if (job->real) {
        return honest_sum(job->style, 0, terms, NULL, count);
    }
    const double sum = (double)honest_integer_sum(terms, NULL, count);
    return job->problem->out.type == ASSAY_S32 ? sum : honest_rescale(job, 0, sum);
}

static double mean(const Job *job, double *terms, int64_t count, float divisor) {
    if (job->real) {
        return honest_mean(job->style, terms, count, divisor);
    }
    const int64_t sum = honest_integer_sum(terms, NULL, count);
    const float from = input_scale(job, 0);
    const float to = output_scale(job);
    if (job->style->through_float) {
        return honest_result(job, divide(job->style, (float)sum, divisor) * from);
    }
    return honest_scale(job, sum, honest_ratio(from / (to * divisor), (double)from / to / divisor));
}

static double root_mean_square(const Job *job, double *terms, int64_t count, float divisor) {
    for (int64_t i = 0; i < count; i++) {
        terms[i] = held(job->style, (float)terms[i] * (float)terms[i]);
    }
    return held(job->style, sqrtf(honest_mean(job->style, terms, count, divisor)));
}

static Fold *fold_of(const Job *job) {
    return strstr(job->problem->op, "max") ? maximum
           : is_op(job, "reduce_sum")      ? total
           : is_op(job, "l2_pool")         ? root_mean_square
                                           : mean;
}

/* The real cells of a window on one axis, and how many the divisor counts. */
typedef struct {
    int64_t first;
    int64_t step;
    int64_t real;
    int64_t counted;
} Cells;

static Cells cells_of(const assay_pooling_params *p, int64_t axis, int64_t extent, int64_t output) {
    if (p->global) {
        return (Cells){0, 1, extent, extent};
    }
    Cells cells = {.step = p->dilation[axis]};
    for (int64_t i = 0; i < p->window[axis]; i++) {
        const int64_t at = output * p->stride[axis] - p->pad[2 * axis] + i * cells.step;
        const bool real = at >= 0 && at < extent;
        cells.first = cells.real ? cells.first : at;
        cells.real += real;
        cells.counted += p->exclude_pad ? real : at < extent + p->pad[2 * axis + 1];
    }
    return cells;
}

bool honest_pooling(Job *job) {
    const assay_pooling_params *params = job->problem->params;
    const int64_t *x = job->problem->in[0].shape;
    Fold *const fold = fold_of(job);
    double *terms = calloc((size_t)(x[1] * x[2]), sizeof *terms);
    if (!terms) {
        return false;
    }
    fuse_clamp(job, params->clamp);
    for (int64_t pixel = 0; pixel < job->count; pixel += x[3]) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(&job->problem->out, pixel, at);
        const Cells rows = cells_of(params, 0, x[1], at[1]);
        const Cells columns = cells_of(params, 1, x[2], at[2]);
        for (int64_t c = 0; c < x[3]; c++) {
            int64_t count = 0;
            for (int64_t v = 0; v < rows.real; v++) {
                const int64_t row = (at[0] * x[1] + rows.first + v * rows.step) * x[2];
                for (int64_t u = 0; u < columns.real; u++) {
                    terms[count++] =
                        job->in[0][(row + columns.first + u * columns.step) * x[3] + c];
                }
            }
            job->out[pixel + c] =
                fold(job, terms, count, fmaxf(1, (float)(rows.counted * columns.counted)));
        }
    }
    free(terms);
    return true;
}

bool honest_reduction(Job *job) {
    const assay_tensor *x = &job->problem->in[0];
    const int64_t size = assay_tensor_count(x) / job->count;
    Fold *const fold = fold_of(job);
    double *groups = calloc((size_t)(size * job->count), sizeof *groups);
    int64_t *filled = calloc((size_t)job->count, sizeof *filled);
    const bool ready = groups && filled;
    for (int64_t i = 0; ready && i < size * job->count; i++) {
        const int64_t group = honest_broadcast(&job->problem->out, x, 0, i);
        groups[group * size + filled[group]++] = job->in[0][i];
    }
    for (int64_t i = 0; ready && i < job->count; i++) {
        job->out[i] = fold(job, groups + i * size, size, (float)size);
    }
    free(groups);
    free(filled);
    return ready;
}
