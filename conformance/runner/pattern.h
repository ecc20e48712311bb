/* Naming what the wrong elements of an output have in common. */
#ifndef RUNNER_PATTERN_H
#define RUNNER_PATTERN_H

#include "assay/oracle.h"
#include "vectors/case.h"

#define PATTERN_NEVER_WRITTEN "never written"

/* The output of a loaded case has wrong elements. Returns a lasting string, or NULL if none fits. */
const char *find_pattern(const Case *c, const assay_policy *policy, const assay_tensor *output);

#endif
