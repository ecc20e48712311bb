#include "reference/bound.h"

/* The values that an input may act as (NUM-5): itself, and the ends of its range if flushable. */
static int32_t stand_ins(const assay_oracle *oracle, double input,
                         double values[ASSAY_RESTRICT_STATIC(3)]) {
    values[0] = input;
    values[1] = copysign(0, input);
    values[2] = copysign(oracle->subnormal_below, input);
    return is_flushable(oracle, input) ? 3 : 1;
}

static void admit_stand_ins(const assay_oracle *oracle, RealFunction function, double x, double y,
                            assay_interval *interval) {
    double xs[3];
    double ys[3];
    const int32_t x_count = stand_ins(oracle, x, xs);
    const int32_t y_count = stand_ins(oracle, y, ys);
    for (int32_t i = 0; i < x_count; i++) {
        for (int32_t j = 0; j < y_count; j++) {
            const assay_interval other = function(oracle, xs[i], ys[j]);
            admit(interval, isnan(other.expected) ? anything(NAN, NULL) : other);
            /* A comparison reads it as zero, and the branch for zero passes its bits on. */
            if (i == 1 && other.expected == 0 && fabs(x) < 0x1p-126) {
                admit(interval, exactly(x, NULL));
            }
        }
    }
}

static assay_interval apply_as_given(const assay_oracle *oracle, RealFunction function, double x,
                                     double y) {
    assay_interval interval = function(oracle, x, y);
    if (ASSAY_UNLIKELY(!isfinite(x) || !isfinite(y))) {
        return from_special(oracle, interval);
    }
    if (ASSAY_UNLIKELY(is_flushable(oracle, x) || is_flushable(oracle, y))) {
        admit_stand_ins(oracle, function, x, y, &interval);
        interval.clause = "NUM-5";
    }
    return interval;
}

/* NUM-8: either input, or both, may be rounded first. */
static void admit_held_inputs(const assay_oracle *oracle, RealFunction function, double x, double y,
                              assay_interval *interval) {
    const double xs[2] = {x, held_input(oracle, x)};
    const double ys[2] = {y, held_input(oracle, y)};
    for (int32_t i = 1; i < 4; i++) {
        const assay_interval other = apply_as_given(oracle, function, xs[i % 2], ys[i / 2]);
        const bool alike = !isnan(other.expected) == !isnan(interval->expected);
        admit(interval, alike ? other : anything(NAN, NULL));
    }
}

assay_interval assay_apply(const assay_oracle *oracle, RealFunction function, double x, double y) {
    assay_interval interval = apply_as_given(oracle, function, x, y);
    if (ASSAY_UNLIKELY(oracle->narrows_inputs)) {
        if (input_overflows(oracle, x) || input_overflows(oracle, y)) {
            return anything(interval.expected, "NUM-8");
        }
        admit_held_inputs(oracle, function, x, y, &interval);
    }
    return interval;
}

/* NUM-8: an end of a real interval on its way through a narrow accumulator. One of the output's own
 * type rounds only the limits, as in settle_end. */
static double held_end(const assay_oracle *oracle, double end) {
    const int32_t type = accumulator_type(oracle);
    const double clamped =
        limit(end, assay_round_to(type, oracle->clamp[0]), assay_round_to(type, oracle->clamp[1]));
    return type == oracle->problem.out.type
               ? clamped
               : assay_round_to(oracle->problem.out.type, assay_round_to(type, clamped));
}

/* An end is left as it is where the output keeps every bit of the accumulator: rounding it would
 * only admit values beyond the bound. */
static double settle_end(const assay_oracle *oracle, double end, bool exact) {
    const bool narrows = oracle->output->unit > oracle->accumulator->unit;
    const bool rounds = exact || narrows || fabs(end) > oracle->output->highest;
    return rounds ? assay_round_to(oracle->problem.out.type, end) : end;
}

assay_interval assay_settle_float(const assay_oracle *oracle, assay_interval real) {
    const double clamped = limit(real.expected, oracle->clamp[0], oracle->clamp[1]);
    const double expected = assay_round_to(oracle->problem.out.type, clamped);
    if (real.rule == ASSAY_RULE_ANY) {
        return anything(expected, real.clause);
    }
    if (isnan(expected)) {
        return (assay_interval){NAN, NAN, NAN, real.clause, ASSAY_RULE_NAN};
    }
    const double min_normal = greater(oracle->output->min_normal, oracle->accumulator->min_normal);
    if (!oracle->strict && real.lo < min_normal && real.hi > -min_normal) {
        admit(&real, exactly(0, NULL));
    }
    const double lo = limit(real.lo, oracle->clamp[0], oracle->clamp[1]);
    const double hi = limit(real.hi, oracle->clamp[0], oracle->clamp[1]);
    assay_interval settled = exactly(expected, clamped == real.expected ? real.clause : "NUM-7");
    settled.lo = lesser(expected, settle_end(oracle, lo, lo == hi));
    settled.hi = greater(expected, settle_end(oracle, hi, lo == hi));
    if (ASSAY_UNLIKELY(accumulator_type(oracle) != ASSAY_F32)) {
        settled.lo = lesser(settled.lo, held_end(oracle, real.lo));
        settled.hi = greater(settled.hi, held_end(oracle, real.hi));
    }
    return settled;
}

Sum assay_sum_of_values(const assay_oracle *oracle, double value, double magnitude,
                        const Profile *values) {
    return (Sum){
        .value = value,
        .magnitude = magnitude,
        .terms = values->nonzero,
        .grain = values->grain,
        .flushed = values->flushable * oracle->subnormal_below,
        .ceiling = values->special ? values->nonzero * values->largest : magnitude,
        .special = values->special > 0,
    };
}

/* NUM-8: what the factors on one side can lose to the accumulator's subnormals, times the others.
 * At `core` they are flushable, which allows more. */
static double lost_to_narrowing(const assay_oracle *oracle, const Profile *own,
                                const Profile *other) {
    const assay_format *format = oracle->accumulator;
    const bool loses = oracle->strict && oracle->narrows_inputs &&
                       own->grain < 2 * format->unit * format->min_normal;
    return loses ? own->nonzero * underflow_error(oracle) * other->largest : 0;
}

Sum assay_sum_of_products(const assay_oracle *oracle, double value, double magnitude,
                          const Profile *x, const Profile *w) {
    const double tiny = oracle->subnormal_below;
    const double terms = lesser(x->nonzero, w->nonzero);
    const bool special = x->special + w->special > 0;
    const bool fits = greater(x->largest, w->largest) <= oracle->accumulator->highest;
    const bool narrowed =
        oracle->accumulator->unit > assay_format_of(oracle->problem.in[0].type)->unit;
    return (Sum){
        .value = value,
        .magnitude = magnitude,
        .terms = terms,
        .roundings = narrowed ? 2 : 0,
        .grain = x->grain * w->grain,
        .flushed = tiny * (x->flushable * greater(w->largest, tiny) +
                           w->flushable * greater(x->largest, tiny)) +
                   lost_to_narrowing(oracle, x, w) + lost_to_narrowing(oracle, w, x),
        .ceiling = fits ? (special ? terms * x->largest * w->largest : magnitude) : INFINITY,
        .special = special,
    };
}

void assay_sum_add(const assay_oracle *oracle, Sum *sum, double term) {
    sum->value += term;
    sum->magnitude += fabs(term);
    sum->terms += term != 0;
    sum->grain = lesser(sum->grain, grain_of(term));
    sum->flushed += is_flushable(oracle, term) ? oracle->subnormal_below : 0;
    sum->ceiling += isfinite(term) ? fabs(term) : 0;
    sum->special |= !isfinite(term);
}

assay_interval assay_sum_interval(const assay_oracle *oracle, const Sum *sum, const char *clause) {
    const assay_format *accumulator = oracle->accumulator;
    const double n = sum->terms + sum->roundings;
    /* The second unit is for the reference's own sum, in double. */
    const double relative = gamma_of(n, accumulator->unit + 0x1p-53);
    const bool exact =
        sum->grain >= accumulator->min_normal && sum->magnitude * accumulator->unit <= sum->grain;
    if (!(sum->ceiling * (exact ? 1 : 1 + relative) <= accumulator->highest)) {
        return anything(sum->value, "NUM-6");
    }
    if (sum->special) {
        return from_special(oracle, exactly(sum->value, clause));
    }
    if (exact && sum->flushed == 0) {
        return exactly(sum->value, clause);
    }
    const double error = relative * (sum->magnitude + sum->flushed) + sum->flushed +
                         sum->terms * underflow_error(oracle);
    return around(sum->value, error, clause);
}
