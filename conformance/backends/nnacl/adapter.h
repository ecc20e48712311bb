/* nnacl's functions take dense arrays, keep no state, and count in `int`. */
#ifndef BACKENDS_NNACL_ADAPTER_H
#define BACKENDS_NNACL_ADAPTER_H

#include <nnacl/op_base.h>

#include "assay/backend.h"
#include "conformance/backends/common/rows.h"

/* The `data` of a row whose steps are `function_steps`, or the first member of it. */
typedef struct {
    const char *name; /* the library's */
    /* NULL, or says what the library has no argument for. */
    const char *(*check)(const assay_problem *problem);
    /* Returns the library's status, which is 0 for success. */
    int (*call)(const assay_problem *problem, const void *row);
} Function;

const char *describe_function(const assay_call *call, assay_description *description);
const char *run_function(assay_call *call);

extern const assay_steps function_steps;
extern const assay_kernel activation_kernels[], elementwise_kernels[], axis_kernels[],
    pooling_kernels[], linear_kernels[];

/* The extents of a tensor, as the library takes them. */
void list_extents(const assay_tensor *tensor, int *extents);

/* The fused activation that has these limits, or ActType_Unknown if none has. */
ActType activation_with(const float limits[2]);
#define ONLY_RELUS "nnacl fuses no other limits than those of relu and relu6"

static inline int count_of(const assay_tensor *tensor) {
    return (int)assay_tensor_count(tensor);
}

#endif
