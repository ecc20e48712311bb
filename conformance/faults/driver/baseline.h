/* The usual method: a few shapes from models, uniform data, dense aligned buffers with slack, one
 * run, and allclose. */
#ifndef FAULTS_DRIVER_BASELINE_H
#define FAULTS_DRIVER_BASELINE_H

#include "assay/backend.h"
#include "vectors/text.h"

/* Sets `rejected` if the kernel crashes, hangs, returns an error or is not close to the reference.
 * It forks, so the process must have one thread. */
bool baseline_judge(const assay_kernel *kernel, bool *rejected, GError **error);

#endif
