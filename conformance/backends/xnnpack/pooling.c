/* Pooling. A global average has operators of its own; a global maximum is one large window. */
#include "assay/pooling.h"

#include "conformance/backends/xnnpack/adapter.h"

static const assay_pooling_params *params(const assay_problem *problem) {
    return problem->params;
}

static const char *measure_window(const assay_problem *problem, Geometry *geometry) {
    if (problem->needs & ASSAY_CAN_NCHW) {
        return "XNNPACK pools NCHW images only for a global average";
    }
    geometry->window[0] = (uint32_t)pooling_window(problem, 0);
    geometry->window[1] = (uint32_t)pooling_window(problem, 1);
    return measure_pixels(problem, geometry);
}

static const char *measure_average_f32(const assay_problem *problem, Geometry *geometry) {
    const int32_t *pad = params(problem)->pad;
    return (pad[0] | pad[1] | pad[2] | pad[3]) && !params(problem)->exclude_pad
               ? "XNNPACK's float average never counts padding"
               : measure_window(problem, geometry);
}

static const char *measure_planes(const assay_problem *problem, Geometry *geometry) {
    geometry->channels = (size_t)problem->in[0].shape[3];
    return problem->needs & ASSAY_CAN_STRIDES ? "XNNPACK takes no gaps in an NCHW image" : NULL;
}

#define WINDOW(r)                                                                                  \
    CLOCKWISE(params((r)->problem)->pad), (r)->geometry.window[0], (r)->geometry.window[1],        \
        params((r)->problem)->stride[0], params((r)->problem)->stride[1]
#define DILATION(r) params((r)->problem)->dilation[0], params((r)->problem)->dilation[1]
#define REAL_LIMITS(r) params((r)->problem)->clamp[0], params((r)->problem)->clamp[1]
#define CODE_LIMITS(r) LIMIT_CODES(r, params((r)->problem)->clamp)
#define SCALES(r) QUANTIZATION((r)->problem->in[0]), QUANTIZATION((r)->problem->out)
#define GLOBAL_ARGUMENTS(l)                                                                        \
    (l)->op, (l)->problem->in[0].shape[0], (l)->rows / (size_t)(l)->problem->in[0].shape[0],       \
        (l)->problem->in[0].data, (l)->problem->out.data, (l)->pool

static enum xnn_status create_max_f32(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_max_pooling2d_nhwc_f32(WINDOW(r), DILATION(r), SIZES(r), REAL_LIMITS(r), 0,
                                             op);
}

static enum xnn_status setup_max_f32(const Launch *l) {
    return xnn_setup_max_pooling2d_nhwc_f32(IMAGE_ARGUMENTS(l));
}

static enum xnn_status create_max_u8(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_max_pooling2d_nhwc_u8(WINDOW(r), DILATION(r), SIZES(r), CODE_LIMITS(r), 0,
                                            op);
}

static enum xnn_status setup_max_u8(const Launch *l) {
    return xnn_setup_max_pooling2d_nhwc_u8(IMAGE_ARGUMENTS(l));
}

static enum xnn_status create_average_f32(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_average_pooling2d_nhwc_f32(WINDOW(r), SIZES(r), REAL_LIMITS(r), 0, op);
}

static enum xnn_status setup_average_f32(const Launch *l) {
    return xnn_setup_average_pooling2d_nhwc_f32(IMAGE_ARGUMENTS(l));
}

static enum xnn_status create_average_qu8(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_average_pooling2d_nhwc_qu8(WINDOW(r), SIZES(r), SCALES(r), CODE_LIMITS(r), 0,
                                                 op);
}

static enum xnn_status setup_average_qu8(const Launch *l) {
    return xnn_setup_average_pooling2d_nhwc_qu8(IMAGE_ARGUMENTS(l));
}

static enum xnn_status create_global_f32(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_global_average_pooling_nwc_f32(SIZES(r), REAL_LIMITS(r), 0, op);
}

static enum xnn_status setup_global_f32(const Launch *l) {
    return xnn_setup_global_average_pooling_nwc_f32(GLOBAL_ARGUMENTS(l));
}

static enum xnn_status create_global_qu8(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_global_average_pooling_nwc_qu8(SIZES(r), SCALES(r), CODE_LIMITS(r), 0, op);
}

static enum xnn_status setup_global_qu8(const Launch *l) {
    return xnn_setup_global_average_pooling_nwc_qu8(GLOBAL_ARGUMENTS(l));
}

static enum xnn_status create_planes_f32(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_global_average_pooling_ncw_f32(r->geometry.channels, REAL_LIMITS(r), 0, op);
}

static enum xnn_status setup_planes_f32(const Launch *l) {
    return xnn_setup_global_average_pooling_ncw_f32(GLOBAL_ARGUMENTS(l));
}

#define REFUSED "equal limits, and a window of one cell"
#define REFUSED_QU8 "equal limits, a window of one cell, and a ratio of scales outside 2^-8 to 2^8"

static const Binding *choose_average_f32(const assay_problem *problem);
static const Binding *choose_average_qu8(const assay_problem *problem);

static const Binding max_f32 = {
    .name = "max_pooling2d_nhwc_f32",
    .measure = measure_window,
    .create = create_max_f32,
    .setup = setup_max_f32,
    .refuses = REFUSED,
};
static const Binding max_u8 = {
    .name = "max_pooling2d_nhwc_u8",
    .measure = measure_window,
    .create = create_max_u8,
    .setup = setup_max_u8,
    .refuses = REFUSED,
};
static const Binding average_f32 = {
    .name = "average_pooling2d_nhwc_f32",
    .measure = measure_average_f32,
    .create = create_average_f32,
    .setup = setup_average_f32,
    .refuses = REFUSED,
    .choose = choose_average_f32,
};
static const Binding average_qu8 = {
    .name = "average_pooling2d_nhwc_qu8",
    .measure = measure_window,
    .create = create_average_qu8,
    .setup = setup_average_qu8,
    .refuses = REFUSED_QU8,
    .choose = choose_average_qu8,
};
/* The same operator runs the global kernel, which rounds otherwise, on a padded image that is
 * exactly one window. */
static const Binding one_window_qu8 = {
    .name = "average_pooling2d_nhwc_qu8",
    .measure = measure_window,
    .create = create_average_qu8,
    .setup = setup_average_qu8,
    .refuses = REFUSED_QU8,
    .rounding = NATIVE_ROUNDING,
};
static const Binding global_f32 = {
    .name = "global_average_pooling_nwc_f32",
    .measure = measure_pixels,
    .create = create_global_f32,
    .setup = setup_global_f32,
    .refuses = "equal limits",
};
static const Binding global_qu8 = {
    .name = "global_average_pooling_nwc_qu8",
    .measure = measure_pixels,
    .create = create_global_qu8,
    .setup = setup_global_qu8,
    .refuses = "equal limits, and a ratio of scales outside 2^-8 to 2^8",
    .rounding = NATIVE_ROUNDING,
};
static const Binding planes_f32 = {
    .name = "global_average_pooling_ncw_f32",
    .measure = measure_planes,
    .create = create_planes_f32,
    .setup = setup_planes_f32,
    .refuses = "equal limits",
};

static const Binding *choose_average_f32(const assay_problem *problem) {
    if (!params(problem)->global) {
        return &average_f32;
    }
    return problem->needs & ASSAY_CAN_NCHW ? &planes_f32 : &global_f32;
}

static const Binding *choose_average_qu8(const assay_problem *problem) {
    const assay_pooling_params *p = params(problem);
    const int64_t *shape = problem->in[0].shape;
    if (p->global) {
        return &global_qu8;
    }
    const bool one_window = p->pad[0] + shape[1] + p->pad[1] == p->window[0] &&
                            p->pad[2] + shape[2] + p->pad[3] == p->window[1];
    return one_window ? &one_window_qu8 : &average_qu8;
}

#define OFFERED (ASSAY_CAN_STRIDES | ASSAY_CAN_WIDE_PAD | ASSAY_CAN_UNIT_WINDOW)

const assay_kernel pooling_kernels[] = {
    {"max_pool", "f32", OFFERED | ASSAY_CAN_DILATION, &operator_steps, &max_f32},
    {"max_pool", "qu8", OFFERED | ASSAY_CAN_DILATION, &operator_steps, &max_u8},
    {"avg_pool", "f32", OFFERED | ASSAY_CAN_EXCLUDE_PAD | ASSAY_CAN_NCHW, &operator_steps,
     &average_f32},
    {"avg_pool", "qu8", OFFERED | ASSAY_CAN_WIDE_SCALE, &operator_steps, &average_qu8},
    {0},
};
