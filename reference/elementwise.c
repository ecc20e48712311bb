/* The elementwise family: its shape rules, its loop and its table. */
#include "reference/elementwise.h"

#include "reference/families.h"

typedef assay_elementwise_params Params;

#define BLOCK 4

static double largest_code(const assay_tensor *tensor) {
    double range[2];
    assay_code_range(tensor, range);
    return greater(-range[0], range[1]);
}

static bool shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const Binary *binary = assay_operator_named(problem->op)->details;
    if (binary->multiplies_codes && assay_type_is_quantized(problem->out.type) &&
        largest_code(&problem->in[0]) * largest_code(&problem->in[1]) > INT32_MAX) {
        return FAIL(error,
                    "with the zero points %" PRId32 " and %" PRId32
                    ", a product of codes can overflow 32 bits",
                    problem->in[0].quantization.zero, problem->in[1].quantization.zero);
    }
    const int32_t type = problem->out.type;
    for (int32_t end = 0; end < 2 && !assay_type_is_float(type) && !assay_type_is_quantized(type);
         end++) {
        const double size = fabsf(elementwise_params(problem)->clamp[end]);
        if (size > 0x1p61 &&
            (isfinite(size) || (elementwise_params(problem)->clamp[end] > 0) != end)) {
            return FAIL(error,
                        "a limit of an integer result is at most 2^61 in magnitude, or open");
        }
    }
    return assay_broadcast_shape(&problem->in[0], &problem->in[1], 0, out, error);
}

static assay_quantization quantization(const assay_operator *op, const assay_problem *problem) {
    return ((const Binary *)op->details)->quantization(problem);
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    const Binary *binary = traits->op->details;
    traits->needs |= binary->needs ? binary->needs(problem) : 0;
}

static void evaluate_with(const assay_oracle *oracle, const assay_tensor *second, int64_t first,
                          int64_t count, Intervals *intervals) {
    const Binary *binary = oracle->op->details;
    PER_OUTPUT(double, x);
    PER_OUTPUT(double, y);
    load_broadcast(oracle, &oracle->problem.in[0], first, count, x);
    load_broadcast(oracle, second, first, count, y);
    if (assay_type_is_float(oracle->problem.out.type)) {
        assay_apply(oracle, binary->of_floats, x, y, count, intervals);
        assay_settle_floats(oracle, count, intervals);
    } else {
        (oracle->quantized ? binary->of_codes : binary->of_integers)(oracle, x, y, count,
                                                                     intervals);
    }
}

static void evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                     Intervals *intervals) {
    evaluate_with(oracle, &oracle->problem.in[1], first, count, intervals);
}

static const assay_method method = {
    .shape = shape,
    .quantization = quantization,
    .describe = describe,
    .evaluate = evaluate,
    .in_place = true,
};

static bool bias_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const assay_tensor *x = &problem->in[0];
    const assay_tensor *bias = &problem->in[1];
    const int32_t block = elementwise_params(problem)->block;
    if (block != 0 && block != BLOCK) {
        return FAIL(error, "block is 4, or 0 for no blocks, not %" PRId32, block);
    }
    if (block && (x->rank != 3 || x->shape[2] != BLOCK)) {
        return FAIL(error, "with block=4, x is blocks x pixels x 4, but its shape is %s",
                    assay_shape_text(x).text);
    }
    const int64_t channels = block ? x->shape[0] * BLOCK : x->shape[x->rank - 1];
    if (bias->rank != 1 || bias->shape[0] != channels) {
        return FAIL(error, "x has %" PRId64 " channels, so bias has the shape %" PRId64 ", not %s",
                    channels, channels, assay_shape_text(bias).text);
    }
    return assay_same_shape(problem, out, error);
}

static void evaluate_bias(const assay_oracle *oracle, int64_t first, int64_t count,
                          Intervals *intervals) {
    assay_tensor bias = oracle->problem.in[1];
    if (elementwise_params(&oracle->problem)->block) {
        /* As blocks x 1 x 4, it is broadcast over the pixels. */
        bias.rank = 3;
        memcpy(bias.shape, (int64_t[]){bias.shape[0] / BLOCK, 1, BLOCK}, 3 * sizeof(int64_t));
        bias.strides[2] = bias.strides[0];
        bias.strides[0] *= BLOCK;
    }
    evaluate_with(oracle, &bias, first, count, intervals);
}

static const assay_method bias_method = {
    .shape = bias_shape,
    .evaluate = evaluate_bias,
    .in_place = true,
};

static const assay_field fields[] = {
    CLAMP_FIELD(Params),
    CHOICE_FIELD(Params, overflow, ASSAY_WRAP,
                 "what becomes of an integer result that does not fit", "saturate", "wrap"),
    FIELD(Params, scale, ASSAY_FIELD_REAL, 0, 1, "the factor, usually 1/255 or a power of two"),
    CHOICE_FIELD(Params, round, ASSAY_PIXELWISE_HALF_EVEN, "how the scaled product is rounded",
                 "auto", "trunc", "half_up", "half_even"),
    FIELD(Params, block, ASSAY_FIELD_INTEGER, 0, BLOCK, "4 if x is blocks x pixels x 4"),
    CHOICE_FIELD(Params, norm, ASSAY_MAGNITUDE_L1,
                 "the length of the vector, or the sum of magnitudes", "l2", "l1"),
    CHOICE_FIELD(Params, range, ASSAY_PHASE_UNSIGNED,
                 "a full turn in 256 steps, or a half turn in degrees", "signed", "unsigned"),
    {0},
};

static const assay_role pair[] = {{.name = "x"}, {.name = "y"}, {0}};
static const assay_role base_and_exponent[] = {
    {.name = "x", .range = {0, 4}}, {.name = "y", .range = {-4, 4}}, {0}};
static const assay_role biased[] = {{.name = "x"}, {.name = "bias"}, {0}};
static const Params defaults = {NO_CLAMP, .scale = 1};

#define FLOATS "f32 f16 bf16"
#define REALS FLOATS " qu8 qs8 qs16"
#define MIXES " u8,u8->s16 u8,s16->s16 s16,u8->s16"
#define NUMBERS REALS " u8 s16 s32"

#define ROW(name, formula, inputs, signatures, keys)                                               \
    {                                                                                              \
#name, formula, &assay_elementwise_family, inputs, signatures, keys, &defaults, &method,   \
            &assay_binary_##name                                                                   \
    }

static const assay_operator operators[] = {
    ROW(add, "x + y", pair, NUMBERS MIXES, "overflow clamp"),
    ROW(sub, "x - y", pair, NUMBERS MIXES, "overflow clamp"),
    ROW(mul, "x * y", pair, NUMBERS MIXES, "overflow clamp"),
    ROW(div, "x / y", pair, FLOATS, "overflow clamp"),
    ROW(min, "min(x, y)", pair, NUMBERS " s8", "overflow clamp"),
    ROW(max, "max(x, y)", pair, NUMBERS " s8", "overflow clamp"),
    ROW(squared_diff, "(x - y)^2", pair, NUMBERS, "overflow clamp"),
    ROW(power, "x^y", base_and_exponent, FLOATS, "overflow clamp"),
    ROW(prelu, "x > 0 ? x : x * y", pair, NUMBERS, "overflow clamp"),
    ROW(pixelwise_mul, "x * y * scale", pair, REALS " u8 s16" MIXES, "scale round overflow clamp"),
    {"bias_add", "x + bias[channel]", &assay_elementwise_family, biased, FLOATS, "block clamp",
     &defaults, &bias_method, &assay_binary_add},
    ROW(magnitude, "sqrt(x^2 + y^2), or |x| + |y|", pair, "s16 s32", "norm"),
    ROW(phase, "atan2(y, x)", pair, "s16,s16->u8 s32,s32->u8", "range"),
    ROW(add_overflows, "whether x + y overflows", pair, "s32,s32->u8", ""),
    ROW(mul_overflows, "whether x * y overflows", pair, "s32,s32->u8", ""),
    {0},
};

const assay_family assay_elementwise_family = {"elementwise", sizeof(Params), fields, operators};
