#include "reference/bound.h"

/* Stands for the second input of a function that has none. */
static const double no_input[BATCH];

typedef struct {
    int64_t special;
    int64_t flushable;
} Oddities;

static STAGE Oddities count_oddities(const assay_oracle *shared, const double *inputs,
                                     int64_t count) {
    const assay_oracle *oracle = LOCAL(shared);
    Oddities found = {0, 0};
    for (int64_t i = 0; i < count; i++) {
        found.special += !isfinite(inputs[i]);
        found.flushable += is_flushable(oracle, inputs[i]);
    }
    return found;
}

/* What an input may act as (NUM-5): itself, and the ends of its range if it is flushable. */
enum {
    ITSELF,
    ZERO,
    SMALLEST_NORMAL,
    STAND_IN_COUNT
};

static STAGE void stand_in(const assay_oracle *shared, int32_t kind, const double *inputs,
                           int64_t count, double *values) {
    const assay_oracle *oracle = LOCAL(shared);
    const double end = kind == ZERO ? 0 : oracle->subnormal_below;
    FOR_EACH(i, count) {
        const double input = inputs[i];
        values[i] = kind != ITSELF && is_flushable(oracle, input) ? copysign(end, input) : input;
    }
}

static inline Interval with_stand_in(const assay_oracle *oracle, Interval interval, Interval other,
                                     bool x_as_zero, double x, double y) {
    if (!isfinite(x) || !isfinite(y) || !(is_flushable(oracle, x) || is_flushable(oracle, y))) {
        return interval;
    }
    admit(&interval, isnan(other.expected) ? anything(NAN, NULL) : other);
    /* A comparison reads it as zero, and the branch for zero passes its bits on. */
    if (x_as_zero && other.expected == 0 && x != 0 && fabs(x) < 0x1p-126) {
        admit(&interval, exactly(x, NULL));
    }
    interval.clause = "NUM-5";
    return interval;
}

static STAGE void admit_stand_ins(const assay_oracle *shared, Formula formula, const double *x,
                                  int32_t x_kind, const double *y, int32_t y_kind, int64_t count,
                                  Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    PER_OUTPUT(double, xs) = {0};
    PER_OUTPUT(double, ys) = {0};
    Intervals others;
    stand_in(shared, x_kind, x, count, xs);
    stand_in(shared, y_kind, y, count, ys);
    formula(shared, xs, ys, count, &others);
    FOR_EACH(i, count) {
        put(intervals, i,
            with_stand_in(oracle, interval_at(intervals, i), interval_at(&others, i),
                          x_kind == ZERO, x[i], y[i]));
    }
}

static STAGE void mark_specials(const assay_oracle *shared, const double *x, const double *y,
                                int64_t count, Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    FOR_EACH(i, count) {
        const Interval interval = interval_at(intervals, i);
        const bool finite = isfinite(fabs(x[i]) + fabs(y[i]));
        put(intervals, i, either(finite, interval, from_special(oracle, interval)));
    }
}

static void apply_as_given(const assay_oracle *oracle, Formula formula, const double *x,
                           const double *y, int64_t count, Intervals *intervals) {
    formula(oracle, x, y, count, intervals);
    const Oddities in_x = count_oddities(oracle, x, count);
    const Oddities in_y = count_oddities(oracle, y, y == no_input ? 0 : count);
    if (in_x.special || in_y.special) {
        mark_specials(oracle, x, y, count, intervals);
    }
    const int32_t x_kinds = in_x.flushable ? STAND_IN_COUNT : 1;
    const int32_t y_kinds = in_y.flushable ? STAND_IN_COUNT : 1;
    for (int32_t i = 0; (in_x.flushable || in_y.flushable) && i < x_kinds * y_kinds; i++) {
        admit_stand_ins(oracle, formula, x, i / y_kinds, y, i % y_kinds, count, intervals);
    }
}

/* NUM-8: either input, or both, may be rounded first. */
static void admit_held_inputs(const assay_oracle *oracle, Formula formula, const double *x,
                              const double *y, int64_t count, Intervals *intervals) {
    PER_OUTPUT(double, held_x) = {0};
    PER_OUTPUT(double, held_y) = {0};
    for (int64_t i = 0; i < count; i++) {
        held_x[i] = held_input(oracle, x[i]);
        held_y[i] = held_input(oracle, y[i]);
    }
    for (int32_t held = 1; held < (y == no_input ? 2 : 4); held++) {
        Intervals others;
        apply_as_given(oracle, formula, held % 2 ? held_x : x, held / 2 ? held_y : y, count,
                       &others);
        for (int64_t i = 0; i < count; i++) {
            Interval interval = interval_at(intervals, i);
            const bool alike = !isnan(others.expected[i]) == !isnan(interval.expected);
            admit(&interval, alike ? interval_at(&others, i) : anything(NAN, NULL));
            const bool lost = input_overflows(oracle, x[i]) || input_overflows(oracle, y[i]);
            put(intervals, i, lost ? anything(interval.expected, "NUM-8") : interval);
        }
    }
}

void assay_apply(const assay_oracle *oracle, Formula formula, const double *x, const double *y,
                 int64_t count, Intervals *intervals) {
    apply_as_given(oracle, formula, x, y ? y : no_input, count, intervals);
    if (oracle->narrows_inputs) {
        admit_held_inputs(oracle, formula, x, y ? y : no_input, count, intervals);
    }
}

/* NUM-8: an end of a real interval on its way through a narrow accumulator. One of the output's own
 * type rounds only the limits, as in settle_end. */
static double held_end(const assay_oracle *oracle, double end) {
    const assay_format *held = &oracle->accumulator;
    const double clamped =
        limit(end, round_to_float(held, oracle->clamp[0]), round_to_float(held, oracle->clamp[1]));
    return held->unit == oracle->output.unit
               ? clamped
               : round_to_float(&oracle->output, round_to_float(held, clamped));
}

/* An end is left as it is where the output keeps every bit of the accumulator: rounding it would
 * only admit values beyond the bound. */
static double settle_end(const assay_oracle *oracle, double end, bool exact) {
    const bool narrows = oracle->output.unit > oracle->accumulator.unit;
    const double rounded = round_to_float(&oracle->output, end);
    const double kept = exact ? rounded : end;
    return pick(narrows, rounded, fabs(end) > oracle->output.highest ? rounded : kept);
}

static Interval settle_float(const assay_oracle *oracle, Interval real) {
    const double clamped = limit(real.expected, oracle->clamp[0], oracle->clamp[1]);
    const double expected = round_to_float(&oracle->output, clamped);
    const double min_normal = greater(oracle->output.min_normal, oracle->accumulator.min_normal);
    const double flushed_below = pick(oracle->strict, -INFINITY, min_normal);
    /* An end that is nearer to zero than that, on its own side of zero, moves there. */
    const double real_lo = ((real.lo < flushed_below) & (real.lo > 0)) ? 0 : real.lo;
    const double real_hi = ((real.hi > -flushed_below) & (real.hi < 0)) ? 0 : real.hi;
    const double lo = limit(real_lo, oracle->clamp[0], oracle->clamp[1]);
    const double hi = limit(real_hi, oracle->clamp[0], oracle->clamp[1]);
    Interval settled =
        exactly(expected, islessgreater(clamped, real.expected) ? "NUM-7" : real.clause);
    settled.lo = lesser(expected, settle_end(oracle, lo, lo == hi));
    settled.hi = greater(expected, settle_end(oracle, hi, lo == hi));
    if (accumulates_narrowly(oracle)) {
        settled.lo = lesser(settled.lo, held_end(oracle, real_lo));
        settled.hi = greater(settled.hi, held_end(oracle, real_hi));
    }
    settled.rule = isnan(expected) ? ASSAY_RULE_NAN : ASSAY_RULE_WITHIN;
    return either(real.rule == ASSAY_RULE_ANY, anything(expected, real.clause), settled);
}

/* With formats and limits that are constants, the compiler drops all that concerns other ones. */
static ASSAY_INLINE void settle_from_binary32(const assay_oracle *shared, assay_format output,
                                              const double *clamp, int64_t count,
                                              Intervals *intervals) {
    const assay_oracle oracle = {.strict = shared->strict,
                                 .output = output,
                                 .accumulator = BINARY32,
                                 .clamp = {clamp[0], clamp[1]}};
    FOR_EACH(i, count) {
        put(intervals, i, settle_float(&oracle, interval_at(intervals, i)));
    }
}

static STAGE void settle_to_binary32(const assay_oracle *oracle, int64_t count,
                                     Intervals *intervals) {
    static const double open[] = {-INFINITY, INFINITY};
    if (oracle->clamp[0] == open[0] && oracle->clamp[1] == open[1]) {
        settle_from_binary32(oracle, (assay_format)BINARY32, open, count, intervals);
    } else {
        settle_from_binary32(oracle, (assay_format)BINARY32, oracle->clamp, count, intervals);
    }
}

static STAGE void settle_to_narrow(const assay_oracle *oracle, int64_t count,
                                   Intervals *intervals) {
    settle_from_binary32(oracle, oracle->output, oracle->clamp, count, intervals);
}

static STAGE void settle_from_narrow(const assay_oracle *shared, int64_t count,
                                     Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    FOR_EACH(i, count) {
        put(intervals, i, settle_float(oracle, interval_at(intervals, i)));
    }
}

void assay_settle_floats(const assay_oracle *oracle, int64_t count, Intervals *intervals) {
    if (accumulates_narrowly(oracle)) {
        settle_from_narrow(oracle, count, intervals);
    } else if (oracle->problem.out.type == ASSAY_F32) {
        settle_to_binary32(oracle, count, intervals);
    } else {
        settle_to_narrow(oracle, count, intervals);
    }
}
