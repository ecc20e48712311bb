/* The plug-in's table, and the choice of an instruction set. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "conformance/backends/onednn/adapter.h"

dnnl_engine_t engine;
dnnl_stream_t stream;

static const struct {
    const char *name;
    dnnl_cpu_isa_t isa;
} levels[] = {
    {"sse41", dnnl_cpu_isa_sse41},
    {"avx", dnnl_cpu_isa_avx},
    {"avx2", dnnl_cpu_isa_avx2},
    {"avx2_vnni", dnnl_cpu_isa_avx2_vnni},
    {"avx512_core", dnnl_cpu_isa_avx512_core},
    {"avx512_core_vnni", dnnl_cpu_isa_avx512_core_vnni},
    {"avx512_core_bf16", dnnl_cpu_isa_avx512_core_bf16},
    {"avx512_core_amx", dnnl_cpu_isa_avx512_core_amx},
};

static char message[300];

/* Threads that spin would take the cores of other workers. libgomp reads this as it loads, which
 * backend.mk puts after this function. */
__attribute__((constructor)) static void forbid_spinning(void) {
    setenv("OMP_WAIT_POLICY", "passive", 0);
}

static const char *effective_level(void) {
    for (size_t i = 0; i < ASSAY_COUNT_OF(levels); i++) {
        if (levels[i].isa == dnnl_get_effective_cpu_isa()) {
            return levels[i].name;
        }
    }
    return "no x86 level";
}

/* The library takes a level as a cap, and would quietly run a lower one. */
static const char *choose_level(const char *wanted) {
    snprintf(message, sizeof message, "isa '%.40s' is not one of oneDNN's levels:", wanted);
    for (size_t i = 0; i < ASSAY_COUNT_OF(levels); i++) {
        if (strcasecmp(wanted, levels[i].name) == 0) {
            dnnl_set_max_cpu_isa(levels[i].isa);
            snprintf(message, sizeof message,
                     "isa '%s' is not available on this processor: oneDNN would run %s",
                     levels[i].name, effective_level());
            return dnnl_get_effective_cpu_isa() == levels[i].isa ? NULL : message;
        }
        const size_t length = strlen(message);
        snprintf(message + length, sizeof message - length, " %s", levels[i].name);
    }
    return message;
}

static const char *open_library(const assay_option *options, assay_identity *identity) {
    static char version[40];
    const char *error = options->key ? choose_level(options->value) : NULL;
    if (error) {
        return error;
    }
    snprintf(version, sizeof version, "%d.%d.%d", dnnl_version()->major, dnnl_version()->minor,
             dnnl_version()->patch);
    identity->version = version;
    identity->device = effective_level();
    /* Without the cache, no case runs a primitive that an earlier one made. */
    const bool ready = dnnl_set_primitive_cache_capacity(0) == dnnl_success &&
                       dnnl_engine_create(&engine, dnnl_cpu, 0) == dnnl_success &&
                       dnnl_stream_create(&stream, engine, dnnl_stream_in_order) == dnnl_success;
    return ready ? NULL : "oneDNN could not create an engine for this processor";
}

static void close_library(void) {
    dnnl_stream_destroy(stream);
    dnnl_engine_destroy(engine);
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "onednn",
    .tables =
        (const assay_kernel *const[]){activation_kernels, elementwise_kernels, pooling_kernels,
                                      normalization_kernels, linear_kernels, reorder_kernels, NULL},
    .option_keys = "isa",
    .open = open_library,
    .close = close_library,
};
