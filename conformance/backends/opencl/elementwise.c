#include "assay/elementwise.h"

#include <float.h>
#include <math.h>

#include "conformance/backends/opencl/plan.h"

static bool is_plain_integer(int32_t type) {
    return !assay_type_is_float(type) && !assay_type_is_quantized(type);
}

static void plan_pairs(const assay_problem *problem, Plan *plan) {
    const bool integers = is_plain_integer(problem->out.type);
    plan_kernel(plan, integers ? integer_program : elementwise_program, sizeof(ElementwiseParams),
                "elementwise%s", integers ? "_integer" : "");
    plan_broadcast(plan, problem);
}

static void plan_binary(const assay_problem *problem, Plan *plan) {
    const assay_elementwise_params *params = problem->params;
    Job *job = &plan->job;
    plan_pairs(problem, plan);
    limits_for(&problem->out, params->clamp, job->limits);
    job->wraps = params->overflow == ASSAY_WRAP;
    job->multiplier = product_multiplier(job);
    for (int32_t i = 0; i < 2; i++) {
        plan->params.elementwise.ratios[i] = multiplier_of(job->in[i].scale, 1, job->out.scale);
    }
}

/* A blocked bias is blocks x 1 x 4. */
static void plan_bias_add(const assay_problem *problem, Plan *plan) {
    const assay_elementwise_params *params = problem->params;
    plan_binary(problem, plan);
    if (params->block) {
        Index *strides = plan->job.in[1].strides;
        strides[0] = params->block * strides[2];
    }
}

/* Both terms fit in 64 bits beside a 32-bit product. Beyond the limits that this takes, every product
 * but 0 saturates a code, or all of them round to 0. */
static Fraction fraction_of(float factor, Index rounding) {
    int exponent = 0;
    const float significand = frexpf(fminf(fmaxf(factor, 0x1p-36F), 0x1p23F), &exponent);
    return (Fraction){(Index)ldexpf(significand, FLT_MANT_DIG),
                      (Index)1 << (FLT_MANT_DIG - exponent), rounding};
}

static void plan_pixelwise_mul(const assay_problem *problem, Plan *plan) {
    static const Index roundings[] = {
        [ASSAY_PIXELWISE_AUTO] = BY_SCHEME,
        [ASSAY_PIXELWISE_TRUNC] = TOWARD_ZERO,
        [ASSAY_PIXELWISE_HALF_UP] = HALF_UP,
        [ASSAY_PIXELWISE_HALF_EVEN] = HALF_EVEN,
    };
    const assay_elementwise_params *params = problem->params;
    Job *job = &plan->job;
    plan_binary(problem, plan);
    const float scales[] = {job->in[0].scale, job->in[1].scale, job->out.scale};
    job->multiplier = normal_or(scales[0] * scales[1] * params->scale / scales[2],
                                (double)scales[0] * scales[1] * params->scale / scales[2]);

    const bool integers = is_plain_integer(problem->out.type);
    const Index rounding =
        integers && params->round == ASSAY_PIXELWISE_AUTO ? TOWARD_ZERO : roundings[params->round];
    plan->params.elementwise.fraction = integers && params->scale == 1.0F / 255
                                            ? (Fraction){1, 255, rounding}
                                            : fraction_of(job->multiplier, rounding);
}

static void plan_magnitude(const assay_problem *problem, Plan *plan) {
    const assay_elementwise_params *params = problem->params;
    plan_pairs(problem, plan);
    plan->job.function = params->norm == ASSAY_MAGNITUDE_L1 ? FUNCTION_l1_norm : FUNCTION_l2_norm;
}

static void plan_phase(const assay_problem *problem, Plan *plan) {
    const assay_elementwise_params *params = problem->params;
    plan_pairs(problem, plan);
    plan->job.function =
        params->range == ASSAY_PHASE_SIGNED ? FUNCTION_signed_phase : FUNCTION_unsigned_phase;
}

#define TO_16_BITS "f32 qu8 qs8 qs16 u8 s16"
#define NUMBERS TO_16_BITS " s32"
#define MIXES " u8,u8->s16 u8,s16->s16 s16,u8->s16"

const assay_kernel elementwise_kernels[] = {
    NAMED_ROW(add, NUMBERS MIXES, plan_binary),
    NAMED_ROW(sub, NUMBERS MIXES, plan_binary),
    NAMED_ROW(mul, NUMBERS MIXES, plan_binary),
    NAMED_ROW(div, "f32", plan_binary),
    NAMED_ROW(min, NUMBERS " s8", plan_binary),
    NAMED_ROW(max, NUMBERS " s8", plan_binary),
    NAMED_ROW(squared_diff, NUMBERS, plan_binary),
    NAMED_ROW(power, "f32", plan_binary),
    NAMED_ROW(prelu, NUMBERS, plan_binary),
    NAMED_ROW(pixelwise_mul, TO_16_BITS MIXES, plan_pixelwise_mul),
    FUNCTION_ROW("bias_add", "f32", plan_bias_add, FUNCTION_add),
    ROW_OF("magnitude", "s16 s32", plan_magnitude),
    ROW_OF("phase", "s16,s16->u8 s32,s32->u8", plan_phase),
    NAMED_ROW(add_overflows, "s32,s32->u8", plan_pairs),
    NAMED_ROW(mul_overflows, "s32,s32->u8", plan_pairs),
    {0},
};
