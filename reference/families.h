#ifndef REFERENCE_FAMILIES_H
#define REFERENCE_FAMILIES_H

#include "assay/operator.h"

extern const assay_family assay_activation_family;
extern const assay_family assay_elementwise_family;
extern const assay_family assay_pooling_family;
extern const assay_family assay_normalization_family;
extern const assay_family assay_linear_family;
extern const assay_family assay_conversion_family;
extern const assay_family assay_reduction_family;
extern const assay_family assay_movement_family;

#endif
