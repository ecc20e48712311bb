/* Levels and declarations as text. */
#ifndef VECTORS_POLICY_H
#define VECTORS_POLICY_H

#include "assay/oracle.h"
#include "vectors/text.h"

/* `level` may be NULL for core, and `declarations`, each KEY=VALUE, for none. */
bool parse_policy(const char *level, char *const *declarations, assay_policy *policy,
                  GError **error);

const char *level_name(int32_t level);

/* "rounding=fp32 read_after=16": those that differ from the default. */
char *declarations_text(const assay_declarations *declarations);

/* "dilation groups" */
char *capabilities_text(uint32_t capabilities);

#endif
