/* The operators that take rows: activations, softmax, channel shuffle and add. */
#include <math.h>
#include <string.h>

#include "assay/activation.h"
#include "assay/elementwise.h"
#include "assay/movement.h"
#include "conformance/backends/qnnpack/adapter.h"

/* Any split of the axes into rows will do. The last axis comes first, as in a network. */
static const char *measure_elements(Job *job) {
    const assay_tensor *y = &job->problem->in[1];
    for (int32_t first = job->problem->out.rank - 1; first >= 0; first--) {
        job->y_stride = y->type == ASSAY_ABSENT ? 1 : (size_t)row_pitch(y, first);
        if (!measure_rows_from(job, first) && job->y_stride) {
            return NULL;
        }
    }
    return "QNNPACK takes gaps on one axis only";
}

static const char *measure_add(Job *job) {
    const assay_tensor *in = job->problem->in;
    return in[0].rank == in[1].rank &&
                   memcmp(in[0].shape, in[1].shape, in[0].rank * sizeof *in[0].shape) == 0
               ? measure_elements(job)
               : "QNNPACK does not broadcast";
}

static Status create_clamp(Job *job) {
    const assay_activation_params *params = job->problem->params;
    const char *op = job->problem->op;
    const float limits[] = {
        strcmp(op, "lu_brelu") == 0 ? params->min : 0,
        strcmp(op, "relu") == 0 ? INFINITY : (strcmp(op, "relu6") == 0 ? 6 : params->max),
    };
    return pytorch_qnnp_create_clamp_nc_u8(job->fixed.channels, LIMITS(job, limits), 0, &job->op);
}

static Status create_table(Job *job) {
    return job->binding->create_table(job->fixed.channels, ZERO_AND_SCALE(job->problem->in[0]),
                                      ZERO_AND_SCALE(job->problem->out), 0, UINT8_MAX, 0, &job->op);
}

static Status create_softargmax(Job *job) {
    return pytorch_qnnp_create_softargmax_nc_q8(job->fixed.channels,
                                                job->problem->in[0].quantization.scale,
                                                ZERO_AND_SCALE(job->problem->out), 0, &job->op);
}

static Status create_shuffle(Job *job) {
    const assay_movement_params *params = job->problem->params;
    const size_t groups = (size_t)params->groups;
    return pytorch_qnnp_create_channel_shuffle_nc_x8(groups, job->fixed.channels / groups, 0,
                                                     &job->op);
}

static Status create_add(Job *job) {
    const assay_problem *problem = job->problem;
    const assay_elementwise_params *params = problem->params;
    return pytorch_qnnp_create_add_nc_q8(
        job->fixed.channels, ZERO_AND_SCALE(problem->in[0]), ZERO_AND_SCALE(problem->in[1]),
        ZERO_AND_SCALE(problem->out), LIMITS(job, params->clamp), 0, &job->op);
}

static Status run_rows(const Job *job) {
    return run_after(job, job->binding->set_up_rows(job->op, job->rows, job->problem->in[0].data,
                                                    job->x_stride, job->problem->out.data,
                                                    job->out_stride));
}

static Status run_add(const Job *job) {
    const assay_tensor *in = job->problem->in;
    return run_after(job, pytorch_qnnp_setup_add_nc_q8(job->op, job->rows, in[0].data,
                                                       job->x_stride, in[1].data, job->y_stride,
                                                       job->problem->out.data, job->out_stride));
}

#define ON_ROWS(function, measure_, create_)                                                       \
    .name = #function, .measure = (measure_), .create = (create_), .run = run_rows,                \
    .set_up_rows = pytorch_qnnp_setup_##function
#define TABLE(function, rounding_)                                                                 \
    ON_ROWS(function, measure_elements, create_table),                                             \
        .create_table = pytorch_qnnp_create_##function, .rounding = (rounding_)

static const Binding clamp = {ON_ROWS(clamp_nc_u8, measure_elements, create_clamp)};
static const Binding sigmoid = {TABLE(sigmoid_nc_q8, ASSAY_ROUND_FP32)};
static const Binding hyperbolic_tangent = {TABLE(tanh_nc_q8, ASSAY_ROUND_FP32_ZERO_FIRST)};
static const Binding hardsigmoid = {TABLE(hardsigmoid_nc_q8, ASSAY_ROUND_FP32)};
static const Binding hardswish = {TABLE(hardswish_nc_q8, ASSAY_ROUND_FP32_ZERO_FIRST)};
static const Binding softargmax = {ON_ROWS(softargmax_nc_q8, measure_last_axis, create_softargmax),
                                   .rounding = ASSAY_ROUND_RNDNU};
static const Binding shuffle = {ON_ROWS(channel_shuffle_nc_x8, measure_last_axis, create_shuffle),
                                .refuses = "a single group"};
static const Binding add = {
    .name = "add_nc_q8",
    .measure = measure_add,
    .create = create_add,
    .run = run_add,
    .refuses = "equal limits, and a ratio of scales outside 2^-14 to 2^8",
    .rounding = ASSAY_ROUND_QNNPACK_ADD,
};

#define LAYOUTS (ASSAY_CAN_STRIDES | ASSAY_CAN_INPLACE)

const assay_kernel row_kernels[] = {
    {"relu", "qu8", LAYOUTS | ASSAY_CAN_ONE_VALUE, &operator_steps, &clamp},
    {"relu6", "qu8", LAYOUTS | ASSAY_CAN_ONE_VALUE, &operator_steps, &clamp},
    {"brelu", "qu8", LAYOUTS | ASSAY_CAN_ONE_VALUE, &operator_steps, &clamp},
    {"lu_brelu", "qu8", LAYOUTS | ASSAY_CAN_ONE_VALUE, &operator_steps, &clamp},
    {"logistic", "qu8", LAYOUTS, &operator_steps, &sigmoid},
    {"tanh", "qu8", LAYOUTS, &operator_steps, &hyperbolic_tangent},
    {"hard_sigmoid", "qu8", LAYOUTS, &operator_steps, &hardsigmoid},
    {"hard_swish", "qu8", LAYOUTS | ASSAY_CAN_RESCALE, &operator_steps, &hardswish},
    {"softmax", "qu8", LAYOUTS, &operator_steps, &softargmax},
    {"channel_shuffle", "u8 s8 qu8 qs8", ASSAY_CAN_STRIDES, &operator_steps, &shuffle},
    {"add", "qu8", LAYOUTS | ASSAY_CAN_WIDE_SCALE | ASSAY_CAN_ONE_VALUE, &operator_steps, &add},
    {0},
};
