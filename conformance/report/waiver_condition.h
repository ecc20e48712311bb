/* One condition of a waiver: key=glob, key!=glob, or a comparison such as x[-1]>512. */
#ifndef REPORT_WAIVER_CONDITION_H
#define REPORT_WAIVER_CONDITION_H

#include "conformance/report/waiver_keys.h"

typedef struct Condition Condition;

/* `word` is in lower case, and `keys` is the NULL-terminated list of those that it may name. */
Condition *condition_parse(const char *word, const char *const *keys, GError **error);

void condition_free(Condition *condition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Condition, condition_free)

/* A case that passed meets every condition on the keys of a failure. */
bool condition_holds(const Condition *condition, const Subject *subject);

/* Whether a text, in any letter case, matches one of some lower-case globs. */
bool globs_match(char *const *globs, const char *text);

#endif
