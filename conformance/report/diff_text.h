/* The changes between two results files as text on standard output. */
#ifndef REPORT_DIFF_TEXT_H
#define REPORT_DIFF_TEXT_H

#include "conformance/report/diff.h"

/* With `all`, every changed case. Otherwise a long list is cut down to an example of each group. */
void print_diff(const Diff *diff, bool all);

#endif
