/* The accuracy rules for real results (NUM-1 to NUM-7). A method builds an interval in real units
 * with these, and then settles it into the output's type. */
#ifndef REFERENCE_BOUND_H
#define REFERENCE_BOUND_H

#include "reference/functions.h"
#include "reference/method.h"

/* The share of its magnitude by which a double result of the C library may be off (ACT-4). */
#define LIBM_ERROR 0x1p-48

static inline Interval exactly(double value, const char *clause) {
    return (Interval){value, value, value, clause, ASSAY_RULE_WITHIN};
}

static inline Interval around(double value, double error, const char *clause) {
    const double reach = isfinite(value) ? error : 0;
    return (Interval){value, value - reach, value + reach, clause, ASSAY_RULE_WITHIN};
}

static inline Interval anything(double value, const char *clause) {
    return (Interval){value, -INFINITY, INFINITY, clause, ASSAY_RULE_ANY};
}

/* `condition ? a : b`, with both made first. Vector code makes both anyway, and is simpler and faster if
 * neither is made under a condition. */
static inline Interval either(bool condition, Interval a, Interval b) {
    return condition ? a : b;
}

/* `interval`, widened to accept what `other` does too. */
static inline Interval admitting(Interval interval, Interval other) {
    interval.lo = lesser(interval.lo, other.lo);
    interval.hi = greater(interval.hi, other.hi);
    interval.rule = other.rule == ASSAY_RULE_ANY ? ASSAY_RULE_ANY : interval.rule;
    return interval;
}

static inline void admit(Interval *interval, Interval other) {
    *interval = admitting(*interval, other);
}

/* The relative error of n roundings with a unit roundoff. */
static inline double gamma_of(double n, double unit) {
    return n * unit / greater(1 - n * unit, 0);
}

static inline bool accumulates_narrowly(const assay_oracle *oracle) {
    return oracle->accumulator.unit > 0x1p-24;
}

/* NUM-8: an input as the accumulator holds it. */
static inline double held_input(const assay_oracle *oracle, double input) {
    return pick(oracle->narrows_inputs, round_to_float(&oracle->accumulator, input), input);
}

static inline bool input_overflows(const assay_oracle *oracle, double input) {
    const double held = held_input(oracle, input);
    return (fabs(input) < INFINITY) & (fabs(held) == INFINITY);
}

static inline bool is_flushable(const assay_oracle *oracle, double input) {
    return (input != 0) & (fabs(input) < oracle->subnormal_below);
}

/* The most that an underflow can lose in one operation. */
static inline double underflow_error(const assay_oracle *oracle) {
    return oracle->accumulator.min_normal * (oracle->strict ? oracle->accumulator.unit : 1);
}

/* NUM-4: the interval of a result that depends on a NaN or an infinity. */
static inline Interval from_special(const assay_oracle *oracle, Interval ieee) {
    ieee.clause = "NUM-4";
    return oracle->strict ? ieee : anything(ieee.expected, ieee.clause);
}

/* NUM-1: the interval of one addition or multiplication. */
static inline Interval one_operation(const assay_oracle *oracle, double value, const char *clause) {
    const bool narrowed = oracle->accumulator.unit > oracle->output.unit;
    const double unit = oracle->strict && !narrowed ? 0 : oracle->accumulator.unit;
    return around(value, unit * fabs(value), clause);
}

/* Applies a formula that gives real intervals, under NUM-4, NUM-5 and NUM-8. */
void assay_apply(const assay_oracle *oracle, Formula formula, const double *x, const double *y,
                 int64_t count, Intervals *intervals);

/* Takes real intervals to a float output: flushing, the fused clamp, overflow and rounding. */
void assay_settle_floats(const assay_oracle *oracle, int64_t count, Intervals *intervals);

#endif
