/* The oracle's answers for case lines, and scratch files. */
#ifndef VECTORS_TESTS_SUPPORT_H
#define VECTORS_TESTS_SUPPORT_H

#include "reference/tests/support.h"
#include "vectors/case.h"

/* A parsed and loaded case. The test fails if the line is invalid. */
Case *loaded_case(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* All the intervals of a loaded case, for g_free. `policy` is a level and then declarations, such as
 * "core" or "strict rounding=fp32". */
assay_interval *intervals_of(const Case *c, const char *policy);

/* The interval of one output element of a line. */
assay_interval interval_at(const char *line, const char *policy, int64_t index);

/* The line must be refused, when it is parsed or loaded, with a message that holds `cause`. */
void assert_refused(const char *line, const char *cause);

/* A cmocka group's set-up and tear-down: the tests run in an empty folder of their own. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

void put_file(const char *path, const void *bytes, gssize size);

/* A path in the source tree, or in the build folder. */
char *source_path(const char *relative);
char *build_path(const char *relative);

#endif
