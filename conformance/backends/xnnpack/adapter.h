/* Every XNNPACK operator is created, set up and run in the same way. A binding supplies the calls
 * that differ, and is the `data` of a row whose steps are `operator_steps`. */
#ifndef BACKENDS_XNNPACK_ADAPTER_H
#define BACKENDS_XNNPACK_ADAPTER_H

#include <math.h>
#include <xnnpack.h>

#include "assay/backend.h"
#include "conformance/backends/common/rows.h"
#include "conformance/backends/common/thread_pools.h"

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
    int32_t accumulator;
    enum {
        PACKS_NOTHING,
        PACKS_CONSTANTS, /* `create` copies the inputs after the first */
        PACKS_EACH_RUN   /* it does, but they are not constant */
    } packing;
    /* NULL, or picks this binding or another for a problem. */
    const struct Binding *(*choose)(const assay_problem *problem);
} Binding;

/* Defines the binding `id`, which calls xnn_create_ID and xnn_setup_ID. `creation` is the arguments
 * of the first, in parentheses and in terms of the recipe `r`. `setting` is a macro that gives those
 * of the second. The other members follow.
 *
 * The last argument of every create call is its flags. Idle threads are told to sleep, because they
 * would spin on the cores that other workers need. */
#define BIND(id, creation, setting, ...)                                                           \
    static enum xnn_status create_##id(const Recipe *r, xnn_operator_t *op) {                      \
        (void)r;                                                                                   \
        return xnn_create_##id(UNWRAPPED creation | XNN_FLAG_YIELD_WORKERS, op);                   \
    }                                                                                              \
    static enum xnn_status setup_##id(const Launch *l) {                                           \
        return xnn_setup_##id(setting(l));                                                         \
    }                                                                                              \
    static const Binding id = {.name = #id, .create = create_##id, .setup = setup_##id, __VA_ARGS__}
#define UNWRAPPED(...) __VA_ARGS__
#define BIND_ROWS(id, creation, ...) BIND(id, creation, ROW_ARGUMENTS, __VA_ARGS__)
#define BIND_ELEMENTS(id, ...) BIND_ROWS(id, __VA_ARGS__, .measure = measure_elements)

extern ThreadPools thread_pools;
extern const assay_steps operator_steps;
extern const assay_kernel activation_kernels[], elementwise_kernels[], pooling_kernels[],
    linear_kernels[], conversion_kernels[], movement_kernels[];

/* The zero point and scale of a tensor, as two arguments. */
#define QUANTIZATION(tensor) (tensor).quantization.zero, (tensor).quantization.scale
/* Those of `x` and of `out`, as four. */
#define SCALES(r) QUANTIZATION((r)->problem->in[0]), QUANTIZATION((r)->problem->out)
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
int32_t limit_code(const Recipe *recipe, float limit);
#define LIMIT_CODES(recipe, limits) limit_code(recipe, (limits)[0]), limit_code(recipe, (limits)[1])
#define ALL_CODES(recipe) limit_code(recipe, -INFINITY), limit_code(recipe, INFINITY)

/* A view with the rank of `out`, and with channels before rows if the problem is NCHW. */
assay_tensor in_memory_order(const assay_problem *problem, const assay_tensor *tensor);

/* A number for each axis, as the library takes them. */
typedef struct {
    size_t values[ASSAY_MAX_RANK];
} Sizes;

/* The shape of an input in memory order. As an argument, it lasts until the call returns. */
Sizes shape_of(const Launch *launch, int32_t input);

/* Sees `x` and `out` as evenly spaced, dense rows that hold their last `row_axes` axes. Returns
 * whether they are. */
bool measure_rows(const assay_tensor *x, const assay_tensor *out, int32_t row_axes,
                  Geometry *geometry);

/* The `measure` of operators on single elements, and the layouts that it takes. */
const char *measure_elements(const assay_problem *problem, Geometry *geometry);
#define ELEMENT_LAYOUTS (ASSAY_CAN_STRIDES | ASSAY_CAN_NCHW | ASSAY_CAN_INPLACE)

/* The `measure` of operators whose rows are the last axis. */
const char *measure_pixels(const assay_problem *problem, Geometry *geometry);

#endif
