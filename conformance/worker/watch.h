/* Watching the backend's code while it runs. */
#ifndef WORKER_WATCH_H
#define WORKER_WATCH_H

#include <stdbool.h>
#include <stdint.h>

/* Makes a bad access tell the host its address before the worker dies of it. */
void watch_faults(void);

void watch_set_limit(uint64_t seconds);

/* These two bracket each call into the backend. */
void watch_begin(void);

/* Restores the floating-point mode, and returns whether the call had kept it. */
bool watch_end(void);

#endif
