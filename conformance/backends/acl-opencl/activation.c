/* The bindings of CLActivationLayerKernel. */
#include <math.h>
#include <string.h>

#include "assay/activation.h"
#include "conformance/backends/acl-opencl/binding.h"

#define VECTOR_BYTES 16

static void define_codes(Binding *binding, const assay_problem *problem) {
    const assay_tensor *x = &problem->in[0], *out = &problem->out;
    const bool asymmetric = x->type != ASSAY_QS16;
    define(binding, "CONST_0=%d", x->quantization.zero);
    define_real(binding, "S1_VAL", x->quantization.scale);
    if (asymmetric) {
        define(binding, "O1_VAL=%d", x->quantization.zero);
    }
    if (!same_quantization(x, out)) {
        define_real(binding, "S2_VAL", out->quantization.scale);
        if (asymmetric) {
            define(binding, "O2_VAL=%d", out->quantization.zero);
        }
    }
}

/* `on_codes` says that a quantized function works on the codes themselves. */
static const char *bind_activation(const assay_problem *problem, const char *function, float a,
                                   float b, bool on_codes, Binding *binding) {
    const assay_tensor *x = &problem->in[0];
    const bool quantized = assay_type_is_quantized(x->type);
    const int32_t vector = VECTOR_BYTES / assay_type_size(x->type);
    name_kernel(binding, "activation_layer%s",
                !quantized ? ""
                : on_codes ? "_quant"
                           : "_quant_f32");
    define(binding, "ACT=%s", function);
    /* PoCL renames built-in functions with macros, which also catch these names of activations. */
    if (!strcmp(function, "tanh") || !strcmp(function, "abs") || !strcmp(function, "sqrt")) {
        define(binding, "_cl_%s_op=%s_op", function, function);
    }
    define(binding, "DATA_TYPE=%s", cl_type(x));
    define(binding, "VEC_SIZE=%d", vector);
    if (quantized && on_codes) {
        define(binding, "A_VAL=%d", code_of(x, a));
        define(binding, "B_VAL=%d", code_of(x, b));
    } else if (isinf(a) || isinf(b)) {
        return "the library cannot write an infinite parameter as a build option";
    } else {
        define_real(binding, "A_VAL", a);
        define_real(binding, "B_VAL", b);
    }
    if (quantized) {
        define_codes(binding, problem);
    }
    if (quantized && !on_codes) {
        define(binding, "FLOAT_DOMAIN");
    }
    if (problem->needs & ASSAY_CAN_INPLACE && (!quantized || same_quantization(x, &problem->out))) {
        define(binding, "IN_PLACE");
    } else {
        add_operand(binding, x, 3, vector);
    }
    binding->out = add_operand(binding, &problem->out, 3, vector);
    binding->rounding = ASSAY_ROUND_FP32_AWAY;
    return NULL;
}

static const char *plain(const assay_problem *problem, const char *function, Binding *binding) {
    return bind_activation(problem, function, 0, 0, strcmp(function, "relu") == 0, binding);
}

static const char *relu6(const assay_problem *problem, const char *function, Binding *binding) {
    return bind_activation(problem, function, 6, 0, true, binding);
}

static const char *limited(const assay_problem *problem, const char *function, Binding *binding) {
    const assay_activation_params *params = problem->params;
    return bind_activation(problem, function, params->max, params->min, true, binding);
}

static const char *scaled(const assay_problem *problem, const char *function, Binding *binding) {
    const assay_activation_params *params = problem->params;
    return bind_activation(problem, function, params->alpha, params->beta, false, binding);
}

static const char *hyperbolic(const assay_problem *problem, const char *function,
                              Binding *binding) {
    const assay_tensor *out = &problem->out;
    const assay_tensor required = {
        .quantization = {.scale = out->type == ASSAY_QS16 ? 0x1p-15f : 0x1p-7f,
                         .zero = out->type == ASSAY_QU8 ? 128 : 0}};
    return assay_type_is_quantized(out->type) && !same_quantization(out, &required)
               ? "the library requires an output that spans -1 to 1"
               : scaled(problem, function, binding);
}

#define CODES "f32 qu8 qs8 qs16"
#define ANY                                                                                        \
    (ASSAY_CAN_INPLACE | ASSAY_CAN_COEFFICIENTS | ASSAY_CAN_RESCALE | ASSAY_CAN_WIDE_SCALE |       \
     ASSAY_CAN_ONE_VALUE)

const assay_kernel acl_activations[] = {
    BOUND_ROW("relu", CODES, ANY, plain, "relu"),
    BOUND_ROW("relu6", CODES, ANY, relu6, "brelu"),
    BOUND_ROW("brelu", CODES, ANY, limited, "brelu"),
    BOUND_ROW("lu_brelu", CODES, ANY, limited, "lu_brelu"),
    BOUND_ROW("logistic", CODES, ASSAY_CAN_INPLACE, plain, "logistic"),
    BOUND_ROW("tanh", CODES, ANY, hyperbolic, "tanh"),
    BOUND_ROW("hard_swish", "f32 qu8 qs8", ANY, plain, "hard_swish"),
    BOUND_ROW("leaky_relu", "f32", ANY, scaled, "lrelu"),
    BOUND_ROW("elu", "f32", ANY, scaled, "elu"),
    BOUND_ROW("linear", "f32", ANY, scaled, "linear"),
    BOUND_ROW("soft_relu", "f32", ANY, plain, "srelu"),
    BOUND_ROW("abs", "f32", ANY, plain, "abs"),
    BOUND_ROW("square", "f32", ANY, plain, "square"),
    BOUND_ROW("sqrt", "f32", ANY, plain, "sqrt"),
    {0},
};
