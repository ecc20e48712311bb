/* Convolutions, and the matrix product as a fully connected layer. */
#include "assay/linear.h"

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
    const void *bias;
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
        .bias = problem->in[2].type == ASSAY_ABSENT ? NULL : problem->in[2].data,
        .flags = depthwise ? XNN_FLAG_DEPTHWISE_CONVOLUTION : 0,
    };
}

#define CONVOLUTION(r, p, f)                                                                       \
    CLOCKWISE((p)->pad), (f).window[0], (f).window[1], (p)->stride[0], (p)->stride[1],             \
        (p)->dilation[0], (p)->dilation[1], (f).groups, (f).group_inputs, (f).group_outputs,       \
        (r)->geometry.x_stride, (r)->geometry.out_stride

static enum xnn_status create_convolution_f32(const Recipe *r, xnn_operator_t *op) {
    const assay_linear_params *p = params(r->problem);
    const Filter f = filter_of(r->problem);
    return (r->problem->needs & ASSAY_CAN_NCHW
                ? xnn_create_convolution2d_nchw_f32
                : xnn_create_convolution2d_nhwc_f32)(CONVOLUTION(r, p, f), r->problem->in[1].data,
                                                     f.bias, p->clamp[0], p->clamp[1], f.flags, op);
}

static enum xnn_status setup_nhwc_f32(const Launch *l) {
    return xnn_setup_convolution2d_nhwc_f32(IMAGE_ARGUMENTS(l));
}

static enum xnn_status setup_nchw_f32(const Launch *l) {
    return xnn_setup_convolution2d_nchw_f32(IMAGE_ARGUMENTS(l));
}

static enum xnn_status create_convolution_qu8(const Recipe *r, xnn_operator_t *op) {
    const assay_linear_params *p = params(r->problem);
    const assay_tensor *in = r->problem->in;
    const Filter f = filter_of(r->problem);
    return xnn_create_convolution2d_nhwc_qu8(
        CONVOLUTION(r, p, f), QUANTIZATION(in[0]), QUANTIZATION(in[1]), in[1].data, f.bias,
        QUANTIZATION(r->problem->out), LIMIT_CODES(r, p->clamp), f.flags, op);
}

static enum xnn_status setup_nhwc_qu8(const Launch *l) {
    return xnn_setup_convolution2d_nhwc_qu8(IMAGE_ARGUMENTS(l));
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

static enum xnn_status create_product_f32(const Recipe *r, xnn_operator_t *op) {
    const assay_tensor *y = &r->problem->in[1];
    const float *limits = params(r->problem)->clamp;
    return xnn_create_fully_connected_nc_f32(
        r->geometry.channels, (size_t)y->shape[y->rank - 1], r->geometry.x_stride,
        r->geometry.out_stride, y->data, NULL, limits[0], limits[1],
        assay_tensor_is_dense(y) ? XNN_FLAG_TRANSPOSE_WEIGHTS : 0, op);
}

static enum xnn_status setup_product_f32(const Launch *l) {
    return xnn_setup_fully_connected_nc_f32(ROW_ARGUMENTS(l));
}

static const Binding *choose_layout(const assay_problem *problem);

static const Binding nhwc_f32 = {
    .name = "convolution2d_nhwc_f32",
    .measure = measure_nhwc,
    .create = create_convolution_f32,
    .setup = setup_nhwc_f32,
    .refuses = "equal limits",
    .packing = PACKS_CONSTANTS,
    .choose = choose_layout,
};
static const Binding nchw_f32 = {
    .name = "convolution2d_nchw_f32",
    .measure = measure_nchw,
    .create = create_convolution_f32,
    .setup = setup_nchw_f32,
    .refuses = "equal limits, and all but plain 1x1 and padded depthwise 3x3 and 5x5 filters",
    .packing = PACKS_CONSTANTS,
};
static const Binding nhwc_qu8 = {
    .name = "convolution2d_nhwc_qu8",
    .measure = measure_nhwc,
    .create = create_convolution_qu8,
    .setup = setup_nhwc_qu8,
    .refuses = "equal limits, and a multiplier of 256 or more",
    .rounding = NATIVE_ROUNDING,
    .packing = PACKS_CONSTANTS,
};
static const Binding product_f32 = {
    .name = "fully_connected_nc_f32",
    .measure = measure_product,
    .create = create_product_f32,
    .setup = setup_product_f32,
    .refuses = "equal limits",
    .packing = PACKS_EACH_RUN,
};

static const Binding *choose_layout(const assay_problem *problem) {
    return problem->needs & ASSAY_CAN_NCHW ? &nchw_f32 : &nhwc_f32;
}

#define OFFERED (ASSAY_CAN_STRIDES | ASSAY_CAN_DILATION | ASSAY_CAN_GROUPS | ASSAY_CAN_WIDE_PAD)

const assay_kernel linear_kernels[] = {
    {"conv2d", "f32", OFFERED | ASSAY_CAN_NCHW, &operator_steps, &nhwc_f32},
    {"conv2d", "qu8", OFFERED | ASSAY_CAN_WIDE_SCALE, &operator_steps, &nhwc_qu8},
    {"depthwise_conv2d", "f32", OFFERED | ASSAY_CAN_NCHW, &operator_steps, &nhwc_f32},
    {"depthwise_conv2d", "qu8", OFFERED | ASSAY_CAN_WIDE_SCALE, &operator_steps, &nhwc_qu8},
    {"matmul", "f32", ASSAY_CAN_STRIDES | ASSAY_CAN_BATCH, &operator_steps, &product_f32},
    {0},
};
