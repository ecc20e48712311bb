#include "reference/families.h"

const assay_family assay_movement_family = {"movement", 0, NULL, (const assay_operator[]){{0}}};
