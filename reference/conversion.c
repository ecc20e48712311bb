#include "reference/families.h"

const assay_family assay_conversion_family = {"conversion", 0, NULL, (const assay_operator[]){{0}}};
