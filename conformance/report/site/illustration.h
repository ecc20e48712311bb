/* Pictures of operators, which the reference computes. */
#ifndef REPORT_SITE_ILLUSTRATION_H
#define REPORT_SITE_ILLUSTRATION_H

#include <glib.h>

#include "assay/operator.h"

/* An activation's curve, or the inputs that two outputs depend on. Nothing where neither helps. */
void put_illustration(GString *page, const assay_operator *op);

#endif
