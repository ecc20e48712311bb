/* One case as the C definitions that vectors/assay_vectors.h describes. */
#ifndef VECTORS_C_SOURCE_H
#define VECTORS_C_SOURCE_H

#include <jansson.h>

#include "vectors/answer_key.h"

/* Appends a string literal that holds any text as it is. */
void append_c_string(GString *source, const char *text);

/* Appends `case_NUMBER` and its arrays. Returns at most how many bytes they take in a program.
 * `described` is from case_json. */
int64_t append_c_case(GString *source, guint number, const char *id, const Case *c,
                      json_t *described, const AnswerKey *key);

#endif
