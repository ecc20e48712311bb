#include "conformance/backends/simd/kernels/map.h"

typedef assay_activation_params Params;

static inline Floats relu(Floats x, const Params *params) {
    (void)params;
    return at_least(x, splat(0));
}

static inline Floats brelu(Floats x, const Params *params) {
    return limited(x, 0, params->max);
}

static inline Floats lu_brelu(Floats x, const Params *params) {
    return limited(x, params->min, params->max);
}

/* The exponent is never positive, so nothing overflows and the lower tail keeps its precision. */
static inline Floats logistic(Floats x, const Params *params) {
    (void)params;
    const Floats e = exponential(-magnitude(x));
    return choose(x < 0, e, splat(1)) / (1 + e);
}

static inline Floats scaled_tanh(Floats x, const Params *params) {
    const Floats argument = x * params->beta;
    const Floats e = exponential_minus_one(-2 * magnitude(argument));
    return with_sign_of(e / (e + 2), argument) * params->alpha;
}

/* ACT-3: the function sees codes, and limits that are quantized like them. */
static ASSAY_INLINE void map_limiter(int32_t type, const assay_problem *problem, Unary limiter) {
    const Params *params = problem->params;
    const Limits own = limits_of(&problem->in[0], params->min, params->max);
    map_elements(type, problem,
                 (Map){.unary = limiter,
                       .params = {.min = own.lo, .max = own.hi},
                       .input_scales = {1},
                       .result_scale = scale_between(&problem->in[0], &problem->out),
                       .limits = limits_of(&problem->out, -INFINITY, INFINITY)});
}

/* ACT-5: the function sees real numbers. */
static ASSAY_INLINE void map_function(int32_t type, const assay_problem *problem, Unary function) {
    map_elements(type, problem,
                 (Map){.unary = function,
                       .params = *(const Params *)problem->params,
                       .input_scales = {problem->in[0].quantization.scale},
                       .result_scale = problem->out.quantization.scale,
                       .divides = true,
                       .limits = limits_of(&problem->out, -INFINITY, INFINITY)});
}

STATELESS_KERNEL(relu, map_limiter);
STATELESS_KERNEL(brelu, map_limiter);
STATELESS_KERNEL(lu_brelu, map_limiter);
STATELESS_KERNEL(logistic, map_function);
STATELESS_KERNEL(scaled_tanh, map_function);

const assay_kernel TABLE(activation)[] = {
    {"relu", "f32 qu8", ALL_CAPABILITIES, &relu_steps, NULL},
    {"brelu", "f32 qu8", ALL_CAPABILITIES, &brelu_steps, NULL},
    {"lu_brelu", "f32 qu8", ALL_CAPABILITIES, &lu_brelu_steps, NULL},
    {"logistic", "f32 qu8", ALL_CAPABILITIES, &logistic_steps, NULL},
    {"tanh", "f32 qu8", ALL_CAPABILITIES, &scaled_tanh_steps, NULL},
    {0},
};
