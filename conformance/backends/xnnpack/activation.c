/* Activations. The relu family is the library's clamp. */
#include "assay/activation.h"

#include <math.h>
#include <string.h>

#include "conformance/backends/xnnpack/adapter.h"

/* Any split of the axes into rows will do. The last axis comes first, as in a network. */
static const char *measure(const assay_problem *problem, Geometry *geometry) {
    const assay_tensor x = in_memory_order(problem, &problem->in[0]);
    const assay_tensor out = in_memory_order(problem, &problem->out);
    for (int32_t row_axes = 1; row_axes <= x.rank; row_axes++) {
        if (measure_rows(&x, &out, row_axes, geometry)) {
            return NULL;
        }
    }
    return measure_rows(&x, &out, 0, geometry) ? NULL : "XNNPACK takes gaps on one axis only";
}

static float lower_limit(const assay_problem *problem) {
    const assay_activation_params *params = problem->params;
    return strcmp(problem->op, "lu_brelu") == 0 ? params->min : 0;
}

static float upper_limit(const assay_problem *problem) {
    const assay_activation_params *params = problem->params;
    return strcmp(problem->op, "relu") == 0 ? INFINITY : params->max;
}

static enum xnn_status create_clamp_f32(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_clamp_nc_f32(SIZES(r), lower_limit(r->problem), upper_limit(r->problem), 0,
                                   op);
}

static enum xnn_status setup_clamp_f32(const Launch *l) {
    return xnn_setup_clamp_nc_f32(ROW_ARGUMENTS(l));
}

static enum xnn_status create_clamp_u8(const Recipe *r, xnn_operator_t *op) {
    const float limits[] = {lower_limit(r->problem), upper_limit(r->problem)};
    return xnn_create_clamp_nc_u8(SIZES(r), LIMIT_CODES(r, limits), 0, op);
}

static enum xnn_status setup_clamp_u8(const Launch *l) {
    return xnn_setup_clamp_nc_u8(ROW_ARGUMENTS(l));
}

static enum xnn_status create_sigmoid_f32(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_sigmoid_nc_f32(SIZES(r), 0, op);
}

static enum xnn_status setup_sigmoid_f32(const Launch *l) {
    return xnn_setup_sigmoid_nc_f32(ROW_ARGUMENTS(l));
}

#define TABLE_ARGUMENTS(r)                                                                         \
    SIZES(r), QUANTIZATION((r)->problem->in[0]), QUANTIZATION((r)->problem->out), 0, UINT8_MAX

static enum xnn_status create_sigmoid_qu8(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_sigmoid_nc_qu8(TABLE_ARGUMENTS(r), 0, op);
}

static enum xnn_status setup_sigmoid_qu8(const Launch *l) {
    return xnn_setup_sigmoid_nc_qu8(ROW_ARGUMENTS(l));
}

static enum xnn_status create_tanh_qu8(const Recipe *r, xnn_operator_t *op) {
    return xnn_create_tanh_nc_qu8(TABLE_ARGUMENTS(r), 0, op);
}

static enum xnn_status setup_tanh_qu8(const Launch *l) {
    return xnn_setup_tanh_nc_qu8(ROW_ARGUMENTS(l));
}

static const Binding clamp_f32 = {
    .name = "clamp_nc_f32",
    .measure = measure,
    .create = create_clamp_f32,
    .setup = setup_clamp_f32,
    .refuses = "equal limits",
};
static const Binding clamp_u8 = {
    .name = "clamp_nc_u8",
    .measure = measure,
    .create = create_clamp_u8,
    .setup = setup_clamp_u8,
    .refuses = "equal limits",
};
static const Binding sigmoid_f32 = {
    .name = "sigmoid_nc_f32",
    .measure = measure,
    .create = create_sigmoid_f32,
    .setup = setup_sigmoid_f32,
};
static const Binding sigmoid_qu8 = {
    .name = "sigmoid_nc_qu8",
    .measure = measure,
    .create = create_sigmoid_qu8,
    .setup = setup_sigmoid_qu8,
    .rounding = ASSAY_ROUND_FP32,
};
static const Binding tanh_qu8 = {
    .name = "tanh_nc_qu8",
    .measure = measure,
    .create = create_tanh_qu8,
    .setup = setup_tanh_qu8,
    .rounding = ASSAY_ROUND_FP32,
};

#define LAYOUTS (ASSAY_CAN_STRIDES | ASSAY_CAN_NCHW | ASSAY_CAN_INPLACE)

const assay_kernel activation_kernels[] = {
    {"relu", "f32", LAYOUTS, &operator_steps, &clamp_f32},
    {"relu", "qu8", LAYOUTS, &operator_steps, &clamp_u8},
    {"brelu", "f32", LAYOUTS, &operator_steps, &clamp_f32},
    {"brelu", "qu8", LAYOUTS, &operator_steps, &clamp_u8},
    {"lu_brelu", "f32", LAYOUTS, &operator_steps, &clamp_f32},
    {"lu_brelu", "qu8", LAYOUTS, &operator_steps, &clamp_u8},
    {"logistic", "f32", LAYOUTS, &operator_steps, &sigmoid_f32},
    {"logistic", "qu8", LAYOUTS, &operator_steps, &sigmoid_qu8},
    {"tanh", "qu8", LAYOUTS, &operator_steps, &tanh_qu8},
    {0},
};
