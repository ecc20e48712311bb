/* The accuracy rules for real results (NUM-1 to NUM-7). A method builds an interval in real units
 * with these, and then settles it into the output's type. */
#ifndef REFERENCE_BOUND_H
#define REFERENCE_BOUND_H

#include "reference/method.h"

/* The share of its magnitude by which a double result of the C library may be off (ACT-4). */
#define LIBM_ERROR 0x1p-48

static inline assay_interval exactly(double value, const char *clause) {
    return (assay_interval){value, value, value, clause, ASSAY_RULE_WITHIN};
}

static inline assay_interval around(double value, double error, const char *clause) {
    const double reach = isfinite(value) ? error : 0;
    return (assay_interval){value, value - reach, value + reach, clause, ASSAY_RULE_WITHIN};
}

static inline assay_interval anything(double value, const char *clause) {
    return (assay_interval){value, -INFINITY, INFINITY, clause, ASSAY_RULE_ANY};
}

/* Widens `interval` to accept what `other` does too. */
static inline void admit(assay_interval *interval, assay_interval other) {
    interval->lo = lesser(interval->lo, other.lo);
    interval->hi = greater(interval->hi, other.hi);
    interval->rule = other.rule == ASSAY_RULE_ANY ? ASSAY_RULE_ANY : interval->rule;
}

/* The relative error of n roundings with a unit roundoff. */
static inline double gamma_of(double n, double unit) {
    return n * unit < 1 ? n * unit / (1 - n * unit) : INFINITY;
}

static inline int32_t accumulator_type(const assay_oracle *oracle) {
    return oracle->declarations.accumulator ? oracle->declarations.accumulator : ASSAY_F32;
}

/* NUM-8: an input as the accumulator holds it. */
static inline double held_input(const assay_oracle *oracle, double input) {
    return oracle->narrows_inputs ? assay_round_to(accumulator_type(oracle), input) : input;
}

static inline bool input_overflows(const assay_oracle *oracle, double input) {
    return isfinite(input) && isinf(held_input(oracle, input));
}

static inline bool is_flushable(const assay_oracle *oracle, double input) {
    return input != 0 && fabs(input) < oracle->subnormal_below;
}

/* The most that an underflow can lose in one operation. */
static inline double underflow_error(const assay_oracle *oracle) {
    return oracle->accumulator->min_normal * (oracle->strict ? oracle->accumulator->unit : 1);
}

/* NUM-4: the interval of a result that depends on a NaN or an infinity. */
static inline assay_interval from_special(const assay_oracle *oracle, assay_interval ieee) {
    ieee.clause = "NUM-4";
    return oracle->strict ? ieee : anything(ieee.expected, ieee.clause);
}

/* NUM-1: the interval of one addition or multiplication. */
static inline assay_interval one_operation(const assay_oracle *oracle, double value,
                                           const char *clause) {
    const bool narrowed = oracle->accumulator->unit > oracle->output->unit;
    const double unit = oracle->strict && !narrowed ? 0 : oracle->accumulator->unit;
    return around(value, unit * fabs(value), clause);
}

/* The real interval of a function of one or two floats; a unary one ignores y. */
typedef assay_interval (*RealFunction)(const assay_oracle *oracle, double x, double y);

/* Applies a function under NUM-4, NUM-5 and NUM-8. */
assay_interval assay_apply(const assay_oracle *oracle, RealFunction function, double x, double y);

/* Takes a real interval to a float output: flushing, the fused clamp, overflow and rounding. */
assay_interval assay_settle_float(const assay_oracle *oracle, assay_interval real);

/* What the bound of a sum needs to know about its terms, or about the factors on one side. */
typedef struct {
    double grain;   /* the largest power of two that divides them all */
    double largest; /* the largest finite magnitude */
    double nonzero;
    double flushable;
    double special; /* how many are NaN or infinite */
} Profile;

#define EMPTY_PROFILE ((Profile){.grain = INFINITY})

static inline void profile_add(const assay_oracle *oracle, Profile *profile, double value) {
    const bool finite = isfinite(value);
    profile->grain = lesser(profile->grain, grain_of(value));
    profile->largest = greater(profile->largest, finite ? fabs(value) : 0);
    profile->nonzero += value != 0;
    profile->flushable += is_flushable(oracle, value);
    profile->special += !finite;
}

typedef struct {
    double value;
    double magnitude; /* the sum of the terms' magnitudes */
    double terms;     /* how many are not zero, or more */
    double roundings; /* those that a term can meet besides one for each term */
    double grain;     /* a power of two that divides every term; 0 if the sum is never exact */
    double flushed;   /* the most that flushable inputs can change it */
    double ceiling;   /* at least the sum of the finite terms' magnitudes */
    bool special;     /* it depends on a NaN or an infinity */
} Sum;

/* A sum of values with that profile. */
Sum assay_sum_of_values(const assay_oracle *oracle, double value, double magnitude,
                        const Profile *values);

/* A sum of products whose factors have those profiles. */
Sum assay_sum_of_products(const assay_oracle *oracle, double value, double magnitude,
                          const Profile *x, const Profile *w);

/* Adds one more term. */
void assay_sum_add(const assay_oracle *oracle, Sum *sum, double term);

/* The real interval of a sum under NUM-2 to NUM-6. */
assay_interval assay_sum_interval(const assay_oracle *oracle, const Sum *sum, const char *clause);

#endif
