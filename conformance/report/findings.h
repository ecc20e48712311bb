/* Grouping failures by likely cause. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "conformance/report/record.h"

/* The findings of an array of records, in the order of the records that stand for them. */
json_t *findings_of(const json_t *cases);

/* The failures that may stand for one finding. */
typedef struct {
    GArray *positions; /* guint, in the records; the plainest comes first */
    bool has_rival;    /* cases with fewer capabilities also fail in this way, but less often */
} Lead;

/* A Lead for each finding that the records have before any is shrunk. */
GArray *leads_of(const json_t *cases);

/* Whether the first wrong element is a code or an integer next to its interval. */
bool is_near_miss(const json_t *record);

#endif
