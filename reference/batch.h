/* Batches: the neighbouring outputs that a method evaluates at once. A rule is written for one element,
 * and a loop over a batch applies it, in a form that a compiler can turn into vector code. */
#ifndef REFERENCE_BATCH_H
#define REFERENCE_BATCH_H

#include "assay/oracle.h"

/* The most outputs in a batch, so that its working arrays fit on the stack and in the nearest cache. */
#define BATCH 256

/* An array with a member for each output of a batch. The spare ones keep such arrays from lying a
 * page apart, where a load waits for any store to the same place in another page. */
#define PER_OUTPUT(type, name) ASSAY_ALIGN(64) type name[BATCH + 8]

#if defined(ASSAY_TUNED) && !defined(__clang__)
#define PRAGMA(text) _Pragma(#text)
#else
#define PRAGMA(text)
#endif

/* A loop whose turns do not depend on each other. GCC gives up on one whose own body takes the address
 * of a variable that it declares. */
#define FOR_EACH(i, count) FOR_EACH_WITH(, i, count)

/* The same, but for the variables that OpenMP's reduction clauses name. */
#define FOR_EACH_WITH(clauses, i, count)                                                           \
    PRAGMA(omp simd clauses) for (int64_t i = 0; (i) < (count); (i)++)

/* Marks a function with such a loop, which becomes vector code only if all that it calls is inlined. */
#ifdef ASSAY_TUNED
#define STAGE __attribute__((flatten, noinline))
#else
#define STAGE
#endif

/* A copy that no store can change, so that a loop may read it once, ahead of all its branches. */
#define LOCAL(oracle) ((const assay_oracle[]){*(oracle)})

/* An assay_interval whose members are all as wide as a double. */
typedef struct {
    double expected;
    double lo;
    double hi;
    const char *clause;
    int64_t rule;
} Interval;

typedef struct {
    PER_OUTPUT(double, expected);
    PER_OUTPUT(double, lo);
    PER_OUTPUT(double, hi);
    PER_OUTPUT(const char *, clause);
    PER_OUTPUT(int64_t, rule);
} Intervals;

static inline Interval interval_at(const Intervals *all, int64_t i) {
    return (Interval){all->expected[i], all->lo[i], all->hi[i], all->clause[i], all->rule[i]};
}

static inline void put(Intervals *all, int64_t i, Interval interval) {
    all->expected[i] = interval.expected;
    all->lo[i] = interval.lo;
    all->hi[i] = interval.hi;
    all->clause[i] = interval.clause;
    all->rule[i] = interval.rule;
}

static inline assay_interval published(Interval interval) {
    return (assay_interval){interval.expected, interval.lo, interval.hi, interval.clause,
                            (int32_t)interval.rule};
}

/* Gives the intervals of a function of one or two elements. A function of one ignores y. */
typedef void (*Formula)(const assay_oracle *oracle, const double *x, const double *y, int64_t count,
                        Intervals *intervals);

/* Defines the Formula `name`, whose interval i is an expression of `oracle`, x[i] and y[i]. */
#define FORMULA(name, expression)                                                                  \
    static STAGE void name(const assay_oracle *shared, const double *x, const double *y,           \
                           int64_t count, Intervals *intervals) {                                  \
        const assay_oracle *oracle = LOCAL(shared);                                                \
        (void)y;                                                                                   \
        FOR_EACH(i, count) {                                                                       \
            put(intervals, i, expression);                                                         \
        }                                                                                          \
    }

/* These define the Formula each_FUNCTION. */
#define UNARY(function) FORMULA(each_##function, function(oracle, x[i]))
#define BINARY(function) FORMULA(each_##function, function(oracle, x[i], y[i]))
#define ON_INTEGERS(function)                                                                      \
    FORMULA(each_##function, function(oracle, (int64_t)x[i], (int64_t)y[i]))

#endif
