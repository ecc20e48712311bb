/* Results as text on standard output. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* printf for text from a results file, which then cannot steer the terminal. */
void print_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "3 pass, 0 fail, 1 crash", of results or of a row of their `operators`. */
char *summary_text(const json_t *holder);

/* A record with the command that replays it. `source` is the record, or the finding that it stands
 * for. */
char *failure_text(const json_t *results, const json_t *record, const json_t *source);

/* The verdict, the case, the clause and the evidence. */
void print_failure(const json_t *record);

/* One line: the backend, what was asked, and a count for each verdict. */
void print_run_totals(const json_t *results);

/* The failures, the table of operator by type, and the totals. With `every_case`, each case that did
 * not pass is shown, and otherwise the minimal case of each finding. */
void print_results(const json_t *results, bool every_case);

/* What was observed of each operator and signature that ran. */
void print_behaviour(const json_t *results);

#endif
