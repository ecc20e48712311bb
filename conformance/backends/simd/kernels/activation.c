#include "conformance/backends/simd/kernels/map.h"
#include "conformance/backends/simd/kernels/table.h"

typedef assay_activation_params Params;

static ASSAY_INLINE Floats relu(Floats x, const Params *params) {
    (void)params;
    return at_least(x, splat(0));
}

static ASSAY_INLINE Floats brelu(Floats x, const Params *params) {
    return limited(x, 0, params->max);
}

static ASSAY_INLINE Floats lu_brelu(Floats x, const Params *params) {
    return limited(x, params->min, params->max);
}

/* The exponent is never positive, so nothing overflows and the lower tail keeps its precision. */
static ASSAY_INLINE Floats logistic(Floats x, const Params *params) {
    (void)params;
    const Floats e = exponential(-magnitude(x));
    return choose(x < 0, e, splat(1)) / (1 + e);
}

static ASSAY_INLINE Floats scaled_tanh(Floats x, const Params *params) {
    const Floats argument = x * params->beta;
    const Floats e = exponential_minus_one(-2 * magnitude(argument));
    return with_sign_of(e / (e + 2), argument) * params->alpha;
}

/* `beta` is the slope of the positive side. */
static ASSAY_INLINE Floats two_slopes(Floats x, const Params *params) {
    return x * choose(x > 0, splat(params->beta), splat(params->alpha));
}

static ASSAY_INLINE Floats elu(Floats x, const Params *params) {
    return choose(x > 0, x, exponential_minus_one(x) * params->alpha);
}

static ASSAY_INLINE Floats soft_relu(Floats x, const Params *params) {
    return relu(x, params) + logarithm_of_one_plus(exponential(-magnitude(x)));
}

static ASSAY_INLINE Floats hard_sigmoid(Floats x, const Params *params) {
    (void)params;
    return limited(x + 3, 0, 6) * (1.0F / 6);
}

static ASSAY_INLINE Floats hard_swish(Floats x, const Params *params) {
    return x * hard_sigmoid(x, params);
}

static ASSAY_INLINE Floats swish(Floats x, const Params *params) {
    return x * logistic(x, params);
}

/* The exponential comes last in the lower tail, where it may be subnormal. Beyond 15 it is 0. */
static ASSAY_INLINE Floats gelu(Floats x, const Params *params) {
    (void)params;
    const Floats size = at_most(magnitude(x), splat(15));
    const Floats ratio = scaled_normal_tail(size);
    const Floats density = exponential(size * size * -0.5F);
    return choose(x < 0, x * ratio * density, x * (1 - ratio * density));
}

static ASSAY_INLINE Floats linear(Floats x, const Params *params) {
    return multiply_add(x, splat(params->alpha), splat(params->beta));
}

/* Defines an activation that has no parameters by its formula in x. */
#define PLAIN(name, formula)                                                                       \
    static ASSAY_INLINE Floats name(Floats x, const Params *params) {                              \
        (void)params;                                                                              \
        return formula;                                                                            \
    }                                                                                              \
    STATELESS_KERNEL(name, map_floats)

/* The function sees codes less their zero point, and its result is scaled to the output's. */
static ASSAY_INLINE void map_codes(const assay_problem *problem, Unary function, Params params,
                                   float scale) {
    WITH_MAP_KIND(problem->out.type, map_elements, problem, function, NULL,
                  (Map){.params = params,
                        .input_scales = {1},
                        .result_scale = scale,
                        .limits = limits_of(&problem->out, -INFINITY, INFINITY)});
}

/* ACT-3: the limits are quantized like the input. */
static ASSAY_INLINE void map_limiter(const assay_problem *problem, Unary limiter) {
    const Params *params = problem->params;
    const Limits own = limits_of(&problem->in[0], params->min, params->max);
    map_codes(problem, limiter, (Params){.min = own.lo, .max = own.hi},
              scale_between(&problem->in[0], &problem->out));
}

/* ACT-11: each slope includes the ratio of the scales. */
static ASSAY_INLINE void map_slopes(const assay_problem *problem, Unary function) {
    Params slopes = {.alpha = ((const Params *)problem->params)->alpha, .beta = 1};
    if (assay_type_is_quantized(problem->out.type)) {
        const float from = problem->in[0].quantization.scale;
        const float to = problem->out.quantization.scale;
        const float size = fabsf(slopes.alpha);
        slopes.alpha =
            copysignf(normal_multiplier(from / to * size, (double)from / to * size), slopes.alpha);
        slopes.beta = scale_between(&problem->in[0], &problem->out);
    }
    map_codes(problem, function, slopes, 1);
}

/* ACT-5: the function sees real numbers. */
static ASSAY_INLINE void map_reals(int32_t kind, const assay_problem *problem, Unary function) {
    map_elements(kind, problem, function, NULL,
                 (Map){.params = *(const Params *)problem->params,
                       .input_scales = {problem->in[0].quantization.scale},
                       .result_scale = problem->out.quantization.scale,
                       .divides = true,
                       .limits = limits_of(&problem->out, -INFINITY, INFINITY)});
}

/* Defines NAME_steps for a function of floats and codes. 8-bit codes go through a table, so the loop
 * with wide lanes is enough for all. */
#define TABULATED_KERNEL(name)                                                                     \
    static void map_##name(const assay_problem *problem) {                                         \
        assay_type_is_float(problem->out.type) ? map_reals(ASSAY_F32, problem, name)               \
                                               : map_reals(ASSAY_QS16, problem, name);             \
    }                                                                                              \
    static const char *run_##name(assay_call *call) {                                              \
        assay_type_size(call->problem.out.type) == 1 ? map_by_table(&call->problem, map_##name)    \
                                                     : map_##name(&call->problem);                 \
        return NULL;                                                                               \
    }                                                                                              \
    static const assay_steps name##_steps = {.describe = describe, .run = run_##name}

static ASSAY_INLINE void map_floats(const assay_problem *problem, Unary function) {
    map_reals(ASSAY_F32, problem, function);
}

STATELESS_KERNEL(relu, map_limiter);
STATELESS_KERNEL(brelu, map_limiter);
STATELESS_KERNEL(lu_brelu, map_limiter);
STATELESS_KERNEL(two_slopes, map_slopes);
TABULATED_KERNEL(logistic);
TABULATED_KERNEL(scaled_tanh);
TABULATED_KERNEL(hard_sigmoid);
TABULATED_KERNEL(hard_swish);
STATELESS_KERNEL(elu, map_floats);
STATELESS_KERNEL(soft_relu, map_floats);
STATELESS_KERNEL(swish, map_floats);
STATELESS_KERNEL(gelu, map_floats);
STATELESS_KERNEL(linear, map_floats);
PLAIN(absolute, magnitude(x));
PLAIN(square, (x * x));
PLAIN(root, square_root(x));
PLAIN(inverse_root, 1 / square_root(x));
PLAIN(natural_exp, exponential(x));
PLAIN(natural_log, logarithm(x));

static const char *run_relu6(assay_call *call) {
    assay_call bounded = *call;
    bounded.problem.params = &(const Params){.max = 6};
    return run_brelu(&bounded);
}

static const assay_steps relu6_steps = {.describe = describe, .run = run_relu6};

const assay_kernel IN_ISA(activation)[] = {
    KERNEL_ROW("relu", TO_16_BITS, relu),
    KERNEL_ROW("relu6", TO_16_BITS, relu6),
    KERNEL_ROW("brelu", TO_16_BITS, brelu),
    KERNEL_ROW("lu_brelu", TO_16_BITS, lu_brelu),
    KERNEL_ROW("logistic", TO_16_BITS, logistic),
    KERNEL_ROW("tanh", TO_16_BITS, scaled_tanh),
    KERNEL_ROW("leaky_relu", TO_8_BITS, two_slopes),
    KERNEL_ROW("hard_sigmoid", TO_8_BITS, hard_sigmoid),
    KERNEL_ROW("hard_swish", TO_8_BITS, hard_swish),
    KERNEL_ROW("elu", FLOATS, elu),
    KERNEL_ROW("soft_relu", FLOATS, soft_relu),
    KERNEL_ROW("swish", FLOATS, swish),
    KERNEL_ROW("gelu", FLOATS, gelu),
    KERNEL_ROW("linear", FLOATS, linear),
    KERNEL_ROW("abs", FLOATS, absolute),
    KERNEL_ROW("square", FLOATS, square),
    KERNEL_ROW("sqrt", FLOATS, root),
    KERNEL_ROW("rsqrt", FLOATS, inverse_root),
    KERNEL_ROW("exp", FLOATS, natural_exp),
    KERNEL_ROW("log", FLOATS, natural_log),
    {0},
};
