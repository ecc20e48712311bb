#include "assay/conversion.h"

#include "reference/codes.h"
#include "reference/factor.h"
#include "reference/families.h"

typedef assay_conversion_params Params;

typedef struct {
    /* The output for a stored value of x, at a position on its first axis. */
    assay_interval (*of_element)(const assay_oracle *oracle, double x, int64_t channel);
} Conversion;

static assay_interval unchanged(const assay_oracle *oracle, double x, double unused) {
    (void)unused;
    return exactly(x, oracle->quantized ? "CVT-2" : "CVT-8");
}

static assay_interval quantize(const assay_oracle *oracle, double x, int64_t channel) {
    (void)channel;
    /* NaN takes the code of real 0. */
    const assay_interval real =
        isnan(x) ? from_special(oracle, exactly(0, NULL)) : assay_apply(oracle, unchanged, x, 0);
    assay_interval code = assay_settle(oracle, real);
    const double unsaturated =
        x / oracle->problem.out.quantization.scale + oracle->problem.out.quantization.zero;
    if (!(unsaturated >= oracle->output->lowest && unsaturated <= oracle->output->highest)) {
        code.clause = "CVT-3";
    }
    return code;
}

static assay_interval dequantize(const assay_oracle *oracle, double code, int64_t channel) {
    const double scale = assay_tensor_scale(&oracle->problem.in[0], channel);
    const double zero = assay_tensor_zero(&oracle->problem.in[0], channel);
    assay_interval real = times_factor(oracle, scale, code - zero, "CVT-4");
    if (!oracle->strict) {
        const double apart =
            gamma_of(3, oracle->accumulator->unit) * scale * (fabs(code) + fabs(zero));
        real.lo -= apart;
        real.hi += apart;
    }
    return assay_settle_float(oracle, real);
}

static float input_scale(const assay_problem *problem) {
    return assay_type_is_quantized(problem->in[0].type) ? problem->in[0].quantization.scale : 1;
}

static Rescale rescale_of(const assay_problem *problem) {
    const Params *params = problem->params;
    const float from = input_scale(problem);
    const float to = problem->out.quantization.scale;
    return params->multiplier
               ? assay_rescale_fixed((assay_multiplier){params->multiplier, params->shift})
               : assay_rescale((double)from / to, from / to, true);
}

static assay_interval requantize(const assay_oracle *oracle, double code, int64_t channel) {
    const Params *params = oracle->problem.params;
    const double zero = assay_tensor_zero(&oracle->problem.in[0], channel);
    const Rescale rescale = rescale_of(&oracle->problem);
    return assay_settle_scaled(oracle, code - zero, fabs(zero), &rescale,
                               params->multiplier ? "CVT-7" : "CVT-6");
}

static assay_interval cast_to_float(const assay_oracle *oracle, double x) {
    if (assay_type_is_float(oracle->problem.in[0].type)) {
        return assay_settle_float(oracle, assay_apply(oracle, unchanged, x, 0));
    }
    const int32_t type = oracle->problem.out.type;
    assay_interval nearest = exactly(assay_round_to(type, x), "CVT-8");
    admit(&nearest, exactly(assay_round_to(type, (float)x), NULL));
    return nearest;
}

static assay_interval cast_to_integer(const assay_oracle *oracle, double x) {
    const double whole = trunc(x);
    const double saturated = assay_round_to(oracle->problem.out.type, whole);
    if (((const Params *)oracle->problem.params)->overflow == ASSAY_SATURATE) {
        return isfinite(x)      ? exactly(saturated, "CVT-9")
               : oracle->strict ? exactly(saturated, "CVT-10")
                                : anything(saturated, "CVT-10");
    }
    if (whole != assay_round_to(ASSAY_S32, whole)) {
        return anything(saturated, "CVT-10");
    }
    const double modulus = oracle->output->highest - oracle->output->lowest + 1;
    return exactly(whole - modulus * floor((whole - oracle->output->lowest) / modulus) + 0.0,
                   "CVT-9");
}

static assay_interval cast(const assay_oracle *oracle, double x, int64_t channel) {
    (void)channel;
    return assay_type_is_float(oracle->problem.out.type) ? cast_to_float(oracle, x)
                                                         : cast_to_integer(oracle, x);
}

static void evaluate(const assay_oracle *oracle, const int64_t *at, int64_t count,
                     assay_interval *intervals) {
    const Conversion *conversion = oracle->op->details;
    const assay_tensor *input = &oracle->problem.in[0];
    double x[LONGEST_RUN];
    assay_load(input->type, assay_tensor_at(input, at), input->strides[input->rank - 1], count, x);
    for (int64_t i = 0; i < count; i++) {
        /* With one axis, the run goes along the channels. */
        intervals[i] = conversion->of_element(oracle, x[i], at[0] + (input->rank == 1 ? i : 0));
    }
}

static assay_quantization unit_quantization(const assay_operator *op,
                                            const assay_problem *problem) {
    (void)op;
    (void)problem;
    return (assay_quantization){.scale = 1};
}

static const assay_method method = {
    .shape = assay_same_shape,
    .quantization = unit_quantization,
    .evaluate = evaluate,
    .in_place = true,
};

static bool requantize_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const Params *params = problem->params;
    return assay_check_multiplier(problem, (assay_multiplier){params->multiplier, params->shift},
                                  error) &&
           assay_same_shape(problem, out, error);
}

static assay_quantization requantize_quantization(const assay_operator *op,
                                                  const assay_problem *problem) {
    const assay_tensor *x = &problem->in[0];
    const int32_t type = problem->out.type;
    if (((const Params *)problem->params)->multiplier) {
        return unit_quantization(op, problem);
    }
    const double moved = assay_type_size(x->type) == assay_type_size(type)
                             ? assay_format_of(type)->lowest - assay_format_of(x->type)->lowest
                             : 0;
    return (assay_quantization){
        .scale = input_scale(problem),
        .zero = (int32_t)assay_round_to(type, assay_tensor_zero(x, 0) + moved),
    };
}

static void requantize_describe(const assay_problem *problem, assay_traits *traits) {
    const int32_t from = problem->in[0].type;
    const double sigma = assay_multiplier_value(rescale_of(problem).fixed);
    const int32_t more_bits = 8 * (assay_type_size(problem->out.type) - assay_type_size(from));
    traits->needs |= from == ASSAY_S32 ? wide_scale_need(sigma, 0x1p-32, 1)
                                       : wide_scale_need(ldexp(sigma, -more_bits), 0x1p-8, 0x1p7);
    traits->needs |= ((const Params *)problem->params)->multiplier ? ASSAY_CAN_FIXED_POINT : 0;
}

static const assay_method requantize_method = {
    .shape = requantize_shape,
    .quantization = requantize_quantization,
    .describe = requantize_describe,
    .evaluate = evaluate,
    .in_place = true,
};

static const assay_field fields[] = {
    CHOICE_FIELD(Params, overflow, ASSAY_WRAP, "what becomes of an integer out of range",
                 "saturate", "wrap"),
    MULTIPLIER_FIELDS(Params),
    {0},
};

static const assay_role inputs[] = {{.name = "x", .range = {-128, 128}}, {0}};
static const assay_role channel_inputs[] = {{.name = "x", .flags = ASSAY_ROLE_PER_CHANNEL}, {0}};
static const Params defaults = {.overflow = ASSAY_SATURATE};

#define TO_FLOATS(from) from "->f32 " from "->f16 " from "->bf16"
#define TO_CODES(from) from "->qu8 " from "->qs8 " from "->qs16"

static const char cast_signatures[] = "f32->f16 f32->bf16 f32->u8 f32->s8 f32->s16 f32->s32 "
                                      "f16->f32 f16->bf16 f16->u8 f16->s8 f16->s16 f16->s32 "
                                      "bf16->f32 bf16->f16 bf16->u8 bf16->s8 bf16->s16 bf16->s32 "
                                      "u8->f32 u8->f16 u8->bf16 u8->s8 u8->s16 u8->s32 "
                                      "s8->f32 s8->f16 s8->bf16 s8->u8 s8->s16 s8->s32 "
                                      "s16->f32 s16->f16 s16->bf16 s16->u8 s16->s8 s16->s32 "
                                      "s32->f32 s32->f16 s32->bf16 s32->u8 s32->s8 s32->s16";

static const assay_operator operators[] = {
    {"quantize", "round(x / scale) + zero", &assay_conversion_family, inputs,
     TO_CODES("f32") " " TO_CODES("f16") " " TO_CODES("bf16"), "", &defaults, &method,
     &(const Conversion){quantize}},
    {"dequantize", "scale * (x - zero)", &assay_conversion_family, channel_inputs,
     TO_FLOATS("qu8") " " TO_FLOATS("qs8") " " TO_FLOATS("qs16"), "", &defaults, &method,
     &(const Conversion){dequantize}},
    {"requantize", "x with another scale and zero point", &assay_conversion_family, inputs,
     "qu8 qs8 qs16 qu8->qs8 qu8->qs16 qs8->qu8 qs8->qs16 qs16->qu8 qs16->qs8 " TO_CODES("s32"),
     "multiplier shift", &defaults, &requantize_method, &(const Conversion){requantize}},
    {"cast", "x in another type", &assay_conversion_family, inputs, cast_signatures, "overflow",
     &defaults, &method, &(const Conversion){cast}},
    {0},
};

const assay_family assay_conversion_family = {"conversion", sizeof(Params), fields, operators};
