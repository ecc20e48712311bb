/* Pooling. The caller gives the output's extents, so ceiling mode needs no argument. */
#include "assay/pooling.h"

#include <nnacl/fp32/pooling_fp32.h>

#include "conformance/backends/nnacl/adapter.h"

typedef struct {
    Function function;
    int (*pool)(const float *x, float *out, const PoolingParameter *window,
                const PoolingComputeParam *sizes, int thread, int threads);
} Pooling;

static const char *check_average(const assay_problem *problem) {
    const assay_pooling_params *p = problem->params;
    for (int32_t axis = 0; axis < 2; axis++) {
        const int32_t *pad = p->pad + (ptrdiff_t)2 * axis;
        const int64_t last_start = (problem->out.shape[1 + axis] - 1) * p->stride[axis] - pad[0];
        if ((pad[0] || pad[1]) && !p->exclude_pad) {
            return "nnacl's average never counts padding";
        }
        if (pad[0] >= pooling_window(problem, axis) ||
            last_start >= problem->in[0].shape[1 + axis]) {
            return "nnacl refuses to average a window that has no real cell";
        }
    }
    return NULL;
}

static int call_pooling(const assay_problem *problem, const void *row) {
    const assay_pooling_params *p = problem->params;
    int x[4];
    int out[4];
    list_extents(&problem->in[0], x);
    list_extents(&problem->out, out);
    const PoolingComputeParam sizes = {
        .input_batch_ = x[0],
        .input_h_ = x[1],
        .input_w_ = x[2],
        .input_channel_ = x[3],
        .output_batch_ = out[0],
        .output_h_ = out[1],
        .output_w_ = out[2],
        .output_channel_ = out[3],
        .window_h_ = (int)pooling_window(problem, 0),
        .window_w_ = (int)pooling_window(problem, 1),
        .minf = p->clamp[0],
        .maxf = p->clamp[1],
    };
    const PoolingParameter window = {
        .window_h_ = sizes.window_h_,
        .window_w_ = sizes.window_w_,
        .stride_h_ = p->stride[0],
        .stride_w_ = p->stride[1],
        .pad_u_ = p->pad[0],
        .pad_d_ = p->pad[1],
        .pad_l_ = p->pad[2],
        .pad_r_ = p->pad[3],
    };
    return ((const Pooling *)row)
        ->pool(problem->in[0].data, problem->out.data, &window, &sizes, 0, 1);
}

static const Pooling maximum = {{"MaxPooling", NULL, call_pooling}, MaxPooling};
static const Pooling average = {{"AvgPooling", check_average, call_pooling}, AvgPooling};

#define OFFERED (ASSAY_CAN_CEIL | ASSAY_CAN_WIDE_PAD | ASSAY_CAN_UNIT_WINDOW | ASSAY_CAN_ONE_VALUE)

const assay_kernel pooling_kernels[] = {
    {"max_pool", "f32", OFFERED, &function_steps, &maximum},
    {"avg_pool", "f32", OFFERED | ASSAY_CAN_EXCLUDE_PAD, &function_steps, &average},
    {0},
};
