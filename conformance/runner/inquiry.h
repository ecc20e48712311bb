/* Looking into each finding: does it repeat, does it need an earlier case, and how small can it be? */
#ifndef RUNNER_INQUIRY_H
#define RUNNER_INQUIRY_H

#include "conformance/runner/run.h"

#define NO_CASE G_MAXUINT

/* Adds `shrunk`, or `note` and perhaps `after`, to the record that stands for each finding. For each
 * case, `previous` has the one that its worker ran before it, or NO_CASE. */
void investigate(const RunPlan *plan, json_t *cases, const guint *previous);

#endif
