/* What the files of the OpenCL host layer share. */
#ifndef BACKENDS_OPENCL_SESSION_H
#define BACKENDS_OPENCL_SESSION_H

#include "conformance/backends/common/opencl.h"

#define OPENCL_NO_MEMORY "the host is out of memory"

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} OpenclSession;

extern OpenclSession opencl_session;

const char *opencl_message(const char *format, ...) ASSAY_PRINTF(1, 2);

/* NULL for CL_SUCCESS, and otherwise a message that names the action and the status. */
const char *opencl_check(cl_int status, const char *action);

void opencl_release_programs(void);
void opencl_release_buffers(void);

#endif
