/* The page of one results file. */
#ifndef REPORT_SITE_RUN_H
#define REPORT_SITE_RUN_H

#include "conformance/report/site/markup.h"

void put_run_page(GString *page, const json_t *results, size_t number, const char *shortfall);

#endif
