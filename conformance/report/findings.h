/* Grouping failures by likely cause. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "conformance/report/record.h"

/* The findings of an array of records, in the order of the records that stand for them. */
json_t *findings_of(const json_t *cases);

#endif
