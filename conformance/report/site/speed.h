/* Speed beside accuracy, from results whose source is `bench`. */
#ifndef REPORT_SITE_SPEED_H
#define REPORT_SITE_SPEED_H

#include "conformance/report/results.h"

#define SPEED_PAGE "site_speed"

void put_speed_page(GString *page, const json_t *benches);

#endif
