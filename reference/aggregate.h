/* The sum, the mean and the maximum of some elements of the first input, as settled outputs. */
#ifndef REFERENCE_AGGREGATE_H
#define REFERENCE_AGGREGATE_H

#include "reference/codes.h"

/* What the elements come to. Codes are added less their zero point. */
typedef struct {
    double maximum;
    double sum;
    double magnitude;
    Profile profile;
} Aggregate;

#define EMPTY_AGGREGATE ((Aggregate){.maximum = -INFINITY, .profile = EMPTY_PROFILE})

static inline void aggregate_add(const assay_oracle *oracle, Aggregate *all, double x) {
    all->maximum = isnan(x) ? x : greater(all->maximum, x);
    all->sum += x;
    all->magnitude += fabs(x);
    profile_add(oracle, &all->profile, x);
}

assay_interval assay_aggregate_sum(const assay_oracle *oracle, const Aggregate *all, double count,
                                   const char *clause);

/* POOL-6: the real interval of a sum's mean. */
assay_interval assay_mean_interval(const assay_oracle *oracle, Sum sum, double divisor,
                                   const char *clause);

assay_interval assay_aggregate_mean(const assay_oracle *oracle, const Aggregate *all, double count,
                                    const char *clause);

/* `count` is not read. */
assay_interval assay_aggregate_maximum(const assay_oracle *oracle, const Aggregate *all,
                                       double count, const char *clause);

#endif
