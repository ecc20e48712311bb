/* The generated pages of the site: the front page, the lists of pages, and the runs. */
#ifndef REPORT_SITE_PAGES_H
#define REPORT_SITE_PAGES_H

#include "conformance/report/results.h"

/* Doxygen input for an array of results, the figures of detection or NULL, and the NULL-terminated
 * ids of the manual's pages. */
char *site_pages(const json_t *all, const json_t *detection, const char *const *manual);

#endif
