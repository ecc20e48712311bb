/* The method of relu and its bounded kinds. */
#ifndef REFERENCE_LIMITERS_H
#define REFERENCE_LIMITERS_H

#include "reference/method.h"

typedef struct {
    bool has_min; /* otherwise the lower limit is 0 */
    bool has_max; /* otherwise the upper limit is `fixed_max` */
    double fixed_max;
} Limiter;

extern const assay_method assay_limiter_method;

#endif
