/* The bindings of CLElementwiseOperationKernel, CLPixelWiseMultiplicationKernel and
 * CLMagnitudePhaseKernel. */
#include <math.h>

#include "assay/elementwise.h"
#include "conformance/backends/acl-opencl/binding.h"

#define VECTOR 16
#define LONGEST_SHIFT 15

/* An input is broadcast by a step of 0 and, along a row, by a border that fills the vector. Returns
 * whether one is. */
static bool add_operands(const assay_problem *problem, int32_t dimensions, Binding *binding) {
    Operand *inputs[2];
    for (int32_t i = 0; i < 2; i++) {
        inputs[i] = add_operand(binding, &problem->in[i], dimensions, VECTOR);
    }
    binding->out = add_operand(binding, &problem->out, dimensions, VECTOR);
    const int64_t width = binding->out->tensor.shape[AXIS_X];
    bool broadcasts = false;
    for (int32_t i = 0; i < 2; i++) {
        Operand *in = inputs[i];
        broadcasts |= assay_tensor_count(&in->tensor) < assay_tensor_count(&problem->out);
        for (int32_t d = 0; d < dimensions; d++) {
            in->steps[d] = in->tensor.shape[AXIS_X - d] > 1 ? in->steps[d] : 0;
        }
        if (in->tensor.shape[AXIS_X] < width) {
            in->replicates = true;
            in->border.right = (int32_t)(width < VECTOR ? width : VECTOR) - 1;
        }
    }
    return broadcasts;
}

static const char *bind_pair(const assay_problem *problem, Binding *binding) {
    const assay_elementwise_params *params = problem->params;
    const assay_tensor *tensors[] = {&problem->in[0], &problem->in[1], &problem->out};
    static const char *const suffixes[] = {"IN1", "IN2", "OUT"};
    for (size_t i = 0; i < ASSAY_COUNT_OF(tensors); i++) {
        define(binding, "DATA_TYPE_%s=%s", suffixes[i], cl_type(tensors[i]));
        if (assay_type_is_quantized(tensors[i]->type)) {
            define_quantization(binding, suffixes[i], tensors[i]);
        }
    }
    define(binding, "VEC_SIZE=%d", VECTOR);
    add_operands(problem, 3, binding);
    binding->rounding = ASSAY_ROUND_FP32_ZERO_FIRST;
    return define_clamp(binding, &problem->out, params->clamp);
}

static bool saturates_integers(const assay_problem *problem) {
    const assay_elementwise_params *params = problem->params;
    const int32_t type = problem->out.type;
    return !assay_type_is_float(type) && !assay_type_is_quantized(type) &&
           params->overflow != ASSAY_WRAP;
}

static void define_overflow(const assay_problem *problem, Binding *binding) {
    define(binding, "%s", saturates_integers(problem) ? "SATURATE" : "WRAP");
}

static const char *operation(const assay_problem *problem, const char *function, Binding *binding) {
    const bool quantized = assay_type_is_quantized(problem->out.type);
    name_kernel(binding, "elementwise_operation_%s%s", function, quantized ? "_quantized" : "");
    binding->marker =
        quantized ? "elementwise_operation_##op##_quantized" : "elementwise_operation_##op\n";
    define(binding, "OP=%s", function);
    return bind_pair(problem, binding);
}

static const char *sum(const assay_problem *problem, const char *function, Binding *binding) {
    define_overflow(problem, binding);
    return operation(problem, function, binding);
}

static const char *wrapping(const assay_problem *problem, const char *function, Binding *binding) {
    return saturates_integers(problem) ? "the library has no saturating form of this operator"
                                       : operation(problem, function, binding);
}

static const char *bind_product(const assay_problem *problem, float scale, int32_t round,
                                Binding *binding) {
    const bool floats = assay_type_is_float(problem->out.type);
    if (round == ASSAY_PIXELWISE_HALF_UP && !floats) {
        return "the library documents rounding toward zero and to even only";
    }
    int exponent = 0;
    const bool shifts =
        frexpf(scale, &exponent) == 0.5f && 1 - exponent <= LONGEST_SHIFT && !floats;
    binding->scalars[binding->scalar_count++].real = scale;
    if (assay_type_is_quantized(problem->out.type)) {
        name_kernel(binding, "pixelwise_mul_quantized");
        return bind_pair(problem, binding);
    }
    name_kernel(binding, "pixelwise_mul_%s", shifts ? "int" : "float");
    if (shifts) {
        binding->scalars[0].integer = 1 - exponent;
    }
    const bool bytes = problem->in[0].type == ASSAY_U8 && problem->in[1].type == ASSAY_U8;
    define(binding, "ACC_DATA_TYPE=%s", floats ? "float" : bytes ? "ushort" : "int");
    define(binding, "ROUND=%s", floats || round == ASSAY_PIXELWISE_HALF_EVEN ? "_rte" : "_rtz");
    define_overflow(problem, binding);
    return bind_pair(problem, binding);
}

static const char *mul(const assay_problem *problem, const char *function, Binding *binding) {
    (void)function;
    return bind_product(problem, 1, ASSAY_PIXELWISE_AUTO, binding);
}

static const char *pixelwise(const assay_problem *problem, const char *function, Binding *binding) {
    (void)function;
    const assay_elementwise_params *params = problem->params;
    return bind_product(problem, params->scale, params->round, binding);
}

static const char *gradient(const assay_problem *problem, const char *function, Binding *binding) {
    const assay_elementwise_params *params = problem->params;
    const bool first_form = problem->out.type == ASSAY_U8 ? params->range == ASSAY_PHASE_UNSIGNED
                                                          : params->norm == ASSAY_MAGNITUDE_L1;
    name_kernel(binding, "magnitude_phase");
    define(binding, "%s=%d", function, first_form ? 1 : 2);
    define(binding, "DATA_TYPE=%s", cl_type(&problem->in[0]));
    return add_operands(problem, 2, binding) ? "the kernel does not broadcast" : NULL;
}

#define SCALED "f32 qu8 qs8 qs16 u8 s16"
#define MIXED " u8,u8->s16 u8,s16->s16 s16,u8->s16"
#define ANY (ASSAY_CAN_INPLACE | ASSAY_CAN_RESCALE | ASSAY_CAN_WIDE_SCALE | ASSAY_CAN_ONE_VALUE)

const assay_kernel acl_elementwise[] = {
    BOUND_ROW("add", SCALED " s32" MIXED, ANY, sum, "ADD"),
    BOUND_ROW("sub", SCALED " s32" MIXED, ANY, sum, "SUB"),
    BOUND_ROW("min", SCALED " s32", ANY, operation, "MIN"),
    BOUND_ROW("max", SCALED " s32", ANY, operation, "MAX"),
    BOUND_ROW("squared_diff", SCALED " s32", ANY, wrapping, "SQUARED_DIFF"),
    BOUND_ROW("prelu", SCALED " s32", ANY, wrapping, "PRELU"),
    BOUND_ROW("div", "f32", ANY, operation, "DIV"),
    BOUND_ROW("power", "f32", ANY, operation, "POWER"),
    BOUND_ROW("mul", SCALED MIXED, ANY, mul, NULL),
    BOUND_ROW("pixelwise_mul", SCALED MIXED, ANY, pixelwise, NULL),
    BOUND_ROW("magnitude", "s16 s32", ANY, gradient, "MAGNITUDE"),
    BOUND_ROW("phase", "s16,s16->u8 s32,s32->u8", ANY, gradient, "PHASE"),
    {0},
};
