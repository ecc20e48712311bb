/* An OpenCL relu with the right values and a data race, which only a simulator can see. */
#include "conformance/backends/common/opencl.h"

#define TEXT(number) #number
#define NUMBER_TEXT(number) TEXT(number)

static const char program[] =
    "kernel void relu(global const uchar *x, global uchar *out, int count) {"
    "    global const float *from = (global const float *)(x + MARGIN);"
    "    volatile global float *to = (volatile global float *)(out + MARGIN);"
    "    const int i = get_global_id(0);"
    "    if (i < count) { to[i] = fmax(from[i], 0.0f); (void)to[(i + 1) % count]; }"
    "}";

static const char *run(assay_call *call) {
    const assay_tensor *out = &call->problem.out;
    const size_t size = (size_t)assay_tensor_span(out);
    cl_int count = (cl_int)assay_tensor_count(out);
    const OpenclArgument arguments[] = {
        opencl_bytes(OPENCL_INPUT, call->problem.in[0].data, size),
        opencl_bytes(OPENCL_OUTPUT, out->data, size),
        opencl_bytes(OPENCL_VALUE, &count, sizeof count),
    };
    OpenclKernel kernel;
    const char *message =
        opencl_kernel(program, "-DMARGIN=" NUMBER_TEXT(OPENCL_MARGIN), "relu", &kernel);
    if (message) {
        return message;
    }
    const OpenclRange range = opencl_line(&kernel, (size_t)count);
    return opencl_launch(&kernel, &range, arguments, ASSAY_COUNT_OF(arguments));
}

static const assay_kernel kernels[] = {{"relu", "f32", 0, &(const assay_steps){.run = run}, NULL},
                                       {0}};

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "racy",
    .tables = (const assay_kernel *const[]){kernels, NULL},
    .open = opencl_open,
    .close = opencl_close,
};
