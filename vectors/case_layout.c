/* How a case's tensors lie in memory when a backend gets them. */
#include "vectors/case.h"

/* The real memory that one tensor may take in a worker. An element far from others takes a page or two. */
#define MOST_TOUCHED (INT64_C(1) << 32)
#define PAGE_AND_GAP 8192

/* Reads up to `most` whole numbers into the end of `values`, and returns how many, or -1. */
static int32_t read_sizes(const char *text, int32_t most, int64_t *values, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    const int32_t count = (int32_t)g_strv_length(parts);
    if (count > most) {
        set_input_error(error, "it has %" PRId32 " values for %" PRId32 " axes", count, most);
        return -1;
    }
    for (int32_t i = 0; i < count; i++) {
        if (!parse_integer(parts[i], 0, LARGEST_SPAN, &values[most - count + i], error)) {
            return -1;
        }
    }
    return count;
}

static bool is_image(const Case *c, int32_t slot) {
    return g_strcmp0(case_tensor_axes(c, slot), "nhwc") == 0;
}

static bool too_large(GError **error) {
    return REJECT(error, "the tensor would span more than the limit of %" PRId64 " bytes",
                  LARGEST_SPAN);
}

/* Strides from the layout, with `pad` more elements after each axis in memory order. */
static bool pack_axes(const assay_tensor *tensor, bool nchw, const int64_t *pad, int64_t *strides,
                      GError **error) {
    static const int32_t nchw_order[] = {0, 3, 1, 2};
    int64_t stride = assay_type_size(tensor->type);
    for (int32_t place = tensor->rank - 1; place >= 0; place--) {
        const int32_t axis = nchw ? nchw_order[place] : place;
        strides[axis] = stride;
        if (tensor->shape[axis] + pad[place] > LARGEST_SPAN / stride) {
            return too_large(error);
        }
        stride *= tensor->shape[axis] + pad[place];
    }
    return true;
}

/* Each axis must step over everything that the axes with smaller strides cover. */
static bool check_strides(const assay_tensor *tensor, const int64_t *strides, GError **error) {
    const int64_t size = assay_type_size(tensor->type);
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        int64_t inner = size;
        for (int32_t other = 0; other < tensor->rank; other++) {
            const bool inside = other != axis && strides[other] <= strides[axis];
            inner += inside ? (tensor->shape[other] - 1) * strides[other] : 0;
            if (inner > LARGEST_SPAN) {
                return too_large(error);
            }
        }
        if (strides[axis] % size) {
            return REJECT(error, "%" PRId64 " bytes are not a whole number of %s elements",
                          strides[axis], assay_format_of(tensor->type)->name);
        }
        if (tensor->shape[axis] > 1 && strides[axis] < inner) {
            return REJECT(error, "elements would overlap; strides are in bytes, outermost first");
        }
        if (inner + (tensor->shape[axis] - 1) * strides[axis] > LARGEST_SPAN) {
            return too_large(error);
        }
    }
    return true;
}

static bool read_strides(const char *text, const assay_tensor *tensor, int64_t *strides,
                         GError **error) {
    const int32_t count = read_sizes(text, tensor->rank, strides, error);
    if (count >= 0 && count != tensor->rank) {
        return REJECT(error, "it takes one stride for each of %" PRId32 " axes", tensor->rank);
    }
    return count >= 0 && check_strides(tensor, strides, error);
}

static bool read_misalign(Slot *slot, int32_t type, GError **error) {
    int64_t bytes = -1;
    const char *given = slot->given[KEY_MISALIGN];
    if (given && !parse_integer(given, 0, MISALIGN_MODULUS - 1, &bytes, error)) {
        return false;
    }
    slot->misalign = (int32_t)bytes;
    return !given || bytes % assay_type_size(type) == 0 ||
           REJECT(error, "it is in bytes, and a multiple of the %" PRId32 " of an element",
                  assay_type_size(type));
}

static bool same_strides(const assay_tensor *tensor, const int64_t *a, const int64_t *b) {
    bool same = true;
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        same = same && (tensor->shape[axis] == 1 || a[axis] == b[axis]);
    }
    return same;
}

static uint32_t layout_needs(const assay_tensor *tensor, const int64_t *strides, bool nchw) {
    int64_t packed[ASSAY_MAX_RANK] = {0};
    pack_axes(tensor, nchw, (int64_t[ASSAY_MAX_RANK]){0}, packed, NULL);
    return same_strides(tensor, strides, packed) ? 0 : ASSAY_CAN_STRIDES;
}

static bool lay_out_tensor(Case *c, int32_t index, GError **error) {
    Slot *slot = &c->slots[index];
    const assay_tensor *tensor = case_tensor(c, index);
    const bool nchw = c->nchw && is_image(c, index);
    int64_t pad[ASSAY_MAX_RANK] = {0};
    if (slot->given[KEY_PAD] && slot->given[KEY_STRIDES]) {
        return REJECT(error, "%s takes .pad or .strides, not both", case_tensor_name(c, index));
    }
    if ((slot->given[KEY_PAD] && read_sizes(slot->given[KEY_PAD], tensor->rank, pad, error) < 0) ||
        !pack_axes(tensor, nchw, pad, slot->strides, error)) {
        return case_blame(c, index, KEY_PAD, error);
    }
    if (slot->given[KEY_STRIDES] &&
        !read_strides(slot->given[KEY_STRIDES], tensor, slot->strides, error)) {
        return case_blame(c, index, KEY_STRIDES, error);
    }
    assay_tensor placed = *tensor;
    memcpy(placed.strides, slot->strides, sizeof placed.strides);
    if (assay_tensor_span(&placed) > MOST_TOUCHED &&
        assay_tensor_count(tensor) > MOST_TOUCHED / PAGE_AND_GAP) {
        return REJECT(error, "%s spans over 2^32 bytes, and may then have at most 2^19 elements",
                      case_tensor_name(c, index));
    }
    c->problem.needs |= layout_needs(tensor, slot->strides, nchw) | (nchw ? ASSAY_CAN_NCHW : 0);
    return read_misalign(slot, tensor->type, error) || case_blame(c, index, KEY_MISALIGN, error);
}

static bool share_memory(Case *c, GError **error) {
    Slot *out = &c->slots[OUT_SLOT];
    if (!c->traits.may_run_in_place) {
        return REJECT(error, "inplace: this out cannot be the memory of %s",
                      case_tensor_name(c, 0));
    }
    if (out->given[KEY_PAD] || out->given[KEY_STRIDES] || out->given[KEY_MISALIGN]) {
        return REJECT(error, "inplace: out lies as %s does, and takes no layout of its own",
                      case_tensor_name(c, 0));
    }
    memcpy(out->strides, c->slots[0].strides, sizeof out->strides);
    c->problem.needs |= ASSAY_CAN_INPLACE;
    return true;
}

bool case_lay_out(Case *c, GError **error) {
    c->problem.needs = c->traits.needs;
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (case_tensor(c, slot)->type != ASSAY_ABSENT && !lay_out_tensor(c, slot, error)) {
            return false;
        }
    }
    if (c->nchw && !(c->problem.needs & ASSAY_CAN_NCHW)) {
        return REJECT(error, "layout=nchw needs a tensor with 4 axes");
    }
    return !c->inplace || share_memory(c, error);
}
