/* The suites: lists of case lines that the families' generators draw from a seed. */
#ifndef VECTORS_SUITE_H
#define VECTORS_SUITE_H

#include "assay/operator.h"
#include "vectors/text.h"

typedef enum {
    SUITE_SMOKE,
    SUITE_FULL,
    SUITE_LARGE
} Suite;

/* NULL-terminated, in the order of Suite. */
extern const char *const suite_names[];

/* The clauses that every case checks, whatever else it aims at. */
#define COMMON_CLAUSES "RUN-1 RUN-2 RUN-3 RUN-4 RUN-5 RUN-6 MEM-1 MEM-2 MEM-3"

typedef struct {
    char *line;
    char *clauses; /* those it aims at, separated by spaces */
} Entry;

GPtrArray *entries_new(void);

/* Takes both strings. */
void entries_add(GPtrArray *entries, char *line, char *clauses);

/* Adds the cases of one operator and signature, which do not depend on what else is selected. */
void suite_generate(GPtrArray *entries, Suite suite, int64_t seed, const assay_operator *op,
                    const char *signature);

#endif
