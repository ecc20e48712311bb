/* Running a list of cases on all cores. */
#ifndef RUNNER_RUN_H
#define RUNNER_RUN_H

#include "conformance/runner/backend.h"

typedef struct {
    const Backend *backend;
    const GPtrArray *entries;
    json_t *waivers; /* or NULL */
    json_t *results; /* NULL, or gets the member `closing` */
    int32_t level;
    int32_t jobs;
    bool observe;     /* note how each output is rounded, and what it does with special values */
    bool weigh;       /* note at least the worst error of each output */
    bool sweeping;    /* the cases are the blocks of sweeps */
    bool fail_fast;   /* start no case after the first failure */
    bool investigate; /* repeat and shrink a case of each finding */
    bool echo_output; /* pass on what the backend prints even in cases that do not fail */
    bool quiet;       /* show no progress */
} RunPlan;

/* Returns the records of the cases, in order, and closes `first`, a worker to begin with. After
 * trouble that is not the backend's fault it sets `error` too, and some records are missing. */
json_t *run_cases(const RunPlan *plan, Link *first, GError **error);

#endif
