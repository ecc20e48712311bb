/* Taking aggregates to the output. */
#include "reference/aggregate.h"

/* Defines the SettleAggregates each_FUNCTION from a function of `oracle`, `all` and an index. */
#define OF_AGGREGATE(function)                                                                     \
    static STAGE void each_##function(const assay_oracle *shared, const Aggregates *all,           \
                                      int64_t count, Intervals *intervals) {                       \
        const assay_oracle *oracle = LOCAL(shared);                                                \
        FOR_EACH(i, count) {                                                                       \
            put(intervals, i, function(oracle, all, i));                                           \
        }                                                                                          \
    }

static double zero_magnitude(const assay_oracle *oracle) {
    return fabs((double)oracle->problem.in[0].quantization.zero);
}

/* In some order, a partial sum is that of all the positive terms, or of all the negative ones. */
static Interval unless_overflowing(const Aggregates *all, int64_t i, Interval interval) {
    const double positive = (all->sum[i] + all->magnitude[i]) / 2;
    const double negative = (all->sum[i] - all->magnitude[i]) / 2;
    const bool fits = positive <= INT32_MAX && negative >= INT32_MIN;
    return fits ? interval : anything(interval.expected, "NUM-6");
}

static Interval rescaled(const assay_oracle *oracle, double codes, double count,
                         bool may_round_twice, const char *clause) {
    const Rescale rescale =
        rescale_between(&oracle->problem.in[0], &oracle->problem.out, may_round_twice);
    return settle_scaled(oracle, codes, count * zero_magnitude(oracle), rescale, clause);
}

static Sum sum_at(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    const Profile profile = profile_at(all->profiles, BATCH, i);
    return sum_of_values(oracle, all->sum[i], all->magnitude[i], &profile);
}

static Interval sum_of_floats(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    const Sum sum = sum_at(oracle, all, i);
    return sum_interval(oracle, &sum, all->clause[i]);
}
OF_AGGREGATE(sum_of_floats)

static Interval sum_of_codes(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    return unless_overflowing(all, i,
                              rescaled(oracle, all->sum[i], all->count[i], true, all->clause[i]));
}
OF_AGGREGATE(sum_of_codes)

static Interval sum_of_integers(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    return unless_overflowing(
        all, i, exactly(round_to_integer(&oracle->output, all->sum[i]), all->clause[i]));
}
OF_AGGREGATE(sum_of_integers)

/* `of_floats` gives real intervals, and `of_integers` the outputs. */
static void settle_by_type(SettleAggregates of_floats, SettleAggregates of_integers,
                           const assay_oracle *oracle, const Aggregates *all, int64_t count,
                           Intervals *intervals) {
    if (assay_type_is_float(oracle->problem.out.type)) {
        of_floats(oracle, all, count, intervals);
        assay_settle_floats(oracle, count, intervals);
    } else {
        of_integers(oracle, all, count, intervals);
    }
}

void assay_settle_sums(const assay_oracle *oracle, const Aggregates *all, int64_t count,
                       Intervals *intervals) {
    settle_by_type(each_sum_of_floats, oracle->quantized ? each_sum_of_codes : each_sum_of_integers,
                   oracle, all, count, intervals);
}

static Interval mean_of_codes(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    const double sum = all->sum[i];
    const double count = greater(all->count[i], 1);
    const float from = oracle->problem.in[0].quantization.scale;
    const float to = oracle->problem.out.quantization.scale;
    const double ratio = (double)from / to;
    const double zero = zero_magnitude(oracle);
    const Rescale rescale = rescale_by(ratio / count, from / (to * (float)count), false);
    Interval once = settle_scaled(oracle, sum, zero * count, rescale, all->clause[i]);
    /* Rounding to an input code first. Where a tie is near, that may be either neighbour. */
    const double reach = 0.5 + FLOAT_EVALUATION * (fabs(sum / count) + zero);
    Interval twice = exactly(ceil(sum / count - reach) * ratio, NULL);
    twice.hi = floor(sum / count + reach) * ratio;
    admit(&once, settle_code(oracle, once.expected, twice, zero * ratio));
    return unless_overflowing(all, i, once);
}
OF_AGGREGATE(mean_of_codes)

/* POOL-6: the real interval of a sum's mean. */
static Interval mean_interval(const assay_oracle *oracle, Sum sum, double divisor,
                              const char *clause) {
    sum.roundings += 6;
    sum.grain = 0;
    const Interval total = sum_interval(oracle, &sum, clause);
    /* Elements that are scaled before they are summed underflow after the division. */
    const double error =
        (total.hi - total.expected) / divisor + sum.terms * underflow_error(oracle);
    Interval mean = around(total.expected / divisor, error, total.clause);
    mean.rule = total.rule;
    return mean;
}

static Interval mean_of_floats(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    return mean_interval(oracle, sum_at(oracle, all, i), all->count[i], all->clause[i]);
}
OF_AGGREGATE(mean_of_floats)

void assay_settle_means(const assay_oracle *oracle, const Aggregates *all, int64_t count,
                        Intervals *intervals) {
    settle_by_type(each_mean_of_floats, each_mean_of_codes, oracle, all, count, intervals);
}

static Interval root_mean_square(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    const Profile x = profile_at(all->profiles, BATCH, i);
    Sum sum = sum_of_products(oracle, all->squares[i], all->squares[i], &x, &x);
    /* A flushable cell is multiplied by itself, never by a larger one. */
    sum.flushed = x.flushable * oracle->subnormal_below * oracle->subnormal_below;
    Interval root = mean_interval(oracle, sum, all->count[i], all->clause[i]);
    const double error = 6 * oracle->accumulator.unit;
    root.expected = sqrt(root.expected);
    root.lo = sqrt(greater(root.lo, 0)) * (1 - error);
    root.hi = sqrt(root.hi) * (1 + error);
    return root;
}
OF_AGGREGATE(root_mean_square)

void assay_settle_roots(const assay_oracle *oracle, const Aggregates *all, int64_t count,
                        Intervals *intervals) {
    each_root_mean_square(oracle, all, count, intervals);
    assay_settle_floats(oracle, count, intervals);
}

static Interval maximum_of_floats(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    const Profile profile = profile_at(all->profiles, BATCH, i);
    Interval largest = exactly(all->maximum[i], all->clause[i]);
    if (profile.flushable > 0 && fabs(largest.expected) < oracle->subnormal_below) {
        admit(&largest, around(0, oracle->subnormal_below, NULL));
    }
    return profile.special > 0 ? from_special(oracle, largest) : largest;
}
OF_AGGREGATE(maximum_of_floats)

static Interval maximum_of_codes(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    return rescaled(oracle, all->maximum[i], 1, false, all->clause[i]);
}
OF_AGGREGATE(maximum_of_codes)

static Interval maximum_of_integers(const assay_oracle *oracle, const Aggregates *all, int64_t i) {
    (void)oracle;
    return exactly(all->maximum[i], all->clause[i]);
}
OF_AGGREGATE(maximum_of_integers)

void assay_settle_maxima(const assay_oracle *oracle, const Aggregates *all, int64_t count,
                         Intervals *intervals) {
    settle_by_type(each_maximum_of_floats,
                   oracle->quantized ? each_maximum_of_codes : each_maximum_of_integers, oracle,
                   all, count, intervals);
}
