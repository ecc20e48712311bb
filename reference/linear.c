/* The schema and the rows of the linear family. */
#include "reference/families.h"
#include "reference/products.h"
#include "reference/slide.h"

typedef assay_linear_params Params;

static const assay_field fields[] = {
    SLIDE_FIELDS(Params),
    FIELD(Params, groups, ASSAY_FIELD_INTEGER, 1, INT32_MAX, "the number of groups"),
    MULTIPLIER_FIELDS(Params),
    CLAMP_FIELD(Params),
    FIELD(Params, adjust, ASSAY_FIELD_INTEGER, 0, LARGEST_STEP, "rows,columns added to the output"),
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

static const assay_role fully_connected_inputs[] = {
    {.name = "x", .axes = "mk"},
    {.name = "w", .axes = "nk", .flags = WEIGHTS, .channel_axis = 0},
    {.name = "bias", .flags = BIAS},
    {0},
};

static const assay_role matmul_inputs[] = {
    {.name = "x"},
    {.name = "y", .flags = ASSAY_ROLE_PER_CHANNEL, .channel_axis = 1},
    {0},
};

static const Params defaults = {.stride = {1, 1}, .dilation = {1, 1}, .groups = 1, NO_CLAMP};

#define SIGNATURES "f32 f16 bf16 qu8 qs8 qu8,qs8->qu8 qu8,qu8->s32 qs8,qs8->s32 qu8,qs8->s32"
#define OUTPUT_KEYS "multiplier shift clamp"

static const assay_operator operators[] = {
    {"conv2d", "2-D cross-correlation in groups, plus a bias", &assay_linear_family, conv2d_inputs,
     SIGNATURES, "stride pad dilation groups " OUTPUT_KEYS, &defaults, &assay_conv2d_method, NULL},
    {"depthwise_conv2d", "2-D cross-correlation of each channel, plus a bias", &assay_linear_family,
     depthwise_inputs, SIGNATURES, "stride pad dilation " OUTPUT_KEYS, &defaults,
     &assay_depthwise_method, NULL},
    {"deconv2d", "the transpose of conv2d, plus a bias", &assay_linear_family, conv2d_inputs,
     SIGNATURES, "stride pad dilation groups adjust " OUTPUT_KEYS, &defaults,
     &assay_deconv2d_method, NULL},
    {"fully_connected", "x times the transpose of w, plus a bias", &assay_linear_family,
     fully_connected_inputs, SIGNATURES, OUTPUT_KEYS, &defaults, &assay_fully_connected_method,
     NULL},
    {"matmul", "the matrix product, batched with broadcasting", &assay_linear_family, matmul_inputs,
     SIGNATURES, OUTPUT_KEYS, &defaults, &assay_matmul_method, NULL},
    {0},
};

const assay_family assay_linear_family = {"linear", sizeof(Params), fields, operators};
