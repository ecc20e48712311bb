/* Timing one case on several backends in turn. */
#ifndef RUNNER_TIMING_H
#define RUNNER_TIMING_H

#include "conformance/runner/trial.h"

typedef enum {
    TIME_AUTO, /* CPU time where the samples show that it stands for the elapsed time */
    TIME_CPU,
    TIME_ELAPSED
} Clock;

/* NULL-terminated, in the order of Clock. */
extern const char *const clock_names[];

/* `records` has the case's record on each of `count` lanes. Each that passed gets `timing`, or a
 * `note` that says why not, or the verdict of a failure that only repeated runs brought out. Returns
 * false after trouble that is not a backend's fault. */
bool time_case(Lane *lanes, json_t *const *records, guint count, Case *c, Clock clock,
               GError **error);

#endif
