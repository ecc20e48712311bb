/* A worker's process: its pipes, what it prints, and its end. */
#ifndef RUNNER_CHILD_H
#define RUNNER_CHILD_H

#include "conformance/worker/protocol.h"
#include "vectors/text.h"

typedef struct {
    GPid pid; /* 0 once reaped */
    int wait_status;
    Outbox *outbox; /* or NULL */
    int to_worker;  /* none of the three blocks */
    int from_worker;
    int printed;     /* -1 after its end */
    GString *output; /* the end of what it printed */
} Child;

/* The process does not outlive the thread that starts it. Clear the child even if this fails. */
bool child_start(Child *child, char **argv, bool with_outbox, GError **error);

void child_collect_output(Child *child);

/* Waits for its end, and kills it after `grace` seconds. */
void child_reap(Child *child, double grace);

void child_clear(Child *child);

static inline gint64 deadline_in(double seconds) {
    return g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

#endif
