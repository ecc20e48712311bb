/* What follows from the timings in the results of `assay bench`. */
#ifndef REPORT_SPEED_H
#define REPORT_SPEED_H

#include "conformance/report/results.h"

/* The number of backends in a file: its own, and those in `others`. */
size_t speed_backends(const json_t *bench);

/* The results of one of them. */
const json_t *speed_results(const json_t *bench, size_t backend);

/* The record of a case on one of them, or NULL. */
const json_t *speed_record(const json_t *bench, size_t backend, size_t position);

/* "simd:isa=avx2" */
char *speed_label(const json_t *results);

/* A record's median time, or 0 if it was not timed. */
double speed_seconds(const json_t *record);

/* A backend's speed on a case as a multiple of the first one's, or 0 if either was not timed. */
double speed_ratio(const json_t *bench, size_t backend, size_t position);

/* The member `speed` of a backend's results; NULL if it shares no timed case with the first. */
json_t *speed_summary(const json_t *bench, size_t backend);

/* Of a record that was timed: "1.25 ms", "3%" and "121 GFLOP/s". */
ShortText time_text(const json_t *record);
ShortText spread_text(const json_t *record);
ShortText rate_text(const json_t *record);

/* The table of cases by backends, the failures, and a closing line for each backend. */
void print_speed(const json_t *bench);

#endif
