/* 3 x 3 convolutions by Winograd's F(2x2,3x3) and F(4x4,3x3), with the points 0, ±1, ±2 and ∞. */
#include <stdlib.h>

#include "conformance/faults/honest_kernel.h"

#define SIDE 6

typedef struct {
    float at[SIDE][SIDE];
} Matrix;

typedef struct {
    Matrix input;
    Matrix weights;
    Matrix output;
} Transforms;

static const Transforms two_by_two = {
    {{{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, 1, 0, -1}}},
    {{{1, 0, 0}, {0.5F, 0.5F, 0.5F}, {0.5F, -0.5F, 0.5F}, {0, 0, 1}}},
    {{{1, 1, 1, 0}, {0, 1, -1, -1}}},
};

static const Transforms four_by_four = {
    {{{4, 0, -5, 0, 1, 0},
      {0, -4, -4, 1, 1, 0},
      {0, 4, -4, -1, 1, 0},
      {0, -2, -1, 2, 1, 0},
      {0, 2, -1, -2, 1, 0},
      {0, 4, 0, -5, 0, 1}}},
    {{{0.25F, 0, 0},
      {-1.F / 6, -1.F / 6, -1.F / 6},
      {-1.F / 6, 1.F / 6, -1.F / 6},
      {1.F / 24, 1.F / 12, 1.F / 6},
      {1.F / 24, -1.F / 12, 1.F / 6},
      {0, 0, 1}}},
    {{{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}}},
};

/* T times the transpose of M. */
static Matrix one_side(const Matrix *t, const Matrix *m) {
    Matrix product = {0};
    for (int32_t i = 0; i < SIDE; i++) {
        for (int32_t k = 0; k < SIDE; k++) {
            for (int32_t j = 0; t->at[i][k] != 0 && j < SIDE; j++) {
                product.at[i][j] += t->at[i][k] * m->at[j][k];
            }
        }
    }
    return product;
}

static Matrix transform(const Matrix *t, const Matrix *m) {
    const Matrix half = one_side(t, m);
    return one_side(t, &half);
}

/* The `side` x `side` cells of one channel of an image from a corner, with 0 outside the image. */
static Matrix cut(const double *image, const int64_t *shape, int64_t top, int64_t left,
                  int32_t side) {
    Matrix cells = {0};
    for (int64_t row = top < 0 ? 0 : top; row < top + side && row < shape[1]; row++) {
        for (int64_t at = left < 0 ? 0 : left; at < left + side && at < shape[2]; at++) {
            cells.at[row - top][at - left] = (float)image[(row * shape[2] + at) * shape[3]];
        }
    }
    return cells;
}

/* The tile of outputs from the coordinates `at`, in one channel. */
static void finish_tile(const Job *job, const Transforms *t, const Matrix *x, const Matrix *w,
                        const int64_t *at) {
    const int64_t *out = job->problem->out.shape;
    Matrix sum = {0};
    for (int64_t c = 0; c < job->problem->in[1].shape[3]; c++) {
        for (int32_t i = 0; i < SIDE; i++) {
            for (int32_t j = 0; j < SIDE; j++) {
                sum.at[i][j] += x[c].at[i][j] * w[c].at[i][j];
            }
        }
    }
    const Matrix y = transform(&t->output, &sum);
    const float bias = job->in[2] ? (float)job->in[2][at[3]] : 0;
    for (int32_t i = 0; i < job->style->tile && at[1] + i < out[1]; i++) {
        for (int32_t j = 0; j < job->style->tile && at[2] + j < out[2]; j++) {
            job->out[((at[0] * out[1] + at[1] + i) * out[2] + at[2] + j) * out[3] + at[3]] =
                y.at[i][j] + bias;
        }
    }
}

bool honest_winograd(Job *job) {
    const assay_linear_params *params = job->problem->params;
    const int32_t tile = job->style->tile;
    const Transforms *t = tile == 2 ? &two_by_two : &four_by_four;
    const int64_t *x = job->problem->in[0].shape;
    const int64_t *w = job->problem->in[1].shape;
    Matrix *inputs = calloc((size_t)(x[3] + w[0] * w[3]), sizeof *inputs);
    if (!inputs) {
        return false;
    }
    fuse_clamp(job, params->clamp);
    Matrix *weights = inputs + x[3];
    for (int64_t i = 0; i < w[0] * w[3]; i++) {
        const Matrix cells = cut(job->in[1] + i / w[3] * 9 * w[3] + i % w[3], w, 0, 0, 3);
        weights[i] = transform(&t->weights, &cells);
    }
    for (int64_t pixel = 0; pixel < job->count; pixel += w[0]) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(&job->problem->out, pixel, at);
        if (at[1] % tile || at[2] % tile) {
            continue;
        }
        for (int64_t c = 0; c < x[3]; c++) {
            const Matrix cells = cut(job->in[0] + at[0] * x[1] * x[2] * x[3] + c, x,
                                     at[1] - params->pad[0], at[2] - params->pad[2], tile + 2);
            inputs[c] = transform(&t->input, &cells);
        }
        for (; at[3] < w[0]; at[3]++) {
            const int64_t group = at[3] * params->groups / w[0];
            finish_tile(job, t, inputs + group * w[3], weights + at[3] * w[3], at);
        }
    }
    free(inputs);
    return true;
}
