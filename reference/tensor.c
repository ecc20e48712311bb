#include "assay/tensor.h"

#include "reference/fail.h"
#include "reference/rows.h"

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

bool assay_check_region(const assay_tensor *tensor, const assay_region *region,
                        assay_error *error) {
    if (!region) {
        return FAIL(error, "the region is NULL");
    }
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        if (region->anchor[axis] < 0 || region->shape[axis] < 0 ||
            region->shape[axis] > tensor->shape[axis] - region->anchor[axis]) {
            return FAIL(error, "on axis %" PRId32 " the region is not inside the shape %s", axis,
                        assay_shape_text(tensor).text);
        }
    }
    return true;
}

/* Each padded row must fit in the stride of the rows, and each padded plane in that of the planes. */
static bool check_padding(const assay_tensor *tensor, assay_error *error) {
    const assay_padding *padding = &tensor->padding;
    const int64_t sides[2][2] = {{padding->left, padding->right}, {padding->top, padding->bottom}};
    for (int32_t i = 0; i < 2; i++) {
        const int32_t axis = tensor->rank - 1 - i;
        const int64_t extra = sides[i][0] + sides[i][1];
        if (sides[i][0] < 0 || sides[i][1] < 0 || (extra > 0 && axis < 0)) {
            return FAIL(error,
                        "padding is at least 0, and a tensor of one axis has no top or bottom");
        }
        const int64_t room = axis > 0 ? tensor->strides[axis - 1] : LARGEST_SIZE;
        if (extra > 0 && tensor->strides[axis] > room / (tensor->shape[axis] + extra)) {
            return FAIL(error, "the strides leave no room for the padding");
        }
    }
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
    if (tensor->components < 0 ||
        assay_tensor_components(tensor) > LARGEST_SIZE / assay_tensor_count(tensor)) {
        return FAIL(error, "%" PRId32 " components are negative, or overflow", tensor->components);
    }
    return check_padding(tensor, error) &&
           (!tensor->partly_valid || assay_check_region(tensor, &tensor->valid, error)) &&
           (!assay_type_is_quantized(tensor->type) || check_quantization(tensor, error));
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

bool assay_check_data(const assay_tensor *tensor, assay_error *error) {
    return assay_tensor_check(tensor, error) &&
           (tensor->data || FAIL(error, "the tensor has no data"));
}

static bool check_access(const assay_tensor *tensor, int64_t first, int64_t count,
                         const double *values, assay_error *error) {
    return assay_check_data(tensor, error) && assay_check_range(tensor, first, count, error) &&
           (values || FAIL(error, "the values are NULL"));
}

/* Reads into `loaded`, or else writes from `stored`. A run of values is a row, or the components of
 * one element. */
static void transfer(const assay_tensor *tensor, int64_t first, int64_t count, double *loaded,
                     const double *stored) {
    const assay_tensor flat = flattened(tensor);
    const int64_t components = assay_tensor_components(tensor);
    const int64_t stride =
        components > 1 ? assay_type_size(flat.type) : flat.strides[flat.rank - 1];
    for (Run run = first_run(&flat, first, count, components > 1 ? 1 : count); run.count;
         next_run(&flat, &run)) {
        void *elements = assay_tensor_at(&flat, run.at);
        if (loaded) {
            assay_load(flat.type, elements, stride, run.count * components,
                       loaded + run.done * components);
        } else {
            assay_store(flat.type, elements, stride, run.count * components,
                        stored + run.done * components);
        }
    }
}

bool assay_tensor_read(const assay_tensor *tensor, int64_t first, int64_t count, double *values,
                       assay_error *error) {
    const bool valid = check_access(tensor, first, count, values, error);
    if (valid) {
        transfer(tensor, first, count, values, NULL);
    }
    return valid;
}

bool assay_tensor_write(const assay_tensor *tensor, int64_t first, int64_t count,
                        const double *values, assay_error *error) {
    const bool valid = check_access(tensor, first, count, values, error);
    if (valid) {
        transfer(tensor, first, count, NULL, values);
    }
    return valid;
}

static bool check_fits(const assay_tensor *target, const assay_tensor *source, assay_error *error) {
    if (assay_tensor_components(target) != assay_tensor_components(source)) {
        return FAIL(error, "the tensors' elements have different numbers of components");
    }
    bool fits = target->type == source->type && target->rank >= source->rank;
    for (int32_t axis = 0; fits && axis < source->rank; axis++) {
        fits = source->shape[axis] <= target->shape[axis + target->rank - source->rank];
    }
    return fits || FAIL(error, "%s %s does not fit in %s %s", assay_format_of(source->type)->name,
                        assay_shape_text(source).text, assay_format_of(target->type)->name,
                        assay_shape_text(target).text);
}

static void carry_valid_region(assay_tensor *target, const assay_tensor *source) {
    assay_region region = {{0}, {0}};
    for (int32_t axis = 0; axis < target->rank; axis++) {
        const int32_t own = axis - (target->rank - source->rank);
        const bool partly = own >= 0 && source->partly_valid;
        region.anchor[axis] = partly ? source->valid.anchor[own] : 0;
        region.shape[axis] = partly ? source->valid.shape[own] : own < 0 ? 1 : source->shape[own];
    }
    target->valid = region;
    target->partly_valid =
        source->partly_valid || assay_tensor_count(source) < assay_tensor_count(target);
}

bool assay_tensor_copy(assay_tensor *target, const assay_tensor *source, assay_error *error) {
    if (!assay_check_data(source, error) || !assay_check_data(target, error) ||
        !check_fits(target, source, error)) {
        return false;
    }
    assay_tensor corner = *source;
    corner.data = target->data;
    memcpy(corner.strides, target->strides + target->rank - source->rank,
           (size_t)source->rank * sizeof *corner.strides);
    const int32_t last = source->rank - 1;
    const int64_t size = assay_tensor_element_size(source);
    const int64_t count = assay_tensor_count(source);
    const bool contiguous = source->strides[last] == size && corner.strides[last] == size;
    for (Run run = first_run(source, 0, count, contiguous ? count : 1); run.count;
         next_run(source, &run)) {
        memmove(assay_tensor_at(&corner, run.at), assay_tensor_at(source, run.at),
                (size_t)(run.count * size));
    }
    carry_valid_region(target, source);
    return true;
}
