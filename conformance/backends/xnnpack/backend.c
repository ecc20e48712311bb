/* The plug-in's table, and what it says of the library. */
#include "conformance/backends/xnnpack/adapter.h"

#ifndef XNNPACK_VERSION
#define XNNPACK_VERSION "unknown"
#endif

/* The library takes the widest kernels that the processor runs, and does not say which. */
static const char *instruction_set(void) {
#if defined(__x86_64__) || defined(__i386__)
    const struct {
        const char *name;
        bool present;
    } sets[] = {
        {"x86 AVX-512", __builtin_cpu_supports("avx512f")},
        {"x86 AVX2", __builtin_cpu_supports("avx2")},
        {"x86 AVX", __builtin_cpu_supports("avx")},
        {"x86 SSE4.1", __builtin_cpu_supports("sse4.1")},
        {"x86 SSE2", true},
    };
    size_t widest = 0;
    while (!sets[widest].present) {
        widest++;
    }
    return sets[widest].name;
#elif defined(__ARM_NEON)
    return "Arm NEON";
#else
    return NULL;
#endif
}

static const char *open_library(const assay_option *options, assay_identity *identity) {
    (void)options;
    identity->version = XNNPACK_VERSION;
    identity->device = instruction_set();
    return xnn_initialize(NULL) == xnn_status_success
               ? NULL
               : "xnn_initialize failed: XNNPACK does not support this processor";
}

static void close_library(void) {
    destroy_pools(&thread_pools);
    xnn_deinitialize();
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "xnnpack",
    .tables =
        (const assay_kernel *const[]){activation_kernels, elementwise_kernels, pooling_kernels,
                                      linear_kernels, conversion_kernels, movement_kernels, NULL},
    .open = open_library,
    .close = close_library,
};
