/* Sweeps: every bit pattern of a unary operator's input, as cases of consecutive patterns. */
#ifndef REPORT_SWEEPS_H
#define REPORT_SWEEPS_H

#include "conformance/report/record.h"

/* Adds the blocks of the sweep of `line`, which is a case line without `x`. */
bool sweep_generate(GPtrArray *entries, const char *line, GError **error);

/* Gives the record of a block, which has its verdict, the member `sweep`. */
void record_sweep(json_t *record, const Case *c, const assay_judgement *judgement);

/* An object from the line of each sweep in the results to its `type`, its `blocks` that ran, the
 * count of their `inputs`, the `worst` and `largest` of their errors, and the `failing` ranges. */
json_t *sweeps_of(const json_t *results);

/* "2.5 ULP at x = 0.1: got 1, expected 2", for a sweep's "worst" or "largest"; NULL if it is exact. */
char *sweep_error_text(const json_t *sweep, const char *which);

/* "x from 1 to 2: 5 inputs", for an element of `failing`. */
char *sweep_range_text(const json_t *sweep, const json_t *range);

void print_sweeps(const json_t *results);

#endif
