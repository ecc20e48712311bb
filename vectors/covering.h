/* Covering arrays: few rows in which the levels of some factors meet in every pair. */
#ifndef VECTORS_COVERING_H
#define VECTORS_COVERING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MOST_FACTORS 20

/* The levels of a factor from `usual` on are optional: a backend may decline a row that has one. */
typedef struct {
    int32_t usual;
    int32_t all;
} Levels;

typedef struct {
    int32_t levels[MOST_FACTORS];
} CoveringRow;

typedef struct {
    uint64_t key;
    int32_t
        triples; /* 0 for none, 1 for those of usual levels, 2 for those with one optional too */
    int32_t most[3]; /* rows with no optional level, with one and with two */
} CoveringGoal;

/* Rows with no optional level, then with one, then with two. Two levels meet in a row that has no
 * other optional level, unless `most` cuts the array short. Early rows cover the most. */
GArray *covering_rows(const Levels *factors, int32_t count, const CoveringGoal *goal);

#endif
