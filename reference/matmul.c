/* matmul and fully_connected. */
#include "reference/products.h"

static bool matmul_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const assay_tensor *x = &problem->in[0];
    const assay_tensor *y = &problem->in[1];
    if (x->rank < 2 || y->rank < 2 || x->shape[x->rank - 1] != y->shape[y->rank - 2]) {
        return FAIL(error, "matmul takes x of M x K and y of K x N, not %s and %s",
                    assay_shape_text(x).text, assay_shape_text(y).text);
    }
    if (y->rank > 2 && is_per_channel(y)) {
        return FAIL(error, "a y with more than two axes takes one scale and one zero point");
    }
    if (!assay_broadcast_shape(x, y, 2, out, error)) {
        return false;
    }
    out->shape[out->rank - 2] = x->shape[x->rank - 2];
    out->shape[out->rank - 1] = y->shape[y->rank - 1];
    return assay_check_output_stage(problem, out->shape[out->rank - 1], error);
}

static bool fully_connected_shape(const assay_problem *problem, assay_tensor *out,
                                  assay_error *error) {
    const assay_tensor *x = &problem->in[0];
    const assay_tensor *w = &problem->in[1];
    if (x->shape[1] != w->shape[1]) {
        return FAIL(error, "fully_connected takes x of M x K and w of N x K, not %s and %s",
                    assay_shape_text(x).text, assay_shape_text(w).text);
    }
    *out = (assay_tensor){.rank = 2, .shape = {x->shape[0], w->shape[0]}};
    return assay_check_output_stage(problem, w->shape[0], error);
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    traits->terms = problem->in[0].shape[problem->in[0].rank - 1];
    traits->needs |=
        assay_output_stage_needs(problem) | (problem->out.rank > 2 ? ASSAY_CAN_BATCH : 0);
}

static void *pack_y(const assay_oracle *oracle) {
    const assay_tensor *y = &oracle->problem.in[1];
    return assay_pack_weights(oracle, y, y->shape[y->rank - 2]);
}

static void *pack_transposed_w(const assay_oracle *oracle) {
    const assay_tensor *w = &oracle->problem.in[1];
    assay_tensor view = *w;
    for (int32_t axis = 0; axis < 2; axis++) {
        view.shape[axis] = w->shape[1 - axis];
        view.strides[axis] = w->strides[1 - axis];
    }
    return assay_pack_weights(oracle, &view, view.shape[0]);
}

/* Which of y's matrices the output at `at` uses. */
static int64_t matrix_at(const assay_tensor *y, int32_t rank, const int64_t *at) {
    int64_t matrix = 0;
    for (int32_t axis = 0; axis < y->rank - 2; axis++) {
        matrix = matrix * y->shape[axis] + at[axis + rank - y->rank] % y->shape[axis];
    }
    return matrix;
}

static void evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                     Intervals *intervals) {
    const Weights *weights = oracle->prepared;
    const assay_tensor *out = &oracle->problem.out;
    const assay_tensor x = assay_broadcast_view(&oracle->problem.in[0], out, 2);
    Dots dots;
    FOR_EACH_RUN(run, out, first, count) {
        const int64_t matrix = matrix_at(&oracle->problem.in[1], out->rank, run.at);
        const float *y = weights->values + matrix * weights->depth * weights->columns;
        int64_t row[ASSAY_MAX_RANK];
        memcpy(row, run.at, sizeof row);
        row[out->rank - 1] = 0;
        Terms terms;
        assay_dots_start(oracle, &dots, &run, matrix, NULL);
        assay_terms_start(&terms, &dots, run.done, run.count);
        assay_terms_add(oracle, &terms, &x, assay_tensor_at(&x, row), weights->depth,
                        y + run.at[out->rank - 1]);
        assay_terms_finish(oracle, &terms);
    }
    assay_dots_settle(oracle, &dots, count, intervals);
}

const assay_method assay_matmul_method = {
    .shape = matmul_shape,
    .quantization = assay_sum_quantization,
    .describe = describe,
    .prepare = pack_y,
    .evaluate = evaluate,
};

const assay_method assay_fully_connected_method = {
    .shape = fully_connected_shape,
    .quantization = assay_sum_quantization,
    .describe = describe,
    .prepare = pack_transposed_w,
    .evaluate = evaluate,
};
