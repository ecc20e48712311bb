/* The operator table: every family's rows, one after another. */
#include <string.h>

#include "reference/families.h"

static const assay_family *const families[] = {
    &assay_activation_family,    &assay_elementwise_family, &assay_pooling_family,
    &assay_normalization_family, &assay_linear_family,      &assay_conversion_family,
    &assay_reduction_family,     &assay_movement_family,
};

/* The operator at a position or with a name, whichever comes first. */
static const assay_operator *find(int32_t position, const char *name) {
    for (size_t i = 0; i < ASSAY_COUNT_OF(families); i++) {
        for (const assay_operator *op = families[i]->operators; op->name; op++) {
            if (position-- == 0 || strcmp(op->name, name) == 0) {
                return op;
            }
        }
    }
    return NULL;
}

const assay_operator *assay_operator_at(int32_t position) {
    return position < 0 ? NULL : find(position, "");
}

const assay_operator *assay_operator_named(const char *name) {
    return name ? find(INT32_MAX, name) : NULL;
}
