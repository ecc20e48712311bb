/* From a step that was not done to a verdict, a clause and a message. */
#ifndef RUNNER_MISHAP_H
#define RUNNER_MISHAP_H

#include <jansson.h>

#include "conformance/runner/link.h"
#include "vectors/case.h"

/* The worker was lost during the step. */
void record_loss(json_t *record, const Case *c, const Link *link, LinkStatus status, double timeout,
                 const Step *step);

/* The step had another reply than REPLY_DONE. Returns false if that is not the backend's doing. */
bool record_reply(json_t *record, const Case *c, const Step *step, GError **error);

#endif
