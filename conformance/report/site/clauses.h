/* A page for each clause: the cases that aim at it, and the faults and findings that break it. */
#ifndef REPORT_SITE_CLAUSES_H
#define REPORT_SITE_CLAUSES_H

#include "conformance/report/results.h"

#define CLAUSES_PAGE "site_clauses"

/* `share` holds clauses.json, which `assay-faults --index` writes. */
bool put_clause_pages(GString *page, const char *share, const json_t *runs, GError **error);

#endif
