/* A run's findings, each with its minimal case and a picture of the wrong elements. */
#ifndef REPORT_SITE_FINDING_H
#define REPORT_SITE_FINDING_H

#include "conformance/report/results.h"

void put_findings(GString *page, const json_t *results, size_t number);

/* Links to the findings whose member `key` is `value`. Returns how many there are. */
size_t put_finding_links(GString *page, const json_t *results, size_t number, const char *key,
                         const char *value);

#endif
