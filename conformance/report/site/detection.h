/* The page of planted faults and honest implementations. */
#ifndef REPORT_SITE_DETECTION_H
#define REPORT_SITE_DETECTION_H

#include "conformance/report/detection.h"

/* A section of the front page, which leads to the page. */
void put_detection_summary(GString *page, const json_t *detection);

void put_detection_page(GString *page, const json_t *detection);

#endif
