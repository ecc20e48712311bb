/* The front page: which library conforms on what. */
#ifndef REPORT_SITE_FRONT_H
#define REPORT_SITE_FRONT_H

#include "conformance/report/site/content.h"

void put_front_page(GString *page, const SiteContent *content);

/* A table with a row for each run, whose pages it may take as its subpages. */
void put_run_table(GString *page, const SiteContent *content, bool as_subpages);

#endif
