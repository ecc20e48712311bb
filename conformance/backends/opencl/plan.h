/* A plan is one launch: which kernel, and its arguments. An operator is a function that makes its
 * plan, and a row in its family's table. */
#ifndef BACKENDS_OPENCL_PLAN_H
#define BACKENDS_OPENCL_PLAN_H

#include "assay/backend.h"
#include "conformance/backends/opencl/arguments.h"

typedef struct {
    const char *program;
    char kernel[64];
    Job job;
    union {
        ActivationParams activation;
        ElementwiseParams elementwise;
        PoolingParams pooling;
        LinearParams linear;
        ConversionParams conversion;
        NormalizationParams normalization;
    } params;
    size_t params_size;
} Plan;

/* The `data` of a row. It finishes a plan that has the problem's tensors, one work-item for each
 * output, no clamp, and the multiplier from the first input's scale to the output's. */
typedef struct {
    void (*plan)(const assay_problem *problem, Plan *plan);
    Function function;
} Planner;

extern const assay_steps planned_steps;

/* Kernels index every tensor by its strides and assume nothing of the parameters, so each row accepts
 * every capability. */
#define FUNCTION_ROW(op, signatures, planner, function)                                            \
    { op, signatures, UINT32_MAX, &planned_steps, &(const Planner){planner, function}, }
#define ROW_OF(op, signatures, planner) FUNCTION_ROW(op, signatures, planner, NO_FUNCTION)

/* The row of an operator that is named like its Function. */
#define NAMED_ROW(name, signatures, planner)                                                       \
    FUNCTION_ROW(#name, signatures, planner, FUNCTION_##name)

extern const assay_kernel activation_kernels[], elementwise_kernels[], pooling_kernels[],
    linear_kernels[], conversion_kernels[], normalization_kernels[];

/* The build makes these from the .cl files. */
extern const char activation_program[], elementwise_program[], integer_program[], pooling_program[],
    linear_program[], conversion_program[], normalization_program[];

Plan plan_for(const assay_call *call);

/* Chooses the kernel, and says how large its family's member of `params` is. */
void plan_kernel(Plan *plan, const char *program, size_t params_size, const char *format, ...)
    ASSAY_PRINTF(4, 5);

/* Gives each work-item a tile of an image. */
void plan_tiles(Plan *plan, Index width, Index height);

/* Gives the first two inputs the rank of the output. */
void plan_broadcast(Plan *plan, const assay_problem *problem);

View view_of(const assay_tensor *tensor);

Slide slide_of(int32_t axis, Index window, const int32_t *strides, const int32_t *dilations,
               const int32_t *pads);

/* Two real limits as kernels take them: for a quantized tensor, codes less the zero point, and for a
 * plain integer one, whole numbers that may lie outside its range. */
void limits_for(const assay_tensor *tensor, const float *reals, float *limits);

/* A multiplier computed in binary32 or, if that is not normal, the finite number nearest to its exact
 * value (QUANT-2). */
float normal_or(float multiplier, double exact);

/* The multiplier fl(fl(a b) / divisor). */
float multiplier_of(float a, float b, float divisor);

/* M 2^-(31+n) of LIN-6 and CVT-7. */
float fixed_multiplier(int32_t multiplier, int32_t shift);

/* The multiplier from a product of the first two inputs to the output. */
float product_multiplier(const Job *job);

#endif
