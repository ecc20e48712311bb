/* The accuracy rules for sums (NUM-2 and NUM-3). */
#ifndef REFERENCE_SUMS_H
#define REFERENCE_SUMS_H

#include "reference/bound.h"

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
    profile->nonzero += value != 0 ? 1.0 : 0.0;
    profile->flushable += is_flushable(oracle, value) ? 1.0 : 0.0;
    profile->special += finite ? 0.0 : 1.0;
}

/* The same for many values. Magnitudes are in the order of their bits. */
static inline void profile_add_all(const assay_oracle *oracle, Profile *profile,
                                   const double *values, int64_t count) {
    uint64_t grain = bits_of(profile->grain);
    uint64_t largest = bits_of(profile->largest);
    int64_t nonzero = 0;
    int64_t flushable = 0;
    int64_t special = 0;
    for (int64_t i = 0; i < count; i++) {
        Profile own = EMPTY_PROFILE;
        profile_add(oracle, &own, values[i]);
        grain = bits_of(own.grain) < grain ? bits_of(own.grain) : grain;
        largest = bits_of(own.largest) > largest ? bits_of(own.largest) : largest;
        nonzero += own.nonzero > 0;
        flushable += own.flushable > 0;
        special += own.special > 0;
    }
    *profile =
        (Profile){from_bits(grain), from_bits(largest), profile->nonzero + (double)nonzero,
                  profile->flushable + (double)flushable, profile->special + (double)special};
}

/* Many profiles are kept as a row of doubles for each member, `pitch` apart. */
#define PROFILE_ROWS 5

static inline Profile profile_at(const double *rows, int64_t pitch, int64_t i) {
    return (Profile){rows[i], rows[pitch + i], rows[2 * pitch + i], rows[3 * pitch + i],
                     rows[4 * pitch + i]};
}

static inline void put_profile(double *rows, int64_t pitch, int64_t i, Profile profile) {
    rows[i] = profile.grain;
    rows[pitch + i] = profile.largest;
    rows[2 * pitch + i] = profile.nonzero;
    rows[3 * pitch + i] = profile.flushable;
    rows[4 * pitch + i] = profile.special;
}

static inline void profile_add_at(const assay_oracle *oracle, double *rows, int64_t pitch,
                                  int64_t i, double value) {
    Profile profile = profile_at(rows, pitch, i);
    profile_add(oracle, &profile, value);
    put_profile(rows, pitch, i, profile);
}

typedef struct {
    double value;
    double magnitude; /* the sum of the terms' magnitudes */
    double terms;     /* how many are not zero, or more */
    double roundings; /* those that a term can meet besides one for each term */
    double grain;     /* a power of two that divides every term; 0 if the sum is never exact */
    double flushed;   /* the most that flushable inputs can change it */
    double ceiling;   /* at least the sum of the finite terms' magnitudes */
    double special;   /* above 0 if it depends on a NaN or an infinity */
} Sum;

/* A sum of values with that profile. */
static inline Sum sum_of_values(const assay_oracle *oracle, double value, double magnitude,
                                const Profile *values) {
    return (Sum){
        .value = value,
        .magnitude = magnitude,
        .terms = values->nonzero,
        .grain = values->grain,
        .flushed = values->flushable * oracle->subnormal_below,
        .ceiling = values->special > 0 ? values->nonzero * values->largest : magnitude,
        .special = values->special,
    };
}

/* NUM-8: what the factors on one side can lose to the accumulator's subnormals, times the others.
 * At `core` they are flushable, which allows more. */
static inline double lost_to_narrowing(const assay_oracle *oracle, const Profile *own,
                                       const Profile *other) {
    const assay_format *format = &oracle->accumulator;
    const bool loses = ((oracle->strict & oracle->narrows_inputs) != 0) &
                       (own->grain < 2 * format->unit * format->min_normal);
    return loses ? own->nonzero * underflow_error(oracle) * other->largest : 0;
}

/* A sum of products whose factors have those profiles. */
static inline Sum sum_of_products(const assay_oracle *oracle, double value, double magnitude,
                                  const Profile *x, const Profile *w) {
    const double tiny = oracle->subnormal_below;
    const double terms = lesser(x->nonzero, w->nonzero);
    const double special = x->special + w->special;
    const bool fits = greater(x->largest, w->largest) <= oracle->accumulator.highest;
    const bool narrowed = oracle->accumulator.unit > oracle->input.unit;
    const double most = terms * x->largest * w->largest;
    const double ceiling = special > 0 ? most : magnitude;
    return (Sum){
        .value = value,
        .magnitude = magnitude,
        .terms = terms,
        .roundings = narrowed ? 2.0 : 0.0,
        .grain = x->grain * w->grain,
        .flushed = tiny * (x->flushable * greater(w->largest, tiny) +
                           w->flushable * greater(x->largest, tiny)) +
                   lost_to_narrowing(oracle, x, w) + lost_to_narrowing(oracle, w, x),
        .ceiling = fits ? ceiling : INFINITY,
        .special = special,
    };
}

static inline void sum_add(const assay_oracle *oracle, Sum *sum, double term) {
    sum->value += term;
    sum->magnitude += fabs(term);
    sum->terms += term != 0 ? 1.0 : 0.0;
    sum->grain = lesser(sum->grain, grain_of(term));
    sum->flushed += is_flushable(oracle, term) ? oracle->subnormal_below : 0;
    sum->ceiling += isfinite(term) ? fabs(term) : 0;
    sum->special += isfinite(term) ? 0.0 : 1.0;
}

/* The real interval of a sum under NUM-2 to NUM-6. */
static inline Interval sum_interval(const assay_oracle *oracle, const Sum *sum,
                                    const char *clause) {
    const assay_format *accumulator = &oracle->accumulator;
    const double n = sum->terms + sum->roundings;
    /* The second unit is for the reference's own sum, in double. */
    const double relative = gamma_of(n, accumulator->unit + 0x1p-53);
    const bool exact = (sum->grain >= accumulator->min_normal) &
                       (sum->magnitude * accumulator->unit <= sum->grain);
    const double growth = 1 + (exact ? 0 : relative);
    const double error = relative * (sum->magnitude + sum->flushed) + sum->flushed +
                         sum->terms * underflow_error(oracle);
    const Interval point = exactly(sum->value, clause);
    const Interval finite =
        either(exact & (sum->flushed == 0), point, around(sum->value, error, clause));
    const Interval fitting = either(sum->special > 0, from_special(oracle, point), finite);
    return either(sum->ceiling * growth <= accumulator->highest, fitting,
                  anything(sum->value, "NUM-6"));
}

#endif
