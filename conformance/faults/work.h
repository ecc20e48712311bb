/* One run of a faulty kernel, as its mechanism sees it. */
#ifndef FAULTS_WORK_H
#define FAULTS_WORK_H

#include <glib.h>

#include "assay/operator.h"
#include "conformance/faults/facts.h"

/* What a kernel remembers between its steps. */
typedef struct {
    assay_problem prepared;
    assay_tensor first;  /* the fault's tensor in the first run */
    void *first_content; /* a dense copy of it */
    int64_t runs;
    bool reshaped;
} History;

struct Work {
    const Fault *fault;
    Facts facts;
    const History *history;
    assay_problem *real; /* in the caller's memory */
    /* A dense copy to alter. Its `out` starts right, and the affected elements are taken from it. */
    assay_problem problem;
    ASSAY_ALIGN(4) char params[ASSAY_MAX_PARAMS_SIZE];
    assay_tensor before; /* what the output held */
    assay_tensor target; /* where the result goes */
    const char *error;
    GPtrArray *memory;
};

/* Zeroed, and freed when the run ends. */
void *work_allocate(Work *work, int64_t bytes);

/* A dense tensor of zeros with the shape and quantization of another. */
assay_tensor work_tensor(Work *work, const assay_tensor *like, int32_t type);

assay_tensor work_copy(Work *work, const assay_tensor *tensor);

/* Runs the reference on the altered problem. If that has another shape of output, elements keep
 * their coordinates, and those that it lacks are not written. */
void recompute(Work *work);

/* The output before it is rounded to its type, in units of its scale and without its zero point. */
double *unrounded(Work *work);

static inline assay_tensor *slot_of(assay_problem *problem, int32_t slot) {
    return slot == ON_OUT ? &problem->out : &problem->in[slot];
}

/* The private copy of the fault's tensor. */
static inline assay_tensor *subject(Work *work) {
    return slot_of(&work->problem, work->fault->slot);
}

static inline int64_t extent(const assay_tensor *tensor, int32_t axis) {
    if (axis == AXIS_FLAT) {
        return assay_tensor_count(tensor) / tensor->shape[0];
    }
    return axis < tensor->rank ? tensor->shape[tensor->rank - 1 - axis] : 1;
}

/* The coordinate on an axis of the element with an index. */
int64_t coordinate(const assay_tensor *tensor, int32_t axis, int64_t index);

/* Elements of dense tensors. */
double element(const assay_tensor *tensor, int64_t index);
void set_element(const assay_tensor *tensor, int64_t index, double value);
void copy_element(const assay_tensor *to, int64_t index, const void *from);
void *element_address(const assay_tensor *tensor, int64_t index);

/* The element that broadcasts to an element of `out`, or NaN if the tensor does not broadcast. */
double broadcast_element(const assay_tensor *tensor, const assay_tensor *out, int64_t index);

/* The low bits of an integer, in two's complement. */
double wrapped(double value, int64_t bits);

#endif
