#include "reference/groups.h"

bool assay_add_axis(const assay_tensor *x, int32_t axis, uint32_t *axes, assay_error *error) {
    const int32_t counted = axis < 0 ? axis + x->rank : axis;
    if (counted < 0 || counted >= x->rank) {
        return FAIL(error, "the shape %s has the axes %" PRId32 " to %" PRId32 ", not %" PRId32,
                    assay_shape_text(x).text, -x->rank, x->rank - 1, axis);
    }
    if (has_axis(*axes, counted)) {
        return FAIL(error, "axis %" PRId32 " is given twice", counted);
    }
    *axes |= UINT32_C(1) << counted;
    return true;
}

int64_t assay_group_size(const assay_tensor *x, uint32_t axes) {
    int64_t size = 1;
    for (int32_t axis = 0; axis < x->rank; axis++) {
        size *= has_axis(axes, axis) ? x->shape[axis] : 1;
    }
    return size;
}

int64_t assay_group_count(const assay_tensor *x, uint32_t axes) {
    return assay_group_size(x, ~axes);
}

int64_t assay_group_at(const assay_tensor *x, uint32_t axes, const int64_t *at) {
    int64_t group = 0;
    for (int32_t axis = 0; axis < x->rank; axis++) {
        group = has_axis(axes, axis) ? group : group * x->shape[axis] + at[axis];
    }
    return group;
}

void assay_describe_groups(const assay_tensor *x, uint32_t axes, assay_traits *traits) {
    traits->terms = assay_group_size(x, axes);
    traits->needs |= axes == last_axis(x) ? 0 : ASSAY_CAN_OUTER_AXIS;
}

void assay_visit_groups(const assay_oracle *oracle, const assay_tensor *x, uint32_t axes,
                        Visit visit, void *groups, size_t entry_size) {
    const size_t step = axes & last_axis(x) ? 0 : entry_size;
    for (Run run = first_run(x, 0, assay_tensor_count(x), LONGEST_RUN); run.count;
         next_run(x, &run)) {
        double values[LONGEST_RUN];
        load_run(x, run.at, run.count, values);
        char *group = (char *)groups + (size_t)assay_group_at(x, axes, run.at) * entry_size;
        for (int64_t i = 0; i < run.count; i++) {
            visit(oracle, group + (size_t)i * step, values[i]);
        }
    }
}
