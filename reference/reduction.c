#include "reference/families.h"

const assay_family assay_reduction_family = {"reduction", 0, NULL, (const assay_operator[]){{0}}};
