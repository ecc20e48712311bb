/* The life of a oneDNN primitive, which is the same for every binding. */
#include <dnnl_debug.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "conformance/backends/onednn/adapter.h"

/* From libgomp, whose header comes with GCC only. */
void omp_set_num_threads(int count);

typedef struct {
    Plan plan;
    dnnl_primitive_t primitive;
    dnnl_memory_t packed[MAX_ARGUMENTS]; /* the library's copies of constants */
    dnnl_memory_t scratchpad;
} State;

/* The library's overruns grow with a tensor's strides, so one page would not stop them. */
#define GUARD_SIZE ((size_t)1 << 30)
#define SCRATCHPAD_ALIGNMENT 64
#define KEPT_SCRATCHPAD ((size_t)1 << 20)

static char message[200];

static bool is_refusal(dnnl_status_t status) {
    return status == dnnl_unimplemented || status == dnnl_invalid_arguments;
}

static const char *failure(const char *action, dnnl_status_t status) {
    if (status == dnnl_success) {
        return NULL;
    }
    snprintf(message, sizeof message, "oneDNN could not %s: %s", action, dnnl_status2str(status));
    return message;
}

static void plan_packing(Plan *plan, Argument *argument) {
    if (argument->taken.format_kind == dnnl_format_kind_any) {
        argument->taken =
            *dnnl_primitive_desc_query_md(plan->primitive, dnnl_query_exec_arg_md, argument->id);
    }
    if (!dnnl_memory_desc_equal(&argument->given, &argument->taken)) {
        check(plan, "layouts of constants",
              dnnl_reorder_primitive_desc_create(&argument->packing, &argument->given, engine,
                                                 &argument->taken, engine, NULL));
    }
}

/* Returns the reason to decline, if there is one. Any other error stays in the plan's status. */
static const char *make_plan(Plan *plan, const assay_call *call) {
    const Binding *binding = call->data;
    *plan = (Plan){.problem = &call->problem, .algorithm = binding->algorithm};
    /* The choice of a kernel depends on this count too. */
    omp_set_num_threads(call->problem.threads > 1 ? call->problem.threads : 1);
    check(plan, "attributes", dnnl_primitive_attr_create(&plan->attributes));
    check(plan, "attributes",
          dnnl_primitive_attr_set_scratchpad_mode(plan->attributes, dnnl_scratchpad_mode_user));
    check(plan, "post-operations", dnnl_post_ops_create(&plan->post_ops));
    const char *reason = binding->plan(plan);
    for (int32_t i = 0; !reason && plan->status == dnnl_success && i < plan->argument_count; i++) {
        plan_packing(plan, &plan->arguments[i]);
    }
    if (!reason && is_refusal(plan->status)) {
        snprintf(message, sizeof message, "oneDNN refuses these %s: %s", plan->failed,
                 dnnl_status2str(plan->status));
        return message;
    }
    return reason;
}

static void free_plan(Plan *plan) {
    for (int32_t i = 0; i < plan->argument_count; i++) {
        dnnl_primitive_desc_destroy(plan->arguments[i].packing);
    }
    dnnl_primitive_desc_destroy(plan->primitive);
    dnnl_post_ops_destroy(plan->post_ops);
    dnnl_primitive_attr_destroy(plan->attributes);
}

static const char *describe(const assay_call *call, assay_description *description) {
    static char name[100];
    Plan plan;
    const char *reason = make_plan(&plan, call);
    const char *implementation = NULL;
    if (plan.primitive && dnnl_primitive_desc_query(plan.primitive, dnnl_query_impl_info_str, 0,
                                                    &implementation) == dnnl_success) {
        snprintf(name, sizeof name, "%s", implementation);
        description->name = name;
    }
    if (assay_type_is_quantized(call->problem.out.type)) {
        description->declarations.rounding = ASSAY_ROUND_FP32_ZERO_FIRST;
    }
    free_plan(&plan);
    return reason;
}

/* The runner's own buffer, as a memory object. */
static dnnl_status_t wrap(const assay_problem *problem, const Argument *argument,
                          dnnl_memory_t *memory) {
    void *data =
        argument->source == OUTPUT ? problem->out.data : problem->in[argument->source].data;
    return dnnl_memory_create(memory, &argument->given, engine, data);
}

static dnnl_status_t execute(dnnl_primitive_t primitive, int count, const dnnl_exec_arg_t *list) {
    const dnnl_status_t status = dnnl_primitive_execute(primitive, stream, count, list);
    return status == dnnl_success ? dnnl_stream_wait(stream) : status;
}

static dnnl_status_t pack(const assay_problem *problem, const Argument *argument,
                          dnnl_memory_t *packed) {
    dnnl_memory_t given = NULL;
    dnnl_primitive_t reorder = NULL;
    dnnl_status_t status = wrap(problem, argument, &given);
    if (status == dnnl_success) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the library's macro */
        status = dnnl_memory_create(packed, &argument->taken, engine, DNNL_MEMORY_ALLOCATE);
    }
    if (status == dnnl_success) {
        status = dnnl_primitive_create(&reorder, argument->packing);
    }
    if (status == dnnl_success) {
        status = execute(reorder, 2,
                         (const dnnl_exec_arg_t[]){{DNNL_ARG_FROM, given}, {DNNL_ARG_TO, *packed}});
    }
    dnnl_primitive_destroy(reorder);
    dnnl_memory_destroy(given);
    return status;
}

/* The pages that end at a guard. On the heap, an overrun of the scratchpad would crash some later,
 * innocent case. They serve each case in turn, and NULL means that there is no memory. */
static char *guarded_end(size_t size) {
    static char *start;
    static size_t usable;
    if (size > usable || usable > 2 * size + KEPT_SCRATCHPAD) {
        if (start) {
            munmap(start, usable + GUARD_SIZE);
        }
        usable = (size / KEPT_SCRATCHPAD + 1) * KEPT_SCRATCHPAD;
        start = mmap(NULL, usable + GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED || mprotect(start, usable, PROT_READ | PROT_WRITE) != 0) {
            usable = 0;
            return start = NULL;
        }
    }
    return start + usable;
}

static dnnl_status_t place_scratchpad(State *state) {
    const dnnl_memory_desc_t *layout =
        dnnl_primitive_desc_query_md(state->plan.primitive, dnnl_query_scratchpad_md, 0);
    const size_t size = (dnnl_memory_desc_get_size(layout) + SCRATCHPAD_ALIGNMENT - 1) /
                        SCRATCHPAD_ALIGNMENT * SCRATCHPAD_ALIGNMENT;
    if (size == 0) {
        return dnnl_success;
    }
    char *end = guarded_end(size);
    /* Fresh zeros would hide a read of what was never written. */
    return end ? dnnl_memory_create(&state->scratchpad, layout, engine,
                                    memset(end - size, 0xff, size))
               : dnnl_out_of_memory;
}

static const char *prepare(assay_call *call) {
    State *state = call->state = calloc(1, sizeof *state);
    if (!state) {
        return "out of memory";
    }
    const Plan *plan = &state->plan;
    make_plan(&state->plan, call);
    const char *error = failure("describe the primitive", plan->status);
    if (!error) {
        error = failure("get a scratchpad", place_scratchpad(state));
    }
    for (int32_t i = 0; !error && i < plan->argument_count; i++) {
        const Argument *argument = &plan->arguments[i];
        if (argument->packing) {
            error =
                failure("reorder a constant", pack(&call->problem, argument, &state->packed[i]));
            assay_tensor_mark_as_unused(&call->problem.in[argument->source]);
        }
    }
    return error ? error
                 : failure("create the primitive",
                           dnnl_primitive_create(&state->primitive, plan->primitive));
}

static const char *run(assay_call *call) {
    const State *state = call->state;
    const Plan *plan = &state->plan;
    dnnl_memory_t wrapped[MAX_ARGUMENTS] = {0};
    dnnl_exec_arg_t list[MAX_ARGUMENTS + 1] = {0};
    dnnl_status_t status = dnnl_success;
    for (int32_t i = 0; status == dnnl_success && i < plan->argument_count; i++) {
        if (!state->packed[i]) {
            status = wrap(&call->problem, &plan->arguments[i], &wrapped[i]);
        }
        list[i].arg = plan->arguments[i].id;
        list[i].memory = state->packed[i] ? state->packed[i] : wrapped[i];
    }
    list[plan->argument_count] = (dnnl_exec_arg_t){DNNL_ARG_SCRATCHPAD, state->scratchpad};
    if (status == dnnl_success) {
        status =
            execute(state->primitive, plan->argument_count + (state->scratchpad != NULL), list);
    }
    for (int32_t i = 0; i < plan->argument_count; i++) {
        dnnl_memory_destroy(wrapped[i]);
    }
    return failure("execute the primitive", status);
}

static void release(assay_call *call) {
    State *state = call->state;
    if (state) {
        for (int32_t i = 0; i < MAX_ARGUMENTS; i++) {
            dnnl_memory_destroy(state->packed[i]);
        }
        dnnl_memory_destroy(state->scratchpad);
        dnnl_primitive_destroy(state->primitive);
        free_plan(&state->plan);
        free(state);
    }
}

/* A primitive's shapes are fixed, so there is no `reshape`. */
const assay_steps primitive_steps = {describe, prepare, run, NULL, release};
