/* The plug-in's table, and the life of an operator, which is the same for every binding. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/backends/common/thread_pools.h"
#include "conformance/backends/qnnpack/adapter.h"

#ifndef QNNPACK_VERSION
#define QNNPACK_VERSION "1.13"
#endif

/* What PyTorch's mobile allocator reserves before each tensor for this library. */
enum {
    BYTES_BEFORE = 8
};

static ThreadPools thread_pools;
static char message[200];

static const char *error_of(const Job *job, Status status) {
    snprintf(message, sizeof message, "%s returned status %d", job->binding->name, (int)status);
    return status == STATUS_SUCCESS ? NULL : message;
}

static void discard_operator(Job *job) {
    if (job->op) {
        pytorch_qnnp_delete_operator(job->op);
        job->op = NULL;
    }
}

/* The library judges parameters only as it creates an operator, so this creates one if that takes no
 * weights. Any other error is left for `prepare` to report. */
static const char *describe(const assay_call *call, assay_description *description) {
    const Binding *binding = call->data;
    Job job = {.problem = &call->problem, .binding = binding};
    const char *reason = binding->measure(&job);
    description->name = binding->name;
    description->declarations.rounding = binding->rounding;
    description->declarations.read_before = BYTES_BEFORE;
    if (reason || binding->packs) {
        return reason;
    }
    const Status status = binding->create(&job);
    discard_operator(&job);
    snprintf(message, sizeof message, "%s refuses %s", binding->name,
             binding->refuses ? binding->refuses : "these parameters");
    return status == STATUS_INVALID_PARAMETER || status == STATUS_UNSUPPORTED_PARAMETER ? message
                                                                                        : NULL;
}

static const char *prepare(assay_call *call) {
    Job *job = call->state = malloc(sizeof *job);
    if (!job) {
        return "out of memory";
    }
    *job = (Job){.problem = &call->problem, .binding = call->data};
    const char *error = take_pool(&thread_pools, call->problem.threads, &job->pool);
    if (error) {
        return error;
    }
    job->binding->measure(job);
    const Status status = job->binding->create(job);
    if (job->binding->packs) {
        assay_tensor_mark_as_unused(&call->problem.in[1]);
        assay_tensor_mark_as_unused(&call->problem.in[2]);
    }
    return error_of(job, status);
}

static const char *run(assay_call *call) {
    const Job *job = call->state;
    const Status status = job->binding->run(job);
    rest_threads(job->pool);
    return error_of(job, status);
}

/* The next set-up takes the new shapes, on the same operator wherever the library allows that. */
static const char *reshape(assay_call *call) {
    Job *job = call->state;
    const Fixed before = job->fixed;
    const char *reason = job->binding->measure(job);
    if (reason || memcmp(&before, &job->fixed, sizeof before) == 0) {
        return reason;
    }
    discard_operator(job);
    return error_of(job, job->binding->create(job));
}

static void release(assay_call *call) {
    Job *job = call->state;
    if (job) {
        discard_operator(job);
        free(job->matrix.packed);
        free(job->w_zeros);
        free(job->multipliers);
        free(job);
    }
}

const assay_steps operator_steps = {describe, prepare, run, reshape, release};

/* The library has one set of kernels for each architecture. */
static const char *open_library(const assay_option *options, assay_identity *identity) {
    (void)options;
    identity->version = "PyTorch " QNNPACK_VERSION;
#if defined(__x86_64__) || defined(__i386__)
    identity->device = "x86 SSE2";
#elif defined(__ARM_NEON)
    identity->device = "Arm NEON";
#endif
    return pytorch_qnnp_initialize() == STATUS_SUCCESS
               ? NULL
               : "pytorch_qnnp_initialize failed: QNNPACK does not support this processor";
}

static void close_library(void) {
    destroy_pools(&thread_pools);
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "qnnpack",
    .tables = (const assay_kernel *const[]){row_kernels, pooling_kernels, linear_kernels, NULL},
    .open = open_library,
    .close = close_library,
};
