/* Activations, elementwise operators and conversions. */
#include <arm_compute/runtime/NEON/functions/NEActivationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEArithmeticAddition.h>
#include <arm_compute/runtime/NEON/functions/NEArithmeticSubtraction.h>
#include <arm_compute/runtime/NEON/functions/NECast.h>
#include <arm_compute/runtime/NEON/functions/NEDequantizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseOperations.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseUnaryLayer.h>
#include <arm_compute/runtime/NEON/functions/NEGEMMLowpOutputStage.h>
#include <arm_compute/runtime/NEON/functions/NEMagnitude.h>
#include <arm_compute/runtime/NEON/functions/NEPReluLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPhase.h>
#include <arm_compute/runtime/NEON/functions/NEPixelWiseMultiplication.h>
#include <arm_compute/runtime/NEON/functions/NEQuantizationLayer.h>

#include "assay/activation.h"
#include "assay/conversion.h"
#include "assay/elementwise.h"
#include "assay/pixelwise.h"
#include "conformance/backends/acl-neon/layer.h"

namespace {

using Kind = ActivationLayerInfo::ActivationFunction;
using Coefficients = assay_activation_params;

void activate(Layer &layer, Kind kind, float a, float b) {
    Operand *x = layer.input();
    CREATE(layer, NEActivationLayer, x, layer.output(), ActivationLayerInfo(kind, a, b));
}

template <Kind kind> void activation(Layer &layer) {
    activate(layer, kind, layer.params<Coefficients>().alpha, layer.params<Coefficients>().beta);
}

template <Kind kind> void limiter(Layer &layer) {
    activate(layer, kind, layer.params<Coefficients>().max, layer.params<Coefficients>().min);
}

void relu6(Layer &layer) {
    activate(layer, Kind::BOUNDED_RELU, 6, 0);
}

#define UNARY(builder, Function)                                                                   \
    void builder(Layer &layer) {                                                                   \
        CREATE(layer, Function, layer.input(), layer.output());                                    \
    }

UNARY(inverse_root, NERsqrtLayer)
UNARY(exponential, NEExpLayer)
UNARY(logarithm, NELogLayer)
UNARY(quantize, NEQuantizationLayer)
UNARY(dequantize, NEDequantizationLayer)

const assay_elementwise_params &unfused(const Layer &layer) {
    const auto &params = layer.params<assay_elementwise_params>();
    require(!is_clamped(params.clamp), "the library fuses no limits into elementwise functions");
    return params;
}

bool is_integer(const Layer &layer) {
    const int32_t type = layer.problem.out.type;
    return !assay_type_is_float(type) && !assay_type_is_quantized(type);
}

#define OPERANDS(layer) (layer).input(0), (layer).input(1), (layer).output()

void add(Layer &layer) {
    CREATE(layer, NEArithmeticAddition, OPERANDS(layer), convert_policy(unfused(layer).overflow));
}

void subtract(Layer &layer) {
    CREATE(layer, NEArithmeticSubtraction, OPERANDS(layer),
           convert_policy(unfused(layer).overflow));
}

/* These functions take no overflow policy. */
#define BINARY(builder, Function, can_overflow)                                                    \
    void builder(Layer &layer) {                                                                   \
        require(unfused(layer).overflow == ASSAY_WRAP || !is_integer(layer) || !(can_overflow),    \
                "the function has no saturating form");                                            \
        CREATE(layer, Function, OPERANDS(layer));                                                  \
    }

BINARY(divide, NEElementwiseDivision, false)
BINARY(minimum, NEElementwiseMin, false)
BINARY(maximum, NEElementwiseMax, false)
BINARY(power, NEElementwisePower, false)
BINARY(squared_difference, NEElementwiseSquaredDiff, true)
BINARY(prelu, NEPReluLayer, true)

void multiply_by(Layer &layer, float scale, RoundingPolicy rounding) {
    CREATE(layer, NEPixelWiseMultiplication, OPERANDS(layer), scale,
           convert_policy(unfused(layer).overflow), rounding);
}

void multiply(Layer &layer) {
    multiply_by(layer, 1, RoundingPolicy::TO_ZERO);
}

void multiply_pixels(Layer &layer) {
    const auto &params = unfused(layer);
    /* Where the problem leaves the policy open, it is the one that the library takes at this scale. */
    const bool nearest = params.scale == 1.0F / 255 && !is_integer(layer);
    const RoundingPolicy policies[] = {
        nearest ? RoundingPolicy::TO_NEAREST_UP : RoundingPolicy::TO_ZERO, RoundingPolicy::TO_ZERO,
        RoundingPolicy::TO_NEAREST_UP, RoundingPolicy::TO_NEAREST_EVEN};
    multiply_by(layer, params.scale, policies[params.round]);
}

template <typename Function, typename Type>
void gradient(Layer &layer, const char *name, Type type) {
    const assay_problem &problem = layer.problem;
    require(assay_tensor_count(&problem.in[0]) == assay_tensor_count(&problem.out) &&
                assay_tensor_count(&problem.in[1]) == assay_tensor_count(&problem.out),
            "the function does not broadcast");
    layer.create_unchecked<Function>(name, OPERANDS(layer), type);
}

void magnitude(Layer &layer) {
    const bool l1 = layer.params<assay_elementwise_params>().norm == ASSAY_MAGNITUDE_L1;
    gradient<NEMagnitude>(layer, "NEMagnitude", l1 ? MagnitudeType::L1NORM : MagnitudeType::L2NORM);
}

void phase(Layer &layer) {
    const bool full_turn = layer.params<assay_elementwise_params>().range == ASSAY_PHASE_SIGNED;
    gradient<NEPhase>(layer, "NEPhase", full_turn ? PhaseType::SIGNED : PhaseType::UNSIGNED);
}

void narrow_sums(Layer &layer) {
    const auto &params = layer.params<assay_conversion_params>();
    Operand *const no_bias = nullptr;
    CREATE(layer, NEGEMMLowpOutputStage, layer.input(), no_bias, layer.output(),
           output_stage(layer.problem.out, 1, params.multiplier, params.shift));
}

/* The function casts signed bytes as codes, whose scale and zero point it ignores. */
void cast(Layer &layer) {
    Operand *x = layer.input();
    Operand *out = layer.output();
    for (Operand *operand : {x, out}) {
        if (operand->view.type == ASSAY_S8) {
            operand->info()->set_data_type(DataType::QASYMM8_SIGNED);
        }
    }
    CREATE(layer, NECast, x, out, convert_policy(layer.params<assay_conversion_params>().overflow));
}

constexpr uint32_t BINARY_OPTIONS = ANY_LAYOUT | ANY_SCALE;
constexpr uint32_t ACTIVATION_OPTIONS = BINARY_OPTIONS | ASSAY_CAN_INPLACE | ASSAY_CAN_COEFFICIENTS;

} // namespace

#define CODES "f32 qu8 qs8"
#define WIDENING " qs16 u8 s16 u8,u8->s16 u8,s16->s16 s16,u8->s16"
#define ACTIVATION(op, types, builder)                                                             \
    { op, types, ACTIVATION_OPTIONS, &layer_steps, &bind_to<builder, ASSAY_ROUND_FP32_ZERO_FIRST> }
#define POINTWISE(op, types, builder)                                                              \
    { op, types, BINARY_OPTIONS, &layer_steps, &bind_to<builder, ASSAY_ROUND_FP32_ZERO_FIRST> }

const assay_kernel pointwise_kernels[] = {
    ACTIVATION("relu", CODES, activation<Kind::RELU>),
    ACTIVATION("relu6", CODES, relu6),
    ACTIVATION("brelu", CODES, limiter<Kind::BOUNDED_RELU>),
    ACTIVATION("lu_brelu", CODES, limiter<Kind::LU_BOUNDED_RELU>),
    ACTIVATION("leaky_relu", "f32", activation<Kind::LEAKY_RELU>),
    ACTIVATION("elu", "f32", activation<Kind::ELU>),
    ACTIVATION("soft_relu", "f32", activation<Kind::SOFT_RELU>),
    ACTIVATION("logistic", CODES " qs16", activation<Kind::LOGISTIC>),
    ACTIVATION("tanh", CODES " qs16", activation<Kind::TANH>),
    ACTIVATION("hard_swish", CODES, activation<Kind::HARD_SWISH>),
    ACTIVATION("linear", "f32", activation<Kind::LINEAR>),
    ACTIVATION("abs", "f32", activation<Kind::ABS>),
    ACTIVATION("square", "f32", activation<Kind::SQUARE>),
    ACTIVATION("sqrt", "f32", activation<Kind::SQRT>),
    POINTWISE("rsqrt", "f32", inverse_root),
    POINTWISE("exp", "f32", exponential),
    POINTWISE("log", "f32", logarithm),
    POINTWISE("add", CODES WIDENING " s32", add),
    POINTWISE("sub", CODES WIDENING " s32", subtract),
    POINTWISE("mul", CODES WIDENING, multiply),
    POINTWISE("pixelwise_mul", CODES WIDENING, multiply_pixels),
    POINTWISE("div", "f32", divide),
    POINTWISE("power", "f32", power),
    POINTWISE("min", CODES " s16 s32", minimum),
    POINTWISE("max", CODES " s16 s32", maximum),
    POINTWISE("squared_diff", CODES " s16 s32", squared_difference),
    POINTWISE("prelu", CODES " s16 s32", prelu),
    POINTWISE("magnitude", "s16", magnitude),
    POINTWISE("phase", "s16,s16->u8", phase),
    POINTWISE("quantize", "f32->qu8 f32->qs8", quantize),
    POINTWISE("requantize", "qu8 qs8 qu8->qs8 qs8->qu8", quantize),
    POINTWISE("dequantize", "qu8->f32 qs8->f32 qs16->f32", dequantize),
    POINTWISE("cast",
              "s8->s16 s8->s32 s8->f32 u8->s16 u8->s32 u8->f32 s16->s8 s16->u8 s16->s32 "
              "s32->s8 s32->u8 s32->f32 f32->s8 f32->u8 f32->s32",
              cast),
    {"requantize", "s32->qu8 s32->qs8 s32->qs16", BINARY_OPTIONS | ASSAY_CAN_FIXED_POINT,
     &layer_steps, &bind_to<narrow_sums, ASSAY_ROUND_DOUBLE>},
    {},
};
