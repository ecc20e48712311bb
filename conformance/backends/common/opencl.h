/* The host side of OpenCL, for every backend that uses it. As in the plug-in interface, a function
 * returns NULL if all is well, and otherwise a message that lasts until the next call. */
#ifndef BACKENDS_OPENCL_H
#define BACKENDS_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "assay/backend.h"

#define OPENCL_OPTION_KEYS "platform device"
#define OPENCL_NO_MEMORY "the host is out of memory"

const char *opencl_message(const char *format, ...) ASSAY_PRINTF(1, 2);

/* Opens the device that the options name, and fills in `identity->device`. What they leave open is
 * the first GPU or, without one, the first device. `device` alone counts within that platform. */
const char *opencl_open(const assay_option *options, assay_identity *identity);
void opencl_close(void);

/* Whether the device takes -cl-fp32-correctly-rounded-divide-sqrt. */
bool opencl_can_divide_exactly(void);

typedef struct {
    cl_kernel handle;
    size_t largest_group; /* the most work-items that a group of this kernel may have */
} OpenclKernel;

/* Finds a kernel, and builds its program on first use. Both last until opencl_close(). So must
 * `source`, whose address identifies it. */
const char *opencl_kernel(const char *source, const char *build_options, const char *name,
                          OpenclKernel *kernel);

/* A buffer has this many bytes on each side of its data, so a kernel finds the data at this offset.
 * They hold poison beside an input, and a guard beside an output. */
#define OPENCL_MARGIN 1024
#define OPENCL_MOST_ARGUMENTS 64

typedef enum {
    OPENCL_VALUE,
    OPENCL_INPUT,
    OPENCL_OUTPUT
} OpenclUse;

/* An input at the address of an output shares its buffer. One without data is a null pointer. */
typedef struct {
    OpenclUse use;
    void *data;
    size_t size;
    const assay_tensor
        *layout; /* NULL, or the tensor in those bytes, whose wide gaps are skipped */
} OpenclArgument;

static inline OpenclArgument opencl_bytes(OpenclUse use, const void *data, size_t size) {
    return (OpenclArgument){use, (void *)data, size, NULL};
}

static inline OpenclArgument opencl_tensor(OpenclUse use, const assay_tensor *tensor) {
    return tensor->type == ASSAY_ABSENT
               ? opencl_bytes(use, NULL, 0)
               : (OpenclArgument){use, tensor->data, (size_t)assay_tensor_span(tensor), tensor};
}

/* The reason to decline a tensor, if it has no room on the device or its gaps cannot be skipped. */
const char *opencl_check_room(const assay_tensor *tensor);

typedef struct {
    cl_uint dimensions;
    size_t global[3];
    size_t local[3]; /* all zero leaves the choice to the driver */
} OpenclRange;

/* At least `items` work-items in a line, in whole groups whose size depends only on the kernel. */
OpenclRange opencl_line(const OpenclKernel *kernel, size_t items);

/* Uploads every buffer, outputs too, runs the kernel and copies the outputs back whole. A change to
 * an input or a margin is an error. A tensor keeps its strides on the device, but gaps of 64 KiB or
 * more are not copied: each piece between them has margins of its own. */
const char *opencl_launch(const OpenclKernel *kernel, const OpenclRange *range,
                          const OpenclArgument *arguments, size_t count);

/* Work that a library enqueues by itself. `buffers` has one for each argument, or NULL. */
typedef const char *(*OpenclWork)(const void *context, cl_command_queue queue,
                                  const cl_mem *buffers);

/* As opencl_launch(), with `work` in place of a kernel. */
const char *opencl_call(OpenclWork work, const void *context, const OpenclArgument *arguments,
                        size_t count);

#endif
