/* The steps of every faulty kernel. */
#include "conformance/faults/work.h"

static const char *describe(const assay_call *call, assay_description *description) {
    const Fault *fault = call->data;
    description->name = fault->name;
    description->declarations = fault->declarations;
    return NULL;
}

static const char *prepare_correctly(assay_call *call) {
    History *history = g_new0(History, 1);
    history->prepared = call->problem;
    call->state = history;
    return NULL;
}

static const char *prepare_with_fault(assay_call *call) {
    prepare_correctly(call);
    Work work = {.fault = call->data, .facts = facts_of(&call->problem), .real = &call->problem};
    if (work.fault->in_prepare && work.fault->trigger(&work.facts)) {
        work.fault->mechanism(&work);
    }
    return work.error;
}

static void begin(Work *work) {
    const size_t size = (size_t)assay_operator_named(work->real->op)->family->params_size;
    work->problem = *work->real;
    work->problem.params = memcpy(work->params, work->real->params, size);
    for (int32_t slot = 0; slot <= ON_OUT; slot++) {
        assay_tensor *tensor = slot_of(&work->problem, slot);
        if (tensor->type != ASSAY_ABSENT) {
            *tensor = work_copy(work, tensor);
        }
    }
    work->before = work_copy(work, &work->problem.out);
    work->target = work->real->out;
}

/* Gives `result` the mechanism's value of each element for which the trigger holds. */
static void strike(Work *work, const assay_tensor *result) {
    const int64_t count = assay_tensor_count(result);
    bool *affected = work_allocate(work, count);
    bool any = false;
    work->facts = facts_of(work->real);
    work->facts.old_x = view_of(&work->history->prepared.in[ON_X]);
    work->facts.p.runs = work->history->runs;
    work->facts.p.reshaped = work->history->reshaped;
    for (int64_t i = 0; i < count; i++) {
        facts_move(&work->facts, &work->problem, i);
        affected[i] = work->fault->trigger(&work->facts);
        any = any || affected[i];
    }
    if (any) {
        work->problem.out = work_copy(work, result);
        work->fault->mechanism(work);
    }
    for (int64_t i = 0; any && i < count; i++) {
        if (affected[i]) {
            copy_element(result, i, element_address(&work->problem.out, i));
        }
    }
}

static const char *run(assay_call *call, bool planted) {
    static assay_error error;
    History *history = call->state;
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    Work work = {.fault = call->data, .history = history, .real = &call->problem, .memory = memory};
    begin(&work);
    if (history->runs == 0 && subject(&work)->type != ASSAY_ABSENT) {
        history->first = *slot_of(work.real, work.fault->slot);
        history->first_content =
            g_memdup2(subject(&work)->data, (size_t)assay_tensor_span(subject(&work)));
    }
    const assay_tensor result = work.problem.out;
    const assay_policy policy = {.declarations = work.fault->declarations};
    if (!assay_compute(&work.problem, &policy, &error)) {
        return error.message;
    }
    if (planted && !work.fault->in_prepare) {
        strike(&work, &result);
    }
    history->runs++;
    return assay_tensor_copy(&work.target, &result, &error) ? work.error : error.message;
}

static const char *run_correctly(assay_call *call) {
    return run(call, false);
}

static const char *run_with_fault(assay_call *call) {
    return run(call, true);
}

static const char *reshape(assay_call *call) {
    ((History *)call->state)->reshaped = true;
    return NULL;
}

static void release(assay_call *call) {
    History *history = call->state;
    g_free(history->first_content);
    g_free(history);
}

assay_kernel fault_kernel(const Fault *fault, bool planted) {
    static const assay_steps correct = {describe, prepare_correctly, run_correctly, reshape,
                                        release};
    static const assay_steps faulty = {describe, prepare_with_fault, run_with_fault, reshape,
                                       release};
    return (assay_kernel){fault->op, fault->signature, UINT32_MAX, planted ? &faulty : &correct,
                          fault};
}
