/* Whether results certify. */
#ifndef REPORT_CERTIFICATE_H
#define REPORT_CERTIFICATE_H

#include "conformance/report/results.h"

/* Why a run does not certify, or NULL if its cases are those of the whole `full` suite. */
const char *run_shortfall(const json_t *results);

#endif
