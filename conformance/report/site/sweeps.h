/* Error against input, from results whose source is `sweep`. */
#ifndef REPORT_SITE_SWEEPS_H
#define REPORT_SITE_SWEEPS_H

#include "conformance/report/results.h"

#define SWEEPS_PAGE "site_sweeps"

void put_sweeps_page(GString *page, const json_t *sweeps);

#endif
