/* Elementwise operators. The library broadcasts as the specification does. */
#include "assay/elementwise.h"

#include "conformance/backends/xnnpack/adapter.h"

/* Nothing is fixed at creation. */
static const char *measure(const assay_problem *problem, Geometry *geometry) {
    const assay_tensor *tensors[] = {&problem->in[0], &problem->in[1], &problem->out};
    geometry->channels = 1;
    for (size_t i = 0; i < sizeof tensors / sizeof tensors[0]; i++) {
        const assay_tensor view = in_memory_order(problem, tensors[i]);
        if (!assay_tensor_is_dense(&view)) {
            return "XNNPACK takes operands whose axes lie in the same order";
        }
    }
    return NULL;
}

typedef struct {
    size_t extents[ASSAY_MAX_RANK];
} Shape;

static Shape shape_of(const Launch *l, int32_t input) {
    const assay_tensor view = in_memory_order(l->problem, &l->problem->in[input]);
    Shape shape = {{0}};
    for (int32_t axis = 0; axis < view.rank; axis++) {
        shape.extents[axis] = (size_t)view.shape[axis];
    }
    return shape;
}

static const float *limits(const Recipe *r) {
    return ((const assay_elementwise_params *)r->problem->params)->clamp;
}

/* The shapes last until the call that takes them returns. */
#define OPERANDS(l)                                                                                \
    (l)->op, (l)->problem->out.rank, shape_of(l, 0).extents, (l)->problem->out.rank,               \
        shape_of(l, 1).extents, (l)->problem->in[0].data, (l)->problem->in[1].data,                \
        (l)->problem->out.data, (l)->pool
#define QUANTIZED_ARGUMENTS(r)                                                                     \
    QUANTIZATION((r)->problem->in[0]), QUANTIZATION((r)->problem->in[1]),                          \
        QUANTIZATION((r)->problem->out), LIMIT_CODES(r, limits(r))

static enum xnn_status create_add_f32(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_add_nd_f32(limits(r)[0], limits(r)[1], 0, op);
}

static enum xnn_status setup_add_f32(const Launch *l) {
    return xnn_setup_add_nd_f32(OPERANDS(l));
}

static enum xnn_status create_add_qu8(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_add_nd_qu8(QUANTIZED_ARGUMENTS(r), 0, op);
}

static enum xnn_status setup_add_qu8(const Launch *l) {
    return xnn_setup_add_nd_qu8(OPERANDS(l));
}

static enum xnn_status create_mul_f32(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_multiply_nd_f32(limits(r)[0], limits(r)[1], 0, op);
}

static enum xnn_status setup_mul_f32(const Launch *l) {
    return xnn_setup_multiply_nd_f32(OPERANDS(l));
}

static enum xnn_status create_mul_qu8(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_multiply_nd_qu8(QUANTIZED_ARGUMENTS(r), 0, op);
}

static enum xnn_status setup_mul_qu8(const Launch *l) {
    return xnn_setup_multiply_nd_qu8(OPERANDS(l));
}

static const Binding add_f32 = {
    .name = "add_nd_f32",
    .measure = measure,
    .create = create_add_f32,
    .setup = setup_add_f32,
    .refuses = "equal limits",
};
static const Binding add_qu8 = {
    .name = "add_nd_qu8",
    .measure = measure,
    .create = create_add_qu8,
    .setup = setup_add_qu8,
    .refuses = "equal limits, and a ratio of scales outside 2^-10 to 2^8",
    .rounding = ASSAY_ROUND_RNDNU,
};
static const Binding mul_f32 = {
    .name = "multiply_nd_f32",
    .measure = measure,
    .create = create_mul_f32,
    .setup = setup_mul_f32,
    .refuses = "equal limits",
};
static const Binding mul_qu8 = {
    .name = "multiply_nd_qu8",
    .measure = measure,
    .create = create_mul_qu8,
    .setup = setup_mul_qu8,
    .refuses = "equal limits, and a multiplier outside 2^-16 to 2^8",
    .rounding = NATIVE_ROUNDING,
};

#define OFFERED (ASSAY_CAN_NCHW | ASSAY_CAN_INPLACE | ASSAY_CAN_WIDE_SCALE)

const assay_kernel elementwise_kernels[] = {
    {"add", "f32", OFFERED, &operator_steps, &add_f32},
    {"add", "qu8", OFFERED, &operator_steps, &add_qu8},
    {"mul", "f32", OFFERED, &operator_steps, &mul_f32},
    {"mul", "qu8", OFFERED, &operator_steps, &mul_qu8},
    {0},
};
