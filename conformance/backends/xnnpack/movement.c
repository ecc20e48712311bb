/* Movement. The library tells types apart only by their size. */
#include "assay/movement.h"

#include "conformance/backends/xnnpack/adapter.h"

static const assay_movement_params *params(const assay_problem *problem) {
    return problem->params;
}

/* A larger output is one of the shape of `x`, with gaps. */
static const char *measure_copy(const assay_problem *problem, Geometry *geometry) {
    const assay_tensor x = aligned_with(&problem->in[0], &problem->out);
    assay_problem corner = *problem;
    for (int32_t axis = 0; axis < x.rank; axis++) {
        corner.out.shape[axis] = x.shape[axis];
    }
    return measure_elements(&corner, geometry);
}

/* Nothing is fixed at creation. */
static const char *measure_pad(const assay_problem *problem, Geometry *geometry) {
    (void)problem;
    geometry->channels = 1;
    return NULL;
}

static Sizes sizes_of(const assay_axis_list *list) {
    Sizes sizes = {{0}};
    for (int32_t axis = 0; axis < list->length; axis++) {
        sizes.values[axis] = (size_t)list->values[axis];
    }
    return sizes;
}

/* The library copies the value of the padding. */
#define FILLER(type) (&(type){(type)assay_tensor_zero(&r->problem->out, 0)}, 0)
#define PAD_ARGUMENTS(l)                                                                           \
    (l)->op, (l)->problem->out.rank, shape_of(l, 0).values,                                        \
        sizes_of(&params((l)->problem)->before).values,                                            \
        sizes_of(&params((l)->problem)->after).values, (l)->problem->in[0].data,                   \
        (l)->problem->out.data, (l)->pool
#define SHUFFLE                                                                                    \
    (params(r->problem)->groups, r->geometry.channels / params(r->problem)->groups,                \
     r->geometry.x_stride, r->geometry.out_stride, 0)

BIND_ROWS(copy_nc_x8, (SIZES(r), 0), .measure = measure_copy);
BIND_ROWS(copy_nc_x16, (SIZES(r), 0), .measure = measure_copy);
BIND_ROWS(copy_nc_x32, (SIZES(r), 0), .measure = measure_copy);
BIND(constant_pad_nd_x8, FILLER(uint8_t), PAD_ARGUMENTS, .measure = measure_pad);
BIND(constant_pad_nd_x16, FILLER(uint16_t), PAD_ARGUMENTS, .measure = measure_pad);
BIND(constant_pad_nd_x32, FILLER(uint32_t), PAD_ARGUMENTS, .measure = measure_pad);
BIND_ROWS(channel_shuffle_nc_x8, SHUFFLE, .measure = measure_pixels, .refuses = "one group");
BIND_ROWS(channel_shuffle_nc_x32, SHUFFLE, .measure = measure_pixels, .refuses = "one group");

#define COPIED (ASSAY_CAN_STRIDES | ASSAY_CAN_NCHW | ASSAY_CAN_LARGER_OUT)

const assay_kernel movement_kernels[] = {
    {"copy", "u8 s8 qu8 qs8", COPIED, &operator_steps, &copy_nc_x8},
    {"copy", "f16 bf16 s16 qs16", COPIED, &operator_steps, &copy_nc_x16},
    {"copy", "f32 s32", COPIED, &operator_steps, &copy_nc_x32},
    {"pad", "u8 s8 qu8 qs8", 0, &operator_steps, &constant_pad_nd_x8},
    {"pad", "f16 bf16 s16 qs16", 0, &operator_steps, &constant_pad_nd_x16},
    {"pad", "f32 s32", 0, &operator_steps, &constant_pad_nd_x32},
    {"channel_shuffle", "u8 s8 qu8 qs8", ASSAY_CAN_STRIDES | ASSAY_CAN_GROUPS, &operator_steps,
     &channel_shuffle_nc_x8},
    {"channel_shuffle", "f32 s32", ASSAY_CAN_STRIDES | ASSAY_CAN_GROUPS, &operator_steps,
     &channel_shuffle_nc_x32},
    {0},
};
