/** @file
 * How libassay reports an invalid argument.
 */
#ifndef ASSAY_ERROR_H
#define ASSAY_ERROR_H

#include <stdbool.h>

#include "portability.h"

/** Why a call returned `false` or `NULL`. Every call takes `NULL` in place of one.
 * @ingroup api
 */
typedef struct assay_error {
    char message[256]; /**< One sentence that names the cause. */
} assay_error;

#endif
