/* Every oneDNN primitive is created and executed in the same way. A binding turns a problem into a
 * plan, and is the `data` of a row whose steps are `primitive_steps`. */
#ifndef BACKENDS_ONEDNN_ADAPTER_H
#define BACKENDS_ONEDNN_ADAPTER_H

#include <dnnl.h>

#include "assay/backend.h"

/* A tensor of the problem, as an argument of the primitive. */
typedef struct {
    int id;                        /* DNNL_ARG_... */
    int32_t source;                /* the position of an input, or OUTPUT */
    dnnl_memory_desc_t given;      /* how the runner holds it */
    dnnl_memory_desc_t taken;      /* how the primitive reads it: the same, but for a constant */
    dnnl_primitive_desc_t packing; /* the reorder between the two, if they differ */
} Argument;

enum {
    OUTPUT = -1,
    MAX_ARGUMENTS = ASSAY_MAX_INPUTS + 1
};

typedef struct {
    const assay_problem *problem;
    dnnl_alg_kind_t algorithm;
    Argument arguments[MAX_ARGUMENTS];
    int32_t argument_count;
    dnnl_primitive_attr_t attributes;
    dnnl_post_ops_t post_ops;
    dnnl_primitive_desc_t primitive;
    dnnl_status_t status; /* of the first call that failed */
    const char *failed;   /* what that call was given */
} Plan;

typedef struct {
    /* Fills in the plan and ends with `choose_primitive`, or says what the library cannot express. */
    const char *(*plan)(Plan *plan);
    dnnl_alg_kind_t algorithm;
} Binding;

#define BOUND(plan, algorithm) &primitive_steps, (&(const Binding){plan, algorithm})
#define LAYOUTS (ASSAY_CAN_STRIDES | ASSAY_CAN_NCHW)

extern dnnl_engine_t engine;
extern dnnl_stream_t stream;
extern const assay_steps primitive_steps;
extern const assay_kernel activation_kernels[], elementwise_kernels[], pooling_kernels[],
    normalization_kernels[], linear_kernels[], reorder_kernels[];

/* views.c: the same memory with other axes. */

/* With axes of extent 1 in front, up to a rank. */
assay_tensor with_rank(const assay_tensor *tensor, int32_t rank);
/* Axis i of the view is axis order[i] of the tensor. */
assay_tensor permuted(const assay_tensor *tensor, const int32_t *order);
/* With the last axis second, where the library has its channels. It has at least two axes. */
assay_tensor channels_second(const assay_tensor *tensor);
/* With the rank of `out`, and channels second if that is an image. */
assay_tensor like_output(const assay_problem *problem, const assay_tensor *tensor);
/* With the first axis split into `parts` and the rest. */
assay_tensor split_first_axis(const assay_tensor *tensor, int64_t parts);

/* plan.c: the calls that build a plan. They keep the first error in its `status`. */

void check(Plan *plan, const char *subject, dnnl_status_t status);
/* Adds a view that the primitive reads or writes where it lies. */
const dnnl_memory_desc_t *add_argument(Plan *plan, int id, int32_t source, assay_tensor view);
/* Adds a constant, to be reordered to a layout. dnnl_format_tag_any leaves that to the library. */
const dnnl_memory_desc_t *add_constant(Plan *plan, int id, int32_t source, assay_tensor view,
                                       int32_t type, dnnl_format_tag_t layout);
/* Adds `x` and `out` for a primitive that has one descriptor for both. NULL if they need two. */
const dnnl_memory_desc_t *add_data(Plan *plan, assay_tensor x, assay_tensor out);
#define ONE_LAYOUT "this oneDNN primitive takes one layout for x and out"
#define NO_WRAP "oneDNN saturates, and never wraps"

/* Post-operations. Each is left out if it changes nothing. */
void append_linear(Plan *plan, double factor, double offset);
/* The limits are real, and `zero` is what stands for real 0 at this point of the chain. */
void append_clamp(Plan *plan, const float *limits, int32_t zero);

/* The scale of a tensor, or 1 if it is not quantized. */
float scale_of(const assay_tensor *tensor, int64_t channel);
/* Multiplies by `ratio` of each of the channels of a tensor, which are `axis` of the output. */
void set_output_scales(Plan *plan, const assay_tensor *tensor, int32_t axis,
                       float (*ratio)(const assay_problem *problem, int64_t channel));
/* Returns false if the zero point differs between channels. */
bool set_zero_point(Plan *plan, int id, const assay_tensor *tensor);
#define ONE_ZERO_POINT "oneDNN takes one zero point for this tensor"
/* The real number that `multiplier` and `shift` stand for. */
float fixed_point_value(int32_t multiplier, int32_t shift);

/* Lets the library pick an implementation. `status` is that of the call that filled `operation`. */
const char *choose_primitive(Plan *plan, const void *operation, dnnl_status_t status);

#endif
