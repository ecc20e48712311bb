/* Sharing numbered jobs among threads that each have a worker. */
#ifndef RUNNER_LANES_H
#define RUNNER_LANES_H

#include "conformance/runner/run.h"
#include "conformance/runner/trial.h"

/* Returns whether more jobs should be started. `number` tells the lanes apart, from 0. */
typedef bool (*LaneJob)(Lane *lane, guint number, guint job, void *context);

/* Closes `first`, which is NULL or a worker to begin with. */
void run_in_lanes(const RunPlan *plan, Link *first, guint jobs, LaneJob function, void *context);

#endif
