#include "reference/groups.h"

#include <stdlib.h>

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

/* The number of the group that holds the element at `at`. */
static int64_t group_at(const assay_tensor *x, uint32_t axes, const int64_t *at) {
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

/* The summary of a shorter line would take more memory than its elements, so it is made when needed. */
#define SHORTEST_PREPARED 4

/* Summarizing an element takes about as long as this many multiply-adds. */
#define SUMMARY_COST 20

typedef struct {
    const assay_oracle *oracle;
    const Summaries *summaries;
    char *all;
} Preparation;

static void summarize_at(const assay_oracle *oracle, const Summaries *summaries, const int64_t *at,
                         void *summary) {
    const assay_tensor *x = &oracle->problem.in[0];
    const int32_t axis = summaries->axis;
    const char *element = assay_tensor_at(x, at);
    const Line line = {element - at[axis] * x->strides[axis], x->strides[axis], x->shape[axis]};
    summaries->summarize(oracle, &line, summary);
}

static void summarize_range(void *context, int64_t first, int64_t count) {
    const Preparation *p = context;
    assay_tensor starts = p->oracle->problem.in[0];
    starts.shape[p->summaries->axis] = 1;
    for (Run run = first_run(&starts, first, count, 1); run.count; next_run(&starts, &run)) {
        summarize_at(p->oracle, p->summaries, run.at,
                     p->all + (size_t)(first + run.done) * p->summaries->size);
    }
}

void *assay_prepare_summaries(const assay_oracle *oracle, const Summaries *summaries) {
    const int64_t length = oracle->problem.in[0].shape[summaries->axis];
    const int64_t count =
        length < SHORTEST_PREPARED ? 0 : assay_tensor_count(&oracle->problem.in[0]) / length;
    Preparation p = {oracle, summaries, calloc((size_t)count + 1, summaries->size)};
    if (p.all) {
        oracle->for_each(count, length * SUMMARY_COST, oracle->threads, summarize_range, &p);
    }
    return p.all;
}

const void *assay_summary_at(const assay_oracle *oracle, const Summaries *summaries,
                             const int64_t *at, void *room) {
    const assay_tensor *x = &oracle->problem.in[0];
    if (x->shape[summaries->axis] < SHORTEST_PREPARED) {
        summarize_at(oracle, summaries, at, room);
        return room;
    }
    const int64_t group = group_at(x, UINT32_C(1) << summaries->axis, at);
    return (const char *)oracle->prepared + (size_t)group * summaries->size;
}
