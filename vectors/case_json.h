/* A case spelled out for a reader that has no parser for its line. */
#ifndef VECTORS_CASE_JSON_H
#define VECTORS_CASE_JSON_H

#include <jansson.h>

#include "vectors/case.h"

/* An object with `case`, `op`, `signature`, `needs`, `params`, `tensors` and, for a copy into a
 * larger tensor, `prior`. */
json_t *case_json(const Case *c);

/* The array of the words of a text, which may be NULL. */
json_t *words_json(const char *text);

#endif
