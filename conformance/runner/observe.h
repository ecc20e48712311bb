/* What a kernel does where the specification leaves it a choice. */
#ifndef RUNNER_OBSERVE_H
#define RUNNER_OBSERVE_H

#include <jansson.h>

#include "assay/oracle.h"
#include "vectors/case.h"

/* The member `observed` of a record, for the output of a loaded case; NULL if nothing is notable. */
json_t *observe(const Case *c, const assay_declarations *declarations, const assay_tensor *output);

/* Adds the worst element of a loaded case that passed to `observed`. */
void record_worst(json_t *record, const Case *c, const assay_deviation *worst);

#endif
