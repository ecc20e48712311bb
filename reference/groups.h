/* Groups: the elements of a tensor whose coordinates differ only on some axes, which a mask gives
 * with one bit for each. Groups are numbered in the order of their first elements. */
#ifndef REFERENCE_GROUPS_H
#define REFERENCE_GROUPS_H

#include "reference/method.h"

static inline bool has_axis(uint32_t axes, int32_t axis) {
    return (axes >> axis) & 1;
}

static inline uint32_t last_axis(const assay_tensor *x) {
    return UINT32_C(1) << (x->rank - 1);
}

/* Adds an axis to a mask. A negative one counts from the end. */
bool assay_add_axis(const assay_tensor *x, int32_t axis, uint32_t *axes, assay_error *error);

int64_t assay_group_size(const assay_tensor *x, uint32_t axes);

/* Sets the terms of an operator that works on groups of its first input, and what that needs. */
void assay_describe_groups(const assay_tensor *x, uint32_t axes, assay_traits *traits);

/* A group along one axis of the first input. */
typedef struct {
    const char *elements;
    int64_t stride;
    int64_t size;
} Line;

/* Reads up to BATCH elements of a line from `start`, as load_run does. Returns how many. */
static inline int64_t load_line(const assay_oracle *oracle, const Line *line, int64_t start,
                                double *values) {
    const assay_tensor *x = &oracle->problem.in[0];
    const int64_t count = lesser_count(BATCH, line->size - start);
    load_centered(x->type, line->elements + start * line->stride, line->stride,
                  assay_tensor_zero(x, 0), count, values);
    return count;
}

/* What an operator needs to know about each line along an axis before it can evaluate its elements. */
typedef struct {
    int32_t axis;
    void (*summarize)(const assay_oracle *oracle, const Line *line, void *summary);
    size_t size; /* of a summary */
} Summaries;

/* A method's `prepare`. */
void *assay_prepare_summaries(const assay_oracle *oracle, const Summaries *summaries);

/* The summary of the line through the element at `at`, which is prepared or else written to `room`. */
const void *assay_summary_at(const assay_oracle *oracle, const Summaries *summaries,
                             const int64_t *at, void *room);

#endif
