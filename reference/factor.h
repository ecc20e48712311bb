/* Multiplying by a parameter or a scale, which is a binary32 whatever the tensors' types are. */
#ifndef REFERENCE_FACTOR_H
#define REFERENCE_FACTOR_H

#include "reference/bound.h"

/* NUM-1. The operands and the product may pass through the accumulator, so a narrower output may be
 * rounded twice even at `strict`. */
static inline Interval times_factor(const assay_oracle *oracle, double factor, double x,
                                    const char *clause) {
    const assay_format *format = &oracle->accumulator;
    const double held = round_to_float(format, factor) * round_to_float(format, x);
    Interval interval = one_operation(oracle, factor * x, clause);
    admit(&interval, exactly(round_to_float(format, held), NULL));
    return interval;
}

#endif
