/* Running the program as a user does. */
#ifndef CONFORMANCE_TESTS_SUPPORT_H
#define CONFORMANCE_TESTS_SUPPORT_H

#include "conformance/report/results.h"
#include "vectors/tests/support.h"

typedef struct {
    int status; /* the exit status, or -1 after a signal */
    char *out;
    char *err;
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* Runs a shell command, which must exit with `status`. `assay` is the program that was built, and
 * $PLUGINS the folder of the test plug-ins. */
Outcome shell(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same, when the exit status is all that matters. */
#define ASSERT_EXITS(...) outcome_clear((Outcome[]){shell(__VA_ARGS__)})

/* The command must exit with 2, print nothing on standard output, and name `cause`. */
void assert_bad_input(const char *command, const char *cause);

/* Runs `assay run ARGUMENTS`, which must exit with `status`, and returns its results. */
json_t *run_results(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Runs the ```sh blocks of a page under docs/ as one script, which stops at the first command that
 * fails, and returns what it printed. A block after a line that ends in "`NAME`:" is saved as that
 * file instead, when the script gets there. */
char *run_manual_page(const char *name);

/* The number of cases with a verdict. */
int64_t verdicts(const json_t *results, const char *verdict);

const json_t *case_record(const json_t *results, size_t position);

#endif
