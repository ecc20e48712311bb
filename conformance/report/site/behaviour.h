/* The page that sets the libraries' observed behaviour side by side. */
#ifndef REPORT_SITE_BEHAVIOUR_H
#define REPORT_SITE_BEHAVIOUR_H

#include "conformance/report/results.h"

#define BEHAVIOUR_PAGE "site_behaviour"

/* Whether any of the runs observed behaviour, and so whether there is a page. */
bool has_behaviour(const json_t *runs);

void put_behaviour_page(GString *page, const json_t *runs);

#endif
