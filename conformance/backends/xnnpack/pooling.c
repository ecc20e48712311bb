/* Pooling. A global average has operators of its own, which also take means along other axes.
 * A global maximum is one large window. */
#include "assay/pooling.h"

#include <string.h>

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

static bool is_mean(const assay_problem *problem) {
    return strcmp(problem->op, "reduce_mean") == 0;
}

/* The library averages the middle axis of batch x width x channels, so the axes that shrink must
 * be neighbours. */
static const char *measure_global(const assay_problem *problem, Geometry *geometry) {
    const assay_tensor *x = &problem->in[0];
    const assay_tensor *out = &problem->out;
    if (!is_mean(problem)) {
        return params(problem)->global ? measure_pixels(problem, geometry)
                                       : "XNNPACK has only a global average in this type";
    }
    int32_t axis = x->rank - 1;
    while (axis >= 0 && x->shape[axis] == out->shape[axis]) {
        axis--;
    }
    const int32_t row_axes = x->rank - 1 - axis;
    while (axis >= 0 && out->shape[axis] == 1) {
        axis--;
    }
    for (; axis >= 0; axis--) {
        if (x->shape[axis] != out->shape[axis]) {
            return "XNNPACK averages along neighbouring axes only";
        }
    }
    return measure_rows(x, out, row_axes, geometry) ? NULL : "XNNPACK takes gaps on one axis only";
}

static const float *limits(const Recipe *r) {
    static const float none[] = {-INFINITY, INFINITY};
    return is_mean(r->problem) ? none : params(r->problem)->clamp;
}

static size_t cells_of(const Launch *l) {
    return (size_t)(assay_tensor_count(&l->problem->in[0]) / assay_tensor_count(&l->problem->out));
}

#define WINDOW(r)                                                                                  \
    CLOCKWISE(params((r)->problem)->pad), (r)->geometry.window[0], (r)->geometry.window[1],        \
        params((r)->problem)->stride[0], params((r)->problem)->stride[1]
#define DILATION(r) params((r)->problem)->dilation[0], params((r)->problem)->dilation[1]
#define REAL_LIMITS(r) limits(r)[0], limits(r)[1]
#define CODE_LIMITS(r) LIMIT_CODES(r, limits(r))
#define GLOBAL_ARGUMENTS(l)                                                                        \
    (l)->op, (l)->rows / cells_of(l), cells_of(l), (l)->problem->in[0].data,                       \
        (l)->problem->out.data, (l)->pool

#define ONE_CELL "a window of one cell"
#define WIDE_RATIO "a ratio of scales outside 2^-8 to 2^8"
#define BIND_MAXIMUM(id, limits)                                                                   \
    BIND(id, (WINDOW(r), DILATION(r), SIZES(r), limits, 0), IMAGE_ARGUMENTS,                       \
         .measure = measure_window, .refuses = ONE_CELL)
#define BIND_GLOBAL(id, ...) BIND_CELLS(id, __VA_ARGS__, .measure = measure_global)
#define BIND_CELLS(id, creation, ...) BIND(id, creation, GLOBAL_ARGUMENTS, __VA_ARGS__)
#define GLOBAL_REALS (SIZES(r), REAL_LIMITS(r), 0)
#define GLOBAL_CODES (SIZES(r), SCALES(r), CODE_LIMITS(r), 0)

static const Binding *choose_average_f32(const assay_problem *problem);
static const Binding *choose_average_qu8(const assay_problem *problem);

BIND_MAXIMUM(max_pooling2d_nhwc_f32, REAL_LIMITS(r));
BIND_MAXIMUM(max_pooling2d_nhwc_f16, REAL_LIMITS(r));
BIND_MAXIMUM(max_pooling2d_nhwc_u8, CODE_LIMITS(r));
BIND_MAXIMUM(max_pooling2d_nhwc_s8, CODE_LIMITS(r));
BIND(average_pooling2d_nhwc_f32, (WINDOW(r), SIZES(r), REAL_LIMITS(r), 0), IMAGE_ARGUMENTS,
     .measure = measure_average_f32, .refuses = ONE_CELL, .choose = choose_average_f32);
BIND(average_pooling2d_nhwc_qu8, (WINDOW(r), SIZES(r), SCALES(r), CODE_LIMITS(r), 0),
     IMAGE_ARGUMENTS, .measure = measure_window, .refuses = ONE_CELL ", and " WIDE_RATIO,
     .choose = choose_average_qu8);
BIND_GLOBAL(global_average_pooling_nwc_f32, GLOBAL_REALS);
BIND_GLOBAL(global_average_pooling_nwc_f16, GLOBAL_REALS, .accumulator = ASSAY_F16);
BIND_GLOBAL(global_average_pooling_nwc_qu8, GLOBAL_CODES, .rounding = NATIVE_ROUNDING,
            .refuses = WIDE_RATIO);
BIND_GLOBAL(global_average_pooling_nwc_qs8, GLOBAL_CODES, .rounding = NATIVE_ROUNDING,
            .refuses = WIDE_RATIO);
BIND_CELLS(global_average_pooling_ncw_f32, (r->geometry.channels, REAL_LIMITS(r), 0),
           .measure = measure_planes);

/* The windowed average runs the global kernel, which rounds otherwise, on a padded image that is
 * exactly one window. */
static const Binding one_window_qu8 = {
    .name = "average_pooling2d_nhwc_qu8",
    .measure = measure_window,
    .create = create_average_pooling2d_nhwc_qu8,
    .setup = setup_average_pooling2d_nhwc_qu8,
    .refuses = ONE_CELL ", and " WIDE_RATIO,
    .rounding = NATIVE_ROUNDING,
};

static const Binding *choose_average_f32(const assay_problem *problem) {
    if (!params(problem)->global) {
        return &average_pooling2d_nhwc_f32;
    }
    return problem->needs & ASSAY_CAN_NCHW ? &global_average_pooling_ncw_f32
                                           : &global_average_pooling_nwc_f32;
}

static const Binding *choose_average_qu8(const assay_problem *problem) {
    const assay_pooling_params *p = params(problem);
    const int64_t *shape = problem->in[0].shape;
    if (p->global) {
        return &global_average_pooling_nwc_qu8;
    }
    const bool one_window = p->pad[0] + shape[1] + p->pad[1] == p->window[0] &&
                            p->pad[2] + shape[2] + p->pad[3] == p->window[1];
    return one_window ? &one_window_qu8 : &average_pooling2d_nhwc_qu8;
}

#define OFFERED (ASSAY_CAN_STRIDES | ASSAY_CAN_WIDE_PAD | ASSAY_CAN_UNIT_WINDOW)
#define AVERAGES (OFFERED | ASSAY_CAN_WIDE_SCALE)
#define MEANS (ASSAY_CAN_STRIDES | ASSAY_CAN_OUTER_AXIS | ASSAY_CAN_WIDE_SCALE)

const assay_kernel pooling_kernels[] = {
    {"max_pool", "f32", OFFERED | ASSAY_CAN_DILATION, &operator_steps, &max_pooling2d_nhwc_f32},
    {"max_pool", "f16", OFFERED | ASSAY_CAN_DILATION, &operator_steps, &max_pooling2d_nhwc_f16},
    {"max_pool", "qu8", OFFERED | ASSAY_CAN_DILATION, &operator_steps, &max_pooling2d_nhwc_u8},
    {"max_pool", "qs8", OFFERED | ASSAY_CAN_DILATION, &operator_steps, &max_pooling2d_nhwc_s8},
    {"avg_pool", "f32", AVERAGES | ASSAY_CAN_EXCLUDE_PAD | ASSAY_CAN_NCHW, &operator_steps,
     &average_pooling2d_nhwc_f32},
    {"avg_pool", "qu8", AVERAGES, &operator_steps, &average_pooling2d_nhwc_qu8},
    {"avg_pool", "f16", AVERAGES, &operator_steps, &global_average_pooling_nwc_f16},
    {"avg_pool", "qs8", AVERAGES, &operator_steps, &global_average_pooling_nwc_qs8},
    {"reduce_mean", "f32", MEANS, &operator_steps, &global_average_pooling_nwc_f32},
    {"reduce_mean", "f16", MEANS, &operator_steps, &global_average_pooling_nwc_f16},
    {"reduce_mean", "qu8", MEANS, &operator_steps, &global_average_pooling_nwc_qu8},
    {"reduce_mean", "qs8", MEANS, &operator_steps, &global_average_pooling_nwc_qs8},
    {0},
};
