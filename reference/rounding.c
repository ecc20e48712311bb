#include "assay/rounding.h"

#include "reference/schemes.h"

typedef struct {
    const char *names[5];
    Scheme scheme;
} Named;

static const Named schemes[ASSAY_ROUNDING_COUNT] = {
    [ASSAY_ROUND_PRECISE] = {{"precise"}, {SCALE_ONCE, ADD_EXACTLY, TIES_AWAY, false}},
    [ASSAY_ROUND_FP32] = {{"fp32"}, {SCALE_IN_FLOAT, ADD_IN_FLOAT, TIES_EVEN, false}},
    [ASSAY_ROUND_FP32_AWAY] = {{"fp32_away"}, {SCALE_IN_FLOAT, ADD_IN_FLOAT, TIES_AWAY, false}},
    [ASSAY_ROUND_FP32_ZERO_FIRST] = {{"fp32_zero_first"},
                                     {SCALE_IN_FLOAT, ADD_IN_FLOAT, TIES_EVEN, true}},
    [ASSAY_ROUND_DOUBLE] = {{"double", "q31", "gemmlowp", "tflite", "acl"},
                            {SCALE_TWICE, ADD_EXACTLY, TIES_AWAY, false}},
    [ASSAY_ROUND_RNDNU] = {{"rndnu", "single"}, {SCALE_ONCE, ADD_EXACTLY, TIES_UP, false}},
    [ASSAY_ROUND_QNNPACK_ADD] = {{"qnnpack_add"},
                                 {SCALE_ONCE, ADD_IN_FIXED_POINT, TIES_AWAY, false}},
};

static bool is_scheme(int32_t scheme) {
    return scheme >= 0 && scheme < ASSAY_ROUNDING_COUNT;
}

Scheme assay_scheme(int32_t scheme) {
    return schemes[scheme].scheme;
}

const char *assay_rounding_name(int32_t scheme) {
    return is_scheme(scheme) ? schemes[scheme].names[0] : NULL;
}

int32_t assay_rounding_named(const char *name) {
    for (int32_t scheme = 0; name && scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        for (size_t i = 0; i < ASSAY_COUNT_OF(schemes[scheme].names); i++) {
            if (schemes[scheme].names[i] && strcmp(schemes[scheme].names[i], name) == 0) {
                return scheme;
            }
        }
    }
    return -1;
}

assay_multiplier assay_multiplier_of(float scale) {
    return scale > 0 && !isinf(scale) ? multiplier_of(scale) : (assay_multiplier){0, 0};
}

double assay_multiplier_value(assay_multiplier multiplier) {
    return multiplier_value(multiplier);
}

double assay_round_scale(int32_t scheme, int32_t accumulator, assay_multiplier multiplier,
                         int32_t zero) {
    return is_scheme(scheme) ? scale_form(&schemes[scheme].scheme, accumulator, multiplier, zero)
                             : NAN;
}

double assay_round_add(int32_t scheme, int32_t a, float ratio_a, int32_t b, float ratio_b,
                       int32_t zero) {
    return is_scheme(scheme) ? add_form(&schemes[scheme].scheme, a, ratio_a, b, ratio_b, zero)
                             : NAN;
}

double assay_round_quantize(int32_t scheme, double value, float scale, int32_t zero) {
    return is_scheme(scheme) ? quantize_form(&schemes[scheme].scheme, value, scale, zero) : NAN;
}
