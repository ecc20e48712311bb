#include "conformance/worker/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "assay/words.h"
#include "conformance/worker/memory.h"
#include "conformance/worker/plugin.h"
#include "conformance/worker/stream.h"
#include "conformance/worker/watch.h"

typedef struct {
    int32_t slot;
    size_t size;
    void *payload;
} Request;

static const assay_backend *backend;
static bool skipping;

/* The problem in progress. The backend gets copies of the tensors, which it is free to scribble on. */
static struct {
    WireProblem *wire; /* and the per-channel arrays after it */
    assay_tensor tensors[WIRE_SLOTS];
    const assay_kernel *kernel;
    assay_declarations declarations;
    assay_call call;
    bool prepared;
} job;

static bool done(void) {
    stream_reply(REPLY_DONE, NULL, 0);
    return true;
}

#define STOP(kind, ...) (stream_reply_text(kind, __VA_ARGS__), false)

static bool in_place(void) {
    return job.wire->needs & ASSAY_CAN_INPLACE;
}

static assay_call *fresh_call(void) {
    job.call.problem = (assay_problem){.op = job.wire->op,
                                       .params = job.wire->params,
                                       .out = job.tensors[WIRE_OUT],
                                       .needs = job.wire->needs,
                                       .threads = job.wire->threads};
    memcpy(job.call.problem.in, job.tensors, sizeof job.call.problem.in);
    return &job.call;
}

static bool end_call(ReplyKind refusal, const char *message, const void *answer, size_t size) {
    if (!watch_end()) {
        return STOP(REPLY_MODE, "the floating-point mode changed");
    }
    if (message) {
        return STOP(refusal, "%s", message);
    }
    stream_reply(REPLY_DONE, answer, size);
    return true;
}

static bool call(const char *(*step)(assay_call *), ReplyKind refusal) {
    watch_begin();
    return end_call(refusal, step ? step(fresh_call()) : NULL, NULL, 0);
}

static bool open_backend(const Request *request) {
    backend = plugin_open(request->payload);
    return backend != NULL;
}

static bool list_libraries(const Request *request) {
    (void)request;
    plugin_list_libraries();
    return true;
}

static void take_geometry(assay_tensor *tensor, const WireTensor *wire) {
    tensor->rank = wire->rank;
    memcpy(tensor->shape, wire->shape, sizeof tensor->shape);
    memcpy(tensor->strides, wire->strides, sizeof tensor->strides);
}

static bool take_problem(const Request *request) {
    free(job.wire);
    memset(&job, 0, sizeof job);
    job.wire = malloc(request->size);
    if (!job.wire) {
        return false;
    }
    memcpy(job.wire, request->payload, request->size);
    const int32_t *arrays = (const int32_t *)(job.wire + 1);
    for (int32_t slot = 0; slot < WIRE_SLOTS; slot++) {
        const WireTensor *wire = &job.wire->tensors[slot];
        assay_tensor *tensor = &job.tensors[slot];
        const int64_t channels = wire->shape[wire->channel_axis];
        tensor->type = wire->type;
        take_geometry(tensor, wire);
        tensor->quantization = (assay_quantization){
            .scale = wire->scale,
            .zero = wire->zero,
            .channel_scales = wire->has_scales ? (const void *)arrays : NULL,
            .channel_zeros = wire->has_zeros ? arrays + channels * wire->has_scales : NULL,
            .channel_axis = wire->channel_axis,
        };
        arrays += channels * (wire->has_scales + wire->has_zeros);
    }
    return true;
}

/* Returns whether the row takes the problem. If it might have, `reason` says why it does not. */
static bool offer(const assay_kernel *row, assay_description *description, char *reason) {
    if (strcmp(row->op, job.wire->op) != 0 ||
        !assay_has_word(row->signatures, job.wire->signature)) {
        return false;
    }
    const uint32_t lacking = job.wire->needs & ~row->accepts;
    for (int32_t bit = 0; lacking; bit++) {
        if (lacking >> bit & 1) {
            snprintf(reason, WIRE_TEXT_SIZE, "lacks the capability %s", assay_capability_name(bit));
            return false;
        }
    }
    job.call.data = row->data;
    *description = (assay_description){0};
    const char *message =
        row->steps && row->steps->describe ? row->steps->describe(fresh_call(), description) : NULL;
    if (message) {
        snprintf(reason, WIRE_TEXT_SIZE, "%s", message);
    }
    return !message;
}

static bool describe(const Request *request) {
    if (!take_problem(request)) {
        return STOP(REPLY_BROKEN, "the worker is out of memory");
    }
    char reason[WIRE_TEXT_SIZE] = "has no such kernel";
    assay_description description = {0};
    watch_begin();
    for (const assay_kernel *const *table = backend->tables; *table && !job.kernel; table++) {
        for (const assay_kernel *row = *table; row->op && !job.kernel; row++) {
            job.kernel = offer(row, &description, reason) ? row : NULL;
        }
    }
    if (!watch_end()) {
        return STOP(REPLY_MODE, "the floating-point mode changed");
    }
    if (!job.kernel) {
        return STOP(REPLY_DECLINED, "%s", reason);
    }
    assay_error error;
    if (!assay_declarations_check(&description.declarations, &error)) {
        return STOP(REPLY_ERROR, "a declaration is invalid: %s", error.message);
    }
    if (!job.kernel->steps || !job.kernel->steps->run) {
        return STOP(REPLY_ERROR, "the kernel has no run step");
    }
    job.declarations = description.declarations;
    WireDescription reply = {.declarations = description.declarations,
                             .can_reshape = job.kernel->steps->reshape != NULL};
    snprintf(reply.kernel, sizeof reply.kernel, "%s", description.name ? description.name : "");
    stream_reply(REPLY_DONE, &reply, sizeof reply);
    return true;
}

static bool allocate(const Request *request) {
    const int32_t slot = request->slot;
    if (slot == WIRE_OUT && in_place()) {
        job.tensors[slot].data = job.tensors[0].data;
        return done();
    }
    return memory_place(slot, &job.tensors[slot], request->payload, job.declarations.read_before,
                        job.declarations.read_after, job.declarations.alignment)
               ? done()
               : STOP(REPLY_BROKEN, "the worker has no memory for a tensor of %lld bytes",
                      (long long)assay_tensor_span(&job.tensors[slot]));
}

static assay_tensor dense_like(const assay_tensor *tensor, void *data) {
    assay_tensor dense = {0};
    assay_tensor_init(&dense, tensor->type, tensor->rank, tensor->shape, data, NULL);
    return dense;
}

static bool write_input(const Request *request) {
    assay_tensor *tensor = &job.tensors[request->slot];
    const assay_tensor dense = dense_like(tensor, request->payload);
    assay_error error = {"the elements do not match the shape"};
    if ((int64_t)request->size != assay_tensor_span(&dense) ||
        (dense.data != tensor->data && !assay_tensor_copy(tensor, &dense, &error))) {
        return STOP(REPLY_BROKEN, "%s", error.message);
    }
    if (request->slot != 0 || !in_place()) {
        memory_make_read_only(request->slot);
    }
    return done();
}

static bool prepare(const Request *request) {
    (void)request;
    job.prepared = true;
    return call(job.kernel->steps->prepare, REPLY_ERROR);
}

static bool drop_constants(const Request *request) {
    (void)request;
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        if (job.wire->tensors[slot].constant && !assay_tensor_is_used(&job.call.problem.in[slot])) {
            assay_tensor_mark_as_unused(&job.tensors[slot]);
            memory_revoke(slot);
        }
    }
    return done();
}

static bool run(const Request *request) {
    (void)request;
    return call(job.kernel->steps->run, REPLY_ERROR);
}

static int64_t nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static bool time_runs(const Request *request) {
    const int64_t runs = *(const int64_t *)request->payload;
    const char *message = NULL;
    watch_begin();
    WireTime time = {.busy = -nanoseconds(CLOCK_PROCESS_CPUTIME_ID)};
    time.elapsed = -nanoseconds(CLOCK_MONOTONIC);
    for (int64_t i = 0; i < runs && !message; i++) {
        message = job.kernel->steps->run(fresh_call());
    }
    time.elapsed += nanoseconds(CLOCK_MONOTONIC);
    time.busy += nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    return end_call(REPLY_ERROR, message, &time, sizeof time);
}

static bool read_output(const Request *request) {
    (void)request;
    const assay_tensor *out = &job.tensors[WIRE_OUT];
    assay_tensor dense = dense_like(out, out->data);
    const size_t size = (size_t)assay_tensor_span(&dense);
    void *gathered = assay_tensor_is_dense(out) ? NULL : malloc(size);
    if (!assay_tensor_is_dense(out)) {
        dense.data = gathered;
        assay_tensor_copy(&dense, out, NULL);
    }
    if (!dense.data) {
        return STOP(REPLY_BROKEN, "the worker has no memory for the output");
    }
    WireAccess access;
    const bool damaged = memory_find_damage(in_place() ? 0 : WIRE_OUT, out, &access);
    if (damaged) {
        access.slot = WIRE_OUT;
        stream_reply(REPLY_DAMAGE, &access, sizeof access);
    } else if (gathered) {
        stream_reply(REPLY_DONE, gathered, size);
    } else {
        stream_reply_lending(out->data, size);
    }
    free(gathered);
    return !damaged;
}

static bool reshape(const Request *request) {
    const WireProblem *wire = request->payload;
    for (int32_t slot = 0; slot < WIRE_SLOTS; slot++) {
        if (!job.wire->tensors[slot].constant) {
            take_geometry(&job.tensors[slot], &wire->tensors[slot]);
            job.tensors[slot].data = NULL;
        }
    }
    return call(job.kernel->steps->reshape, REPLY_DECLINED);
}

static bool release(const Request *request) {
    (void)request;
    watch_begin();
    if (job.prepared && job.kernel->steps->release) {
        job.kernel->steps->release(fresh_call());
    }
    job.prepared = false;
    job.kernel = NULL;
    for (int32_t slot = 0; slot < WIRE_SLOTS; slot++) {
        memory_revoke(slot);
    }
    return end_call(REPLY_ERROR, NULL, NULL, 0);
}

static void close_backend(void) {
    if (backend && backend->close) {
        watch_begin();
        backend->close();
        watch_end();
    }
    backend = NULL;
}

static bool close_in_time(const Request *request) {
    watch_set_limit(*(const uint64_t *)request->payload);
    close_backend();
    return done();
}

static const struct {
    bool (*execute)(const Request *request);
    size_t least_size;
    bool needs_kernel; /* such steps are the ones that can be skipped */
} steps[STEP_KIND_COUNT] = {
    [STEP_OPEN] = {open_backend, sizeof(WireOpen), false},
    [STEP_LIBRARIES] = {list_libraries, 0, false},
    [STEP_DESCRIBE] = {describe, sizeof(WireProblem), false},
    [STEP_ALLOCATE] = {allocate, sizeof(WirePlacement), true},
    [STEP_WRITE] = {write_input, 0, true},
    [STEP_PREPARE] = {prepare, 0, true},
    [STEP_DROP] = {drop_constants, 0, true},
    [STEP_RUN] = {run, 0, true},
    [STEP_READ] = {read_output, 0, true},
    [STEP_RESHAPE] = {reshape, sizeof(WireProblem), true},
    [STEP_RELEASE] = {release, 0, false},
    [STEP_TIME] = {time_runs, sizeof(int64_t), true},
    [STEP_CLOSE] = {close_in_time, sizeof(uint64_t), false},
};

void *step_destination(const Frame *frame) {
    if (frame->kind != STEP_WRITE || frame->slot >= WIRE_SLOTS || skipping || !job.kernel) {
        return NULL;
    }
    const assay_tensor *tensor = &job.tensors[frame->slot];
    return assay_tensor_is_dense(tensor) && frame->size == (uint64_t)assay_tensor_span(tensor)
               ? tensor->data
               : NULL;
}

void step_execute(const Frame *frame, void *payload) {
    const bool known = frame->kind >= STEP_OPEN && frame->kind < STEP_KIND_COUNT &&
                       frame->slot < WIRE_SLOTS && frame->size >= steps[frame->kind].least_size;
    if (!known || (!backend && frame->kind != STEP_OPEN)) {
        stream_reply_text(REPLY_BROKEN, "the worker cannot carry out step %u",
                          (unsigned)frame->kind);
    } else if (steps[frame->kind].needs_kernel && (skipping || !job.kernel)) {
        stream_reply(REPLY_SKIPPED, NULL, 0);
    } else {
        skipping =
            !steps[frame->kind].execute(&(Request){frame->slot, (size_t)frame->size, payload});
    }
}

void steps_finish(void) {
    close_backend();
    free(job.wire);
}
