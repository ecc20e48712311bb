/* What a waiver can ask about a case: the keys of its line and of its record. */
#ifndef REPORT_WAIVER_KEYS_H
#define REPORT_WAIVER_KEYS_H

#include "conformance/report/record.h"

typedef struct {
    const json_t *record;
    GStrv words; /* of the line that failed, which may be the record's variant */
    Case *c;     /* NULL if the line names a file that is gone */
} Subject;

/* Returns false if the record's line is not OP TYPE and keys. */
bool subject_init(Subject *subject, const json_t *record);

void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

/* A key that the line leaves out has its default, or is empty if it has none. */
char *subject_value(const Subject *subject, const char *key);

/* Adds the keys that an operator's cases have, as members of the object `keys`. */
void add_waiver_keys(const assay_operator *op, json_t *keys);

/* Whether only a failure has the key. */
bool is_failure_key(const char *key);

#endif
