#include "assay/layout.h"

#include "reference/fail.h"
#include "reference/rows.h"

static int32_t wider(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* The padding before (end 0) or after (end 1) an axis. */
static int64_t padding_of(const assay_tensor *tensor, int32_t axis, int32_t end) {
    const assay_padding *padding = &tensor->padding;
    if (axis == tensor->rank - 1) {
        return end ? padding->right : padding->left;
    }
    return axis == tensor->rank - 2 ? (end ? padding->bottom : padding->top) : 0;
}

bool assay_tensor_lay_out(assay_tensor *tensor, int32_t components, assay_padding padding,
                          assay_error *error) {
    if (!assay_tensor_check(tensor, error)) {
        return false;
    }
    if (tensor->data) {
        return FAIL(error, "a tensor that has data cannot be laid out again");
    }
    if (components < 1 || (padding.top | padding.bottom | padding.left | padding.right) < 0) {
        return FAIL(error, "components are at least 1, and padding at least 0");
    }
    assay_tensor padded = *tensor;
    padded.components = components;
    padded.padding = (assay_padding){
        wider(padding.top, tensor->padding.top), wider(padding.bottom, tensor->padding.bottom),
        wider(padding.left, tensor->padding.left), wider(padding.right, tensor->padding.right)};
    int64_t stride = assay_tensor_element_size(&padded);
    for (int32_t axis = padded.rank - 1; axis >= 0; axis--) {
        const int64_t extent =
            padded.shape[axis] + padding_of(&padded, axis, 0) + padding_of(&padded, axis, 1);
        if (extent > LARGEST_SIZE / stride) {
            return FAIL(error, "the size in bytes overflows");
        }
        padded.strides[axis] = stride;
        stride *= extent;
    }
    if (!assay_tensor_check(&padded, error)) {
        return false;
    }
    *tensor = padded;
    return true;
}

/* The bytes of padding before the first element (end 0), or after the last (end 1). */
static int64_t margin(const assay_tensor *tensor, int32_t end) {
    int64_t bytes = 0;
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        bytes += padding_of(tensor, axis, end) * tensor->strides[axis];
    }
    return bytes;
}

int64_t assay_tensor_buffer_size(const assay_tensor *tensor) {
    return assay_tensor_check(tensor, NULL)
               ? margin(tensor, 0) + assay_tensor_span(tensor) + margin(tensor, 1)
               : 0;
}

bool assay_tensor_attach(assay_tensor *tensor, void *buffer, int64_t size, assay_error *error) {
    if (!assay_tensor_check(tensor, error)) {
        return false;
    }
    if (!buffer || size < assay_tensor_buffer_size(tensor)) {
        return FAIL(error, "the tensor needs a buffer of %" PRId64 " bytes",
                    assay_tensor_buffer_size(tensor));
    }
    tensor->data = (char *)buffer + margin(tensor, 0);
    return true;
}

assay_region assay_tensor_valid_region(const assay_tensor *tensor) {
    assay_region whole = {{0}, {0}};
    if (!assay_tensor_check(tensor, NULL)) {
        return whole;
    }
    memcpy(whole.shape, tensor->shape, (size_t)tensor->rank * sizeof *whole.shape);
    return tensor->partly_valid ? tensor->valid : whole;
}

bool assay_tensor_set_valid_region(assay_tensor *tensor, const assay_region *region,
                                   assay_error *error) {
    if (!assay_tensor_check(tensor, error) || !assay_check_region(tensor, region, error)) {
        return false;
    }
    tensor->valid = *region;
    tensor->partly_valid = true;
    return true;
}

static int64_t clip(int64_t value, int64_t most) {
    return value < 0 ? 0 : lesser_count(value, most);
}

static int32_t padding_at_edge(const assay_tensor *parent, const assay_region *region, int32_t axis,
                               int32_t end) {
    const bool at_edge =
        axis >= 0 && region->anchor[axis] == (end ? parent->shape[axis] - region->shape[axis] : 0);
    return at_edge ? (int32_t)padding_of(parent, axis, end) : 0;
}

bool assay_tensor_view(const assay_tensor *parent, const assay_region *region, assay_tensor *view,
                       assay_error *error) {
    if (!assay_check_data(parent, error) || !assay_check_region(parent, region, error)) {
        return false;
    }
    const assay_region valid = assay_tensor_valid_region(parent);
    assay_tensor part = *parent;
    for (int32_t axis = 0; axis < parent->rank; axis++) {
        const int64_t start = valid.anchor[axis] - region->anchor[axis];
        part.shape[axis] = region->shape[axis];
        part.valid.anchor[axis] = clip(start, part.shape[axis]);
        part.valid.shape[axis] =
            clip(start + valid.shape[axis], part.shape[axis]) - part.valid.anchor[axis];
    }
    if (!view || assay_tensor_count(&part) == 0) {
        return FAIL(error, "the view is NULL, or the region is empty");
    }
    const int32_t columns = parent->rank - 1;
    part.data = assay_tensor_at(parent, region->anchor);
    part.padding = (assay_padding){padding_at_edge(parent, region, columns - 1, 0),
                                   padding_at_edge(parent, region, columns - 1, 1),
                                   padding_at_edge(parent, region, columns, 0),
                                   padding_at_edge(parent, region, columns, 1)};
    assay_quantization *q = &part.quantization;
    if (assay_type_is_quantized(part.type) && q->channel_scales) {
        q->channel_scales += region->anchor[q->channel_axis];
    }
    if (assay_type_is_quantized(part.type) && q->channel_zeros) {
        q->channel_zeros += region->anchor[q->channel_axis];
    }
    *view = part;
    return true;
}

bool assay_shape_strides(int32_t rank, const int64_t *shape, int64_t *strides, int64_t *count,
                         assay_error *error) {
    assay_tensor bytes;
    if (!assay_tensor_init(&bytes, ASSAY_U8, rank, shape, NULL, error)) {
        return false;
    }
    if (!strides || !count) {
        return FAIL(error, "the strides or the count are NULL");
    }
    memcpy(strides, bytes.strides, (size_t)rank * sizeof *strides);
    *count = assay_tensor_count(&bytes);
    return true;
}

bool assay_shape_offset(int32_t rank, const int64_t *shape, const int64_t *coordinates,
                        int64_t *offset, assay_error *error) {
    assay_tensor bytes;
    if (!assay_tensor_init(&bytes, ASSAY_U8, rank, shape, NULL, error)) {
        return false;
    }
    if (!coordinates || !offset) {
        return FAIL(error, "the coordinates or the offset are NULL");
    }
    int64_t index = 0;
    for (int32_t axis = 0; axis < rank; axis++) {
        if (coordinates[axis] < 0 || coordinates[axis] >= shape[axis]) {
            return FAIL(error, "the coordinate %" PRId64 " is outside axis %" PRId32 " of %s",
                        coordinates[axis], axis, assay_shape_text(&bytes).text);
        }
        index += coordinates[axis] * bytes.strides[axis];
    }
    *offset = index;
    return true;
}
