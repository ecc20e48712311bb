/* The honest implementations: a style each, and the operators on which it makes a difference. */
#include "conformance/faults/honest.h"

#include "conformance/faults/honest_kernel.h"

#define FLOATS "f32 f16 bf16"
#define CODES "qu8 qs8 qs16 qu8,qs8->qu8"
#define TO_CODES(from) from "->qu8 " from "->qs8 " from "->qs16 "
#define TO_FLOATS(from) from "->f32 " from "->f16 " from "->bf16 "
#define TO_PLAIN(from) TO_FLOATS(from) from "->u8 " from "->s8 " from "->s16 " from "->s32 "
#define QUANTIZING                                                                                 \
    CODES " " TO_CODES("f32") TO_CODES("f16") TO_CODES("bf16") TO_CODES("qu8") TO_CODES("qs8")     \
        TO_CODES("qs16") TO_CODES("s32")
#define DEQUANTIZING TO_FLOATS("qu8") TO_FLOATS("qs8") TO_FLOATS("qs16")
#define CASTING                                                                                    \
    TO_PLAIN("f32")                                                                                \
    TO_PLAIN("f16") TO_PLAIN("bf16") TO_PLAIN("u8") TO_PLAIN("s8") TO_PLAIN("s16") TO_PLAIN("s32")
#define INTEGERS                                                                                   \
    "u8 s8 s16 s32 u8,u8->s16 u8,s16->s16 s16,u8->s16 qu8,qu8->s32 qs8,qs8->s32 qu8,qs8->s32"

/* Each list of rows takes a style's name, its steps and the signatures. */
#define ROW(op, compute, style, steps, types)                                                      \
    {op, types, UINT32_MAX, &honest_##steps##_steps, &(const Recipe){&(style), honest_##compute}},
#define CONVOLUTIONS(...)                                                                          \
    ROW("conv2d", convolution, __VA_ARGS__)                                                        \
    ROW("depthwise_conv2d", convolution, __VA_ARGS__) ROW("deconv2d", convolution, __VA_ARGS__)
#define LINEAR(...)                                                                                \
    CONVOLUTIONS(__VA_ARGS__)                                                                      \
    ROW("fully_connected", product, __VA_ARGS__) ROW("matmul", product, __VA_ARGS__)
#define GROUPS(...)                                                                                \
    ROW("max_pool", pooling, __VA_ARGS__)                                                          \
    ROW("avg_pool", pooling, __VA_ARGS__)                                                          \
    ROW("l2_pool", pooling, __VA_ARGS__)                                                           \
    ROW("reduce_sum", reduction, __VA_ARGS__)                                                      \
    ROW("reduce_mean", reduction, __VA_ARGS__) ROW("reduce_max", reduction, __VA_ARGS__)
#define NORMS(...)                                                                                 \
    ROW("softmax", softmax, __VA_ARGS__)                                                           \
    ROW("log_softmax", softmax, __VA_ARGS__)                                                       \
    ROW("layer_norm", norm, __VA_ARGS__)                                                           \
    ROW("rms_norm", norm, __VA_ARGS__)                                                             \
    ROW("batch_norm", norm, __VA_ARGS__) ROW("lrn", lrn, __VA_ARGS__)
#define FIVE(a, b, c, d, e, ...)                                                                   \
    ROW(a, __VA_ARGS__)                                                                            \
    ROW(b, __VA_ARGS__) ROW(c, __VA_ARGS__) ROW(d, __VA_ARGS__) ROW(e, __VA_ARGS__)
#define ACTIVATIONS(...)                                                                           \
    FIVE("relu", "relu6", "brelu", "lu_brelu", "leaky_relu", activation, __VA_ARGS__)              \
    FIVE("elu", "soft_relu", "logistic", "tanh", "hard_sigmoid", activation, __VA_ARGS__)          \
    FIVE("hard_swish", "swish", "gelu", "linear", "abs", activation, __VA_ARGS__)                  \
    FIVE("square", "sqrt", "rsqrt", "exp", "log", activation, __VA_ARGS__)
#define ELEMENTWISE(...)                                                                           \
    FIVE("add", "sub", "mul", "min", "max", elementwise, __VA_ARGS__)                              \
    ROW("squared_diff", elementwise, __VA_ARGS__)                                                  \
    ROW("prelu", elementwise, __VA_ARGS__)                                                         \
    ROW("div", elementwise, __VA_ARGS__) ROW("power", elementwise, __VA_ARGS__)
#define CONVERSIONS(...)                                                                           \
    ROW("quantize", conversion, __VA_ARGS__)                                                       \
    ROW("dequantize", conversion, __VA_ARGS__)                                                     \
    ROW("requantize", conversion, __VA_ARGS__) ROW("cast", conversion, __VA_ARGS__)
#define MOVEMENT(...)                                                                              \
    ROW("transpose", movement, __VA_ARGS__)                                                        \
    ROW("pad", movement, __VA_ARGS__) ROW("channel_shuffle", movement, __VA_ARGS__)
#define SUMS(...) LINEAR(__VA_ARGS__) GROUPS(__VA_ARGS__) NORMS(__VA_ARGS__)
#define ARITHMETIC(...)                                                                            \
    SUMS(__VA_ARGS__) ACTIVATIONS(__VA_ARGS__) ELEMENTWISE(__VA_ARGS__) CONVERSIONS(__VA_ARGS__)

static const Style plain = {0};
static const Style reversed = {.order = SUM_REVERSED};
static const Style pairwise = {.order = SUM_PAIRWISE};
static const Style blocked = {.order = SUM_BLOCKED};
static const Style fused = {.fused = true};
static const Style im2col = {.im2col = true, .order = SUM_BLOCKED, .fused = true};
static const Style winograd_2 = {.declared.winograd = 1, .tile = 2};
static const Style winograd_4 = {.declared.winograd = 4, .tile = 4};
static const Style reciprocal = {.reciprocal = true};
static const Style prescaled = {.reciprocal = true, .prescaled = true};
static const Style through_float = {
    .declared.rounding = ASSAY_ROUND_FP32_ZERO_FIRST, .through_float = true, .reciprocal = true};
static const Style flushed = {.flushes = true};
static const Style vectors = {.declared = {.read_before = 16, .read_after = 15, .alignment = 16}};
static const Style in_f16 = {.declared.accumulator = ASSAY_F16};
static const Style in_bf16 = {.declared.accumulator = ASSAY_BF16, .order = SUM_BLOCKED};
static const Style other_forms = {.other_forms = true};
static const Style online = {.online = true};
static const Style tables = {.tables = true};
static const Style fp32 = {.declared.rounding = ASSAY_ROUND_FP32};
static const Style fp32_away = {.declared.rounding = ASSAY_ROUND_FP32_AWAY};
static const Style fp32_zero_first = {.declared.rounding = ASSAY_ROUND_FP32_ZERO_FIRST};
static const Style twice = {.declared.rounding = ASSAY_ROUND_DOUBLE};
static const Style rndnu = {.declared.rounding = ASSAY_ROUND_RNDNU};
static const Style qnnpack_add = {.declared.rounding = ASSAY_ROUND_QNNPACK_ADD};

#define LAST_ROW                                                                                   \
    { 0 }
#define TABLE(...) ((const assay_kernel[]){__VA_ARGS__ LAST_ROW})
#define HONEST(name, summary, level, ...)                                                          \
    { name, summary, ASSAY_##level, TABLE(__VA_ARGS__) }
#define SCHEME(name, style)                                                                        \
    HONEST("round_" name, "the rounding scheme " name, STRICT,                                     \
           ARITHMETIC(style, packing, QUANTIZING))

const Honest honest_implementations[] = {
    HONEST("plain", "binary32 in the order of the formula", STRICT,
           ARITHMETIC(plain, direct, "f32")),
    HONEST("widened", "f16 and bf16 tensors computed in binary32", STRICT,
           ARITHMETIC(plain, packing, "f16 bf16")),
    HONEST("integers", "integer arithmetic, casts and scattered movement", STRICT,
           ARITHMETIC(plain, packing, CASTING DEQUANTIZING INTEGERS)
               MOVEMENT(plain, packing, FLOATS " " CODES " " INTEGERS)),
    HONEST("reversed", "sums from the last term", STRICT, SUMS(reversed, direct, "f32")),
    HONEST("pairwise", "sums as a binary tree", STRICT, SUMS(pairwise, packing, "f32")),
    HONEST("blocked", "sums in eight lanes", STRICT, SUMS(blocked, packing, "f32")),
    HONEST("fused", "fused multiply-add", STRICT,
           SUMS(fused, packing, "f32") ROW("linear", activation, fused, direct, FLOATS)),
    HONEST("im2col", "convolutions as products with zero-filled patches", STRICT,
           CONVOLUTIONS(im2col, packing, "f32 qu8")),
    HONEST("winograd_2x2", "declared Winograd F(2x2,3x3)", STRICT,
           ROW("conv2d", winograd, winograd_2, packing, FLOATS)),
    HONEST("winograd_4x4", "declared Winograd F(4x4,3x3)", STRICT,
           ROW("conv2d", winograd, winograd_4, packing, FLOATS)),
    HONEST("reciprocal", "reciprocals in place of divisions, and folded norms", CORE,
           GROUPS(reciprocal, direct, FLOATS) NORMS(reciprocal, packing, FLOATS) ACTIVATIONS(
               reciprocal, direct, "f32") ROW("div", elementwise, reciprocal, direct, FLOATS)),
    HONEST("prescaled", "terms scaled before they are summed or subtracted", CORE,
           GROUPS(prescaled, direct, FLOATS) NORMS(prescaled, direct, FLOATS " " CODES)),
    SCHEME("precise", plain),
    SCHEME("fp32", fp32),
    SCHEME("fp32_away", fp32_away),
    SCHEME("fp32_zero_first", fp32_zero_first),
    SCHEME("double", twice),
    SCHEME("rndnu", rndnu),
    HONEST("round_qnnpack_add", "the rounding scheme qnnpack_add", STRICT,
           ELEMENTWISE(qnnpack_add, direct, CODES)),
    HONEST("through_float", "quantized operators on real values in binary32", CORE,
           ARITHMETIC(through_float, direct, QUANTIZING)),
    HONEST("flushed", "subnormal operands and results flushed to zero", CORE,
           ARITHMETIC(flushed, direct, "f32 bf16 f32->bf16 bf16->f32 f32->qu8")),
    HONEST("over_read", "aligned vector loads past both ends, as declared", STRICT,
           ARITHMETIC(vectors, packing, "qs8") ACTIVATIONS(vectors, direct, "f32")),
    HONEST("f16", "f16 tensors computed in f16, as declared", CORE,
           ARITHMETIC(in_f16, packing, "f16")),
    HONEST("f32_in_f16", "f32 and bf16 tensors computed in f16, as declared", CORE,
           ARITHMETIC(in_f16, packing, "f32 bf16")),
    HONEST("bf16", "bf16 tensors computed in bf16, as declared", CORE,
           ARITHMETIC(in_bf16, packing, "bf16")),
    HONEST("f32_in_bf16", "f32 and f16 tensors computed in bf16, as declared", CORE,
           ARITHMETIC(in_bf16, packing, "f32 f16")),
    HONEST("other_forms", "logistic by tanh, tanh by exp, exp by exp2, gelu by erf, and more", CORE,
           ACTIVATIONS(other_forms, direct, FLOATS " " CODES) NORMS(other_forms, direct, FLOATS)
               ROW("power", elementwise, other_forms, direct, FLOATS)),
    HONEST("online", "softmax with a running maximum, and Welford's variance", CORE,
           NORMS(online, packing, FLOATS " " CODES)),
    HONEST("tables", "quantized activations from tables", STRICT,
           ACTIVATIONS(tables, direct, "qu8 qs8")),
    {0},
};
