/* Results as text on standard output. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include <jansson.h>
#include <stdbool.h>

/* The verdict, the case, the clause and the evidence. */
void print_failure(const json_t *record);

/* The failures, the table of operator by type, and the totals. With `every_case`, each case that did
 * not pass is shown, and otherwise the minimal case of each finding. */
void print_results(const json_t *results, bool every_case);

/* What was observed of each operator and signature that ran. */
void print_behaviour(const json_t *results);

/* Returns whether there are any. */
bool print_stale_waivers(const json_t *results);

#endif
