/* The certificate of one results file. */
#ifndef REPORT_SITE_CERTIFICATE_H
#define REPORT_SITE_CERTIFICATE_H

#include "conformance/report/results.h"

#define CERTIFICATE_PAGE "certificate_%zu"

void put_certificate_page(GString *page, const json_t *results, size_t number);

/* The rows of a table that say what was run, and how many cases had each verdict. */
void put_identity(GString *page, const json_t *results);

#endif
