/* The elementwise operators on floats and codes. */
#include "assay/elementwise.h"

#include "conformance/backends/simd/kernels/map.h"

typedef assay_elementwise_params Params;

/* The factors are for the product and for a positive x. */
static ASSAY_INLINE Floats prelu(Floats x, Floats y, const float *factors) {
    return choose(x > 0, x * factors[1], x * y * factors[0]);
}

static ASSAY_INLINE Floats product(Floats x, Floats y, const float *factors) {
    return x * y * factors[0];
}

/* Defines a function without factors by its formula in x and y. */
#define PLAIN(name, driver, formula)                                                               \
    static ASSAY_INLINE Floats name(Floats x, Floats y, const float *factors) {                    \
        (void)factors;                                                                             \
        return formula;                                                                            \
    }                                                                                              \
    STATELESS_KERNEL(name, driver)

static ASSAY_INLINE void map_binary(int32_t kind, const assay_problem *problem, Binary function,
                                    Map map) {
    const Params *params = problem->params;
    map.limits = limits_of(&problem->out, params->clamp[0], params->clamp[1]);
    map_elements(kind, problem, NULL, function, map);
}

static ASSAY_INLINE void map_floats(const assay_problem *problem, Binary function) {
    map_binary(ASSAY_F32, problem, function, (Map){0});
}

/* ELT-3 and ELT-11: each input is taken to the output's scale first. */
static ASSAY_INLINE void map_terms(const assay_problem *problem, Binary function) {
    WITH_MAP_KIND(problem->out.type, map_binary, problem, function,
                  (Map){.input_scales = {scale_between(&problem->in[0], &problem->out),
                                         scale_between(&problem->in[1], &problem->out)},
                        .result_scale = 1});
}

/* ELT-4, ELT-17 and ELT-24: the product of two codes is rounded to binary32 once, as their integer
 * product would be, and is scaled afterwards. Only pixelwise_mul has a `scale` other than 1. */
static ASSAY_INLINE void map_factors(const assay_problem *problem, Binary function) {
    const float scale = ((const Params *)problem->params)->scale;
    const bool has_codes = assay_type_is_quantized(problem->out.type);
    WITH_MAP_KIND(problem->out.type, map_binary, problem, function,
                  (Map){.factors = {has_codes ? product_scale(problem, scale) : scale,
                                    has_codes ? scale_between(&problem->in[0], &problem->out) : 1},
                        .input_scales = {1, 1},
                        .result_scale = 1});
}

/* ELT-13: the function sees real numbers. */
static ASSAY_INLINE void map_reals(const assay_problem *problem, Binary function) {
    WITH_MAP_KIND(problem->out.type, map_binary, problem, function,
                  (Map){.input_scales = {problem->in[0].quantization.scale,
                                         problem->in[1].quantization.scale},
                        .result_scale = problem->out.quantization.scale,
                        .divides = true});
}

PLAIN(add, map_terms, x + y);
PLAIN(sub, map_terms, x - y);
PLAIN(min, map_terms, minimum(x, y));
PLAIN(max, map_terms, maximum(x, y));
PLAIN(squared_diff, map_reals, (x - y) * (x - y));
PLAIN(quotient, map_floats, x / y);
PLAIN(power, map_floats, raised(x, y));
STATELESS_KERNEL(product, map_factors);
STATELESS_KERNEL(prelu, map_factors);

/* ELT-19: a blocked bias is broadcast as blocks x 1 x 4. */
static const char *run_bias_add(assay_call *call) {
    const int64_t block = ((const Params *)call->problem.params)->block;
    assay_call sum = *call;
    assay_tensor *bias = &sum.problem.in[1];
    if (block) {
        const int64_t stride = bias->strides[0];
        *bias = (assay_tensor){.data = bias->data,
                               .type = bias->type,
                               .rank = 3,
                               .shape = {bias->shape[0] / block, 1, block},
                               .strides = {stride * block, 0, stride}};
    }
    return run_add(&sum);
}

static const char *describe_pixelwise(const assay_call *call, assay_description *description) {
    const bool is_explicit = ((const Params *)call->problem.params)->round != ASSAY_PIXELWISE_AUTO;
    return is_explicit && assay_type_is_quantized(call->problem.out.type)
               ? "an explicit rounding needs the integer kernel"
               : describe(call, description);
}

static const assay_steps bias_add_steps = {.describe = describe, .run = run_bias_add};
static const assay_steps pixelwise_steps = {.describe = describe_pixelwise, .run = run_product};

const assay_kernel IN_ISA(elementwise)[] = {
    KERNEL_ROW("add", TO_16_BITS, add),       KERNEL_ROW("sub", TO_16_BITS, sub),
    KERNEL_ROW("mul", TO_16_BITS, product),   KERNEL_ROW("min", TO_16_BITS, min),
    KERNEL_ROW("max", TO_16_BITS, max),       KERNEL_ROW("squared_diff", TO_16_BITS, squared_diff),
    KERNEL_ROW("prelu", TO_16_BITS, prelu),   KERNEL_ROW("pixelwise_mul", TO_16_BITS, pixelwise),
    KERNEL_ROW("div", FLOATS, quotient),      KERNEL_ROW("power", FLOATS, power),
    KERNEL_ROW("bias_add", FLOATS, bias_add), {0},
};
