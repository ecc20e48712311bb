/* Elementwise operators. The library broadcasts as the specification does. */
#include "assay/elementwise.h"

#include "conformance/backends/xnnpack/adapter.h"

/* Nothing is fixed at creation. */
static const char *measure(const assay_problem *problem, Geometry *geometry) {
    const assay_tensor *tensors[] = {&problem->in[0], &problem->in[1], &problem->out};
    geometry->channels = 1;
    for (size_t i = 0; i < sizeof tensors / sizeof tensors[0]; i++) {
        const assay_tensor view = in_memory_order(problem, tensors[i]);
        if (!assay_tensor_is_dense(&view)) {
            return "XNNPACK takes operands whose axes lie in the same order";
        }
    }
    return NULL;
}

static const float *limits(const assay_problem *problem) {
    return ((const assay_elementwise_params *)problem->params)->clamp;
}

static const char *check_unlimited(const assay_problem *problem) {
    return limits(problem)[0] == -INFINITY && limits(problem)[1] == INFINITY
               ? NULL
               : "XNNPACK fuses no limits with this operator";
}

static const char *measure_unlimited(const assay_problem *problem, Geometry *geometry) {
    const char *reason = check_unlimited(problem);
    return reason ? reason : measure(problem, geometry);
}

/* A row is the axes that the slopes span. */
static const char *measure_prelu(const assay_problem *problem, Geometry *geometry) {
    const assay_tensor x = in_memory_order(problem, &problem->in[0]);
    const assay_tensor y = in_memory_order(problem, &problem->in[1]);
    const assay_tensor out = in_memory_order(problem, &problem->out);
    int32_t first = 0;
    while (first < y.rank && y.shape[first] == 1) {
        first++;
    }
    const bool fits = assay_tensor_count(&x) == assay_tensor_count(&out) &&
                      assay_tensor_is_dense(&y) &&
                      measure_rows(&x, &out, y.rank - first, geometry) &&
                      geometry->channels == (size_t)assay_tensor_count(&y);
    return fits ? check_unlimited(problem)
                : "XNNPACK takes evenly spaced rows, and one dense row of slopes";
}

#define OPERANDS(l)                                                                                \
    (l)->op, (l)->problem->out.rank, shape_of(l, 0).values, (l)->problem->out.rank,                \
        shape_of(l, 1).values, (l)->problem->in[0].data, (l)->problem->in[1].data,                 \
        (l)->problem->out.data, (l)->pool
#define REALS (limits(r->problem)[0], limits(r->problem)[1], 0)
#define CODES                                                                                      \
    (QUANTIZATION(r->problem->in[0]), QUANTIZATION(r->problem->in[1]),                             \
     QUANTIZATION(r->problem->out), LIMIT_CODES(r, limits(r->problem)), 0)
#define SLOPES (SIZES(r), r->problem->in[1].data, 0)
#define SUM .rounding = ASSAY_ROUND_RNDNU, .refuses = "a ratio of scales outside 2^-10 to 2^8"
#define PRODUCT .rounding = NATIVE_ROUNDING, .refuses = "a multiplier outside 2^-16 to 2^8"

BIND(add_nd_f32, REALS, OPERANDS, .measure = measure);
BIND(add_nd_f16, REALS, OPERANDS, .measure = measure);
BIND(add_nd_qu8, CODES, OPERANDS, .measure = measure, SUM);
BIND(add_nd_qs8, CODES, OPERANDS, .measure = measure, SUM);
BIND(subtract_nd_f32, REALS, OPERANDS, .measure = measure);
BIND(subtract_nd_qu8, CODES, OPERANDS, .measure = measure, SUM);
BIND(subtract_nd_qs8, CODES, OPERANDS, .measure = measure, SUM);
BIND(multiply_nd_f32, REALS, OPERANDS, .measure = measure);
BIND(multiply_nd_f16, REALS, OPERANDS, .measure = measure);
BIND(multiply_nd_qu8, CODES, OPERANDS, .measure = measure, PRODUCT);
BIND(multiply_nd_qs8, CODES, OPERANDS, .measure = measure, PRODUCT);
BIND(divide_nd_f32, REALS, OPERANDS, .measure = measure);
BIND(minimum_nd_f32, (0), OPERANDS, .measure = measure_unlimited);
BIND(maximum_nd_f32, (0), OPERANDS, .measure = measure_unlimited);
BIND(squared_difference_nd_f32, (0), OPERANDS, .measure = measure_unlimited);
BIND_ROWS(prelu_nc_f32, SLOPES, .measure = measure_prelu, .packing = PACKS_EACH_RUN);
BIND_ROWS(prelu_nc_f16, SLOPES, .measure = measure_prelu, .packing = PACKS_EACH_RUN);

#define OFFERED (ASSAY_CAN_NCHW | ASSAY_CAN_INPLACE | ASSAY_CAN_WIDE_SCALE)

const assay_kernel elementwise_kernels[] = {
    {"add", "f32", OFFERED, &operator_steps, &add_nd_f32},
    {"add", "f16", OFFERED, &operator_steps, &add_nd_f16},
    {"add", "qu8", OFFERED, &operator_steps, &add_nd_qu8},
    {"add", "qs8", OFFERED, &operator_steps, &add_nd_qs8},
    {"sub", "f32", OFFERED, &operator_steps, &subtract_nd_f32},
    {"sub", "qu8", OFFERED, &operator_steps, &subtract_nd_qu8},
    {"sub", "qs8", OFFERED, &operator_steps, &subtract_nd_qs8},
    {"mul", "f32", OFFERED, &operator_steps, &multiply_nd_f32},
    {"mul", "f16", OFFERED, &operator_steps, &multiply_nd_f16},
    {"mul", "qu8", OFFERED, &operator_steps, &multiply_nd_qu8},
    {"mul", "qs8", OFFERED, &operator_steps, &multiply_nd_qs8},
    {"div", "f32", OFFERED, &operator_steps, &divide_nd_f32},
    {"min", "f32", OFFERED, &operator_steps, &minimum_nd_f32},
    {"max", "f32", OFFERED, &operator_steps, &maximum_nd_f32},
    {"squared_diff", "f32", OFFERED, &operator_steps, &squared_difference_nd_f32},
    {"prelu", "f32", ELEMENT_LAYOUTS, &operator_steps, &prelu_nc_f32},
    {"prelu", "f16", ELEMENT_LAYOUTS, &operator_steps, &prelu_nc_f16},
    {0},
};
