/* The loop of the operators that compute element by element in binary32. */
#ifndef SIMD_MAP_H
#define SIMD_MAP_H

#include "assay/activation.h"
#include "conformance/backends/simd/kernels/blocks.h"

typedef Floats (*Unary)(Floats x, const assay_activation_params *params);
typedef Floats (*Binary)(Floats x, Floats y, const float *factors);

/* One of the two functions, and the scaling around it that only codes get. */
typedef struct {
    Unary unary;
    Binary binary;
    assay_activation_params params;
    float factors[2];
    float input_scales[2];
    float result_scale;
    bool divides; /* by `result_scale`, as the quantize form does, and does not multiply */
    Limits limits;
} Map;

static ASSAY_INLINE Floats map_input(int32_t kind, Vector input, int32_t zero, float scale) {
    return assay_type_is_float(kind) ? input.reals
                                     : to_floats(input.codes - (uint32_t)zero) * scale;
}

/* `kind` is f32 for any float type, and qu8 for any codes. */
static ASSAY_INLINE void map_elements(int32_t kind, const assay_problem *problem, Map map) {
    const int32_t zeros[] = {problem->in[0].quantization.zero, problem->in[1].quantization.zero};
    Blocks blocks;
    for (Block block = first_block(&blocks, problem); block.vectors; block = next_block(&blocks)) {
        for (int64_t i = 0; i < block.vectors; i++) {
            const Floats x = map_input(kind, vector_at(block.x, i), zeros[0], map.input_scales[0]);
            const Floats y = map_input(kind, vector_at(block.y, i), zeros[1], map.input_scales[1]);
            Floats result = map.binary ? map.binary(x, y, map.factors) : map.unary(x, &map.params);
            if (assay_type_is_quantized(kind)) {
                result = map.divides ? result / map.result_scale : result * map.result_scale;
            }
            set_vector(block.out, i, finished(kind, result, map.limits));
        }
    }
}

#endif
