/* Putting one case through a backend, to a verdict. */
#ifndef RUNNER_TRIAL_H
#define RUNNER_TRIAL_H

#include "conformance/runner/backend.h"
#include "vectors/case.h"

/* One thread's way to a backend. A worker that is lost is replaced for the next case. */
typedef struct {
    const Backend *backend;
    Link *link; /* or NULL */
    int32_t level;
    int32_t threads; /* for the host's share of a large case */
    double timeout;
    bool observe;
    bool weigh;
    bool sweeping;
} Lane;

/* Makes the next case start in a new worker. */
void lane_reset(Lane *lane);

/* Returns the case's record, or NULL after trouble that is not the backend's fault. */
json_t *try_case(Lane *lane, Case *c, GError **error);

#endif
