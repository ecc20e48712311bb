#include "reference/aggregate.h"

static double zero_magnitude(const assay_oracle *oracle) {
    return fabs((double)oracle->problem.in[0].quantization.zero);
}

/* In some order, a partial sum is that of all the positive terms, or of all the negative ones. */
static assay_interval unless_overflowing(const Aggregate *all, assay_interval interval) {
    const bool fits = (all->sum + all->magnitude) / 2 <= INT32_MAX &&
                      (all->sum - all->magnitude) / 2 >= INT32_MIN;
    return fits ? interval : anything(interval.expected, "NUM-6");
}

static assay_interval rescaled(const assay_oracle *oracle, double codes, double count,
                               bool may_round_twice, const char *clause) {
    const Rescale rescale =
        assay_rescale_between(&oracle->problem.in[0], &oracle->problem.out, may_round_twice);
    return assay_settle_scaled(oracle, codes, count * zero_magnitude(oracle), &rescale, clause);
}

assay_interval assay_aggregate_sum(const assay_oracle *oracle, const Aggregate *all, double count,
                                   const char *clause) {
    const int32_t type = oracle->problem.out.type;
    if (assay_type_is_float(type)) {
        const Sum sum = assay_sum_of_values(oracle, all->sum, all->magnitude, &all->profile);
        return assay_settle_float(oracle, assay_sum_interval(oracle, &sum, clause));
    }
    return unless_overflowing(all, oracle->quantized
                                       ? rescaled(oracle, all->sum, count, true, clause)
                                       : exactly(assay_round_to(type, all->sum), clause));
}

static assay_interval mean_of_codes(const assay_oracle *oracle, double sum, double count,
                                    const char *clause) {
    const float from = oracle->problem.in[0].quantization.scale;
    const float to = oracle->problem.out.quantization.scale;
    const double ratio = (double)from / to;
    const double zero = zero_magnitude(oracle);
    const Rescale rescale = assay_rescale(ratio / count, from / (to * (float)count), false);
    assay_interval once = assay_settle_scaled(oracle, sum, zero * count, &rescale, clause);
    /* Rounding to an input code first. Where a tie is near, that may be either neighbour. */
    const double reach = 0.5 + FLOAT_EVALUATION * (fabs(sum / count) + zero);
    assay_interval twice = exactly(ceil(sum / count - reach) * ratio, NULL);
    twice.hi = floor(sum / count + reach) * ratio;
    admit(&once, assay_settle_code(oracle, once.expected, twice, zero * ratio));
    return once;
}

assay_interval assay_mean_interval(const assay_oracle *oracle, Sum sum, double divisor,
                                   const char *clause) {
    sum.roundings += 6;
    sum.grain = 0;
    const assay_interval total = assay_sum_interval(oracle, &sum, clause);
    /* Elements that are scaled before they are summed underflow after the division. */
    const double error =
        (total.hi - total.expected) / divisor + sum.terms * underflow_error(oracle);
    assay_interval mean = around(total.expected / divisor, error, total.clause);
    mean.rule = total.rule;
    return mean;
}

assay_interval assay_aggregate_mean(const assay_oracle *oracle, const Aggregate *all, double count,
                                    const char *clause) {
    if (oracle->quantized) {
        return unless_overflowing(all, mean_of_codes(oracle, all->sum, count, clause));
    }
    const Sum sum = assay_sum_of_values(oracle, all->sum, all->magnitude, &all->profile);
    return assay_settle_float(oracle, assay_mean_interval(oracle, sum, count, clause));
}

assay_interval assay_aggregate_maximum(const assay_oracle *oracle, const Aggregate *all,
                                       double count, const char *clause) {
    (void)count;
    if (oracle->quantized) {
        return rescaled(oracle, all->maximum, 1, false, clause);
    }
    assay_interval largest = exactly(all->maximum, clause);
    if (!assay_type_is_float(oracle->problem.out.type)) {
        return largest;
    }
    if (all->profile.flushable && fabs(all->maximum) < oracle->subnormal_below) {
        admit(&largest, around(0, oracle->subnormal_below, NULL));
    }
    return assay_settle_float(oracle,
                              all->profile.special ? from_special(oracle, largest) : largest);
}
