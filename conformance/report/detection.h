/* The file that `make faults` writes, and the figures that follow from its rows. */
#ifndef REPORT_DETECTION_H
#define REPORT_DETECTION_H

#include "conformance/report/results.h"

typedef enum {
    BY_FULL,
    BY_LARGE,
    BY_SMOKE,
    BY_BASELINE,
    METHOD_COUNT
} Method;

/* The keys of a fault's row: a suite's is the first case that failed, the baseline's a boolean. */
extern const char *const method_names[METHOD_COUNT];

typedef struct {
    int64_t faults;
    int64_t caught[METHOD_COUNT];
    int64_t by_full_or_large;
} Tally;

/* The content of a file that `make faults` wrote, or NULL for any other file. */
json_t *detection_load(const char *path);

bool is_caught(const json_t *fault, Method method);

/* The faults of a class, or all of them for NULL. */
Tally detection_tally(const json_t *detection, const char *class_name);

/* The honest implementations that failed a case. */
int64_t failed_honest(const json_t *detection);

/* A sentence each for the suites, the false alarms and the baseline. */
GStrv detection_figures(const json_t *detection);

#endif
