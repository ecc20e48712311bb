/* Searching for the smallest case that fails in the same way as another. */
#ifndef RUNNER_SHRINK_H
#define RUNNER_SHRINK_H

#include "conformance/runner/trial.h"

/* Returns the record of a smaller case, as it failed in a new worker, or NULL. */
json_t *shrink(Lane *lane, const char *line, const json_t *failure);

#endif
