/* Every QNNPACK operator is measured, created and run in the same way. A binding supplies the calls
 * that differ, and is the `data` of a row whose steps are `operator_steps`. */
#ifndef BACKENDS_QNNPACK_ADAPTER_H
#define BACKENDS_QNNPACK_ADAPTER_H

#include "assay/backend.h"
#include "conformance/backends/common/rows.h"
#include "conformance/backends/qnnpack/library.h"

typedef struct Binding Binding;

/* The sizes that an operator fixes when it is created. */
typedef struct {
    size_t channels;
    uint32_t window[2];
} Fixed;

/* One problem in the library's terms. Strides count elements. */
typedef struct {
    const assay_problem *problem;
    const Binding *binding;
    Fixed fixed;
    size_t rows; /* of `x` */
    size_t x_stride;
    size_t y_stride;
    size_t out_stride;
    pthreadpool_t pool;
    Operator *op;
    PackedMatrix matrix;
    uint8_t *w_zeros; /* the library keeps pointers to these two */
    float *multipliers;
} Job;

struct Binding {
    const char *name; /* the library's name for the operator */
    /* Fills in the sizes and strides, or says what the library has no argument for. */
    const char *(*measure)(Job *job);
    Status (*create)(Job *job);
    Status (*run)(const Job *job);
    CreateTable *create_table; /* each of these three is for the function that takes it */
    SetUpRows *set_up_rows;
    SetUpImages *set_up_images;
    const char *refuses; /* what `create` is known to refuse, for the reason of a decline */
    int32_t rounding;
    bool packs; /* `create` copies the inputs after the first */
};

extern const assay_steps operator_steps;
extern const assay_kernel row_kernels[], pooling_kernels[], linear_kernels[];

/* The zero point and scale of a qu8 tensor, as two arguments. */
#define ZERO_AND_SCALE(tensor) (uint8_t)(tensor).quantization.zero, (tensor).quantization.scale
/* Real limits as two codes of the output: the library takes limits in no other form. */
#define LIMITS(job, limits) limit_as_code(job, (limits)[0]), limit_as_code(job, (limits)[1])
uint8_t limit_as_code(const Job *job, float limit);

/* Measures `x` and `out` as rows that hold the axes from `first`. */
const char *measure_rows_from(Job *job, int32_t first);
/* Likewise with the last axis as the row. */
const char *measure_last_axis(Job *job);
/* Likewise for images with these four pads. */
const char *measure_images(Job *job, const int32_t *pad);

/* Runs the operator if its set-up succeeded. */
Status run_after(const Job *job, Status set_up);
/* The `run` of bindings that have `set_up_images`. */
Status run_images(const Job *job);

#endif
