/* The loop of the operators that compute element by element in binary32. */
#ifndef SIMD_MAP_H
#define SIMD_MAP_H

#include "assay/activation.h"
#include "conformance/backends/simd/kernels/blocks.h"

typedef Floats (*Unary)(Floats x, const assay_activation_params *params);
typedef Floats (*Binary)(Floats x, Floats y, const float *factors);

/* What a function takes besides its inputs, and the scaling around it that only codes get. */
typedef struct {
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

/* Calls an inline function with a constant first argument: f32 for any float type, or else the type. */
#define WITH_MAP_KIND(type, function, ...)                                                         \
    ((type) == ASSAY_QU8    ? function(ASSAY_QU8, __VA_ARGS__)                                     \
     : (type) == ASSAY_QS8  ? function(ASSAY_QS8, __VA_ARGS__)                                     \
     : (type) == ASSAY_QS16 ? function(ASSAY_QS16, __VA_ARGS__)                                    \
                            : function(ASSAY_F32, __VA_ARGS__))

/* One of the two functions is NULL. They are not in the map, where GCC would not inline them. */
static ASSAY_INLINE void map_elements(int32_t kind, const assay_problem *problem, Unary unary,
                                      Binary binary, Map map) {
    const assay_activation_params params = map.params;
    const float factors[] = {map.factors[0], map.factors[1]};
    const int32_t zeros[] = {problem->in[0].quantization.zero, problem->in[1].quantization.zero};
    const int32_t lane = assay_type_size(kind) == 1 ? kind : ASSAY_S32;
    const int64_t size = LANES * assay_type_size(lane);
    Blocks blocks;
    for (Block block = first_block(&blocks, problem, lane == kind); block.vectors;
         block = next_block(&blocks)) {
        for (int64_t i = 0; i < block.vectors * size; i += size) {
            const Floats x =
                map_input(kind, unpack(lane, block.x + i), zeros[0], map.input_scales[0]);
            const Floats y =
                map_input(kind, unpack(lane, block.y + i), zeros[1], map.input_scales[1]);
            Floats result = binary ? binary(x, y, factors) : unary(x, &params);
            if (assay_type_is_quantized(kind)) {
                result = map.divides ? result / map.result_scale : result * map.result_scale;
            }
            const bool has_limits = binary || assay_type_is_quantized(kind);
            pack(lane, block.out + i,
                 has_limits ? finished(kind, result, map.limits) : (Vector){.reals = result});
        }
    }
}

#endif
