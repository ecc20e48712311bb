/* Kernels in a loose .cl file, for the backend that `assay init --opencl` writes. Messages are as in
 * opencl.h. */
#ifndef BACKENDS_KERNEL_FILE_H
#define BACKENDS_KERNEL_FILE_H

#include "conformance/backends/common/opencl.h"

/* Opens the device, and reads a file whose path is absolute or starts at the plug-in's folder. The
 * plug-in's own digest does not cover that file, so its `cksum` becomes the backend's version. */
const char *kernel_file_open(const char *path, const assay_option *options,
                             assay_identity *identity);
void kernel_file_close(void);

/* Builds the file, and finds a kernel in it. */
const char *kernel_file_kernel(const char *name, const char *build_options, OpenclKernel *kernel);

/* A `describe` step that declines the tensors for which the device has no room. */
const char *kernel_file_describe(const assay_call *call, assay_description *description);

/* As opencl_launch(), but a pointer is to the first element, so the kernel needs no offset. The
 * margins are still around it, and are checked. */
const char *kernel_file_launch(const OpenclKernel *kernel, const OpenclRange *range,
                               const OpenclArgument *arguments, size_t count);

#endif
