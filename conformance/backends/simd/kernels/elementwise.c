#include "assay/elementwise.h"

#include "conformance/backends/simd/kernels/map.h"

static inline Floats add(Floats x, Floats y) {
    return x + y;
}

static inline Floats mul(Floats x, Floats y) {
    return x * y;
}

static ASSAY_INLINE void map_binary(int32_t type, const assay_problem *problem, Binary function,
                                    float x_scale, float y_scale, float result_scale) {
    const assay_elementwise_params *params = problem->params;
    map_elements(type, problem,
                 (Map){.binary = function,
                       .input_scales = {x_scale, y_scale},
                       .result_scale = result_scale,
                       .limits = limits_of(&problem->out, params->clamp[0], params->clamp[1])});
}

/* ELT-3: each input is taken to the output's scale first. */
static ASSAY_INLINE void map_terms(int32_t type, const assay_problem *problem, Binary function) {
    map_binary(type, problem, function, scale_between(&problem->in[0], &problem->out),
               scale_between(&problem->in[1], &problem->out), 1);
}

/* ELT-4: the product of two 8-bit codes is exact in binary32, and is scaled afterwards. */
static ASSAY_INLINE void map_factors(int32_t type, const assay_problem *problem, Binary function) {
    map_binary(type, problem, function, 1, 1,
               scale_ratio(problem->in[0].quantization.scale, problem->in[1].quantization.scale,
                           problem->out.quantization.scale, 1));
}

STATELESS_KERNEL(add, map_terms);
STATELESS_KERNEL(mul, map_factors);

const assay_kernel TABLE(elementwise)[] = {
    {"add", "f32 qu8", ALL_CAPABILITIES, &add_steps, NULL},
    {"mul", "f32 qu8", ALL_CAPABILITIES, &mul_steps, NULL},
    {0},
};
