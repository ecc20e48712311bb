/* Binds the arguments of kernel.cl. `assay list ops` gives each operator's types and tensors. */
#include "conformance/backends/common/kernel_file.h"

static OpenclKernel relu;

/* A step returns NULL, or a message that says what went wrong. */
static const char *open_device(const assay_option *options, assay_identity *identity) {
    const char *message = kernel_file_open("kernel.cl", options, identity);
    return message ? message : kernel_file_kernel("relu_f32", "-cl-std=CL1.2", &relu);
}

static const char *run_relu(assay_call *call) {
    const cl_long count = assay_tensor_count(&call->problem.out);
    const OpenclArgument arguments[] = {
        opencl_tensor(OPENCL_INPUT, &call->problem.in[0]),
        opencl_tensor(OPENCL_OUTPUT, &call->problem.out),
        opencl_bytes(OPENCL_VALUE, &count, sizeof count),
    };
    const OpenclRange range = opencl_line(&relu, (size_t)(count + 3) / 4);
    return kernel_file_launch(&relu, &range, arguments, ASSAY_COUNT_OF(arguments));
}

static const assay_steps relu_steps = {.describe = kernel_file_describe, .run = run_relu};

/* A row gives an operator, its types, and the optional cases that it takes. Assay declines the
 * rest, so these tensors are always dense. */
static const assay_kernel kernels[] = {
    {"relu", "f32", ASSAY_CAN_INPLACE, &relu_steps, NULL},
    {0},
};

static const assay_kernel *const tables[] = {kernels, NULL};

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "mine",
    .tables = tables,
    .option_keys = OPENCL_OPTION_KEYS,
    .open = open_device,
    .close = kernel_file_close,
};
