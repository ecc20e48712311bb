/* The loop of the operators that work element by element. */
#ifndef SIMD_MAP_H
#define SIMD_MAP_H

#include "assay/activation.h"
#include "conformance/backends/simd/kernels/kernel.h"

typedef Floats (*Unary)(Floats x, const assay_activation_params *params);
typedef Floats (*Binary)(Floats x, Floats y);

/* One of the two functions, and the scaling around it that only codes get. */
typedef struct {
    Unary unary;
    Binary binary;
    assay_activation_params params;
    float input_scales[2];
    float result_scale;
    bool divides; /* by `result_scale`, as the quantize form does, and does not multiply */
    Limits limits;
} Map;

static ASSAY_INLINE Floats map_input(int32_t type, Run run, int64_t count, int32_t zero,
                                     float scale) {
    const Floats input = as_floats(type, load_centered(type, run, count, zero));
    return assay_type_is_quantized(type) ? input * scale : input;
}

static ASSAY_INLINE void map_vector(int32_t type, const Map *map, const int32_t *zeros, Run x,
                                    Run y, Run out, int64_t count) {
    const Floats first = map_input(type, x, count, zeros[0], map->input_scales[0]);
    Floats result =
        map->binary ? map->binary(first, map_input(type, y, count, zeros[1], map->input_scales[1]))
                    : map->unary(first, &map->params);
    if (assay_type_is_quantized(type)) {
        result = map->divides ? result / map->result_scale : result * map->result_scale;
    }
    store_result(type, out, count, result, map->limits);
}

static ASSAY_INLINE void map_run(int32_t type, const Map *map, const int32_t *zeros, Run x, Run y,
                                 Run out, int64_t length) {
    const int32_t size = assay_type_size(type);
    int64_t i = 0;
    /* With constant strides and counts, the loads and stores of this loop have no branches. */
    if (x.stride == size && y.stride == size && out.stride == size) {
        for (; i + LANES <= length; i += LANES) {
            map_vector(type, map, zeros, (Run){x.data + i * size, size},
                       (Run){y.data + i * size, size}, (Run){out.data + i * size, size}, LANES);
        }
    }
    for (; i < length; i += LANES) {
        map_vector(type, map, zeros, run_from(x, i), run_from(y, i), run_from(out, i), length - i);
    }
}

static ASSAY_INLINE void map_elements(int32_t type, const assay_problem *problem, Map map) {
    const int32_t zeros[] = {problem->in[0].quantization.zero, problem->in[1].quantization.zero};
    const Walk walk = walk_of(problem);
    for (int64_t index = 0; index < walk.count; index++) {
        Run runs[WALK_TENSORS];
        walk_runs(&walk, index, runs);
        map_run(type, &map, zeros, runs[WALK_X], runs[WALK_Y], runs[WALK_OUT], walk.length);
    }
}

#endif
