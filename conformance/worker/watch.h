/* Watching the backend's code while it runs. */
#ifndef WORKER_WATCH_H
#define WORKER_WATCH_H

#include <stdbool.h>
#include <stdint.h>

/* Makes a bad access tell the host its address before the worker dies of it. */
void watch_faults(void);

/* Returns in a child process. The parent waits for it, replies with its wait status, and exits. */
void watch_from_outside(void);

void watch_set_limit(uint64_t milliseconds);

/* These two bracket each call into the backend. */
void watch_begin(void);

/* Restores the floating-point mode, and returns whether the call had kept it. */
bool watch_end(void);

#endif
