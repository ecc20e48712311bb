/* The page of one results file. */
#ifndef REPORT_SITE_RUN_H
#define REPORT_SITE_RUN_H

#include "conformance/report/results.h"

/* A page's name, and so its file's, holds only the run's number. */
#define RUN_PAGE "run_%zu"

void put_run_page(GString *page, const json_t *results, size_t number, const char *shortfall);

#endif
