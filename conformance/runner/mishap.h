/* Turning a step that was not done into a verdict. */
#ifndef RUNNER_MISHAP_H
#define RUNNER_MISHAP_H

#include "conformance/runner/trial.h"

/* `status` is that of the step's exchange. False after trouble that is not the backend's fault. */
bool record_mishap(json_t *record, const Case *c, const Lane *lane, LinkStatus status,
                   const Step *step, GError **error);

#endif
