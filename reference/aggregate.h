/* The sum, the mean and the maximum of some elements of the first input, as settled outputs. */
#ifndef REFERENCE_AGGREGATE_H
#define REFERENCE_AGGREGATE_H

#include "reference/codes.h"
#include "reference/sums.h"

/* What the elements of each output of a batch come to. Codes are added less their zero point. */
typedef struct {
    PER_OUTPUT(double, maximum);
    PER_OUTPUT(double, sum);
    PER_OUTPUT(double, magnitude);
    PER_OUTPUT(double, squares);
    PER_OUTPUT(double, count); /* the divisor of a mean */
    PER_OUTPUT(const char *, clause);
    ASSAY_ALIGN(64) double profiles[PROFILE_ROWS * BATCH];
} Aggregates;

/* Empties the `count` aggregates from `start`, each of which is to stand for `size` elements. */
void assay_aggregates_start(Aggregates *all, int64_t start, int64_t count, double size,
                            const char *clause);

/* Adds x[i] to the aggregate `start` + i. */
void assay_aggregate_each(const assay_oracle *shared, Aggregates *all, int64_t start,
                          const double *x, int64_t count);

/* Adds all of x to the aggregate i. */
void assay_aggregate_all(const assay_oracle *shared, Aggregates *all, int64_t i, const double *x,
                         int64_t count);

typedef void (*SettleAggregates)(const assay_oracle *oracle, const Aggregates *all, int64_t count,
                                 Intervals *intervals);

void assay_settle_sums(const assay_oracle *oracle, const Aggregates *all, int64_t count,
                       Intervals *intervals);

void assay_settle_means(const assay_oracle *oracle, const Aggregates *all, int64_t count,
                        Intervals *intervals);

void assay_settle_maxima(const assay_oracle *oracle, const Aggregates *all, int64_t count,
                         Intervals *intervals);

/* POOL-9: the root of the mean of the squares. */
void assay_settle_roots(const assay_oracle *oracle, const Aggregates *all, int64_t count,
                        Intervals *intervals);

#endif
