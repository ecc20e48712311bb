#include "conformance/backends/common/kernel_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/backends/common/opencl_session.h"

#define PATH_SIZE 4096
#define LONGEST_SOURCE ((size_t)1 << 24)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static char *source;

static uint32_t add_to_crc(uint32_t crc, uint8_t byte) {
    crc ^= (uint32_t)byte << 24;
    for (int32_t bit = 0; bit < 8; bit++) {
        crc = crc << 1 ^ (crc >> 31 ? UINT32_C(0x04c11db7) : 0);
    }
    return crc;
}

/* As POSIX defines it for the program of that name. */
static uint32_t cksum(const char *bytes, size_t size) {
    uint32_t crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc = add_to_crc(crc, (uint8_t)bytes[i]);
    }
    for (size_t rest = size; rest; rest >>= 8) {
        crc = add_to_crc(crc, (uint8_t)rest);
    }
    return ~crc;
}

static FILE *open_beside_plugin(const char *path) {
    Dl_info plugin = {0};
    const char *slash =
        *path != '/' && dladdr(&source, &plugin) ? strrchr(plugin.dli_fname, '/') : NULL;
    char whole[2 * PATH_SIZE];
    snprintf(whole, sizeof whole, "%.*s%s", slash ? (int)(slash + 1 - plugin.dli_fname) : 0,
             slash ? plugin.dli_fname : "", path);
    return fopen(whole, "rb");
}

static const char *read_source(const char *path, assay_identity *identity) {
    source = calloc(1, PATH_SIZE + LONGEST_SOURCE + 2);
    if (!source) {
        return OPENCL_NO_MEMORY;
    }
    /* The compiler's messages then name the user's file. */
    snprintf(source, PATH_SIZE, "#line 1 \"%.*s\"\n", (int)strcspn(path, "\"\\\n"), path);
    char *text = source + strlen(source);
    FILE *file = open_beside_plugin(path);
    const size_t size = file ? fread(text, 1, LONGEST_SOURCE + 1, file) : 0;
    const int cause = !file || ferror(file) ? errno : 0;
    if (file) {
        fclose(file);
    }
    if (cause) {
        return opencl_message("cannot read %s from the plug-in's folder: %s", path,
                              strerror(cause));
    }
    if (size > LONGEST_SOURCE || strlen(text) != size) {
        return opencl_message("%s must be UTF-8 text of at most %zu MiB", path,
                              LONGEST_SOURCE >> 20);
    }
    static char version[PATH_SIZE];
    snprintf(version, sizeof version, "cksum %" PRIu32 " %zu %s", cksum(text, size), size, path);
    identity->version = version;
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        memset(text, ' ', strlen(BYTE_ORDER_MARK));
    }
    return NULL;
}

const char *kernel_file_open(const char *path, const assay_option *options,
                             assay_identity *identity) {
    const char *message = read_source(path, identity);
    return message ? message : opencl_open(options, identity);
}

void kernel_file_close(void) {
    opencl_close();
    free(source);
    source = NULL;
}

const char *kernel_file_kernel(const char *name, const char *build_options, OpenclKernel *kernel) {
    return opencl_kernel(source, build_options, name, kernel);
}

const char *kernel_file_describe(const assay_call *call, assay_description *description) {
    (void)description;
    const char *reason = opencl_check_room(&call->problem.out);
    for (int32_t i = 0; i < ASSAY_MAX_INPUTS && !reason; i++) {
        const assay_tensor *input = &call->problem.in[i];
        reason = input->type == ASSAY_ABSENT ? NULL : opencl_check_room(input);
    }
    return reason;
}

typedef struct {
    cl_kernel kernel;
    const OpenclRange *range;
    const OpenclArgument *arguments;
    size_t count;
    cl_mem *views; /* each buffer without its first margin */
} Launch;

/* Arguments that share a buffer share a view too, since OpenCL leaves overlapping ones undefined. */
static cl_int bind_view(const Launch *launch, const cl_mem *buffers, cl_uint position) {
    cl_uint first = 0;
    while (buffers[first] != buffers[position]) {
        first++;
    }
    cl_int status = CL_SUCCESS;
    if (first == position) {
        const cl_buffer_region region = {OPENCL_MARGIN,
                                         launch->arguments[first].size + OPENCL_MARGIN};
        launch->views[first] =
            clCreateSubBuffer(buffers[first], 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    }
    return status == CL_SUCCESS
               ? clSetKernelArg(launch->kernel, position, sizeof(cl_mem), &launch->views[first])
               : status;
}

static const char *enqueue(const void *context, cl_command_queue queue, const cl_mem *buffers) {
    const Launch *launch = context;
    for (cl_uint i = 0; i < launch->count; i++) {
        const OpenclArgument *argument = &launch->arguments[i];
        const size_t size = argument->use == OPENCL_VALUE ? argument->size : sizeof(cl_mem);
        const cl_int status = buffers[i] ? bind_view(launch, buffers, i)
                                         : clSetKernelArg(launch->kernel, i, size, argument->data);
        if (status != CL_SUCCESS) {
            char action[32];
            snprintf(action, sizeof action, "set argument %u", (unsigned)i);
            return opencl_check(status, action);
        }
    }
    const OpenclRange *range = launch->range;
    return opencl_check(clEnqueueNDRangeKernel(queue, launch->kernel, range->dimensions, NULL,
                                               range->global, range->local[0] ? range->local : NULL,
                                               0, NULL, NULL),
                        "launch the kernel");
}

const char *kernel_file_launch(const OpenclKernel *kernel, const OpenclRange *range,
                               const OpenclArgument *arguments, size_t count) {
    cl_mem views[OPENCL_MOST_ARGUMENTS] = {0};
    const Launch launch = {kernel->handle, range, arguments, count, views};
    const char *message = opencl_call(enqueue, &launch, arguments, count);
    for (size_t i = 0; i < OPENCL_MOST_ARGUMENTS; i++) {
        if (views[i]) {
            clReleaseMemObject(views[i]);
        }
    }
    return message;
}
