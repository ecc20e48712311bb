#ifndef REFERENCE_FAMILIES_H
#define REFERENCE_FAMILIES_H

#include "assay/operator.h"

extern const assay_family assay_activation_family;
extern const assay_family assay_elementwise_family;
extern const assay_family assay_pooling_family;
extern const assay_family assay_linear_family;

#endif
