#include "conformance/runner/batch.h"

void batch_init(Batch *batch) {
    batch->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    batch->payloads = g_ptr_array_new_with_free_func(g_free);
}

void batch_clear(Batch *batch) {
    g_clear_pointer(&batch->steps, g_array_unref);
    g_clear_pointer(&batch->payloads, g_ptr_array_unref);
}

static Step *add(Batch *batch, StepKind kind, int32_t slot, const void *payload, size_t size) {
    const Step step = {.frame = {.kind = kind, .slot = (uint16_t)slot, .size = size},
                       .payload = payload};
    g_array_append_val(batch->steps, step);
    return batch_step(batch, batch->steps->len - 1);
}

static Step *add_owned(Batch *batch, StepKind kind, int32_t slot, void *payload, size_t size) {
    g_ptr_array_add(batch->payloads, payload);
    return add(batch, kind, slot, payload, size);
}

static bool is_constant(const Case *c, int32_t slot) {
    const assay_role *role = case_role(c, slot);
    return role && (role->flags & ASSAY_ROLE_CONSTANT);
}

static Step *add_problem(Batch *batch, StepKind kind, const Case *c) {
    WireProblem wire = {.needs = c->problem.needs, .threads = c->problem.threads};
    GString *bytes = g_string_set_size(g_string_new(NULL), sizeof wire);
    g_strlcpy(wire.op, c->problem.op, sizeof wire.op);
    g_strlcpy(wire.signature, c->traits.signature, sizeof wire.signature);
    memcpy(wire.params, c->params, sizeof wire.params);
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const assay_tensor *tensor = case_tensor(c, slot);
        const assay_quantization *q = &tensor->quantization;
        WireTensor *sent = &wire.tensors[slot];
        *sent = (WireTensor){.type = tensor->type,
                             .rank = tensor->rank,
                             .scale = q->scale,
                             .zero = q->zero,
                             .channel_axis = q->channel_axis,
                             .has_scales = q->channel_scales != NULL,
                             .has_zeros = q->channel_zeros != NULL,
                             .constant = is_constant(c, slot)};
        memcpy(sent->shape, tensor->shape, sizeof sent->shape);
        memcpy(sent->strides, c->slots[slot].strides, sizeof sent->strides);
        const gssize size = 4 * tensor->shape[q->channel_axis];
        g_string_append_len(bytes, (const char *)q->channel_scales, size * sent->has_scales);
        g_string_append_len(bytes, (const char *)q->channel_zeros, size * sent->has_zeros);
    }
    memcpy(bytes->str, &wire, sizeof wire);
    const size_t size = bytes->len;
    return add_owned(batch, kind, 0, g_string_free(bytes, FALSE), size);
}

void batch_describe(Batch *batch, const Case *c, WireDescription *description) {
    Step *step = add_problem(batch, STEP_DESCRIBE, c);
    step->answer = description;
    step->answer_size = sizeof *description;
}

void batch_reshape(Batch *batch, const Case *c) {
    add_problem(batch, STEP_RESHAPE, c);
}

/* As floats the first is a NaN, and the second is huge and so shows in a maximum, which may skip a
 * NaN. As codes no output can be right with both. */
uint8_t fill_of_turn(int32_t turn) {
    return turn % 2 ? 0x7e : 0xff;
}

/* Around an input, the second byte differs from the output's fill, to tell an element that was never
 * written from one that was copied from there. Around memory that is written, the first is about -1.5
 * in every float type: a stray sum or clamp would leave a NaN or a huge number as it was. */
static WirePlacement placement_of(const Case *c, int32_t slot, int32_t turn, bool at_front) {
    const bool written = slot == OUT_SLOT || (slot == 0 && c->inplace);
    const int32_t surround = turn % 2 ? 0x7f : written ? 0xbf : 0xff;
    return (WirePlacement){at_front, c->slots[slot].misalign,
                           slot == OUT_SLOT ? fill_of_turn(turn) : -1, surround};
}

static void place_tensors(Batch *batch, const Case *c, bool constants, int32_t turn,
                          bool at_front) {
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const assay_tensor *tensor = case_tensor(c, slot);
        if (tensor->type == ASSAY_ABSENT || is_constant(c, slot) != constants) {
            continue;
        }
        const WirePlacement placement = placement_of(c, slot, turn, at_front);
        add_owned(batch, STEP_ALLOCATE, slot, g_memdup2(&placement, sizeof placement),
                  sizeof placement);
        if (slot != OUT_SLOT) {
            add(batch, STEP_WRITE, slot, tensor->data, (size_t)assay_tensor_span(tensor));
        }
    }
}

void batch_prepare(Batch *batch, const Case *c) {
    /* Constants are placed once, so the seed picks their guarded side: mostly the end. */
    place_tensors(batch, c, true, c->seed % 4 == 3, c->seed % 4 == 3);
    add(batch, STEP_PREPARE, 0, NULL, 0);
    add(batch, STEP_DROP, 0, NULL, 0);
}

void batch_run(Batch *batch, const Case *c, int32_t turn, bool at_front, void *output) {
    place_tensors(batch, c, false, turn, at_front);
    add(batch, STEP_RUN, 0, NULL, 0);
    Step *step = add(batch, STEP_READ, OUT_SLOT, NULL, 0);
    step->answer = output;
    step->answer_size = (size_t)assay_tensor_span(&c->problem.out);
}

void batch_time(Batch *batch, int64_t runs, WireTime *time) {
    Step *step = add_owned(batch, STEP_TIME, 0, g_memdup2(&runs, sizeof runs), sizeof runs);
    step->answer = time;
    step->answer_size = sizeof *time;
}

void batch_release(Batch *batch) {
    add(batch, STEP_RELEASE, 0, NULL, 0);
}
