#include "assay/conversion.h"

#include "reference/codes.h"
#include "reference/factor.h"
#include "reference/families.h"

typedef assay_conversion_params Params;

static Interval unchanged(const assay_oracle *oracle, double x) {
    return exactly(x, oracle->quantized ? "CVT-2" : "CVT-8");
}
UNARY(unchanged)

static STAGE void quantize(const assay_oracle *shared, int64_t first, int64_t count,
                           Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    const assay_quantization *q = &oracle->problem.out.quantization;
    PER_OUTPUT(double, x);
    load_range(&shared->problem.in[0], first, count, x);
    assay_apply(shared, each_unchanged, x, NULL, count, intervals);
    FOR_EACH(i, count) {
        const Interval real = interval_at(intervals, i);
        /* NaN takes the code of real 0. */
        put(intervals, i, isnan(x[i]) ? from_special(oracle, exactly(0, NULL)) : real);
    }
    assay_settle(shared, count, intervals);
    FOR_EACH(i, count) {
        const double unsaturated = x[i] / q->scale + q->zero;
        const bool fits =
            unsaturated >= oracle->output.lowest && unsaturated <= oracle->output.highest;
        const char *clause = intervals->clause[i];
        intervals->clause[i] = fits ? clause : "CVT-3";
    }
}

static Interval dequantized(const assay_oracle *oracle, double code, double scale, double zero) {
    Interval real = times_factor(oracle, scale, code - zero, "CVT-4");
    if (!oracle->strict) {
        const double apart =
            gamma_of(3, oracle->accumulator.unit) * scale * (fabs(code) + fabs(zero));
        real.lo -= apart;
        real.hi += apart;
    }
    return real;
}

static STAGE void dequantize(const assay_oracle *shared, int64_t first, int64_t count,
                             Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    const assay_tensor *input = &shared->problem.in[0];
    PER_OUTPUT(double, codes);
    PER_OUTPUT(double, scales);
    PER_OUTPUT(double, zeros);
    assay_tensor_read(input, first, count, codes, NULL);
    /* The channels are on the first axis, so they are the rows of this. */
    const int64_t channels = is_per_channel(input) ? input->shape[0] : 1;
    const assay_tensor rows = {.rank = 2,
                               .shape = {channels, assay_tensor_count(input) / channels}};
    FOR_EACH_RUN(run, &rows, first, count) {
        const double scale = assay_tensor_scale(input, run.at[0]);
        const double zero = assay_tensor_zero(input, run.at[0]);
        FOR_EACH(i, run.count) {
            scales[run.done + i] = scale;
            zeros[run.done + i] = zero;
        }
    }
    FOR_EACH(i, count) {
        /* NOLINTNEXTLINE(clang-analyzer-core.*): the whole batch has been filled. */
        put(intervals, i, dequantized(oracle, codes[i], scales[i], zeros[i]));
    }
    assay_settle_floats(shared, count, intervals);
}

static float input_scale(const assay_problem *problem) {
    return assay_type_is_quantized(problem->in[0].type) ? problem->in[0].quantization.scale : 1;
}

static Rescale rescale_of(const assay_problem *problem) {
    const Params *params = problem->params;
    const float from = input_scale(problem);
    const float to = problem->out.quantization.scale;
    return params->multiplier ? rescale_fixed((assay_multiplier){params->multiplier, params->shift})
                              : rescale_by((double)from / to, from / to, true);
}

static STAGE void requantize(const assay_oracle *shared, int64_t first, int64_t count,
                             Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    const double offsets = fabs((double)assay_tensor_zero(&shared->problem.in[0], 0));
    const Rescale rescale = rescale_of(&shared->problem);
    const char *clause = ((const Params *)shared->problem.params)->multiplier ? "CVT-7" : "CVT-6";
    PER_OUTPUT(double, x);
    load_range(&shared->problem.in[0], first, count, x);
    FOR_EACH(i, count) {
        put(intervals, i, settle_scaled(oracle, x[i], offsets, rescale, clause));
    }
}

static Interval integer_to_float(const assay_oracle *oracle, double x) {
    Interval nearest = exactly(round_to_float(&oracle->output, x), "CVT-8");
    admit(&nearest, exactly(round_to_float(&oracle->output, (float)x), NULL));
    return nearest;
}
UNARY(integer_to_float)

static Interval cast_to_integer(const assay_oracle *oracle, double x) {
    const double whole = trunc(x);
    const double saturated = round_to_integer(&oracle->output, whole);
    if (oracle->params.conversion.overflow == ASSAY_SATURATE) {
        return isfinite(x)      ? exactly(saturated, "CVT-9")
               : oracle->strict ? exactly(saturated, "CVT-10")
                                : anything(saturated, "CVT-10");
    }
    if (!(whole >= INT32_MIN && whole <= INT32_MAX)) {
        return anything(saturated, "CVT-10");
    }
    const double modulus = oracle->output.highest - oracle->output.lowest + 1;
    return exactly(whole - modulus * floor((whole - oracle->output.lowest) / modulus) + 0.0,
                   "CVT-9");
}
UNARY(cast_to_integer)

static void cast(const assay_oracle *oracle, int64_t first, int64_t count, Intervals *intervals) {
    PER_OUTPUT(double, x);
    load_range(&oracle->problem.in[0], first, count, x);
    if (!assay_type_is_float(oracle->problem.out.type)) {
        each_cast_to_integer(oracle, x, NULL, count, intervals);
    } else if (!assay_type_is_float(oracle->problem.in[0].type)) {
        each_integer_to_float(oracle, x, NULL, count, intervals);
    } else {
        assay_apply(oracle, each_unchanged, x, NULL, count, intervals);
        assay_settle_floats(oracle, count, intervals);
    }
}

static assay_quantization unit_quantization(const assay_operator *op,
                                            const assay_problem *problem) {
    (void)op;
    (void)problem;
    return (assay_quantization){.scale = 1};
}

#define METHOD(function)                                                                           \
    &(const assay_method) {                                                                        \
        .shape = assay_same_shape, .quantization = unit_quantization, .evaluate = (function),      \
        .in_place = true                                                                           \
    }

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
    .evaluate = requantize,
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
     TO_CODES("f32") " " TO_CODES("f16") " " TO_CODES("bf16"), "", &defaults, METHOD(quantize),
     NULL},
    {"dequantize", "scale * (x - zero)", &assay_conversion_family, channel_inputs,
     TO_FLOATS("qu8") " " TO_FLOATS("qs8") " " TO_FLOATS("qs16"), "", &defaults, METHOD(dequantize),
     NULL},
    {"requantize", "x with another scale and zero point", &assay_conversion_family, inputs,
     "qu8 qs8 qs16 qu8->qs8 qu8->qs16 qs8->qu8 qs8->qs16 qs16->qu8 qs16->qs8 " TO_CODES("s32"),
     "multiplier shift", &defaults, &requantize_method, NULL},
    {"cast", "x in another type", &assay_conversion_family, inputs, cast_signatures, "overflow",
     &defaults, METHOD(cast), NULL},
    {0},
};

const assay_family assay_conversion_family = {"conversion", sizeof(Params), fields, operators};
