/* What checks each clause, for the site. It is made with the build, since it takes all of `full`. */
#ifndef FAULTS_CLAUSE_INDEX_H
#define FAULTS_CLAUSE_INDEX_H

#include "conformance/report/record.h"

/* From a clause's number to the count of its `cases`, their `operators`, some `samples`, and the
 * `faults` that break it. `faults` is an array of rows that each name a `clause`. */
json_t *clause_index(const json_t *faults);

#endif
