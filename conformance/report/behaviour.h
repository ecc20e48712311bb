/* What the cases of one operator and signature showed of a kernel's behaviour. */
#ifndef REPORT_BEHAVIOUR_H
#define REPORT_BEHAVIOUR_H

#include "conformance/report/record.h"

/* Adds what a record observed to `behaviour` in its row of `operators`. */
void behaviour_add(json_t *row, const json_t *record);

typedef struct {
    const char *title;                /* NULL ends the table */
    char *(*text)(const json_t *row); /* NULL where the question does not arise */
} Trait;

extern const Trait behaviour_traits[];

#endif
