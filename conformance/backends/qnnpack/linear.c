/* Convolutions and the fully connected layer. */
#include "assay/linear.h"

#include <math.h>
#include <stdlib.h>

#include "conformance/backends/qnnpack/adapter.h"

/* The kernels load zero points and multipliers in whole vectors, so PyTorch gives 8 more of each. */
enum {
    SPARE_CHANNELS = 8
};

static const assay_linear_params *params_of(const Job *job) {
    return job->problem->params;
}

static size_t outputs_of(const Job *job) {
    return (size_t)job->problem->out.shape[job->problem->out.rank - 1];
}

/* The library takes no scales here. Its caller forms the multiplier, in this case that of LIN-5. */
static float multiplier_of(const assay_problem *problem, size_t channel) {
    return problem->in[0].quantization.scale *
           assay_tensor_scale(&problem->in[1], (int64_t)channel) / problem->out.quantization.scale;
}

static const char *measure(Job *job) {
    const assay_tensor *in = job->problem->in;
    if (!assay_tensor_is_dense(&in[1]) ||
        (in[2].type != ASSAY_ABSENT && !assay_tensor_is_dense(&in[2]))) {
        return "QNNPACK takes no gaps in the weights or the bias";
    }
    for (size_t channel = 0; channel < outputs_of(job); channel++) {
        if (!isnormal(multiplier_of(job->problem, channel))) {
            return "QNNPACK refuses a multiplier that is not a normal number";
        }
    }
    return measure_images(job, params_of(job)->pad);
}

/* The constants as a create call takes them. */
typedef struct {
    const uint8_t *w;
    const int32_t *bias;
} Constants;

/* Dense weights as blocks x rows x columns x depth. The library takes each block with the axes in
 * the opposite order. */
typedef struct {
    size_t blocks;
    size_t rows;
    size_t columns;
    size_t depth;
} Reversal;

static void reverse_axes(const uint8_t *from, Reversal r, uint8_t *to) {
    const size_t block_size = r.rows * r.columns * r.depth;
    for (size_t i = 0; i < r.blocks * block_size; i++) {
        const size_t row = i % block_size / (r.columns * r.depth);
        const size_t column = i / r.depth % r.columns;
        to[i - i % block_size + (i % r.depth * r.columns + column) * r.rows + row] = from[i];
    }
}

/* Lists the channels' zero points and multipliers, and calls `create`. The library has no way to
 * leave out the bias. Without a reversal it reads the runner's own weights. */
static Status with_constants(Job *job, const Reversal *reversal,
                             Status (*create)(Job *job, Constants constants)) {
    const assay_tensor *in = job->problem->in;
    const size_t outputs = outputs_of(job);
    job->w_zeros = calloc(outputs + SPARE_CHANNELS, sizeof *job->w_zeros);
    job->multipliers = calloc(outputs + SPARE_CHANNELS, sizeof *job->multipliers);
    int32_t *no_bias = calloc(outputs, sizeof *no_bias);
    uint8_t *reversed = reversal ? malloc((size_t)assay_tensor_count(&in[1])) : NULL;
    Status status = STATUS_OUT_OF_MEMORY;
    if (job->w_zeros && job->multipliers && no_bias && (reversed || !reversal)) {
        for (size_t channel = 0; channel < outputs; channel++) {
            job->w_zeros[channel] = (uint8_t)assay_tensor_zero(&in[1], (int64_t)channel);
            job->multipliers[channel] = multiplier_of(job->problem, channel);
        }
        if (reversal) {
            reverse_axes(in[1].data, *reversal, reversed);
        }
        status = create(job, (Constants){reversal ? reversed : in[1].data,
                                         in[2].type == ASSAY_ABSENT ? no_bias : in[2].data});
    }
    free(no_bias);
    free(reversed);
    return status;
}

#define X_ZERO(job) (uint8_t)(job)->problem->in[0].quantization.zero
#define OUTPUT(job)                                                                                \
    (uint8_t)(job)->problem->out.quantization.zero, LIMITS(job, params_of(job)->clamp)
#define FILTER(job, p, window, groups, constants)                                                  \
    (window)[0], (window)[1], (p)->stride[0], (p)->stride[1], (p)->dilation[0], (p)->dilation[1],  \
        groups, (job)->fixed.channels / (groups), outputs_of(job) / (groups), X_ZERO(job),         \
        (job)->w_zeros, (constants).w, (constants).bias, OUTPUT(job), 0, (job)->multipliers

/* Depthwise weights have no axis of input channels, and each channel is a group. */
static Status pack_convolution(Job *job, Constants constants) {
    const assay_linear_params *p = params_of(job);
    const assay_tensor *w = &job->problem->in[1];
    const size_t groups = w->rank == 3 ? job->fixed.channels : (size_t)p->groups;
    return pytorch_qnnp_create_convolution2d_nhwc_q8(
        p->pad[0], p->pad[2], FILTER(job, p, w->shape + w->rank - 3, groups, constants),
        job->problem->needs & ASSAY_CAN_PER_CHANNEL, &job->op);
}

static Status pack_deconvolution(Job *job, Constants constants) {
    const assay_linear_params *p = params_of(job);
    return pytorch_qnnp_create_deconvolution2d_nhwc_q8(
        p->pad[0], p->pad[2], p->adjust[0], p->adjust[1],
        FILTER(job, p, job->problem->in[1].shape + 1, p->groups, constants), &job->op);
}

static Status pack_matrix(Job *job, Constants constants) {
    qnnpack_pack_matrix(&job->matrix, job->fixed.channels, outputs_of(job), job->w_zeros,
                        job->multipliers, constants.w, constants.bias);
    return STATUS_SUCCESS;
}

static Status create_convolution(Job *job) {
    return with_constants(job, NULL, pack_convolution);
}

/* From HWO to OHW. */
static Status create_depthwise(Job *job) {
    const int64_t *w = job->problem->in[1].shape;
    return with_constants(job, &(Reversal){1, w[0] * w[1], 1, w[2]}, pack_convolution);
}

/* From OHWI to IHWO, in each group. */
static Status create_deconvolution(Job *job) {
    const int64_t *w = job->problem->in[1].shape;
    const int32_t groups = params_of(job)->groups;
    return with_constants(job, &(Reversal){groups, w[0] / groups, w[1] * w[2], w[3]},
                          pack_deconvolution);
}

static Status create_matrix(Job *job) {
    return with_constants(job, NULL, pack_matrix);
}

static Status run_matrix(const Job *job) {
    return qnnpack_linear(job->rows, job->fixed.channels, outputs_of(job), X_ZERO(job),
                          job->w_zeros, job->multipliers, OUTPUT(job), job->problem->in[0].data,
                          job->x_stride, job->matrix.packed, job->problem->out.data,
                          job->out_stride, job->pool);
}

#define PRODUCT(name_, create_, run_)                                                              \
    .name = (name_), .measure = measure, .create = (create_), .run = (run_),                       \
    .rounding = ASSAY_ROUND_FP32, .packs = true
#define ON_IMAGES(function, create_)                                                               \
    PRODUCT(#function, create_, run_images), .set_up_images = pytorch_qnnp_setup_##function

static const Binding convolution = {ON_IMAGES(convolution2d_nhwc_q8, create_convolution)};
static const Binding depthwise = {ON_IMAGES(convolution2d_nhwc_q8, create_depthwise)};
static const Binding deconvolution = {ON_IMAGES(deconvolution2d_nhwc_q8, create_deconvolution)};
static const Binding matrix = {PRODUCT("qnnpackLinear", create_matrix, run_matrix)};

#define OFFERED                                                                                    \
    (ASSAY_CAN_STRIDES | ASSAY_CAN_DILATION | ASSAY_CAN_GROUPS | ASSAY_CAN_WIDE_PAD |              \
     ASSAY_CAN_WIDE_SCALE | ASSAY_CAN_PER_CHANNEL | ASSAY_CAN_ONE_VALUE)

const assay_kernel linear_kernels[] = {
    {"conv2d", "qu8", OFFERED, &operator_steps, &convolution},
    {"depthwise_conv2d", "qu8", OFFERED, &operator_steps, &depthwise},
    {"deconv2d", "qu8", OFFERED, &operator_steps, &deconvolution},
    {"fully_connected", "qu8", OFFERED, &operator_steps, &matrix},
    {0},
};
