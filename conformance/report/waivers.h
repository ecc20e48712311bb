/* Waivers: known failures, named by pattern, each with a reason. */
#ifndef REPORT_WAIVERS_H
#define REPORT_WAIVERS_H

#include "conformance/report/record.h"

/* An array of objects, each with the `line` as written and its `reason`. */
json_t *waivers_load(const char *path, GError **error);

/* Gives each failure that a loaded waiver matches the verdict `waived`. Sets each waiver's counts `ran`
 * and `waived`, and whether it is `stale`: its cases ran and all passed. */
void waivers_apply(json_t *waivers, json_t *cases);

#endif
