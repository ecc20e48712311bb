#include <stdlib.h>
#include <string.h>

#include "conformance/backends/common/opencl_session.h"

typedef struct Kernel {
    struct Kernel *next;
    OpenclKernel kernel;
    char name[];
} Kernel;

/* A program that failed to build is kept too, so that each case does not wait for it again. */
typedef struct Program {
    struct Program *next;
    const char *source;
    cl_program handle;
    cl_int status;
    Kernel *kernels;
    char options[];
} Program;

static Program *programs;

/* A zeroed struct with a copy of `text` in its last member, which starts at `offset`. */
static void *new_with_text(size_t size, size_t offset, const char *text) {
    const size_t bytes = strlen(text) + 1;
    char *node = calloc(1, size + bytes);
    if (node) {
        memcpy(node + offset, text, bytes);
    }
    return node;
}

static Program *find_program(const char *source, const char *options) {
    for (Program *program = programs; program; program = program->next) {
        if (program->source == source && strcmp(program->options, options) == 0) {
            return program;
        }
    }
    Program *program = new_with_text(sizeof *program, offsetof(Program, options), options);
    if (!program) {
        return NULL;
    }
    program->source = source;
    program->handle =
        clCreateProgramWithSource(opencl_session.context, 1, &source, NULL, &program->status);
    if (program->status == CL_SUCCESS) {
        program->status =
            clBuildProgram(program->handle, 1, &opencl_session.device, options, NULL, NULL);
    }
    program->next = programs;
    programs = program;
    return program;
}

static const char *build_failure(const Program *program) {
    cl_device_id device = opencl_session.device;
    size_t size = 0;
    clGetProgramBuildInfo(program->handle, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(1, size + 1);
    if (log) {
        clGetProgramBuildInfo(program->handle, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    }
    const char *message = log && *log ? opencl_message("OpenCL cannot build the program: %s", log)
                                      : opencl_check(program->status, "build the program");
    free(log);
    return message;
}

static const char *add_kernel(Program *program, const char *name, OpenclKernel *kernel) {
    cl_int status = CL_SUCCESS;
    kernel->handle = clCreateKernel(program->handle, name, &status);
    if (status != CL_SUCCESS) {
        return opencl_check(status, "create the kernel");
    }
    Kernel *entry = new_with_text(sizeof *entry, offsetof(Kernel, name), name);
    if (!entry) {
        clReleaseKernel(kernel->handle);
        return OPENCL_NO_MEMORY;
    }
    kernel->largest_group = 1; /* always valid, should the query fail */
    clGetKernelWorkGroupInfo(kernel->handle, opencl_session.device, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof kernel->largest_group, &kernel->largest_group, NULL);
    entry->kernel = *kernel;
    entry->next = program->kernels;
    program->kernels = entry;
    return NULL;
}

const char *opencl_kernel(const char *source, const char *build_options, const char *name,
                          OpenclKernel *kernel) {
    Program *program = find_program(source, build_options);
    if (!program || program->status != CL_SUCCESS) {
        return program ? build_failure(program) : OPENCL_NO_MEMORY;
    }
    for (const Kernel *entry = program->kernels; entry; entry = entry->next) {
        if (strcmp(entry->name, name) == 0) {
            *kernel = entry->kernel;
            return NULL;
        }
    }
    return add_kernel(program, name, kernel);
}

void opencl_release_programs(void) {
    while (programs) {
        Program *program = programs;
        programs = program->next;
        while (program->kernels) {
            Kernel *entry = program->kernels;
            program->kernels = entry->next;
            clReleaseKernel(entry->kernel.handle);
            free(entry);
        }
        if (program->handle) {
            clReleaseProgram(program->handle);
        }
        free(program);
    }
}
