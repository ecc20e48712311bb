/* What the site adds to the specification's page of an operator. */
#ifndef REPORT_SITE_OPERATOR_H
#define REPORT_SITE_OPERATOR_H

#include "conformance/report/site/content.h"

/* Its picture, its tensors and parameters, and each run's result. */
void put_operator_facts(GString *page, const assay_operator *op, const SiteContent *content);

/* Where a run's result stands on that page. */
char *operator_results_address(const assay_operator *op, size_t number);

#endif
