/* Convolutions and fully connected layers. A matrix product is such a layer. */
#include "assay/linear.h"

#include <string.h>

#include "conformance/backends/xnnpack/adapter.h"

static const assay_linear_params *params(const assay_problem *problem) {
    return problem->params;
}

static const char *check_constants(const assay_problem *problem) {
    const assay_tensor *bias = &problem->in[2];
    return assay_tensor_is_dense(&problem->in[1]) &&
                   (bias->type == ASSAY_ABSENT || assay_tensor_is_dense(bias))
               ? NULL
               : "XNNPACK takes no gaps in the weights or the bias";
}

static const char *measure_nhwc(const assay_problem *problem, Geometry *geometry) {
    const char *reason = check_constants(problem);
    return reason ? reason : measure_pixels(problem, geometry);
}

/* An NCHW operator's strides lie between images, and count whole channels. */
static const char *measure_nchw(const assay_problem *problem, Geometry *geometry) {
    const assay_tensor x = in_memory_order(problem, &problem->in[0]);
    const assay_tensor out = in_memory_order(problem, &problem->out);
    const size_t x_plane = (size_t)(x.shape[2] * x.shape[3]);
    const size_t out_plane = (size_t)(out.shape[2] * out.shape[3]);
    if (!measure_rows(&x, &out, 3, geometry) || geometry->x_stride % x_plane ||
        geometry->out_stride % out_plane) {
        return "XNNPACK takes no gaps in an NCHW image";
    }
    geometry->channels /= x_plane;
    geometry->x_stride /= x_plane;
    geometry->out_stride /= out_plane;
    return check_constants(problem);
}

typedef struct {
    uint32_t window[2];
    uint32_t groups;
    size_t group_inputs;
    size_t group_outputs;
    uint32_t flags;
} Filter;

/* Depthwise weights have no axis of input channels, and each channel is a group. */
static Filter filter_of(const assay_problem *problem) {
    const assay_tensor *w = &problem->in[1];
    const bool depthwise = w->rank == 3;
    const int64_t *window = depthwise ? w->shape : w->shape + 1;
    const int64_t groups = depthwise ? problem->in[0].shape[3] : params(problem)->groups;
    return (Filter){
        .window = {(uint32_t)window[0], (uint32_t)window[1]},
        .groups = (uint32_t)groups,
        .group_inputs = (size_t)(problem->in[0].shape[3] / groups),
        .group_outputs = (size_t)(problem->out.shape[3] / groups),
        .flags = depthwise ? XNN_FLAG_DEPTHWISE_CONVOLUTION : 0,
    };
}

/* A fully connected layer's weights are N x K, or K x N with a flag. */
static bool lies_transposed(const assay_tensor *y) {
    return element_stride(y, y->rank - 2) == 1 &&
           element_stride(y, y->rank - 1) == y->shape[y->rank - 2];
}

static const char *measure_product(const assay_problem *problem, Geometry *geometry) {
    const assay_tensor *y = &problem->in[1];
    if (assay_tensor_count(y) != y->shape[y->rank - 2] * y->shape[y->rank - 1]) {
        return "XNNPACK multiplies a batch by one matrix only";
    }
    return lies_transposed(y) ? measure_pixels(problem, geometry) : measure_nhwc(problem, geometry);
}

static bool is_product(const Recipe *r) {
    return strcmp(r->problem->op, "matmul") == 0;
}

static uint32_t layer_flags(const Recipe *r) {
    return is_product(r) && assay_tensor_is_dense(&r->problem->in[1]) ? XNN_FLAG_TRANSPOSE_WEIGHTS
                                                                      : 0;
}

static const void *bias_of(const Recipe *r) {
    return r->problem->in[2].type == ASSAY_ABSENT ? NULL : r->problem->in[2].data;
}

#define CONVOLUTION(r) FILTER_ARGUMENTS(r, params((r)->problem), filter_of((r)->problem))
#define FILTER_ARGUMENTS(r, p, f)                                                                  \
    CLOCKWISE((p)->pad), (f).window[0], (f).window[1], (p)->stride[0], (p)->stride[1],             \
        (p)->dilation[0], (p)->dilation[1], (f).groups, (f).group_inputs, (f).group_outputs,       \
        (r)->geometry.x_stride, (r)->geometry.out_stride
#define LAYER(r)                                                                                   \
    (r)->geometry.channels, (r)->problem->out.shape[(r)->problem->out.rank - 1],                   \
        (r)->geometry.x_stride, (r)->geometry.out_stride
#define CONSTANTS(r) (r)->problem->in[1].data, bias_of(r)
#define OUTPUT_CODES(r) QUANTIZATION((r)->problem->out), LIMIT_CODES(r, params((r)->problem)->clamp)
#define REAL_WEIGHTS(r) CONSTANTS(r), params((r)->problem)->clamp[0], params((r)->problem)->clamp[1]
#define QU8_WEIGHTS(r)                                                                             \
    QUANTIZATION((r)->problem->in[0]), QUANTIZATION((r)->problem->in[1]), CONSTANTS(r),            \
        OUTPUT_CODES(r)
#define QS8_WEIGHTS(r, scales)                                                                     \
    QUANTIZATION((r)->problem->in[0]), (r)->problem->in[1].quantization.scales, CONSTANTS(r),      \
        OUTPUT_CODES(r)
#define ADJUSTED_ARGUMENTS(l)                                                                      \
    (l)->op, (l)->problem->in[0].shape[0], (l)->problem->in[0].shape[1],                           \
        (l)->problem->in[0].shape[2], params((l)->problem)->adjust[0],                             \
        params((l)->problem)->adjust[1], (l)->problem->in[0].data, (l)->problem->out.data,         \
        (l)->pool

#define REFUSED_MULTIPLIER "a multiplier of 256 or more"
#define QUANTIZED .rounding = NATIVE_ROUNDING, .refuses = REFUSED_MULTIPLIER
#define BIND_CONVOLUTION(id, weights, ...)                                                         \
    BIND(id, (CONVOLUTION(r), weights, filter_of(r->problem).flags), IMAGE_ARGUMENTS,              \
         .packing = PACKS_CONSTANTS, __VA_ARGS__)
#define BIND_DECONVOLUTION(id, weights, ...)                                                       \
    BIND(id, (CONVOLUTION(r), weights, 0), ADJUSTED_ARGUMENTS, .measure = measure_nhwc,            \
         .packing = PACKS_CONSTANTS, __VA_ARGS__)
/* Also defines matmul_TYPE, which makes the same calls. */
#define BIND_LAYER(type, weights, ...)                                                             \
    BIND_ROWS(fully_connected_nc_##type, (LAYER(r), weights, layer_flags(r)),                      \
              .measure = measure_nhwc, .packing = PACKS_CONSTANTS, __VA_ARGS__);                   \
    static const Binding matmul_##type = {.name = "fully_connected_nc_" #type,                     \
                                          .measure = measure_product,                              \
                                          .create = create_fully_connected_nc_##type,              \
                                          .setup = setup_fully_connected_nc_##type,                \
                                          .packing = PACKS_EACH_RUN,                               \
                                          __VA_ARGS__}

static const Binding *choose_layout(const assay_problem *problem);
static const Binding *choose_scales(const assay_problem *problem);

BIND_CONVOLUTION(convolution2d_nhwc_f32, REAL_WEIGHTS(r), .measure = measure_nhwc,
                 .choose = choose_layout);
BIND_CONVOLUTION(convolution2d_nchw_f32, REAL_WEIGHTS(r), .measure = measure_nchw,
                 .refuses = "all but plain 1x1 and padded depthwise 3x3 and 5x5 filters");
BIND_CONVOLUTION(convolution2d_nhwc_f16, REAL_WEIGHTS(r), .measure = measure_nhwc,
                 .accumulator = ASSAY_F16);
BIND_CONVOLUTION(convolution2d_nhwc_qu8, QU8_WEIGHTS(r), .measure = measure_nhwc, QUANTIZED);
BIND_CONVOLUTION(convolution2d_nhwc_qs8, QS8_WEIGHTS(r, scale), .measure = measure_nhwc, QUANTIZED,
                 .choose = choose_scales);
BIND_CONVOLUTION(convolution2d_nhwc_qc8, QS8_WEIGHTS(r, channel_scales), .measure = measure_nhwc,
                 .rounding = ASSAY_ROUND_FP32, .refuses = REFUSED_MULTIPLIER);
BIND_DECONVOLUTION(deconvolution2d_nhwc_f32, REAL_WEIGHTS(r), .accumulator = 0);
BIND_DECONVOLUTION(deconvolution2d_nhwc_f16, REAL_WEIGHTS(r), .accumulator = ASSAY_F16);
BIND_DECONVOLUTION(deconvolution2d_nhwc_qu8, QU8_WEIGHTS(r), QUANTIZED);
BIND_DECONVOLUTION(deconvolution2d_nhwc_qs8, QS8_WEIGHTS(r, scale), QUANTIZED);
BIND_LAYER(f32, REAL_WEIGHTS(r), .accumulator = 0);
BIND_LAYER(f16, REAL_WEIGHTS(r), .accumulator = ASSAY_F16);
BIND_LAYER(qu8, QU8_WEIGHTS(r), QUANTIZED);
BIND_LAYER(qs8, QS8_WEIGHTS(r, scale), QUANTIZED);

static const Binding *choose_layout(const assay_problem *problem) {
    return problem->needs & ASSAY_CAN_NCHW ? &convolution2d_nchw_f32 : &convolution2d_nhwc_f32;
}

static const Binding *choose_scales(const assay_problem *problem) {
    return problem->in[1].quantization.channel_scales ? &convolution2d_nhwc_qc8
                                                      : &convolution2d_nhwc_qs8;
}

#define LAYERS (ASSAY_CAN_STRIDES | ASSAY_CAN_WIDE_SCALE)
#define FILTERS (LAYERS | ASSAY_CAN_DILATION | ASSAY_CAN_GROUPS | ASSAY_CAN_WIDE_PAD)

const assay_kernel linear_kernels[] = {
    {"conv2d", "f32", FILTERS | ASSAY_CAN_NCHW, &operator_steps, &convolution2d_nhwc_f32},
    {"conv2d", "f16", FILTERS, &operator_steps, &convolution2d_nhwc_f16},
    {"conv2d", "qu8", FILTERS, &operator_steps, &convolution2d_nhwc_qu8},
    {"conv2d", "qs8", FILTERS | ASSAY_CAN_PER_CHANNEL, &operator_steps, &convolution2d_nhwc_qs8},
    {"depthwise_conv2d", "f32", FILTERS | ASSAY_CAN_NCHW, &operator_steps, &convolution2d_nhwc_f32},
    {"depthwise_conv2d", "f16", FILTERS, &operator_steps, &convolution2d_nhwc_f16},
    {"depthwise_conv2d", "qu8", FILTERS, &operator_steps, &convolution2d_nhwc_qu8},
    {"depthwise_conv2d", "qs8", FILTERS | ASSAY_CAN_PER_CHANNEL, &operator_steps,
     &convolution2d_nhwc_qs8},
    {"deconv2d", "f32", FILTERS, &operator_steps, &deconvolution2d_nhwc_f32},
    {"deconv2d", "f16", FILTERS, &operator_steps, &deconvolution2d_nhwc_f16},
    {"deconv2d", "qu8", FILTERS, &operator_steps, &deconvolution2d_nhwc_qu8},
    {"deconv2d", "qs8", FILTERS, &operator_steps, &deconvolution2d_nhwc_qs8},
    {"fully_connected", "f32", LAYERS, &operator_steps, &fully_connected_nc_f32},
    {"fully_connected", "f16", LAYERS, &operator_steps, &fully_connected_nc_f16},
    {"fully_connected", "qu8", LAYERS, &operator_steps, &fully_connected_nc_qu8},
    {"fully_connected", "qs8", LAYERS, &operator_steps, &fully_connected_nc_qs8},
    {"matmul", "f32", LAYERS | ASSAY_CAN_BATCH, &operator_steps, &matmul_f32},
    {"matmul", "f16", LAYERS | ASSAY_CAN_BATCH, &operator_steps, &matmul_f16},
    {"matmul", "qu8", LAYERS | ASSAY_CAN_BATCH, &operator_steps, &matmul_qu8},
    {"matmul", "qs8", LAYERS | ASSAY_CAN_BATCH, &operator_steps, &matmul_qs8},
    {0},
};
