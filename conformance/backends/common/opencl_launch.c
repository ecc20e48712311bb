/* The runner's guard pages cannot see what a kernel does on the device, so this file watches it. */
#include <stdlib.h>
#include <string.h>

#include "conformance/backends/common/opencl_session.h"

/* PoCL compiles a kernel again for each size of group, so there is one. */
#define GROUP_SIZE 64
#define LEAST_CAPACITY ((size_t)1 << 16)

/* The buffer of one argument position, kept between launches. */
typedef struct {
    cl_mem memory;
    uint8_t *image; /* the host's copy, margins included */
    size_t capacity;
    size_t used; /* the bytes in this launch; 0 if it has no part in it */
    uint8_t fill;
} Buffer;

static Buffer buffers[OPENCL_MOST_ARGUMENTS];

/* Launches alternate between two fills, so the two runs of a case meet both. As floats, the poisons
 * are a NaN, which spoils a sum, and a huge number, which wins a maximum. The guards differ from
 * them, or poison copied past the end of an output would not show. */
static const uint8_t fills[][2] = {[OPENCL_INPUT] = {0xff, 0x7f}, [OPENCL_OUTPUT] = {0xc5, 0xda}};
static size_t turn;

static void release(Buffer *buffer) {
    if (buffer->memory) {
        clReleaseMemObject(buffer->memory);
    }
    free(buffer->image);
    *buffer = (Buffer){0};
}

void opencl_release_buffers(void) {
    for (size_t i = 0; i < OPENCL_MOST_ARGUMENTS; i++) {
        release(&buffers[i]);
    }
}

static const char *reserve(Buffer *buffer, size_t size) {
    if (buffer->image && size <= buffer->capacity) {
        return NULL;
    }
    release(buffer);
    const size_t capacity = size < LEAST_CAPACITY ? LEAST_CAPACITY : size;
    cl_int status = CL_SUCCESS;
    buffer->memory =
        clCreateBuffer(opencl_session.context, CL_MEM_READ_WRITE, capacity, NULL, &status);
    if (status != CL_SUCCESS) {
        return opencl_check(status, "allocate a buffer");
    }
    buffer->image = malloc(capacity);
    buffer->capacity = capacity;
    return buffer->image ? NULL : OPENCL_NO_MEMORY;
}

static const char *upload(Buffer *buffer, const OpenclArgument *argument) {
    const size_t size = argument->size + 2 * (size_t)OPENCL_MARGIN;
    const char *message = reserve(buffer, size);
    if (message) {
        return message;
    }
    buffer->used = size;
    buffer->fill = fills[argument->use][turn];
    memset(buffer->image, buffer->fill, OPENCL_MARGIN);
    memcpy(buffer->image + OPENCL_MARGIN, argument->data, argument->size);
    memset(buffer->image + size - OPENCL_MARGIN, buffer->fill, OPENCL_MARGIN);
    return opencl_check(clEnqueueWriteBuffer(opencl_session.queue, buffer->memory, CL_FALSE, 0,
                                             size, buffer->image, 0, NULL, NULL),
                        "upload a buffer");
}

/* The position whose buffer an argument uses: its own, or that of the output that it also is. */
static size_t owner_of(const OpenclArgument *arguments, size_t count, size_t position) {
    for (size_t i = 0; i < count; i++) {
        if (arguments[i].use == OPENCL_OUTPUT && arguments[i].data == arguments[position].data) {
            return i;
        }
    }
    return position;
}

static const char *bind(cl_kernel kernel, const OpenclArgument *arguments, size_t count,
                        size_t position) {
    const OpenclArgument *argument = &arguments[position];
    size_t size = argument->size;
    const void *value = argument->data;
    if (argument->use != OPENCL_VALUE) {
        const size_t owner = owner_of(arguments, count, position);
        const char *message =
            value && !buffers[owner].used ? upload(&buffers[owner], &arguments[owner]) : NULL;
        if (message) {
            return message;
        }
        size = sizeof(cl_mem);
        value = value ? &buffers[owner].memory : NULL;
    }
    return opencl_check(clSetKernelArg(kernel, (cl_uint)position, size, value), "set an argument");
}

static const char *download(const Buffer *buffer) {
    return opencl_check(clEnqueueReadBuffer(opencl_session.queue, buffer->memory, CL_FALSE, 0,
                                            buffer->used, buffer->image, 0, NULL, NULL),
                        "read a buffer back");
}

/* Checks a downloaded buffer, and hands over its data if it is an output. */
static const char *collect(const Buffer *buffer, const OpenclArgument *argument, size_t position) {
    const uint8_t *data = buffer->image + OPENCL_MARGIN;
    const uint8_t *end = data + argument->size;
    const char *use = argument->use == OPENCL_OUTPUT ? "the output" : "an input";
    for (ptrdiff_t distance = 1; distance <= OPENCL_MARGIN; distance++) {
        const bool after = end[distance - 1] != buffer->fill;
        if (after || data[-distance] != buffer->fill) {
            return opencl_message("the kernel wrote byte %td %s %s (argument %zu) on the device",
                                  distance, after ? "after" : "before", use, position);
        }
    }
    if (argument->use == OPENCL_OUTPUT) {
        memcpy(argument->data, data, argument->size);
    } else if (memcmp(argument->data, data, argument->size) != 0) {
        return opencl_message("the kernel changed an input (argument %zu) on the device", position);
    }
    return NULL;
}

OpenclRange opencl_line(const OpenclKernel *kernel, size_t items) {
    const size_t group = kernel->largest_group < GROUP_SIZE ? kernel->largest_group : GROUP_SIZE;
    return (OpenclRange){1, {(items + group - 1) / group * group}, {group}};
}

static const char *enqueue(const OpenclKernel *kernel, const OpenclRange *range,
                           const OpenclArgument *arguments, size_t count) {
    const char *message = NULL;
    for (size_t i = 0; i < count && !message; i++) {
        message = bind(kernel->handle, arguments, count, i);
    }
    if (!message) {
        const cl_int status = clEnqueueNDRangeKernel(
            opencl_session.queue, kernel->handle, range->dimensions, NULL, range->global,
            range->local[0] ? range->local : NULL, 0, NULL, NULL);
        message = opencl_check(status, "launch the kernel");
    }
    for (size_t i = 0; i < count && !message; i++) {
        message = buffers[i].used ? download(&buffers[i]) : NULL;
    }
    return message;
}

const char *opencl_launch(const OpenclKernel *kernel, const OpenclRange *range,
                          const OpenclArgument *arguments, size_t count) {
    if (count > OPENCL_MOST_ARGUMENTS) {
        return opencl_message("a kernel may have %d arguments, not %zu", OPENCL_MOST_ARGUMENTS,
                              count);
    }
    turn ^= 1;
    const char *message = enqueue(kernel, range, arguments, count);
    /* Even after an error, since transfers may still be using the images. */
    const cl_int status = clFinish(opencl_session.queue);
    message = message ? message : opencl_check(status, "run the kernel");
    for (size_t i = 0; i < count; i++) {
        if (buffers[i].used && !message) {
            message = collect(&buffers[i], &arguments[i], i);
        }
        buffers[i].used = 0;
    }
    return message;
}
