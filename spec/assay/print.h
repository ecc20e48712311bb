/** @file
 * Tensors as text.
 */
#ifndef ASSAY_PRINT_H
#define ASSAY_PRINT_H

#include <stdio.h>

#include "tensor.h"

/** @defgroup printing Printing
 * @ingroup api
 * Each row of a plane is a line, with a value for each component, and an empty line stands between
 * planes. Quantized elements are printed as codes.
 * @{
 */

/** Which elements to print. */
typedef enum assay_print_region {
    ASSAY_PRINT_VALID,      /**< The valid region. */
    ASSAY_PRINT_NO_PADDING, /**< The whole shape. */
    ASSAY_PRINT_FULL        /**< The whole shape and its padding. */
} assay_print_region;

/** Six significant digits. */
#define ASSAY_PRECISION_DEFAULT 0
/** Nine significant digits, which tell any two floats apart. */
#define ASSAY_PRECISION_FULL (-1)
/** The most significant digits that can be asked for. */
#define ASSAY_MAX_PRECISION 40

/** How to print. All zero is the default. */
typedef struct assay_print_format {
    int32_t region; /**< An #assay_print_region. */
    /** The significant digits of a float: a number, or one of the two constants. */
    int32_t precision;
    bool unaligned; /**< Otherwise values are right-aligned to the widest in their plane. */
    const char *element_delimiter; /**< Between the values of a row; `NULL` is a space. */
    const char *row_delimiter;     /**< After each row, and between planes; `NULL` is a newline. */
} assay_print_format;

/** Prints a tensor. `format` may be `NULL`. */
ASSAY_API bool assay_tensor_print(const assay_tensor *tensor, const assay_print_format *format,
                                  FILE *stream, assay_error *error);

/** @} */
#endif
