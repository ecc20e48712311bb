/* The life of an XNNPACK operator, which is the same for every binding. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/backends/xnnpack/adapter.h"

typedef struct {
    const Binding *binding;
    Geometry geometry;
    xnn_operator_t op;
    pthreadpool_t pool;
} State;

ThreadPools thread_pools;
static char message[200];

static const char *failure(const char *action, const Binding *binding, enum xnn_status status) {
    if (status == xnn_status_success) {
        return NULL;
    }
    snprintf(message, sizeof message, "xnn_%s_%s returned status %d", action, binding->name,
             (int)status);
    return message;
}

static const Binding *binding_of(const assay_call *call) {
    const Binding *binding = call->data;
    return binding->choose ? binding->choose(&call->problem) : binding;
}

static void delete_operator(State *state) {
    if (state->op) {
        xnn_delete_operator(state->op);
    }
    state->op = NULL;
}

static enum xnn_status create_operator(State *state, const assay_problem *problem) {
    delete_operator(state);
    return state->binding->create(&(Recipe){problem, state->geometry, state->binding->rounding},
                                  &state->op);
}

/* The library judges parameters only as it creates an operator, so this creates one, with zeros for
 * the weights that are not there yet. Any other error is left for `prepare` to report. */
static const char *refusal(State *state, assay_problem problem) {
    void *zeros = NULL;
    if (state->binding->packing != PACKS_NOTHING) {
        zeros = calloc(1, (size_t)assay_tensor_span(&problem.in[1]));
        if (!zeros) {
            return NULL;
        }
        problem.in[1].data = zeros;
    }
    const enum xnn_status status = create_operator(state, &problem);
    delete_operator(state);
    free(zeros);
    if (status == xnn_status_unsupported_hardware) {
        return "XNNPACK has no kernel of this type for this processor";
    }
    if (status != xnn_status_invalid_parameter && status != xnn_status_unsupported_parameter) {
        return NULL;
    }
    snprintf(message, sizeof message, "xnn_create_%s refuses %s", state->binding->name,
             state->binding->refuses ? state->binding->refuses : "these parameters");
    return message;
}

static const char *describe(const assay_call *call, assay_description *description) {
    State state = {.binding = binding_of(call)};
    const char *reason = state.binding->measure(&call->problem, &state.geometry);
    reason = reason ? reason : refusal(&state, call->problem);
    if (reason) {
        return reason;
    }
    description->name = state.binding->name;
    description->declarations.rounding = state.binding->rounding;
    description->declarations.accumulator = state.binding->accumulator;
    description->declarations.read_after = XNN_EXTRA_BYTES;
    return NULL;
}

static const char *prepare(assay_call *call) {
    assay_problem *problem = &call->problem;
    State *state = call->state = calloc(1, sizeof *state);
    if (!state) {
        return "out of memory";
    }
    const Binding *binding = state->binding = binding_of(call);
    binding->measure(problem, &state->geometry);
    const char *error = take_pool(&thread_pools, problem->threads, &state->pool);
    if (error || binding->packing == PACKS_EACH_RUN) {
        return error;
    }
    if (binding->packing == PACKS_CONSTANTS) {
        assay_tensor_mark_as_unused(&problem->in[1]);
        assay_tensor_mark_as_unused(&problem->in[2]);
    }
    return failure("create", binding, create_operator(state, problem));
}

static const char *run(assay_call *call) {
    const assay_problem *problem = &call->problem;
    State *state = call->state;
    const Binding *binding = state->binding;
    const size_t rows = (size_t)assay_tensor_count(&problem->in[0]) / state->geometry.channels;
    const char *error = NULL;
    if (binding->packing == PACKS_EACH_RUN) {
        error = failure("create", binding, create_operator(state, problem));
    }
    if (!error) {
        const Launch launch = {problem, state->op, rows, state->pool};
        error = failure("setup", binding, binding->setup(&launch));
    }
    return error ? error : failure("run", binding, xnn_run_operator(state->op, state->pool));
}

/* The next set-up takes the new shapes, on the same operator wherever the library allows that. */
static const char *reshape(assay_call *call) {
    State *state = call->state;
    Geometry geometry = {0};
    const char *reason = state->binding->measure(&call->problem, &geometry);
    if (reason || memcmp(&geometry, &state->geometry, sizeof geometry) == 0) {
        return reason;
    }
    if (state->binding->packing == PACKS_CONSTANTS) {
        return "XNNPACK fixes the strides when it packs the weights";
    }
    state->geometry = geometry;
    return state->binding->packing == PACKS_EACH_RUN
               ? NULL
               : failure("create", state->binding, create_operator(state, &call->problem));
}

static void release(assay_call *call) {
    State *state = call->state;
    if (state) {
        delete_operator(state);
        free(state);
    }
}

const assay_steps operator_steps = {describe, prepare, run, reshape, release};
