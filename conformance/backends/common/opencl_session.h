/* What the files of the OpenCL host layer share. */
#ifndef BACKENDS_OPENCL_SESSION_H
#define BACKENDS_OPENCL_SESSION_H

#include "conformance/backends/common/opencl.h"

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_ulong largest_allocation;
    bool is_processor; /* and not a simulator, which claims to be every kind of device */
} OpenclSession;

extern OpenclSession opencl_session;

/* NULL for CL_SUCCESS, and otherwise a message that names the action and the status. */
const char *opencl_check(cl_int status, const char *action);

/* The parts of an argument that are copied: `count` pieces of `size` bytes, far apart. */
typedef struct {
    size_t count;
    size_t size;
    assay_tensor grid; /* has an element at the start of each piece */
} OpenclPieces;

OpenclPieces opencl_pieces(const OpenclArgument *argument);

/* The bytes from the start of the argument to that of a piece. */
size_t opencl_piece_offset(const OpenclPieces *pieces, size_t piece);

void opencl_release_programs(void);
void opencl_release_buffers(void);

/* Before the context is made, on the platform with this name. */
const char *opencl_start_log(const char *platform);

/* What the platform logged since the last call, as a message. */
const char *opencl_read_log(void);

#endif
