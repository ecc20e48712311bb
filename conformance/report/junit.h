/* Results as JUnit XML. */
#ifndef REPORT_JUNIT_H
#define REPORT_JUNIT_H

#include "conformance/report/results.h"

/* What can fail a run apart from its cases. Each is a test of its own. */
typedef enum {
    CHECK_CLOSING,
    CHECK_WAIVERS,
    CHECK_REQUIREMENT,
    CHECK_COUNT
} RunCheck;

/* Each of `objections` has a RunCheck as `check`, and a `text`. `trouble` is NULL, or says why the
 * run has no proper result. */
bool junit_save(const json_t *results, const json_t *objections, const char *trouble,
                const char *path, GError **error);

#endif
