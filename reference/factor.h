/* Multiplying by a parameter or a scale, which is a binary32 whatever the tensors' types are. */
#ifndef REFERENCE_FACTOR_H
#define REFERENCE_FACTOR_H

#include "reference/bound.h"

/* NUM-1. The operands and the product may pass through the accumulator, so a narrower output may be
 * rounded twice even at `strict`. */
static inline assay_interval times_factor(const assay_oracle *oracle, double factor, double x,
                                          const char *clause) {
    const int32_t type = accumulator_type(oracle);
    const double held = assay_round_to(type, factor) * assay_round_to(type, x);
    assay_interval interval = one_operation(oracle, factor * x, clause);
    admit(&interval, exactly(assay_round_to(type, held), NULL));
    return interval;
}

#endif
