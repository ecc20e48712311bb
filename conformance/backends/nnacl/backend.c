/* The plug-in's table, and the steps that every function shares. */
#include <math.h>
#include <nnacl/intrinsics/ms_simd_cpu_info.h>
#include <stdio.h>

#include "conformance/backends/nnacl/adapter.h"

#ifndef NNACL_VERSION
#define NNACL_VERSION "unknown"
#endif

void list_extents(const assay_tensor *tensor, int *extents) {
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        extents[axis] = (int)tensor->shape[axis];
    }
}

ActType activation_with(const float limits[2]) {
    if (limits[1] == INFINITY) {
        return limits[0] == -INFINITY ? ActType_No
                                      : (limits[0] == 0 ? ActType_Relu : ActType_Unknown);
    }
    return limits[0] == 0 && limits[1] == 6 ? ActType_Relu6 : ActType_Unknown;
}

const char *describe_function(const assay_call *call, assay_description *description) {
    const Function *function = call->data;
    const assay_problem *problem = &call->problem;
    description->name = function->name;
    if (assay_tensor_count(&problem->in[0]) > INT_MAX ||
        assay_tensor_count(&problem->in[1]) > INT_MAX ||
        assay_tensor_count(&problem->out) > INT_MAX) {
        return "nnacl counts elements in an int";
    }
    return function->check ? function->check(problem) : NULL;
}

const char *run_function(assay_call *call) {
    static char message[80];
    const Function *function = call->data;
    const int status = function->call(&call->problem, function);
    if (status == 0) {
        return NULL;
    }
    snprintf(message, sizeof message, "%s returned %d", function->name, status);
    return message;
}

const assay_steps function_steps = {.describe = describe_function, .run = run_function};

/* The library takes its AVX-512 code only after it has been asked to look at the processor. */
static const char *open_library(const assay_option *options, assay_identity *identity) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
        return "this build of nnacl needs a processor with AVX2 and FMA";
    }
    const char *isa = options && options->key ? options->value : NULL;
    const bool avx2 = isa && strcmp(isa, "avx2") == 0;
    if (isa && !avx2 && strcmp(isa, "avx512") != 0) {
        return "isa is avx2 or avx512";
    }
    if (!avx2) {
        IntelX86CpuInfoInit();
    }
    identity->version = "MindSpore " NNACL_VERSION;
    identity->device = X86_Avx512_Support() ? "x86 AVX-512" : "x86 AVX2";
    return isa && !avx2 && !X86_Avx512_Support() ? "this processor has no AVX-512" : NULL;
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "nnacl",
    .tables = (const assay_kernel *const[]){activation_kernels, elementwise_kernels, axis_kernels,
                                            pooling_kernels, linear_kernels, NULL},
    .option_keys = "isa",
    .open = open_library,
};
