/* Correct implementations that differ from the reference in every way that the specification allows. */
#ifndef FAULTS_HONEST_H
#define FAULTS_HONEST_H

#include "assay/backend.h"
#include "assay/oracle.h"

typedef struct {
    const char *name; /* NULL ends the table */
    const char *summary;
    assay_level level;           /* the highest that it must pass */
    const assay_kernel *kernels; /* a table for assay_backend */
} Honest;

extern const Honest honest_implementations[];

#endif
