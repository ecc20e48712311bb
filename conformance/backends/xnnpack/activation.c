/* Activations and softmax. The relu family is the library's clamp. */
#include "assay/activation.h"

#include <string.h>

#include "conformance/backends/xnnpack/adapter.h"

static const assay_activation_params *params(const Recipe *r) {
    return r->problem->params;
}

static float lower_limit(const Recipe *r) {
    return strcmp(r->problem->op, "lu_brelu") == 0 ? params(r)->min : 0;
}

static float upper_limit(const Recipe *r) {
    if (strcmp(r->problem->op, "relu") == 0) {
        return INFINITY;
    }
    return strcmp(r->problem->op, "relu6") == 0 ? 6 : params(r)->max;
}

#define PLAIN (SIZES(r), 0)
#define REAL_CLAMP (SIZES(r), lower_limit(r), upper_limit(r), 0)
#define CODE_CLAMP (SIZES(r), limit_code(r, lower_limit(r)), limit_code(r, upper_limit(r)), 0)
#define WITH_ALPHA (SIZES(r), params(r)->alpha, 0)
#define TABLE (SIZES(r), SCALES(r), ALL_CODES(r), 0)

BIND_ELEMENTS(clamp_nc_f32, REAL_CLAMP);
BIND_ELEMENTS(clamp_nc_f16, REAL_CLAMP, .refuses = "limits that round to one value");
BIND_ELEMENTS(clamp_nc_u8, CODE_CLAMP);
BIND_ELEMENTS(clamp_nc_s8, CODE_CLAMP);
BIND_ELEMENTS(leaky_relu_nc_f32, WITH_ALPHA);
BIND_ELEMENTS(leaky_relu_nc_f16, WITH_ALPHA, .accumulator = ASSAY_F16,
              .refuses = "a slope of -1 or less");
BIND_ELEMENTS(leaky_relu_nc_qu8, (SIZES(r), params(r)->alpha, SCALES(r), ALL_CODES(r), 0),
              .rounding = ASSAY_ROUND_FP32, .refuses = "a ratio of scales outside 2^-8 to 2^8");
BIND_ELEMENTS(elu_nc_f32, WITH_ALPHA, .refuses = "an alpha that is not positive");
BIND_ELEMENTS(sigmoid_nc_f32, PLAIN);
BIND_ELEMENTS(sigmoid_nc_qu8, TABLE, .rounding = ASSAY_ROUND_FP32);
BIND_ELEMENTS(sigmoid_nc_qs8, TABLE, .rounding = ASSAY_ROUND_FP32);
BIND_ELEMENTS(tanh_nc_qu8, TABLE, .rounding = ASSAY_ROUND_FP32);
BIND_ELEMENTS(tanh_nc_qs8, TABLE, .rounding = ASSAY_ROUND_FP32);
BIND_ELEMENTS(hardswish_nc_f32, PLAIN);
BIND_ELEMENTS(hardswish_nc_f16, PLAIN, .accumulator = ASSAY_F16);
BIND_ELEMENTS(abs_nc_f32, PLAIN);
BIND_ELEMENTS(square_nc_f32, PLAIN);
BIND_ELEMENTS(square_root_nc_f32, PLAIN);

BIND_ROWS(softmax_nc_f32, PLAIN, .measure = measure_pixels);
BIND_ROWS(softmax_nc_qu8,
          (SIZES(r), r->problem->in[0].quantization.scale, QUANTIZATION(r->problem->out), 0),
          .measure = measure_pixels);

#define ANY_SLOPE (ELEMENT_LAYOUTS | ASSAY_CAN_COEFFICIENTS)

const assay_kernel activation_kernels[] = {
    {"relu", "f32", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_f32},
    {"relu", "f16", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_f16},
    {"relu", "qu8", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_u8},
    {"relu", "qs8", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_s8},
    {"relu6", "f32", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_f32},
    {"relu6", "f16", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_f16},
    {"relu6", "qu8", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_u8},
    {"relu6", "qs8", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_s8},
    {"brelu", "f32", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_f32},
    {"brelu", "f16", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_f16},
    {"brelu", "qu8", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_u8},
    {"brelu", "qs8", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_s8},
    {"lu_brelu", "f32", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_f32},
    {"lu_brelu", "f16", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_f16},
    {"lu_brelu", "qu8", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_u8},
    {"lu_brelu", "qs8", ELEMENT_LAYOUTS, &operator_steps, &clamp_nc_s8},
    {"leaky_relu", "f32", ANY_SLOPE, &operator_steps, &leaky_relu_nc_f32},
    {"leaky_relu", "f16", ANY_SLOPE, &operator_steps, &leaky_relu_nc_f16},
    {"leaky_relu", "qu8", ELEMENT_LAYOUTS | ASSAY_CAN_WIDE_SCALE, &operator_steps,
     &leaky_relu_nc_qu8},
    {"elu", "f32", ANY_SLOPE, &operator_steps, &elu_nc_f32},
    {"logistic", "f32", ELEMENT_LAYOUTS, &operator_steps, &sigmoid_nc_f32},
    {"logistic", "qu8", ELEMENT_LAYOUTS, &operator_steps, &sigmoid_nc_qu8},
    {"logistic", "qs8", ELEMENT_LAYOUTS, &operator_steps, &sigmoid_nc_qs8},
    {"tanh", "qu8", ELEMENT_LAYOUTS, &operator_steps, &tanh_nc_qu8},
    {"tanh", "qs8", ELEMENT_LAYOUTS, &operator_steps, &tanh_nc_qs8},
    {"hard_swish", "f32", ELEMENT_LAYOUTS, &operator_steps, &hardswish_nc_f32},
    {"hard_swish", "f16", ELEMENT_LAYOUTS, &operator_steps, &hardswish_nc_f16},
    {"abs", "f32", ELEMENT_LAYOUTS, &operator_steps, &abs_nc_f32},
    {"square", "f32", ELEMENT_LAYOUTS, &operator_steps, &square_nc_f32},
    {"sqrt", "f32", ELEMENT_LAYOUTS, &operator_steps, &square_root_nc_f32},
    {"softmax", "f32", ASSAY_CAN_STRIDES | ASSAY_CAN_INPLACE, &operator_steps, &softmax_nc_f32},
    {"softmax", "qu8", ASSAY_CAN_STRIDES | ASSAY_CAN_INPLACE, &operator_steps, &softmax_nc_qu8},
    {0},
};
