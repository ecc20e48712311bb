/* The builds of the methods: the portable one, and on x86-64 the same source compiled for wider
 * vectors and with the C library's vector math (tuned.mk). */
#ifndef REFERENCE_BUILDS_H
#define REFERENCE_BUILDS_H

#include "assay/operator.h"
#include "assay/oracle.h"

typedef struct {
    const assay_operator *(*operator_named)(const char *name);
    /* Judges a batch from output `first`, and adds the outcome to `judgement`. */
    void (*judge)(const assay_oracle *oracle, int64_t first, int64_t count, const double *actual,
                  assay_judgement *judgement);
} Build;

/* In a tuned build this has that build's name. */
extern const Build assay_build;

/* The builds that this processor can run, from the portable one to the fastest, and then NULL. */
const Build *assay_build_at(int32_t position);

/* assay_oracle_new with a given build. */
assay_oracle *assay_oracle_of_build(const Build *build, const assay_problem *problem,
                                    const assay_policy *policy, assay_error *error);

#endif
