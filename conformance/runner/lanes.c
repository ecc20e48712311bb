#include "conformance/runner/lanes.h"

#include <stdatomic.h>

typedef struct {
    const RunPlan *plan;
    guint jobs;
    LaneJob function;
    void *context;
    atomic_uint next_job;
    atomic_uint next_lane;
    atomic_int busy_lanes;
    gpointer bad_ending;
} Shared;

static void drive(Shared *shared, Link *link) {
    const RunPlan *plan = shared->plan;
    const guint number = shared->next_lane++;
    Lane lane = {.backend = plan->backend,
                 .link = link,
                 .level = plan->level,
                 .timeout = plan->backend->timeout};
    for (guint job = shared->next_job++; job < shared->jobs; job = shared->next_job++) {
        /* The cores of lanes that have finished help with the last large cases. */
        lane.threads = plan->jobs / shared->busy_lanes;
        if (!shared->function(&lane, number, job, shared->context)) {
            shared->next_job = shared->jobs;
        }
    }
    shared->busy_lanes--;
    char *ending = backend_finish(plan->backend, lane.link);
    if (ending && !g_atomic_pointer_compare_and_exchange(&shared->bad_ending, NULL, ending)) {
        g_free(ending);
    }
    lane_reset(&lane);
}

static gpointer drive_new(gpointer shared) {
    drive(shared, NULL);
    return NULL;
}

char *run_in_lanes(const RunPlan *plan, Link *first, guint jobs, LaneJob function, void *context) {
    const guint lanes = CLAMP(jobs, 1, (guint)plan->jobs);
    Shared shared = {plan, jobs, function, context, 0, 0, (int)lanes, NULL};
    g_autofree GThread **threads = g_new0(GThread *, lanes);
    for (guint i = 1; i < lanes; i++) {
        threads[i] = g_thread_new("lane", drive_new, &shared);
    }
    drive(&shared, first);
    for (guint i = 1; i < lanes; i++) {
        g_thread_join(threads[i]);
    }
    return shared.bad_ending;
}
