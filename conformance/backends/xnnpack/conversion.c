/* Conversions from and to f32. */
#include "conformance/backends/xnnpack/adapter.h"

/* These calls take the scale first. */
#define SCALE_AND_ZERO(tensor) (tensor).quantization.scale, (tensor).quantization.zero
#define TO_CODES (SIZES(r), SCALE_AND_ZERO(r->problem->out), ALL_CODES(r), 0)
#define FROM_CODES (SIZES(r), SCALE_AND_ZERO(r->problem->in[0]), 0)

BIND_ELEMENTS(convert_nc_f32_qu8, TO_CODES, .rounding = ASSAY_ROUND_FP32);
BIND_ELEMENTS(convert_nc_f32_qs8, TO_CODES, .rounding = ASSAY_ROUND_FP32);
BIND_ELEMENTS(convert_nc_qu8_f32, FROM_CODES);
BIND_ELEMENTS(convert_nc_qs8_f32, FROM_CODES);
BIND_ELEMENTS(convert_nc_f32_f16, (SIZES(r), 0));
BIND_ELEMENTS(convert_nc_f16_f32, (SIZES(r), 0));

const assay_kernel conversion_kernels[] = {
    {"quantize", "f32->qu8", ELEMENT_LAYOUTS, &operator_steps, &convert_nc_f32_qu8},
    {"quantize", "f32->qs8", ELEMENT_LAYOUTS, &operator_steps, &convert_nc_f32_qs8},
    {"dequantize", "qu8->f32", ELEMENT_LAYOUTS, &operator_steps, &convert_nc_qu8_f32},
    {"dequantize", "qs8->f32", ELEMENT_LAYOUTS, &operator_steps, &convert_nc_qs8_f32},
    {"cast", "f32->f16", ELEMENT_LAYOUTS, &operator_steps, &convert_nc_f32_f16},
    {"cast", "f16->f32", ELEMENT_LAYOUTS, &operator_steps, &convert_nc_f16_f32},
    {0},
};
