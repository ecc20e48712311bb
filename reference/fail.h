/* Filling in an assay_error. */
#ifndef REFERENCE_FAIL_H
#define REFERENCE_FAIL_H

#include <inttypes.h>

#include "assay/error.h"
#include "assay/tensor.h"

ASSAY_INTERNAL void assay_set_error(assay_error *error, const char *format, ...) ASSAY_PRINTF(2, 3);

/* A macro so that compilers and analyzers see that the result is false. */
#define FAIL(error, ...) (assay_set_error(error, __VA_ARGS__), false)

typedef struct {
    char text[ASSAY_MAX_RANK * 21];
} ShapeText;

/* "1x8x8x3" */
ASSAY_INTERNAL ShapeText assay_shape_text(const assay_tensor *tensor);

#endif
