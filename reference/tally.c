/* Adding elements to aggregates. */
#include "reference/aggregate.h"

void assay_aggregates_start(Aggregates *all, int64_t start, int64_t count, double size,
                            const char *clause) {
    FOR_EACH(i, count) {
        all->maximum[start + i] = -INFINITY;
        all->sum[start + i] = 0;
        all->magnitude[start + i] = 0;
        all->squares[start + i] = 0;
        all->count[start + i] = size;
        all->clause[start + i] = clause;
        put_profile(all->profiles, BATCH, start + i, EMPTY_PROFILE);
    }
}

static void add_value(Aggregates *all, int64_t i, double x) {
    all->maximum[i] = pick(isnan(x), x, greater(all->maximum[i], x));
    all->sum[i] += x;
    all->magnitude[i] += fabs(x);
    all->squares[i] += x * x;
}

STAGE void assay_aggregate_each(const assay_oracle *shared, Aggregates *all, int64_t start,
                                const double *x, int64_t count) {
    const assay_oracle *oracle = LOCAL(shared);
    FOR_EACH(i, count) {
        add_value(all, start + i, x[i]);
        profile_add_at(oracle, all->profiles, BATCH, start + i, x[i]);
    }
}

STAGE void assay_aggregate_all(const assay_oracle *shared, Aggregates *restrict all, int64_t i,
                               const double *restrict x, int64_t count) {
    for (int64_t k = 0; k < count; k++) {
        add_value(all, i, x[k]);
    }
    Profile profile = profile_at(all->profiles, BATCH, i);
    profile_add_all(LOCAL(shared), &profile, x, count);
    put_profile(all->profiles, BATCH, i, profile);
}
