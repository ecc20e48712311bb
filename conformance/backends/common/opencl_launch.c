/* The runner's guard pages cannot see what a kernel does on the device, so this file watches it. */
#include <stdlib.h>
#include <string.h>

#include "conformance/backends/common/opencl_session.h"

/* PoCL compiles a kernel again for each size of group, so there is one. */
#define GROUP_SIZE 64
#define PAGE ((size_t)4096)
#define LEAST_CAPACITY ((size_t)1 << 16)
/* A larger buffer is released after its launch, since other workers share the device. */
#define MOST_KEPT ((size_t)1 << 28)

/* The buffer of one argument position, kept between launches. */
typedef struct {
    cl_mem memory;
    size_t capacity;
    uint8_t *image; /* the host's copy: each piece between its margins */
    size_t image_capacity;
    OpenclPieces pieces; /* none if it has no part in this launch */
    uint8_t fill;
    bool is_image; /* a large buffer on a processor, whose transfers then copy nothing */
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

static size_t with_margins(size_t size) {
    return size + 2 * (size_t)OPENCL_MARGIN;
}

static const char *reserve(Buffer *buffer, size_t size, const OpenclPieces *pieces) {
    const size_t image_size = pieces->count * with_margins(pieces->size);
    if (buffer->image && size <= buffer->capacity && image_size <= buffer->image_capacity &&
        (!buffer->is_image || pieces->count == 1)) {
        return NULL;
    }
    release(buffer);
    buffer->capacity = size < LEAST_CAPACITY ? LEAST_CAPACITY : size;
    buffer->image_capacity =
        ((image_size < LEAST_CAPACITY ? LEAST_CAPACITY : image_size) / PAGE + 1) * PAGE;
    buffer->is_image = opencl_session.is_processor && pieces->count == 1 && size > LEAST_CAPACITY;
    buffer->image = aligned_alloc(PAGE, buffer->image_capacity);
    if (!buffer->image) {
        return OPENCL_NO_MEMORY;
    }
    cl_int status = CL_SUCCESS;
    buffer->memory = clCreateBuffer(
        opencl_session.context, CL_MEM_READ_WRITE | (buffer->is_image ? CL_MEM_USE_HOST_PTR : 0),
        buffer->capacity, buffer->is_image ? buffer->image : NULL, &status);
    if (status != CL_SUCCESS) {
        release(buffer);
    }
    return opencl_check(status, "allocate a buffer");
}

static const char *upload(Buffer *buffer, const OpenclArgument *argument) {
    const OpenclPieces pieces = opencl_pieces(argument);
    const size_t size = with_margins(pieces.size);
    const char *message = reserve(buffer, with_margins(argument->size), &pieces);
    if (message) {
        return message;
    }
    buffer->pieces = pieces;
    buffer->fill = fills[argument->use][turn];
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < pieces.count && status == CL_SUCCESS; i++) {
        const size_t offset = opencl_piece_offset(&pieces, i);
        uint8_t *image = buffer->image + i * size;
        memset(image, buffer->fill, OPENCL_MARGIN);
        memcpy(image + OPENCL_MARGIN, (const uint8_t *)argument->data + offset, pieces.size);
        memset(image + size - OPENCL_MARGIN, buffer->fill, OPENCL_MARGIN);
        status = clEnqueueWriteBuffer(opencl_session.queue, buffer->memory, CL_FALSE, offset, size,
                                      image, 0, NULL, NULL);
    }
    return opencl_check(status, "upload a buffer");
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

static const char *upload_all(const OpenclArgument *arguments, size_t count, cl_mem *memories) {
    const char *message = NULL;
    for (size_t i = 0; i < count && !message; i++) {
        if (arguments[i].use != OPENCL_VALUE && arguments[i].data) {
            const size_t owner = owner_of(arguments, count, i);
            message =
                buffers[owner].pieces.count ? NULL : upload(&buffers[owner], &arguments[owner]);
            memories[i] = buffers[owner].memory;
        }
    }
    return message;
}

static const char *download(const Buffer *buffer) {
    const size_t size = with_margins(buffer->pieces.size);
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < buffer->pieces.count && status == CL_SUCCESS; i++) {
        status = clEnqueueReadBuffer(opencl_session.queue, buffer->memory, CL_FALSE,
                                     opencl_piece_offset(&buffer->pieces, i), size,
                                     buffer->image + i * size, 0, NULL, NULL);
    }
    return opencl_check(status, "read a buffer back");
}

/* Checks a downloaded piece, and hands over its data if it is of an output. */
static const char *collect(const Buffer *buffer, size_t piece, const OpenclArgument *argument,
                           size_t position) {
    const size_t size = buffer->pieces.size;
    const uint8_t *data = buffer->image + piece * with_margins(size) + OPENCL_MARGIN;
    const uint8_t *end = data + size;
    uint8_t *home = (uint8_t *)argument->data + opencl_piece_offset(&buffer->pieces, piece);
    const char *part = buffer->pieces.count > 1 ? "a row of " : "";
    const char *use = argument->use == OPENCL_OUTPUT ? "the output" : "an input";
    for (ptrdiff_t distance = 1; distance <= OPENCL_MARGIN; distance++) {
        const bool after = end[distance - 1] != buffer->fill;
        if (after || data[-distance] != buffer->fill) {
            return opencl_message("the kernel wrote byte %td %s %s%s (argument %zu) on the device",
                                  distance, after ? "after" : "before", part, use, position);
        }
    }
    if (argument->use == OPENCL_OUTPUT) {
        memcpy(home, data, size);
    } else if (memcmp(home, data, size) != 0) {
        return opencl_message("the kernel changed an input (argument %zu) on the device", position);
    }
    return NULL;
}

OpenclRange opencl_line(const OpenclKernel *kernel, size_t items) {
    const size_t group = kernel->largest_group < GROUP_SIZE ? kernel->largest_group : GROUP_SIZE;
    return (OpenclRange){1, {(items + group - 1) / group * group}, {group}};
}

const char *opencl_call(OpenclWork work, const void *context, const OpenclArgument *arguments,
                        size_t count) {
    if (count > OPENCL_MOST_ARGUMENTS) {
        return opencl_message("a kernel may have %d arguments, not %zu", OPENCL_MOST_ARGUMENTS,
                              count);
    }
    turn ^= 1;
    cl_mem memories[OPENCL_MOST_ARGUMENTS] = {0};
    const char *message = upload_all(arguments, count, memories);
    message = message ? message : work(context, opencl_session.queue, memories);
    for (size_t i = 0; i < count && !message; i++) {
        message = download(&buffers[i]);
    }
    /* Even after an error, since transfers may still be using the images. */
    const cl_int status = clFinish(opencl_session.queue);
    const char *logged = opencl_read_log();
    message = logged ? logged : message ? message : opencl_check(status, "run the kernel");
    for (size_t i = 0; i < count; i++) {
        Buffer *buffer = &buffers[i];
        for (size_t piece = 0; piece < buffer->pieces.count && !message; piece++) {
            message = collect(buffer, piece, &arguments[i], i);
        }
        buffer->pieces.count = 0;
        if (buffer->capacity > MOST_KEPT) {
            release(buffer);
        }
    }
    return message;
}

typedef struct {
    cl_kernel kernel;
    const OpenclRange *range;
    const OpenclArgument *arguments;
    size_t count;
} Launch;

static const char *enqueue(const void *context, cl_command_queue queue, const cl_mem *memories) {
    const Launch *launch = context;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < launch->count && status == CL_SUCCESS; i++) {
        const OpenclArgument *argument = &launch->arguments[i];
        status = argument->use == OPENCL_VALUE
                     ? clSetKernelArg(launch->kernel, i, argument->size, argument->data)
                     : clSetKernelArg(launch->kernel, i, sizeof(cl_mem),
                                      memories[i] ? &memories[i] : NULL);
    }
    if (status != CL_SUCCESS) {
        return opencl_check(status, "set an argument");
    }
    const OpenclRange *range = launch->range;
    status = clEnqueueNDRangeKernel(queue, launch->kernel, range->dimensions, NULL, range->global,
                                    range->local[0] ? range->local : NULL, 0, NULL, NULL);
    return opencl_check(status, "launch the kernel");
}

const char *opencl_launch(const OpenclKernel *kernel, const OpenclRange *range,
                          const OpenclArgument *arguments, size_t count) {
    const Launch launch = {kernel->handle, range, arguments, count};
    return opencl_call(enqueue, &launch, arguments, count);
}
