/* Putting faults and honest implementations through the runner. Each call uses one core. */
#ifndef FAULTS_DRIVER_MEASURE_H
#define FAULTS_DRIVER_MEASURE_H

#include "conformance/faults/fault.h"
#include "conformance/faults/honest.h"
#include "conformance/report/record.h"

/* Checks that a fault's witness fails, and passes once the fault is taken out. */
bool check_witness(const Fault *fault, GError **error);

/* Adds to the fault's row, under each suite's name, the first case of it that fails. */
bool measure_fault(const Fault *fault, int64_t seed, json_t *row, GError **error);

/* Runs `full` on one seed. Returns `cases`, the number judged, and `alarms`, the failing lines. */
json_t *measure_honest(const Honest *honest, bool full, int64_t seed, GError **error);

#endif
