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

int64_t assay_group_count(const assay_tensor *x, uint32_t axes);

/* The number of the group that holds the element at `at`. */
int64_t assay_group_at(const assay_tensor *x, uint32_t axes, const int64_t *at);

/* Sets the terms of an operator that works on groups of its first input, and what that needs. */
void assay_describe_groups(const assay_tensor *x, uint32_t axes, assay_traits *traits);

typedef void (*Visit)(const assay_oracle *oracle, void *group, double x);

/* Shows each element, as load_run reads it, to its group's entry in an array. */
void assay_visit_groups(const assay_oracle *oracle, const assay_tensor *x, uint32_t axes,
                        Visit visit, void *groups, size_t entry_size);

#endif
