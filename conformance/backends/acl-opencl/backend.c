/* The `acl-opencl` backend: Arm Compute Library's OpenCL kernels, on any installed platform. */
#include <stdio.h>
#include <string.h>

#include "conformance/backends/acl-opencl/binding.h"

#ifndef ACL_LIBRARY
#define ACL_LIBRARY "/usr/lib/aarch64-linux-gnu/libarm_compute_core.so"
#endif

/* The library takes a device that it does not know for a Midgard GPU. */
#define MIDGARD 0x100

static Binding binding;

static const char *bind(const assay_call *call) {
    const Binder *binder = call->data;
    binding = (Binding){.marker = NULL};
    define(&binding, "GPU_ARCH=%d", MIDGARD);
    return binder->bind(&call->problem, binder->function, &binding);
}

static const char *describe(const assay_call *call, assay_description *description) {
    const char *message = bind(call);
    for (size_t i = 0; i < binding.operand_count && !message; i++) {
        const assay_tensor *tensor = &binding.operands[i].tensor;
        if (tensor->type == ASSAY_QS16 && tensor->quantization.zero != 0) {
            message = "the library's 16-bit codes have no zero point";
        } else if (padded_size(&binding.operands[i]) > INT32_MAX - OPENCL_MARGIN) {
            message = "the kernels hold offsets in 32 bits";
        }
    }
    description->name = binding.kernel;
    if (assay_type_is_quantized(call->problem.out.type)) {
        description->declarations.rounding = binding.rounding;
    }
    return message;
}

static const char *build(const assay_call *call, OpenclKernel *kernel) {
    const char *message = bind(call);
    if (message) {
        return message;
    }
    char declaration[sizeof binding.kernel + 8];
    snprintf(declaration, sizeof declaration, "void %s(", binding.kernel);
    const char *source = find_program(binding.marker ? binding.marker : declaration);
    return source ? opencl_kernel(source, binding.options, binding.kernel, kernel)
                  : opencl_message("the library has no kernel %s", binding.kernel);
}

static const char *prepare(assay_call *call) {
    OpenclKernel kernel;
    return build(call, &kernel);
}

static const char *run(assay_call *call) {
    OpenclKernel kernel;
    const char *message = build(call, &kernel);
    return message ? message : run_binding(&binding, &kernel);
}

const assay_steps bound_steps = {.describe = describe, .prepare = prepare, .run = run};

static const char *open_backend(const assay_option *options, assay_identity *identity) {
    const char *path = ACL_LIBRARY;
    for (const assay_option *option = options; option->key; option++) {
        path = strcmp(option->key, "library") == 0 ? option->value : path;
    }
    const char *message = open_library(path, &identity->version);
    return message ? message : opencl_open(options, identity);
}

static void close_backend(void) {
    opencl_close();
    close_library();
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "acl-opencl",
    .tables = (const assay_kernel *const[]){acl_activations, acl_elementwise, acl_pooling,
                                            acl_normalization, acl_convolutions, NULL},
    .option_keys = OPENCL_OPTION_KEYS " library",
    .open = open_backend,
    .close = close_backend,
};
