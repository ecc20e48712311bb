/* Every XNNPACK operator is created, set up and run in the same way. A binding supplies the calls
 * that differ, and is the `data` of a row whose steps are `operator_steps`. */
#ifndef BACKENDS_XNNPACK_ADAPTER_H
#define BACKENDS_XNNPACK_ADAPTER_H

#include <xnnpack.h>

#include "assay/backend.h"
#include "conformance/backends/common/geometry.h"

/* How the library's quantized products and global averages round. */
#ifdef __ARM_NEON
#define NATIVE_ROUNDING ASSAY_ROUND_RNDNU
#else
#define NATIVE_ROUNDING ASSAY_ROUND_FP32
#endif

/* The sizes that an operator fixes when it is created, in elements. The rest come with set-up. */
typedef struct {
    size_t channels;
    size_t x_stride;
    size_t out_stride;
    uint32_t window[2];
} Geometry;

/* The arguments of a create call that come from the problem. */
typedef struct {
    const assay_problem *problem;
    Geometry geometry;
    int32_t rounding;
} Recipe;

/* Likewise for a set-up call. */
typedef struct {
    const assay_problem *problem;
    xnn_operator_t op;
    size_t rows; /* the elements of `x`, divided by the geometry's channels */
    pthreadpool_t pool;
} Launch;

typedef struct Binding {
    const char *name; /* the library's name for the operator */
    /* Fills in the geometry, or says what the library has no argument for. */
    const char *(*measure)(const assay_problem *problem, Geometry *geometry);
    enum xnn_status (*create)(const Recipe *recipe, xnn_operator_t *op);
    enum xnn_status (*setup)(const Launch *launch);
    const char *refuses; /* what `create` is known to refuse, for the reason of a decline */
    int32_t rounding;
    enum {
        PACKS_NOTHING,
        PACKS_CONSTANTS, /* `create` copies the inputs after the first */
        PACKS_EACH_RUN   /* it does, but they are not constant */
    } packing;
    /* NULL, or picks this binding or another for a problem. */
    const struct Binding *(*choose)(const assay_problem *problem);
} Binding;

extern const assay_steps operator_steps;
extern const assay_kernel activation_kernels[], elementwise_kernels[], pooling_kernels[],
    linear_kernels[];

/* The zero point and scale of a qu8 tensor, as two arguments. */
#define QUANTIZATION(tensor) (uint8_t)(tensor).quantization.zero, (tensor).quantization.scale
/* The channels and the two strides of a recipe, as three arguments. */
#define SIZES(r) (r)->geometry.channels, (r)->geometry.x_stride, (r)->geometry.out_stride
/* Top, bottom, left and right, as four arguments in the library's order. */
#define CLOCKWISE(pad) (pad)[0], (pad)[3], (pad)[1], (pad)[2]
/* The arguments of every set-up call on images. */
#define IMAGE_ARGUMENTS(l)                                                                         \
    (l)->op, (l)->problem->in[0].shape[0], (l)->problem->in[0].shape[1],                           \
        (l)->problem->in[0].shape[2], (l)->problem->in[0].data, (l)->problem->out.data, (l)->pool
/* Likewise on rows. */
#define ROW_ARGUMENTS(l)                                                                           \
    (l)->op, (l)->rows, (l)->problem->in[0].data, (l)->problem->out.data, (l)->pool

/* A real limit as a code of the output: the library takes quantized limits in no other form. */
uint8_t limit_code(const Recipe *recipe, float limit);
#define LIMIT_CODES(recipe, limits) limit_code(recipe, (limits)[0]), limit_code(recipe, (limits)[1])

/* A view with the rank of `out`, and with channels before rows if the problem is NCHW. */
assay_tensor in_memory_order(const assay_problem *problem, const assay_tensor *tensor);

/* Sees `x` and `out` as evenly spaced, dense rows that hold their last `row_axes` axes. Returns
 * whether they are. */
bool measure_rows(const assay_tensor *x, const assay_tensor *out, int32_t row_axes,
                  Geometry *geometry);

/* The `measure` of operators whose rows are the last axis. */
const char *measure_pixels(const assay_problem *problem, Geometry *geometry);

#endif
