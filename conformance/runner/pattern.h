/* Naming what the wrong elements of an output have in common. */
#ifndef RUNNER_PATTERN_H
#define RUNNER_PATTERN_H

#include "conformance/report/record.h"

#define PATTERN_NEVER_WRITTEN "never written"

/* The output of a loaded case has wrong elements. Notes their `map`, and their `pattern` if one
 * fits. */
void record_pattern(json_t *record, const Case *c, const assay_policy *policy,
                    const assay_tensor *output);

#endif
