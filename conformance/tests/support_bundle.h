/* Bundles, and NumPy as the vendor. */
#ifndef CONFORMANCE_TESTS_SUPPORT_BUNDLE_H
#define CONFORMANCE_TESTS_SUPPORT_BUNDLE_H

#include "conformance/tests/support.h"

/* Runs a script, which must succeed, with NumPy as np. `m` is the manifest of the folder b and
 * `cases` its cases. load(case, name) reads a tensor or lo, hi or rule, put(case, array) saves an
 * output in the folder o, which starts as the expected outputs of b if it has those, and
 * write(folder) copies b with `m` as its manifest. */
void with_numpy(const char *script);

/* Runs `assay verify ARGUMENTS`, which must exit with `status`, and returns its results. */
json_t *verify_results(int status, const char *arguments);

/* The record at a position must have this verdict, and `part` in its message or reason. */
void assert_verdict(const json_t *results, size_t position, const char *verdict, const char *part);

#endif
