#include "reference/families.h"

const assay_family assay_normalization_family = {"normalization", 0, NULL,
                                                 (const assay_operator[]){{0}}};
