/* The schema and the rows of the linear family. */
#include "reference/families.h"
#include "reference/products.h"
#include "reference/slide.h"

typedef assay_linear_params Params;

static const assay_field fields[] = {
    SLIDE_FIELDS(Params),
    FIELD(Params, groups, ASSAY_FIELD_INTEGER, 1, INT32_MAX, "the number of groups"),
    FIELD(Params, multiplier, ASSAY_FIELD_INTEGER, 0, INT32_MAX, "M, in place of scales"),
    FIELD(Params, shift, ASSAY_FIELD_INTEGER, -30, 62, "n: the scale is M * 2^-(31 + n)"),
    CLAMP_FIELD(Params),
    {0},
};

#define WEIGHTS (ASSAY_ROLE_CONSTANT | ASSAY_ROLE_PER_CHANNEL)
#define BIAS (ASSAY_ROLE_CONSTANT | ASSAY_ROLE_OPTIONAL | ASSAY_ROLE_BIAS)

static const assay_role conv2d_inputs[] = {
    {.name = "x", .axes = "nhwc"},
    {.name = "w", .axes = "ohwi", .flags = WEIGHTS, .channel_axis = 0},
    {.name = "bias", .flags = BIAS},
    {0},
};

static const assay_role depthwise_inputs[] = {
    {.name = "x", .axes = "nhwc"},
    {.name = "w", .axes = "hwo", .flags = WEIGHTS, .channel_axis = 2},
    {.name = "bias", .flags = BIAS},
    {0},
};

static const assay_role matmul_inputs[] = {{.name = "x"}, {.name = "y"}, {0}};

static const Params defaults = {.stride = {1, 1}, .dilation = {1, 1}, .groups = 1, NO_CLAMP};

#define OUTPUT_KEYS "multiplier shift clamp"

static const assay_operator operators[] = {
    {"conv2d", "2-D cross-correlation in groups, plus a bias", &assay_linear_family, conv2d_inputs,
     "f32 qu8", "stride pad dilation groups " OUTPUT_KEYS, &defaults, &assay_conv2d_method, NULL},
    {"depthwise_conv2d", "2-D cross-correlation of each channel, plus a bias", &assay_linear_family,
     depthwise_inputs, "f32 qu8", "stride pad dilation " OUTPUT_KEYS, &defaults,
     &assay_depthwise_method, NULL},
    {"matmul", "the matrix product, batched with broadcasting", &assay_linear_family, matmul_inputs,
     "f32", OUTPUT_KEYS, &defaults, &assay_matmul_method, NULL},
    {0},
};

const assay_family assay_linear_family = {"linear", sizeof(Params), fields, operators};
