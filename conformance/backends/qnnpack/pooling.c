/* Pooling. A global average, which also serves a mean, has an operator of its own; a global maximum
 * is one large window. */
#include "assay/pooling.h"

#include <math.h>

#include "conformance/backends/qnnpack/adapter.h"

static const assay_pooling_params *params_of(const Job *job) {
    return job->problem->params;
}

static const char *measure_window(Job *job) {
    for (int32_t axis = 0; axis < 2; axis++) {
        job->fixed.window[axis] = (uint32_t)pooling_window(job->problem, axis);
    }
    return measure_images(job, params_of(job)->pad);
}

static const char *measure_global(Job *job) {
    return params_of(job)->global ? measure_last_axis(job) : "the window is not global";
}

static const char *measure_mean(Job *job) {
    AxisRun reduced;
    return find_reduced_run(job->problem, &reduced) ? measure_rows_from(job, reduced.end)
                                                    : "QNNPACK averages neighbouring axes only";
}

#define WINDOW(job, p)                                                                             \
    (p)->pad[0], (p)->pad[2], (job)->fixed.window[0], (job)->fixed.window[1], (p)->stride[0],      \
        (p)->stride[1]
#define AVERAGE(job, limits)                                                                       \
    (job)->fixed.channels, ZERO_AND_SCALE((job)->problem->in[0]),                                  \
        ZERO_AND_SCALE((job)->problem->out), LIMITS(job, limits), 0, &(job)->op

static Status create_maximum(Job *job) {
    const assay_pooling_params *p = params_of(job);
    return pytorch_qnnp_create_max_pooling2d_nhwc_u8(WINDOW(job, p), p->dilation[0], p->dilation[1],
                                                     job->fixed.channels, LIMITS(job, p->clamp), 0,
                                                     &job->op);
}

static Status create_average(Job *job) {
    const assay_pooling_params *p = params_of(job);
    return pytorch_qnnp_create_average_pooling2d_nhwc_q8(WINDOW(job, p), AVERAGE(job, p->clamp));
}

static Status create_global(Job *job) {
    return pytorch_qnnp_create_global_average_pooling_nwc_q8(AVERAGE(job, params_of(job)->clamp));
}

static Status create_mean(Job *job) {
    static const float unlimited[] = {-INFINITY, INFINITY};
    return pytorch_qnnp_create_global_average_pooling_nwc_q8(AVERAGE(job, unlimited));
}

static Status run_global(const Job *job) {
    const assay_tensor *out = &job->problem->out;
    const size_t images = (size_t)assay_tensor_count(out) / job->fixed.channels;
    return run_after(job, pytorch_qnnp_setup_global_average_pooling_nwc_q8(
                              job->op, images, job->rows / images, job->problem->in[0].data,
                              job->x_stride, out->data, job->out_stride));
}

#define WIDE_RATIO "a ratio of scales outside 2^-8 to 2^8"
#define GLOBAL(measure_, create_)                                                                  \
    .name = "global_average_pooling_nwc_q8", .measure = (measure_), .create = (create_),           \
    .run = run_global, .refuses = WIDE_RATIO, .rounding = ASSAY_ROUND_FP32

static const Binding maximum = {
    .name = "max_pooling2d_nhwc_u8",
    .measure = measure_window,
    .create = create_maximum,
    .run = run_images,
    .set_up_images = pytorch_qnnp_setup_max_pooling2d_nhwc_u8,
    .refuses = "a window of one cell",
};
static const Binding average = {
    .name = "average_pooling2d_nhwc_q8",
    .measure = measure_window,
    .create = create_average,
    .run = run_images,
    .set_up_images = pytorch_qnnp_setup_average_pooling2d_nhwc_q8,
    .refuses = "a window of one cell, and " WIDE_RATIO,
    .rounding = ASSAY_ROUND_FP32,
};
static const Binding global = {GLOBAL(measure_global, create_global)};
static const Binding mean = {GLOBAL(measure_mean, create_mean)};

#define OFFERED                                                                                    \
    (ASSAY_CAN_STRIDES | ASSAY_CAN_WIDE_PAD | ASSAY_CAN_UNIT_WINDOW | ASSAY_CAN_ONE_VALUE)
#define ANY_SCALE (ASSAY_CAN_RESCALE | ASSAY_CAN_WIDE_SCALE)

const assay_kernel pooling_kernels[] = {
    {"max_pool", "qu8", OFFERED | ASSAY_CAN_DILATION, &operator_steps, &maximum},
    {"avg_pool", "qu8", OFFERED | ANY_SCALE, &operator_steps, &global},
    {"avg_pool", "qu8", OFFERED | ANY_SCALE, &operator_steps, &average},
    {"reduce_mean", "qu8", ASSAY_CAN_STRIDES | ASSAY_CAN_OUTER_AXIS | ANY_SCALE, &operator_steps,
     &mean},
    {0},
};
