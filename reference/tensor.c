#include "assay/tensor.h"

#include "reference/fail.h"
#include "reference/rows.h"

/* Small enough that a sum over all axes, or a count times a size, cannot overflow. */
#define LARGEST_SIZE (INT64_MAX / 16)

static bool check_shape(int32_t type, int32_t rank, const int64_t *shape, assay_error *error) {
    if (!assay_type_is_valid(type)) {
        return FAIL(error, "%" PRId32 " is not a type", type);
    }
    if (rank < 1 || rank > ASSAY_MAX_RANK || !shape) {
        return FAIL(error, "a tensor has 1 to %d axes, not %" PRId32, ASSAY_MAX_RANK, rank);
    }
    int64_t count = 1;
    for (int32_t axis = 0; axis < rank; axis++) {
        if (shape[axis] < 1) {
            return FAIL(error, "an extent is at least 1, not %" PRId64, shape[axis]);
        }
        if (shape[axis] > LARGEST_SIZE / count) {
            return FAIL(error, "the number of elements overflows");
        }
        count *= shape[axis];
    }
    return true;
}

static bool check_quantization(const assay_tensor *tensor, assay_error *error) {
    const assay_quantization *q = &tensor->quantization;
    const assay_format *format = assay_format_of(tensor->type);
    const bool per_channel = q->channel_scales || q->channel_zeros;
    if (per_channel && (q->channel_axis < 0 || q->channel_axis >= tensor->rank)) {
        return FAIL(error, "the channel axis %" PRId32 " does not exist", q->channel_axis);
    }
    for (int64_t channel = 0; channel < (per_channel ? tensor->shape[q->channel_axis] : 1);
         channel++) {
        const float scale = assay_tensor_scale(tensor, channel);
        const int32_t zero = assay_tensor_zero(tensor, channel);
        if (!isnormal(scale) || scale < 0) {
            return FAIL(error, "a scale is a positive normal number, not %g", scale);
        }
        if (zero < format->lowest || zero > format->highest) {
            return FAIL(error, "the zero point %" PRId32 " is not a code of %s, from %g to %g",
                        zero, format->name, format->lowest, format->highest);
        }
    }
    return true;
}

bool assay_tensor_init(assay_tensor *tensor, int32_t type, int32_t rank, const int64_t *shape,
                       void *data, assay_error *error) {
    if (!tensor) {
        return FAIL(error, "the tensor is NULL");
    }
    if (!check_shape(type, rank, shape, error)) {
        return false;
    }
    assay_tensor dense = {.data = data, .type = type, .rank = rank, .quantization = {.scale = 1}};
    int64_t stride = assay_type_size(type);
    for (int32_t axis = rank - 1; axis >= 0; axis--) {
        dense.shape[axis] = shape[axis];
        dense.strides[axis] = stride;
        stride *= shape[axis];
    }
    *tensor = dense;
    return true;
}

bool assay_tensor_check(const assay_tensor *tensor, assay_error *error) {
    if (!tensor) {
        return FAIL(error, "the tensor is NULL");
    }
    if (!check_shape(tensor->type, tensor->rank, tensor->shape, error)) {
        return false;
    }
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        if (tensor->strides[axis] < 0) {
            return FAIL(error, "a stride is at least 0, not %" PRId64, tensor->strides[axis]);
        }
        if (tensor->strides[axis] > LARGEST_SIZE / tensor->shape[axis]) {
            return FAIL(error, "the size in bytes overflows");
        }
    }
    return !assay_type_is_quantized(tensor->type) || check_quantization(tensor, error);
}

bool assay_check_range(const assay_tensor *tensor, int64_t first, int64_t count,
                       assay_error *error) {
    const int64_t elements = assay_tensor_count(tensor);
    if (first < 0 || count < 0 || count > elements - first) {
        return FAIL(error, "%" PRId64 " elements from index %" PRId64 " are not among its %" PRId64,
                    count, first, elements);
    }
    return true;
}

static bool check_data(const assay_tensor *tensor, assay_error *error) {
    return assay_tensor_check(tensor, error) &&
           (tensor->data || FAIL(error, "the tensor has no data"));
}

static bool check_access(const assay_tensor *tensor, int64_t first, int64_t count,
                         const double *values, assay_error *error) {
    return check_data(tensor, error) && assay_check_range(tensor, first, count, error) &&
           (values || FAIL(error, "the values are NULL"));
}

/* The same elements with the longest possible rows: a dense tensor is one row. */
static assay_tensor flattened(const assay_tensor *tensor) {
    assay_tensor flat = *tensor;
    if (assay_tensor_is_dense(tensor)) {
        flat.rank = 1;
        flat.shape[0] = assay_tensor_count(tensor);
        flat.strides[0] = assay_type_size(tensor->type);
    }
    return flat;
}

bool assay_tensor_read(const assay_tensor *tensor, int64_t first, int64_t count, double *values,
                       assay_error *error) {
    if (!check_access(tensor, first, count, values, error)) {
        return false;
    }
    const assay_tensor flat = flattened(tensor);
    for (Run run = first_run(&flat, first, count, count); run.count; next_run(&flat, &run)) {
        assay_load(flat.type, assay_tensor_at(&flat, run.at), flat.strides[flat.rank - 1],
                   run.count, values + run.done);
    }
    return true;
}

bool assay_tensor_write(const assay_tensor *tensor, int64_t first, int64_t count,
                        const double *values, assay_error *error) {
    if (!check_access(tensor, first, count, values, error)) {
        return false;
    }
    const assay_tensor flat = flattened(tensor);
    for (Run run = first_run(&flat, first, count, count); run.count; next_run(&flat, &run)) {
        assay_store(flat.type, assay_tensor_at(&flat, run.at), flat.strides[flat.rank - 1],
                    run.count, values + run.done);
    }
    return true;
}

static bool check_fits(const assay_tensor *target, const assay_tensor *source, assay_error *error) {
    bool fits = target->type == source->type && target->rank == source->rank;
    for (int32_t axis = 0; fits && axis < source->rank; axis++) {
        fits = source->shape[axis] <= target->shape[axis];
    }
    return fits || FAIL(error, "%s %s does not fit in %s %s", assay_format_of(source->type)->name,
                        assay_shape_text(source).text, assay_format_of(target->type)->name,
                        assay_shape_text(target).text);
}

bool assay_tensor_copy(assay_tensor *target, const assay_tensor *source, assay_error *error) {
    if (!check_data(source, error) || !check_data(target, error) ||
        !check_fits(target, source, error)) {
        return false;
    }
    const int32_t last = source->rank - 1;
    const int64_t size = assay_type_size(source->type);
    const int64_t count = assay_tensor_count(source);
    const bool contiguous = source->strides[last] == size && target->strides[last] == size;
    for (Run run = first_run(source, 0, count, contiguous ? count : 1); run.count;
         next_run(source, &run)) {
        memmove(assay_tensor_at(target, run.at), assay_tensor_at(source, run.at),
                (size_t)(run.count * size));
    }
    return true;
}
