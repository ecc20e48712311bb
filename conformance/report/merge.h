/* The results of shards, put together as those of one run. */
#ifndef REPORT_MERGE_H
#define REPORT_MERGE_H

#include "conformance/report/results.h"

/* Reads the files, in any order. `waivers` is NULL, or is applied to shards that ran with none. */
json_t *merge_shards(char *const *paths, json_t *waivers, GError **error);

/* Names the shards that merged results lack or that stopped early, or returns NULL. */
char *merge_gaps(const json_t *results);

#endif
