/* Walking a tensor in runs: neighbouring elements along its last axis. */
#ifndef REFERENCE_ROWS_H
#define REFERENCE_ROWS_H

#include "assay/tensor.h"
#include "reference/arithmetic.h"

/* Small enough that a sum over all axes, or a count times a size, cannot overflow. */
#define LARGEST_SIZE (INT64_MAX / 16)

typedef struct {
    int64_t at[ASSAY_MAX_RANK]; /* the coordinates of its first element */
    int64_t done;               /* the elements of the range that came before it */
    int64_t count;              /* 0 once the range is exhausted */
    int64_t total;
    int64_t longest;
} Run;

static inline void measure_run(const assay_tensor *tensor, Run *run) {
    const int32_t last = tensor->rank - 1;
    run->count = lesser_count(lesser_count(tensor->shape[last] - run->at[last], run->longest),
                              run->total - run->done);
}

static inline Run first_run(const assay_tensor *tensor, int64_t first, int64_t count,
                            int64_t longest) {
    Run run = {.total = count, .longest = longest};
    assay_tensor_coordinates(tensor, first, run.at);
    measure_run(tensor, &run);
    return run;
}

static ASSAY_INLINE void next_run(const assay_tensor *tensor, Run *run) {
    run->done += run->count;
    run->at[tensor->rank - 1] += run->count;
    for (int32_t axis = tensor->rank - 1; axis > 0 && run->at[axis] == tensor->shape[axis];
         axis--) {
        run->at[axis] = 0;
        run->at[axis - 1]++;
    }
    measure_run(tensor, run);
}

/* Walks a range that is not empty. */
#define FOR_EACH_RUN(run, tensor, first, length)                                                   \
    for (Run run = first_run(tensor, first, length, length); (run).count || !(run).done;           \
         next_run(tensor, &(run)))

/* The same elements in the same order with the longest possible rows: a dense tensor is one row. */
static inline assay_tensor flattened(const assay_tensor *tensor) {
    assay_tensor flat = *tensor;
    flat.rank = 0;
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        const int64_t extent = tensor->shape[axis];
        const int32_t last = flat.rank - 1;
        if (last >= 0 && (extent == 1 || flat.shape[last] == 1 ||
                          flat.strides[last] == extent * tensor->strides[axis])) {
            flat.shape[last] *= extent;
            flat.strides[last] = extent == 1 ? flat.strides[last] : tensor->strides[axis];
        } else {
            flat.shape[flat.rank] = extent;
            flat.strides[flat.rank++] = tensor->strides[axis];
        }
    }
    return flat;
}

/* Checks a tensor, and that it has data. */
ASSAY_INTERNAL bool assay_check_data(const assay_tensor *tensor, assay_error *error);

/* Checks that a region lies inside a tensor of a valid rank. */
ASSAY_INTERNAL bool assay_check_region(const assay_tensor *tensor, const assay_region *region,
                                       assay_error *error);

/* Checks that the `count` elements from index `first` exist. */
ASSAY_INTERNAL bool assay_check_range(const assay_tensor *tensor, int64_t first, int64_t count,
                                      assay_error *error);

#endif
