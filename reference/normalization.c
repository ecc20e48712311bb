#include "reference/normalization.h"

#include <float.h>

#include "reference/families.h"

#define WIDEST_WINDOW 65535

static const assay_field fields[] = {
    CHOICE_FIELD(Params, region, ASSAY_LRN_IN_MAP_2D, "where the window of lrn lies", "cross_map",
                 "in_map_1d", "in_map_2d"),
    FIELD(Params, size, ASSAY_FIELD_INTEGER, 1, WIDEST_WINDOW, "the odd extent of the window"),
    FIELD(Params, alpha, ASSAY_FIELD_REAL, 0, FLT_MAX, "the factor of the squares"),
    FIELD(Params, beta, ASSAY_FIELD_REAL, FLT_MIN, FLT_MAX,
          "the exponent of lrn, or the factor of x in a softmax"),
    FIELD(Params, kappa, ASSAY_FIELD_REAL, 0, FLT_MAX, "the constant beside the squares"),
    FIELD(Params, scaled, ASSAY_FIELD_INTEGER, 0, 1, "1: divide alpha by the window's cells"),
    FIELD(Params, axis, ASSAY_FIELD_INTEGER, -ASSAY_MAX_RANK, ASSAY_MAX_RANK - 1,
          "the axis of the rows, negative from the end"),
    FIELD(Params, epsilon, ASSAY_FIELD_REAL, 0, FLT_MAX, "the constant under the root"),
    {0},
};

#define GAMMA                                                                                      \
    {                                                                                              \
        "gamma", "c", ASSAY_ROLE_CONSTANT | ASSAY_ROLE_OPTIONAL, .range = { -2, 2 }                \
    }
#define BIAS                                                                                       \
    { .name = "bias", "c", ASSAY_ROLE_CONSTANT | ASSAY_ROLE_OPTIONAL | ASSAY_ROLE_BIAS }

static const assay_role image[] = {{"x", "nhwc", .range = {-8, 8}}, {0}};
static const assay_role logits[] = {{"x", .range = {-4, 4}}, {0}};
static const assay_role rows[] = {{.name = "x"}, GAMMA, BIAS, {0}};
static const assay_role channels[] = {
    {.name = "x"},
    GAMMA,
    BIAS,
    {.name = "mean", .axes = "c", .flags = ASSAY_ROLE_CONSTANT},
    {.name = "variance", .axes = "c", .flags = ASSAY_ROLE_CONSTANT, .range = {0x1p-6, 4}},
    {0},
};

static const Params lrn = {.size = 5, .alpha = 1e-4F, .beta = 0.5F, .kappa = 1, .scaled = 1};
static const Params softmax = {.axis = -1, .beta = 1};
static const Params norm = {.epsilon = 1e-5F};

#define FAMILY &assay_normalization_family
#define FLOATS "f32 f16 bf16"

static const assay_operator operators[] = {
    {"lrn", "x / (kappa + c * the window's sum of squares)^beta", FAMILY, image, FLOATS,
     "region size alpha beta kappa scaled", &lrn, &assay_lrn_method, NULL},
    {"softmax", "exp(beta * x) / the row's sum of them", FAMILY, logits, FLOATS " qu8 qs8",
     "axis beta", &softmax, &assay_softmax_method, NULL},
    {"log_softmax", "log(softmax(x))", FAMILY, logits, FLOATS, "axis beta", &softmax,
     &assay_log_softmax_method, NULL},
    {"layer_norm", "(x - mean) / sqrt(variance + epsilon) * gamma + bias, for each row", FAMILY,
     rows, FLOATS, "epsilon", &norm, &assay_layer_norm_method, NULL},
    {"rms_norm", "x / sqrt(the row's mean square + epsilon) * gamma + bias", FAMILY, rows, FLOATS,
     "epsilon", &norm, &assay_rms_norm_method, NULL},
    {"batch_norm", "(x - mean) / sqrt(variance + epsilon) * gamma + bias, for each channel", FAMILY,
     channels, FLOATS, "epsilon", &norm, &assay_batch_norm_method, NULL},
    {0},
};

const assay_family assay_normalization_family = {"normalization", sizeof(Params), fields,
                                                 operators};
