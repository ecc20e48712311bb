/* Giving a case's inputs their elements: generated, listed in the line, or from a file. */
#include "vectors/case.h"
#include "vectors/data.h"
#include "vectors/parallel.h"

/* Drawing or converting an element takes about as long as this many multiply-adds. */
#define ELEMENT_COST 30

typedef struct {
    const Slot *slot;
    DataSource source;
    GMutex lock;
    int64_t misfit; /* the first given element that the type cannot hold, or INT64_MAX */
} Load;

static void fetch_given(const Slot *slot, int64_t first, int64_t count, double *values) {
    if (!slot->values) {
        array_read(slot->file, first, count, values);
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        values[i] = g_array_index(slot->values, double, (first + i) % slot->values->len);
    }
}

static void load_block(void *context, int64_t first, int64_t count) {
    Load *load = context;
    if (load->slot->drawn) {
        data_fill(&load->source, first, count);
        return;
    }
    double values[BLOCK_ELEMENTS];
    fetch_given(load->slot, first, count, values);
    int64_t i = 0;
    while (i < count && type_holds(load->source.tensor->type, values[i])) {
        i++;
    }
    g_mutex_lock(&load->lock);
    load->misfit = i < count ? MIN(load->misfit, first + i) : load->misfit;
    g_mutex_unlock(&load->lock);
    assay_tensor_write(load->source.tensor, first, count, values, NULL);
}

static bool reject_misfit(const Case *c, int32_t slot, int64_t index, GError **error) {
    const assay_tensor *tensor = case_tensor(c, slot);
    int64_t at[ASSAY_MAX_RANK];
    double value;
    assay_tensor_coordinates(tensor, index, at);
    fetch_given(&c->slots[slot], index, 1, &value);
    return REJECT(error, "%s[%s] is %s, which %s cannot hold%s", case_tensor_name(c, slot),
                  integers_text(at, tensor->rank, ",").text, number_text(value).text,
                  assay_format_of(tensor->type)->name,
                  assay_type_is_quantized(tensor->type) ? "; a quantized tensor is given as codes"
                                                        : "");
}

static bool load_input(Case *c, int32_t index, int32_t threads, GError **error) {
    const Slot *slot = &c->slots[index];
    assay_tensor *tensor = &c->problem.in[index];
    tensor->data = data_allocate((gsize)assay_tensor_span(tensor));
    if (!tensor->data) {
        return REJECT(error, "out of memory for %s", case_tensor_name(c, index));
    }
    Load load = {
        .slot = slot,
        .source = {.tensor = tensor,
                   .kind = slot->data,
                   .seed = (uint64_t)slot->seed,
                   .position = index,
                   .range = {slot->range[0], slot->range[1]},
                   .terms = c->traits.terms,
                   .is_bias = (case_role(c, index)->flags & ASSAY_ROLE_BIAS) != 0},
        .misfit = INT64_MAX,
    };
    g_mutex_init(&load.lock);
    for_each_block(assay_tensor_count(tensor), ELEMENT_COST, threads, load_block, &load);
    g_mutex_clear(&load.lock);
    return load.misfit == INT64_MAX || reject_misfit(c, index, load.misfit, error);
}

bool case_load(Case *c, int32_t threads, GError **error) {
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        const assay_tensor *tensor = &c->problem.in[slot];
        if (tensor->type != ASSAY_ABSENT && !tensor->data && !load_input(c, slot, threads, error)) {
            return false;
        }
    }
    return true;
}
