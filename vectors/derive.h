/* Deriving one case from another, through the words of its canonical line. They are OP, TYPE and then
 * key=value, which GLib's g_environ functions look up and edit. */
#ifndef VECTORS_DERIVE_H
#define VECTORS_DERIVE_H

#include "vectors/case.h"

GStrv case_words(const Case *c);

/* Sets the key `name` + `suffix`, or removes it if `value` is NULL. */
void words_set(GStrv *words, const char *name, const char *suffix, const char *value);

/* NULL if the words are no valid case. */
Case *words_parse(char *const *words);

/* The case with other elements in each generated input that is not constant, or NULL if it has none. */
Case *case_redrawn(const Case *c);

/* The case with other outer extents but the same constants and capabilities, or NULL if there is
 * none nearby. */
Case *case_reshaped(const Case *c);

#endif
