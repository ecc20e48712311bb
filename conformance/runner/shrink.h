/* Searching for the smallest case that fails in the same way as another. */
#ifndef RUNNER_SHRINK_H
#define RUNNER_SHRINK_H

#include "conformance/runner/trial.h"

/* Whether a case can be run with fewer capabilities, and never fails then as `failure` did. */
bool depends_on_capabilities(Lane *lane, const Case *c, const json_t *failure);

/* Returns the record of a smaller case, as it failed in a new worker, or NULL. With
 * `keep_capabilities`, only cases that depend on them count, so that the search does not stray to a
 * fault that needs fewer. */
json_t *shrink(Lane *lane, const char *line, const json_t *failure, bool keep_capabilities);

#endif
