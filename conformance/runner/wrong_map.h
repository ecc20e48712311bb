/* A small picture of where the wrong elements of an output lie: `map` in a record. */
#ifndef RUNNER_WRONG_MAP_H
#define RUNNER_WRONG_MAP_H

#include "conformance/report/record.h"

#define MAP_VIEWS 2
#define MAP_ROWS 16
#define MAP_COLUMNS 32

/* View v has its columns along the axis that is v from the last, and its rows along the one before.
 * Start from zero counts. */
typedef struct {
    int64_t wrong[MAP_VIEWS][MAP_ROWS][MAP_COLUMNS];
} WrongMap;

/* Counts the wrong element at some coordinates. */
void wrong_map_add(WrongMap *map, const assay_tensor *output, const int64_t *at);

json_t *wrong_map_json(const WrongMap *map, const assay_tensor *output);

#endif
