/* Carrying out the host's steps. */
#ifndef WORKER_STEPS_H
#define WORKER_STEPS_H

#include "conformance/worker/protocol.h"

/* Carries out a step and replies. The payload is aligned for any type, and may be modified. */
void step_execute(const Frame *frame, void *payload);

void steps_finish(void);

/* Where a payload can be read straight to its place, or NULL. */
void *step_destination(const Frame *frame);

#endif
