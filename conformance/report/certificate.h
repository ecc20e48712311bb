/* Whether results certify. */
#ifndef REPORT_CERTIFICATE_H
#define REPORT_CERTIFICATE_H

#include "conformance/report/results.h"

/* Why a run does not certify every operator, or NULL if its cases are those of the whole `full`
 * suite. */
const char *run_shortfall(const json_t *results);

/* An object with `reasons`, the texts of why nothing is certified, and `operators`. That leads from
 * each operator that ran to its `rows` of the results' `operators`, its own `reasons`, and whether
 * it is `certified`. */
json_t *certificate_of(const json_t *results);

/* The commands that repeat a run, a line for each. */
char *repeating_commands(const json_t *results);

#endif
