/* Convolutions and matrix products, as one dot product for each output. */
#include <stdlib.h>

#include "conformance/faults/honest_kernel.h"

static double dot(const Job *job, int64_t channel, const double *x, const double *w,
                  int64_t count) {
    const assay_linear_params *params = job->problem->params;
    const double bias = job->in[2] ? job->in[2][channel] : 0;
    if (job->real) {
        return honest_sum(job->style, (float)bias, x, w, count);
    }
    const int64_t sum = honest_integer_sum(x, w, count) + (int64_t)bias;
    if (job->problem->out.type == ASSAY_S32) {
        return (double)sum;
    }
    if (params->multiplier) {
        return honest_scale(job, sum, (assay_multiplier){params->multiplier, params->shift});
    }
    const float sx = input_scale(job, 0);
    const float sw = assay_tensor_scale(&job->problem->in[1], channel);
    if (job->style->through_float) {
        return honest_result(job, (float)sum * (sx * sw));
    }
    return honest_scale(
        job, sum, honest_ratio(sx * sw / output_scale(job), (double)sx * sw / output_scale(job)));
}

typedef struct {
    const assay_linear_params *params;
    const int64_t *x;
    bool transposed;
    bool depthwise;
    int64_t window[2];
    int64_t depth; /* the input channels of a group */
    int64_t channels;
} Convolution;

/* The input row or column that a cell of the window meets, or -1. */
static int64_t source(const Convolution *c, int64_t axis, int64_t output, int64_t cell) {
    const int64_t stride = c->params->stride[axis];
    const int64_t offset = cell * c->params->dilation[axis] - c->params->pad[2 * axis];
    if (c->transposed && (output - offset) % stride) {
        return -1;
    }
    const int64_t at = c->transposed ? (output - offset) / stride : output * stride + offset;
    return at >= 0 && at < c->x[1 + axis] ? at : -1;
}

/* For each cell of an output pixel's window, the index of its first input, or -1 over padding. */
static void find_cells(const Convolution *c, const int64_t *at, int64_t *cells) {
    for (int64_t v = 0; v < c->window[0]; v++) {
        const int64_t row = source(c, 0, at[1], v);
        for (int64_t u = 0; u < c->window[1]; u++) {
            const int64_t column = source(c, 1, at[2], u);
            *cells++ =
                row < 0 || column < 0 ? -1 : ((at[0] * c->x[1] + row) * c->x[2] + column) * c->x[3];
        }
    }
}

static double convolve(const Job *job, const Convolution *c, const int64_t *cells, int64_t o,
                       double *x, double *w) {
    const int64_t cell_count = c->window[0] * c->window[1];
    const int64_t first = o / (c->channels / (c->x[3] / c->depth)) * c->depth;
    int64_t count = 0;
    for (int64_t cell = 0; cell < cell_count; cell++) {
        const bool padding = cells[cell] < 0;
        const double *weights = job->in[1] + (c->depthwise ? cell * c->channels + o
                                                           : (o * cell_count + cell) * c->depth);
        for (int64_t i = 0; i < c->depth && (!padding || job->style->im2col); i++) {
            x[count] = padding ? 0 : job->in[0][cells[cell] + first + i];
            w[count++] = weights[i];
        }
    }
    return dot(job, o, x, w, count);
}

bool honest_convolution(Job *job) {
    const assay_problem *p = job->problem;
    const bool depthwise = p->in[1].rank == 3;
    const int64_t *shape = p->in[1].shape + !depthwise;
    const Convolution c = {p->params,      p->in[0].shape,       is_op(job, "deconv2d"),
                           depthwise,      {shape[0], shape[1]}, depthwise ? 1 : shape[2],
                           p->out.shape[3]};
    const size_t terms = (size_t)(shape[0] * shape[1] * c.depth);
    int64_t *cells = calloc(terms, sizeof *cells);
    double *factors = calloc(2 * terms, sizeof *factors);
    const bool ready = cells && factors;
    fuse_clamp(job, c.params->clamp);
    for (int64_t pixel = 0; ready && pixel < job->count; pixel += c.channels) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(&p->out, pixel, at);
        find_cells(&c, at, cells);
        for (int64_t o = 0; o < c.channels; o++) {
            job->out[pixel + o] = convolve(job, &c, cells, o, factors, factors + terms);
        }
    }
    free(cells);
    free(factors);
    return ready;
}

bool honest_product(Job *job) {
    const assay_problem *p = job->problem;
    const int64_t rows = p->out.shape[p->out.rank - 2];
    const int64_t columns = p->out.shape[p->out.rank - 1];
    const int64_t depth = p->in[0].shape[p->in[0].rank - 1];
    const bool by_rows = is_op(job, "fully_connected");
    double *column = calloc((size_t)depth, sizeof *column);
    if (!column) {
        return false;
    }
    fuse_clamp(job, ((const assay_linear_params *)p->params)->clamp);
    for (int64_t batch = 0; batch < job->count / (rows * columns); batch++) {
        const double *x =
            job->in[0] + honest_broadcast(&p->in[0], &p->out, 2, batch) * rows * depth;
        const double *w =
            job->in[1] + honest_broadcast(&p->in[1], &p->out, 2, batch) * columns * depth;
        for (int64_t j = 0; j < columns; j++) {
            for (int64_t k = 0; k < depth; k++) {
                column[k] = w[by_rows ? j * depth + k : k * columns + j];
            }
            for (int64_t i = 0; i < rows; i++) {
                job->out[(batch * rows + i) * columns + j] =
                    dot(job, j, x + i * depth, column, depth);
            }
        }
    }
    free(column);
    return true;
}
