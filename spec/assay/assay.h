/** @file
 * All of libassay.
 */
#ifndef ASSAY_ASSAY_H
#define ASSAY_ASSAY_H

/** @defgroup spec Specification
 * What each operator computes, and how close a kernel must come. The numbered clauses are normative.
 *
 * An example is a case line, which `assay ref` takes as it stands, and then the expected output.
 * `lo` and `hi` are the ends of the acceptance intervals. The level is `core` unless a `strict` line
 * gives the declarations. An element that is `any` may be anything, and one that is `kept` stays as
 * it was. The tests run every example.
 */

/** @defgroup api C interface
 * The reference library, libassay, and the interface of backends.
 */

#include "activation.h"
#include "conversion.h"
#include "elementwise.h"
#include "layout.h"
#include "linear.h"
#include "movement.h"
#include "normalization.h"
#include "operator.h"
#include "oracle.h"
#include "pooling.h"
#include "print.h"
#include "reduction.h"
#include "rounding.h"
#include "window.h"

#endif
