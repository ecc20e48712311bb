/* The functions of one array: activations, and casts between f32 and f16. */
#include "assay/activation.h"

#include <nnacl/fp32/activation_fp32.h>
#include <nnacl/fp32/arithmetic_self_fp32.h>
#include <nnacl/fp32/exp_fp32.h>
#include <nnacl/nnacl_common.h>

#include "conformance/backends/nnacl/adapter.h"

/* The library orders its arguments in several ways. A row has the pointer that its `call` takes. */
typedef struct {
    Function function;
    int (*plain)(const float *x, int count, float *out);
    int (*with_alpha)(const float *x, int count, float *out, float alpha);
    int (*count_last)(const float *x, float *out, int count);
} Unary;

#define ARRAYS(problem) (problem)->in[0].data, count_of(&(problem)->out), (problem)->out.data

static const assay_activation_params *params_of(const assay_problem *problem) {
    return problem->params;
}

static int call_plain(const assay_problem *problem, const void *row) {
    return ((const Unary *)row)->plain(ARRAYS(problem));
}

static int call_with_alpha(const assay_problem *problem, const void *row) {
    return ((const Unary *)row)->with_alpha(ARRAYS(problem), params_of(problem)->alpha);
}

static int call_count_last(const assay_problem *problem, const void *row) {
    return ((const Unary *)row)
        ->count_last(problem->in[0].data, problem->out.data, count_of(&problem->out));
}

static int call_clip(const assay_problem *problem, const void *row) {
    (void)row;
    const float lower = strcmp(problem->op, "lu_brelu") == 0 ? params_of(problem)->min : 0;
    return Fp32Clip(ARRAYS(problem), lower, params_of(problem)->max);
}

static int exact_gelu(const float *x, int count, float *out) {
    return Gelu(x, count, out, false);
}

static int exponential(const float *x, float *out, int count) {
    ExpFp32(x, out, count);
    return 0;
}

/* The library converts one element in a call. */
static int call_conversion(const assay_problem *problem, const void *row) {
    (void)row;
    const bool narrows = problem->out.type == ASSAY_F16;
    float *wide = narrows ? problem->in[0].data : problem->out.data;
    uint16_t *narrow = narrows ? problem->out.data : problem->in[0].data;
    for (int i = 0; i < count_of(&problem->out); i++) {
        if (narrows) {
            narrow[i] = Float32ToShort(wide[i]);
        } else {
            wide[i] = ShortToFloat32(narrow[i]);
        }
    }
    return 0;
}

#define ROW(op, name, form, pointer)                                                               \
    {                                                                                              \
        op, "f32", ASSAY_CAN_INPLACE, &function_steps, &(const Unary) {                            \
            {name, NULL, call_##form}, .form = (pointer)                                           \
        }                                                                                          \
    }
#define DIRECT(op, form, function) ROW(op, #function, form, function)

static const Function clip = {"Fp32Clip", NULL, call_clip};

const assay_kernel activation_kernels[] = {
    DIRECT("relu", plain, Fp32Relu),
    DIRECT("relu6", plain, Fp32Relu6),
    DIRECT("soft_relu", plain, Softplus),
    DIRECT("logistic", plain, Sigmoid),
    DIRECT("tanh", plain, Tanh),
    DIRECT("hard_sigmoid", plain, HSigmoid),
    DIRECT("hard_swish", plain, HSwish),
    DIRECT("swish", plain, Swish),
    DIRECT("leaky_relu", with_alpha, LRelu),
    DIRECT("elu", with_alpha, Elu),
    DIRECT("abs", count_last, ElementAbs),
    DIRECT("square", count_last, ElementSquare),
    DIRECT("sqrt", count_last, ElementSqrt),
    DIRECT("rsqrt", count_last, ElementRsqrt),
    DIRECT("log", count_last, ElementLog),
    ROW("gelu", "Gelu", plain, exact_gelu),
    ROW("exp", "ExpFp32", count_last, exponential),
    {"brelu", "f32", ASSAY_CAN_INPLACE | ASSAY_CAN_ONE_VALUE, &function_steps, &clip},
    {"lu_brelu", "f32", ASSAY_CAN_INPLACE | ASSAY_CAN_ONE_VALUE, &function_steps, &clip},
    {"cast", "f32->f16", 0, &function_steps,
     &(const Function){"Float32ToShort", NULL, call_conversion}},
    {"cast", "f16->f32", 0, &function_steps,
     &(const Function){"ShortToFloat32", NULL, call_conversion}},
    {0},
};
