/* Judging a batch of values against their intervals. */
#include "reference/builds.h"
#include "reference/method.h"

/* What each value of a batch comes to. */
typedef struct {
    PER_OUTPUT(int64_t, wrong); /* 1 or 0 */
    PER_OUTPUT(double, error);
    PER_OUTPUT(double, share);
} Marks;

/* Gives ASSAY_RULE_KEPT the rule that it comes to. */
static void recall_prior(const assay_oracle *oracle, int64_t count, Intervals *intervals) {
    const double prior = oracle->prior;
    const int32_t known = isnan(prior) ? ASSAY_RULE_NAN : ASSAY_RULE_WITHIN;
    for (int64_t i = 0; i < count; i++) {
        if (intervals->rule[i] == ASSAY_RULE_KEPT) {
            put(intervals, i,
                (Interval){prior, prior, prior, intervals->clause[i],
                           oracle->knows_prior ? known : ASSAY_RULE_ANY});
        }
    }
}

/* Marks the wrong values, and counts them and those that are judged. */
static STAGE void mark_wrong(const assay_format *output, const Intervals *restrict intervals,
                             const double *restrict actual, int64_t count, Marks *restrict marks,
                             assay_judgement *found) {
    int64_t unjudged = 0;
    int64_t wrong = 0;
    /* Most batches hold nothing but values within their intervals. */
    int64_t plain = 0;
    for (int64_t i = 0; i < count; i++) {
        plain += is_within(interval_at(intervals, i), actual[i]);
        marks->wrong[i] = 0;
    }
    const int64_t others = plain < count ? count : 0;
    for (int64_t i = 0; i < others; i++) {
        const int64_t own = !accepts(interval_at(intervals, i), actual[i]);
        marks->wrong[i] = own;
        wrong += own;
        unjudged += intervals->rule[i] == ASSAY_RULE_ANY;
    }
    const assay_format format = *output;
    const int64_t integers = format.unit == 0 ? count : 0;
    for (int64_t i = 0; i < integers; i++) {
        const bool foreign = actual[i] != limit(rint(actual[i]), format.lowest, format.highest);
        const int64_t own =
            foreign & (intervals->rule[i] != ASSAY_RULE_ANY) & (marks->wrong[i] == 0);
        marks->wrong[i] += own;
        wrong += own;
    }
    found->judged = count - unjudged;
    found->wrong = wrong;
}

/* The unit of an error at an expected value. */
static double ulp_at(const assay_format *format, double size) {
    const double least = format->unit > 0 ? 2 * format->unit * format->min_normal : 1;
    return greater(least, 2 * format->unit * binade(size));
}

/* The distance that is a share of 1, on the side of the value. */
static double allowance(Interval interval, double actual, double ulp) {
    const double end = actual > interval.expected ? interval.hi : interval.lo;
    return lesser(DBL_MAX, greater(ulp, fabs(end - interval.expected)));
}

/* Most batches of floats add nothing to a judgement but their count. Returns how many values are judged,
 * or -1 if one may be wrong or further off than any before. An ULP is a power of two, so its product is
 * exact, and the share is lowered by more than its product can round. */
static STAGE int64_t count_if_uneventful(const assay_format *output,
                                         const Intervals *restrict intervals,
                                         const double *restrict actual, int64_t count,
                                         const assay_judgement *before) {
    const assay_format format = *output;
    const double error = before->largest.error;
    const double share = before->worst.share * (1 - 0x1p-50);
    int64_t uneventful = 0;
    int64_t unjudged = 0;
    for (int64_t i = 0; i < count; i++) {
        const Interval interval = interval_at(intervals, i);
        const double size = fabs(interval.expected);
        const double ulp = ulp_at(&format, size);
        const double record = lesser(error * ulp, share * allowance(interval, actual[i], ulp));
        const bool notable =
            (size >= format.min_normal) & (fabs(actual[i] - interval.expected) > record);
        uneventful += is_within(interval, actual[i]) & !notable;
        unjudged += interval.rule == ASSAY_RULE_ANY;
    }
    return uneventful + unjudged == count ? uneventful : -1;
}

/* Marks how far each value is off, or 0 if assay_deviation leaves it out, and finds the greatest share
 * and error. Those are never negative, so their bits are in the same order as they are. */
static STAGE void mark_errors(const assay_format *output, const Intervals *restrict intervals,
                              const double *restrict actual, int64_t count, Marks *restrict marks,
                              assay_judgement *found) {
    const assay_format format = *output;
    uint64_t share = 0;
    uint64_t error = 0;
    for (int64_t i = 0; i < count; i++) {
        const Interval interval = interval_at(intervals, i);
        const double size = fabs(interval.expected);
        const double gap = lesser(INFINITY, fabs(actual[i] - interval.expected));
        const bool measured = (interval.rule == ASSAY_RULE_WITHIN) & (size >= format.min_normal) &
                              (size < INFINITY) & ((gap < INFINITY) | (marks->wrong[i] != 0));
        const double distance = measured ? gap : 0;
        const double ulp = ulp_at(&format, size);
        marks->error[i] = distance / ulp;
        marks->share[i] = distance / allowance(interval, actual[i], ulp);
        share = bits_of(marks->share[i]) > share ? bits_of(marks->share[i]) : share;
        error = bits_of(marks->error[i]) > error ? bits_of(marks->error[i]) : error;
    }
    found->worst.share = from_bits(share);
    found->largest.error = from_bits(error);
}

/* The first wrong value from `start` in the direction of `step`. There is one. */
static int64_t next_wrong(const Marks *marks, int64_t start, int64_t step) {
    while (!marks->wrong[start]) {
        start += step;
    }
    return start;
}

/* The first element with the greatest of some sizes, or none if that falls short of an earlier one. */
static assay_deviation deviation(double greatest, const double *sizes, double earlier,
                                 const Marks *marks, const Intervals *intervals, int64_t first,
                                 const double *actual) {
    if (greatest == 0 || greatest < earlier) {
        return (assay_deviation){0};
    }
    int64_t i = 0;
    /* NOLINTNEXTLINE(clang-analyzer-core.*): the whole batch has been filled. */
    while (sizes[i] != greatest) {
        i++;
    }
    return (assay_deviation){marks->error[i], marks->share[i], first + i, actual[i],
                             intervals->expected[i]};
}

static void judge(const assay_oracle *oracle, int64_t first, int64_t count, const double *actual,
                  assay_judgement *judgement) {
    Intervals intervals;
    Marks marks;
    oracle->op->method->evaluate(oracle, first, count, &intervals);
    if (oracle->op->method->keeps) {
        recall_prior(oracle, count, &intervals);
    }
    /* Among equal errors the first is kept, so a batch that lies before that one is measured. */
    if (oracle->output.unit > 0 && first > judgement->largest.index) {
        const int64_t judged =
            count_if_uneventful(&oracle->output, &intervals, actual, count, judgement);
        if (judged >= 0) {
            judgement->judged += judged;
            return;
        }
    }
    assay_judgement found = {0};
    mark_wrong(&oracle->output, &intervals, actual, count, &marks, &found);
    mark_errors(&oracle->output, &intervals, actual, count, &marks, &found);
    if (found.wrong) {
        const int64_t i = next_wrong(&marks, 0, 1);
        found.index = first + i;
        found.got = actual[i];
        found.interval = published(interval_at(&intervals, i));
        found.last_index = first + next_wrong(&marks, count - 1, -1);
    }
    found.worst = deviation(found.worst.share, marks.share, judgement->worst.share, &marks,
                            &intervals, first, actual);
    found.largest = deviation(found.largest.error, marks.error, judgement->largest.error, &marks,
                              &intervals, first, actual);
    assay_judgement_merge(judgement, &found);
}

const Build assay_build = {assay_operator_named, judge};
