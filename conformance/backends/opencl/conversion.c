#include "assay/conversion.h"

#include "conformance/backends/opencl/plan.h"

static void plan_conversion(const assay_problem *problem, Plan *plan) {
    const assay_conversion_params *params = problem->params;
    plan_kernel(plan, conversion_program, sizeof(ConversionParams), "%s", problem->op);
    plan->job.wraps = params->overflow == ASSAY_WRAP;
    if (params->multiplier) {
        plan->job.multiplier = fixed_multiplier(params->multiplier, params->shift);
    }
}

/* A plain integer is a code with scale 1 and zero point 0. */
static void plan_integer_to_float(const assay_problem *problem, Plan *plan) {
    (void)problem;
    plan_kernel(plan, conversion_program, sizeof(ConversionParams), "dequantize");
}

#define TO_CODES(from) from "->qu8 " from "->qs8 " from "->qs16"

const assay_kernel conversion_kernels[] = {
    ROW_OF("quantize", TO_CODES("f32"), plan_conversion),
    ROW_OF("dequantize", "qu8->f32 qs8->f32 qs16->f32", plan_conversion),
    ROW_OF(
        "requantize",
        "qu8 qs8 qs16 qu8->qs8 qu8->qs16 qs8->qu8 qs8->qs16 qs16->qu8 qs16->qs8 " TO_CODES("s32"),
        plan_conversion),
    ROW_OF("cast", "u8->f32 s8->f32 s16->f32 s32->f32", plan_integer_to_float),
    ROW_OF("cast",
           "f32->u8 f32->s8 f32->s16 f32->s32 u8->s8 u8->s16 u8->s32 s8->u8 s8->s16 s8->s32 "
           "s16->u8 s16->s8 s16->s32 s32->u8 s32->s8 s32->s16",
           plan_conversion),
    {0},
};
