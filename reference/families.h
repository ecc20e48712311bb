#ifndef REFERENCE_FAMILIES_H
#define REFERENCE_FAMILIES_H

#include "assay/operator.h"

ASSAY_PRIVATE extern const assay_family assay_activation_family;
ASSAY_PRIVATE extern const assay_family assay_elementwise_family;
ASSAY_PRIVATE extern const assay_family assay_pooling_family;
ASSAY_PRIVATE extern const assay_family assay_normalization_family;
ASSAY_PRIVATE extern const assay_family assay_linear_family;
ASSAY_PRIVATE extern const assay_family assay_conversion_family;
ASSAY_PRIVATE extern const assay_family assay_reduction_family;
ASSAY_PRIVATE extern const assay_family assay_movement_family;

#endif
