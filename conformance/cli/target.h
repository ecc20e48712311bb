/* The options that name a backend and say how to run it. */
#ifndef CLI_TARGET_H
#define CLI_TARGET_H

#include "conformance/cli/conclusion.h"
#include "conformance/cli/selection.h"
#include "conformance/runner/run.h"

typedef struct {
    char *backend;
    char *level;
    char *jobs;
    char *timeout;
    char *exec;
} TargetOptions;

#define BACKEND_OPTION(t)                                                                          \
    TEXT_OPTION("backend", 'b', &(t).backend, "BACKEND",                                           \
                "A bundled name or a path, then :key=value,...; " DEFAULT_BACKEND " by default")

#define TARGET_OPTIONS(t)                                                                          \
    LEVEL_OPTION(&(t).level), JOBS_OPTION(&(t).jobs),                                              \
        TEXT_OPTION("timeout", 0, &(t).timeout, "S",                                               \
                    "Seconds for each call of a kernel; 20 by default"),                           \
        TEXT_OPTION("exec", 0, &(t).exec, "CMD",                                                   \
                    "Starts the worker, in an emulator or on a board")

#define NO_SHRINK_OPTION(target)                                                                   \
    FLAG_OPTION("no-shrink", target, "Does not repeat and shrink failures")

/* Sets the plan's level, jobs and backend, which the caller frees. */
Backend *parse_target(const TargetOptions *options, RunPlan *plan, GError **error);

/* Refuses a file to write, or NULL, if it is the plug-in or one that the cases come from. */
bool check_spares_inputs(const char *written, const Backend *backend, const Selection *selection,
                         GError **error);

/* Starts the first worker, and gives the plan's results `backend` and `command`. Digests of the
 * libraries take a while, so they are only for results that will be kept. */
Link *open_target(const Invocation *invocation, const TargetOptions *options, const RunPlan *plan,
                  bool with_digests, GError **error);

/* Runs the selection into the plan's results. False if the
 * backend did not start. After an early stop it is true, and sets `trouble` all the same. */
bool run_target(const Invocation *invocation, const TargetOptions *options,
                const Selection *selection, RunPlan *plan, const Conclusion *conclusion,
                GError **trouble);

#endif
